package columnar

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// What may be wrong with a stored value.
var (
	ErrNotUTF8    = errors.New("it has text that is not valid UTF-8")
	ErrNoSuchTime = errors.New("it has a time that is out of range")
)

// Unreadable names the column in which reading failed.
func Unreadable(column string, cause error) error {
	return fmt.Errorf("the column %s cannot be read: %w", input.Excerpt(column), cause)
}

// CatchDamage is deferred to turn a panic into an error, since the libraries trust what data says of itself.
func CatchDamage(err *error, data string) {
	cause := recover()
	if failure, ok := cause.(spill.Failure); ok {
		*err = failure.Unwrap()
	} else if cause != nil {
		*err = fmt.Errorf("the %s is damaged: %v", data, cause)
	}
}

// Detached copies text, so that a value neither depends on the batch that it came from nor keeps that in memory.
func Detached(v value.Value) value.Value {
	if v.Kind() == value.KindString {
		return value.String(strings.Clone(v.Text()))
	}
	return v
}

// The functions below make values of what both Parquet and Arrow store. Each gives null if there is no such value.

// SplitSeconds turns a count of some unit into seconds and nanoseconds.
func SplitSeconds(units, perSecond int64) (seconds, nanoseconds int64) {
	return units / perSecond, units % perSecond * (temporal.NanosPerSecond / perSecond)
}

// Date reads days since 1970.
func Date(days int32) value.Value {
	return value.Moment(temporal.Moment{Kind: temporal.Date, Day: int64(days)})
}

// TimeOfDay reads a count since midnight.
func TimeOfDay(units, perSecond int64) value.Value {
	if units < 0 || units > temporal.SecondsPerDay*perSecond {
		return value.Null
	}
	clock := min(units*(temporal.NanosPerSecond/perSecond), temporal.NanosPerDay-1) // DuckDB and PostgreSQL allow 24:00
	return value.Moment(temporal.Moment{Kind: temporal.LocalTime, Clock: clock})
}

// Timestamps returns how to make a column's values from their time since 1970. They are in the zone that Arrow's
// schema names, if it is known, and otherwise in UTC.
func Timestamps(hasZone bool, zoneName string) func(seconds, nanoseconds int64) value.Value {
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

// Duration reads a duration from its parts.
func Duration(months, days, seconds, nanoseconds int64) value.Value {
	d, err := temporal.NewDuration(months, days, seconds, nanoseconds)
	if err != nil {
		return value.Null
	}
	return value.Duration(d)
}

// Unsigned returns text for a number that is too large for an integer.
func Unsigned(n uint64) value.Value {
	if n <= math.MaxInt64 {
		return value.Int(int64(n))
	}
	return value.String(strconv.FormatUint(n, 10))
}

// Float16 reads IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
func Float16(half uint16) value.Value {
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

// Decimal returns the nearest float, or the exact number if the type has no decimals. It may append to digits.
func Decimal(digits []byte, scale int) value.Value {
	if scale == 0 {
		return records.ParseID(string(digits))
	}
	digits = strconv.AppendInt(append(digits, 'e'), int64(-scale), 10)
	f, _ := strconv.ParseFloat(records.AsString(digits), 64)
	return value.Float(f)
}
