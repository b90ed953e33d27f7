package table

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

func logicalType(t parquet.Type) parquetformat.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

// fromParquet converts the values of a leaf. Times become ISO 8601 text, decimals floats, and bytes hexadecimal text.
func fromParquet(t parquet.Type, leaf *parquetLeaf) (convert func(parquet.Value) value.Value, isBinary bool) {
	switch logical := logicalType(t).(type) {
	case *parquetformat.StringType, *parquetformat.EnumType, *parquetformat.JsonType:
		return textValue, false
	case *parquetformat.DateType:
		return dateValue, false
	case *parquetformat.TimeType:
		perSecond := unitsPerSecond(logical.Unit.String())
		return func(v parquet.Value) value.Value { return timeOfDayValue(physicalValue(v).Int(), perSecond) }, false
	case *parquetformat.TimestampType:
		perSecond := unitsPerSecond(logical.Unit.String())
		return func(v parquet.Value) value.Value {
			return timestampValue(v.Int64(), perSecond, logical.IsAdjustedToUTC)
		}, false
	case *parquetformat.DecimalType:
		return func(v parquet.Value) value.Value { return decimalValue(v, int(logical.Scale)) }, false
	case *parquetformat.UUIDType:
		return func(v parquet.Value) value.Value { return value.String(uuid.UUID(v.ByteArray()).String()) }, false
	case *parquetformat.IntType:
		if !logical.IsSigned {
			return unsignedValue, false
		}
	}
	_, isFloat16 := leaf.element.LogicalType.Value.(*parquetformat.Float16Type)
	switch {
	case isFloat16:
		return float16Value, false
	case leaf.element.ConvertedType.Valid && leaf.element.ConvertedType.V == deprecated.Interval:
		return intervalValue, false
	case leaf.perSecond > 0 && t.Kind() == parquet.Int64:
		return func(v parquet.Value) value.Value {
			seconds, nanoseconds := splitSeconds(v.Int64(), leaf.perSecond)
			return value.String(literal.Duration(0, 0, seconds, nanoseconds))
		}, false
	}
	return physicalValue, t.Kind() == parquet.ByteArray || t.Kind() == parquet.FixedLenByteArray
}

func physicalValue(v parquet.Value) value.Value {
	switch v.Kind() {
	case parquet.Boolean:
		return value.Bool(v.Boolean())
	case parquet.Int32:
		return value.Int(int64(v.Int32()))
	case parquet.Int64:
		return value.Int(v.Int64())
	case parquet.Float:
		return value.Float(float64(v.Float()))
	case parquet.Double:
		return value.Float(v.Double())
	case parquet.Int96: // Spark's timestamp: nanoseconds, and a Julian day
		const unixEpochDay = 2440588
		words := v.Int96()
		return timeValue(time.Unix((int64(words[2])-unixEpochDay)*86400, int64(words[1])<<32|int64(words[0])), true)
	default:
		return value.String(hex.EncodeToString(v.ByteArray()))
	}
}

// textValue returns null for bytes that are not text.
func textValue(v parquet.Value) value.Value {
	if !utf8.Valid(v.ByteArray()) {
		return value.Null
	}
	return value.String(records.AsString(v.ByteArray()))
}

// unsignedValue returns text for a number that is too large for an integer.
func unsignedValue(v parquet.Value) value.Value {
	switch {
	case v.Kind() == parquet.Int32:
		return value.Int(int64(v.Uint32()))
	case v.Int64() >= 0:
		return value.Int(v.Int64())
	}
	return value.String(strconv.FormatUint(v.Uint64(), 10))
}

// float16Value reads IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
func float16Value(v parquet.Value) value.Value {
	half := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(half>>10&31), float64(half&1023)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		f = math.NaN()
	}
	if half>>15 == 1 {
		f = -f
	}
	return value.Float(f)
}

