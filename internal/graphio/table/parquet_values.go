package table

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// fromParquet converts the values of a type. Times become ISO 8601 text, and decimals floats.
func fromParquet(t parquet.Type) func(parquet.Value) value.Value {
	var logical parquetformat.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *parquetformat.DateType:
		return func(v parquet.Value) value.Value {
			return value.String(time.Unix(int64(v.Int32())*86400, 0).UTC().Format(time.DateOnly))
		}
	case *parquetformat.TimestampType:
		perSecond := map[string]int64{"MILLIS": 1e3, "MICROS": 1e6, "NANOS": 1e9}[logical.Unit.String()]
		return func(v parquet.Value) value.Value {
			return timeValue(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)), logical.IsAdjustedToUTC)
		}
	case *parquetformat.DecimalType:
		return func(v parquet.Value) value.Value { return decimalValue(v, int(logical.Scale)) }
	case *parquetformat.UUIDType:
		return func(v parquet.Value) value.Value {
			b := v.ByteArray()
			return value.String(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case *parquetformat.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) value.Value { return value.Int(int64(v.Uint32())) }
		} else if !logical.IsSigned {
			return func(v parquet.Value) value.Value { return records.ParseID(strconv.FormatUint(v.Uint64(), 10)) }
		}
	}
	return physicalValue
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
		if !utf8.Valid(v.ByteArray()) {
			return value.String(hex.EncodeToString(v.ByteArray()))
		}
		return value.String(records.AsString(v.ByteArray()))
	}
}

func timeValue(t time.Time, inUTC bool) value.Value {
	text := t.UTC().Format(time.RFC3339Nano)
	if !inUTC {
		text = strings.TrimSuffix(text, "Z")
	}
	return value.String(text)
}

func decimalValue(v parquet.Value, scale int) value.Value {
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(physicalValue(v).Int())
	} else if b := v.ByteArray(); len(b) > 0 {
		if unscaled.SetBytes(b); b[0] >= 0x80 { // two's complement
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	if scale == 0 {
		return records.ParseID(unscaled.String())
	}
	f, _ := unscaled.Float64()
	return value.Float(f / math.Pow10(scale))
}
