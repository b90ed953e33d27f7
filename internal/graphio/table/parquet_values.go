package table

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

func logicalType(t parquet.Type) parquetformat.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

// fromParquet converts the values of a leaf. Decimals become floats, and bytes hexadecimal text.
func fromParquet(t parquet.Type, leaf *parquetLeaf) (convert converter, isBinary bool) {
	switch logical := logicalType(t).(type) {
	case *parquetformat.StringType, *parquetformat.EnumType, *parquetformat.JsonType:
		if leaf.isMarked {
			return exportedTimeValue, false
		}
		return textValue, false
	case *parquetformat.DateType:
		return dateValue, false
	case *parquetformat.TimeType:
		return timeOfDayConverter(unitsPerSecond(logical.Unit.String())), false
	case *parquetformat.TimestampType:
		return timestampConverter(unitsPerSecond(logical.Unit.String()), logical.IsAdjustedToUTC, leaf.arrow.Zone), false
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
	case leaf.arrow.PerSecond > 0 && t.Kind() == parquet.Int64:
		return durationConverter(leaf.arrow.PerSecond, leaf.isMarked), false
	case t.Kind() == parquet.Int96:
		return int96Converter(leaf.arrow), false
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

func unsignedValue(v parquet.Value) value.Value {
	if v.Kind() == parquet.Int32 {
		return value.Int(int64(v.Uint32()))
	}
	return columnar.Unsigned(v.Uint64())
}

func float16Value(v parquet.Value) value.Value {
	return columnar.Float16(binary.LittleEndian.Uint16(v.ByteArray()))
}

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
	return columnar.Decimal(digits, scale)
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