// decimalValue returns the nearest float, or the exact number if the type has no decimals.
func decimalValue(v parquet.Value, scale int) value.Value {
	var room [48]byte
	digits := room[:0]
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		n := physicalValue(v).Int()
		const exactInteger, exactPower = 1 << 53, 22 // a float holds both numbers, so the division rounds only once
		if -exactInteger <= n && n <= exactInteger && scale > 0 && scale <= exactPower {
			return value.Float(float64(n) / math.Pow10(scale))
		}
		digits = strconv.AppendInt(digits, n, 10)
	} else {
		digits = appendTwosComplement(digits, v.ByteArray())
	}
	if scale == 0 {
		return records.ParseID(string(digits))
	}
	digits = strconv.AppendInt(append(digits, 'e'), int64(-scale), 10)
	f, _ := strconv.ParseFloat(records.AsString(digits), 64)
	return value.Float(f)
}

// appendTwosComplement spells a big-endian integer of any length.
func appendTwosComplement(digits, stored []byte) []byte {
	negative := len(stored) > 0 && stored[0] >= 0x80
	var wide [16]byte
	if negative || len(stored) > len(wide) {
		n := new(big.Int).SetBytes(stored)
		if negative {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
		return append(digits, n.String()...)
	}
	copy(wide[len(wide)-len(stored):], stored) // the usual decimal, for which big.Int is slow
	high, low := bits.Div64(binary.BigEndian.Uint64(wide[:]), binary.BigEndian.Uint64(wide[8:]), 1e19)
	if high > 0 {
		digits = strconv.AppendUint(digits, high, 10)
		for place := uint64(1e18); place > max(low, 1); place /= 10 {
			digits = append(digits, '0')
		}
	}
	return strconv.AppendUint(digits, low, 10)
}

func unitsPerSecond(unit string) int64 {
	return map[string]int64{"MILLIS": 1e3, "MICROS": 1e6, "NANOS": 1e9}[unit]
}

func splitSeconds(units, perSecond int64) (seconds, nanoseconds int64) {
	return units / perSecond, units % perSecond * (1e9 / perSecond)
}

// infinity spells the extreme dates and times by which DuckDB and PostgreSQL mean "never". The words sort rightly.
func infinity(n int64) value.Value {
	if n < 0 {
		return value.String("-infinity")
	}
	return value.String("infinity")
}

func dateValue(v parquet.Value) value.Value {
	days := int64(v.Int32())
	if days == math.MaxInt32 || days <= -math.MaxInt32 {
		return infinity(days)
	}
	return value.String(time.Unix(days*86400, 0).UTC().Format(time.DateOnly))
}

func timestampValue(units, perSecond int64, inUTC bool) value.Value {
	if units == math.MaxInt64 || units <= -math.MaxInt64 {
		return infinity(units)
	}
	return timeValue(time.Unix(splitSeconds(units, perSecond)), inUTC)
}

// timeValue gives nine decimals whatever the file's unit, so that the text of any two times compares as they do.
func timeValue(t time.Time, inUTC bool) value.Value {
	var room [48]byte
	text := t.UTC().AppendFormat(room[:0], time.RFC3339) // much faster than any other layout
	point := len(text) - len("Z")
	text = strconv.AppendInt(text[:point], 1e9+int64(t.Nanosecond()), 10)
	text[point] = '.'
	if inUTC {
		text = append(text, 'Z')
	}
	return value.String(string(text))
}

func timeOfDayValue(units, perSecond int64) value.Value {
	if units == 86400*perSecond { // the end of the day, which DuckDB and PostgreSQL allow
		return value.String("24:00:00.000000000")
	}
	return value.String(time.Unix(splitSeconds(units, perSecond)).UTC().Format("15:04:05.000000000"))
}

// intervalValue reads months, days and milliseconds.
func intervalValue(v parquet.Value) value.Value {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	seconds, nanoseconds := splitSeconds(word(2), 1e3)
	return value.String(literal.Duration(word(0), word(1), seconds, nanoseconds))
}
