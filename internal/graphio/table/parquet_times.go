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

func splitSeconds(units, perSecond int64) (seconds, nanoseconds int64) {
	return units / perSecond, units % perSecond * (1e9 / perSecond)
}

func dateValue(v parquet.Value) value.Value {
	return value.Moment(temporal.Moment{Kind: temporal.Date, Day: int64(v.Int32())})
}

func timeOfDayConverter(perSecond int64) converter {
	return func(v parquet.Value) value.Value {
		units := physicalValue(v).Int()
		if units < 0 || units > temporal.SecondsPerDay*perSecond {
			return value.Null
		}
		clock := min(units*(1e9/perSecond), temporal.NanosPerDay-1) // DuckDB and PostgreSQL allow 24:00
		return value.Moment(temporal.Moment{Kind: temporal.LocalTime, Clock: clock})
	}
}

// timestampMaker returns how to make a column's values from their time since 1970. They are in the zone that Arrow's
// schema names, if it is known, and otherwise in UTC.
func timestampMaker(hasZone bool, zoneName string) func(seconds, nanoseconds int64) value.Value {
	kind, zone := temporal.LocalDateTime, temporal.Zone{}
	if hasZone {
		kind = temporal.DateTime
	}
	if hasZone && zoneName != "" {
		zone, _ = temporal.ParseZone(zoneName)
	}
	return func(seconds, nanoseconds int64) value.Value {
		m, err := temporal.FromEpoch(seconds, nanoseconds, zone)
		if err != nil {
			return value.Null
		}
		return value.Moment(m.As(kind))
	}
}

func timestampConverter(perSecond int64, hasZone bool, zoneName string) converter {
	timestamp := timestampMaker(hasZone, zoneName)
	return func(v parquet.Value) value.Value { return timestamp(splitSeconds(v.Int64(), perSecond)) }
}

// int96Converter reads Spark's timestamps: nanoseconds, and a Julian day.
func int96Converter(arrow columnar.ArrowLeaf) converter {
	const unixEpochDay = 2440588
	timestamp := timestampMaker(!arrow.IsLocal, arrow.Zone)
	return func(v parquet.Value) value.Value {
		words := v.Int96()
		return timestamp((int64(int32(words[2]))-unixEpochDay)*temporal.SecondsPerDay, int64(words[1])<<32|int64(words[0]))
	}
}

func durationConverter(perSecond int64, inDays bool) converter {
	return func(v parquet.Value) value.Value {
		seconds, nanoseconds := splitSeconds(v.Int64(), perSecond)
		d, err := temporal.NewDuration(0, 0, seconds, nanoseconds)
		switch {
		case err != nil:
			return value.Null
		case inDays:
			d = columnar.InDays(d)
		}
		return value.Duration(d)
	}
}

// intervalValue reads months, days and milliseconds.
func intervalValue(v parquet.Value) value.Value {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	d, _ := temporal.NewDuration(word(0), word(1), 0, word(2)*1e6) // none is too long
	return value.Duration(d)
}

func exportedTimeValue(v parquet.Value) value.Value { return timetext.Restore(textValue(v)) }
