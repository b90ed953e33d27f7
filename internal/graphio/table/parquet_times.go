package table

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// converter turns a stored value that is not null into a property's. It gives null if there is no such value.
type converter = func(parquet.Value) value.Value

func unitsPerSecond(unit string) int64 {
	return map[string]int64{"MILLIS": 1e3, "MICROS": 1e6, "NANOS": 1e9}[unit]
}

func dateValue(v parquet.Value) value.Value { return columnar.Date(v.Int32()) }

func timeOfDayConverter(perSecond int64) converter {
	return func(v parquet.Value) value.Value { return columnar.TimeOfDay(physicalValue(v).Int(), perSecond) }
}

func timestampConverter(perSecond int64, hasZone bool, zoneName string) converter {
	timestamp := columnar.Timestamps(hasZone, zoneName)
	return func(v parquet.Value) value.Value { return timestamp(columnar.SplitSeconds(v.Int64(), perSecond)) }
}

// int96Converter reads Spark's timestamps: nanoseconds, and a Julian day.
func int96Converter(arrow columnar.ArrowLeaf) converter {
	const unixEpochDay = 2440588
	timestamp := columnar.Timestamps(!arrow.IsLocal, arrow.Zone)
	return func(v parquet.Value) value.Value {
		words := v.Int96()
		return timestamp((int64(int32(words[2]))-unixEpochDay)*temporal.SecondsPerDay, int64(words[1])<<32|int64(words[0]))
	}
}

func durationConverter(perSecond int64, inDays bool) converter {
	return func(v parquet.Value) value.Value {
		seconds, nanoseconds := columnar.SplitSeconds(v.Int64(), perSecond)
		d := columnar.Duration(0, 0, seconds, nanoseconds)
		if inDays && !d.IsNull() {
			return value.Duration(columnar.InDays(d.Duration()))
		}
		return d
	}
}

// intervalValue reads months, days and milliseconds.
func intervalValue(v parquet.Value) value.Value {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	return columnar.Duration(word(0), word(1), 0, word(2)*1e6)
}

func exportedTimeValue(v parquet.Value) value.Value { return timetext.Restore(textValue(v)) }
