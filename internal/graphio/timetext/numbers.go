package timetext

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// unitsPerSecond has the units in which a Unix time may count.
var unitsPerSecond = map[string]int64{"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}

// Counts of seconds in this range, from 1973 to 2286, cannot be mistaken for those of another unit.
const leastSeconds, mostSeconds = 1e8, 1e10

// NumberReading is how to read a column of numbers that the user calls times.
type NumberReading struct {
	Calendar
	Kind   value.Kind
	layout string // of digits such as 20240304; empty for Unix times
}

// SettleNumbers returns the one reading that fits all the numbers, or asks.
func (c Calendar) SettleNumbers(numbers iter.Seq[value.Value], column string) (NumberReading, *diag.Error) {
	if c.Unit != "" {
		return NumberReading{Calendar: c, Kind: value.KindDateTime}, nil
	}
	ask := func(format string, args ...any) (NumberReading, *diag.Error) {
		return NumberReading{}, diag.New(diag.Input, "", "the column %.60q has "+format, append([]any{column}, args...)...).
			WithHint("if they are Unix times, name their unit with --time-unit s, ms, us or ns")
	}
	var first value.Value
	layout, stray := "", value.Null
	for number := range numbers {
		if first.IsNull() {
			first, layout, c.Unit = number, layoutOf(number), unitOf(number)
		}
		if layout != "" && layoutOf(number) != layout {
			layout = ""
		}
		if stray.IsNull() && (c.Unit == "" || unitOf(number) != c.Unit) {
			stray = number
		}
	}
	switch {
	case layout != "" && stray.IsNull():
		return ask("numbers such as %s, which may be Unix times or the digits of a date and a time", first)
	case layout == dateDigits:
		return NumberReading{c, value.KindDate, layout}, nil
	case layout != "" && c.Zone != nil:
		return NumberReading{c, value.KindDateTime, layout}, nil
	case layout != "":
		return NumberReading{c, value.KindLocalDateTime, layout}, nil
	case c.Unit == "":
		return ask("numbers such as %s, which are neither all dates nor clearly Unix times", first)
	case !stray.IsNull():
		return ask("both %s and %s, which are too far apart to show one unit of time", first, stray)
	}
	return NumberReading{Calendar: c, Kind: value.KindDateTime}, nil
}

const dateDigits, dateTimeDigits = "20060102", "20060102150405"

// layoutOf returns the layout by which a number's digits are a date and perhaps a time, or else nothing.
func layoutOf(number value.Value) string {
	digits := spellNumber(number)
	if len(digits) < len(dateDigits) || len(digits) > len(dateTimeDigits) || len(digits)%2 != 0 {
		return ""
	}
	layout := dateTimeDigits[:len(digits)]
	parsed, err := time.Parse(layout, digits)
	mayBeUnixTime := unitOf(number) != ""
	if err != nil || mayBeUnixTime && parsed.Year() < 1900 {
		return ""
	}
	return layout
}

func unitOf(number value.Value) string {
	for _, unit := range []string{"s", "ms", "us", "ns"} {
		seconds := number.Float() / float64(unitsPerSecond[unit])
		if seconds >= leastSeconds && seconds < mostSeconds {
			return unit
		}
	}
	return ""
}

func spellNumber(number value.Value) string {
	if number.Kind() == value.KindInt {
		return number.Plain()
	}
	return strconv.FormatFloat(number.Float(), 'f', -1, 64)
}

// Convert returns null for a number that is no time.
func (r NumberReading) Convert(number value.Value) value.Value {
	if r.layout != "" {
		parsed, _ := time.Parse(r.layout, spellNumber(number)) // it was checked on settling
		m, _ := temporal.FromEpoch(parsed.Unix(), 0, temporal.Zone{})
		if r.Kind == value.KindDate {
			return value.Moment(m.As(temporal.Date))
		}
		return r.Widen(value.Moment(m.As(temporal.LocalDateTime)), r.Kind)
	}
	// The decimal digits give the fraction that was written, which the float only comes near.
	whole, decimals, _ := strings.Cut(spellNumber(number), ".")
	units, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return value.Null
	}
	perSecond := unitsPerSecond[r.Unit]
	nanosPerUnit := temporal.NanosPerSecond / perSecond
	nanos := units % perSecond * nanosPerUnit
	if decimals != "" {
		fraction, _ := strconv.ParseFloat("0."+decimals, 64)
		nanos += int64(math.Round(math.Copysign(fraction, number.Float()) * float64(nanosPerUnit)))
	}
	var zone temporal.Zone
	if r.Zone != nil {
		zone = *r.Zone
	}
	m, err := temporal.FromEpoch(units/perSecond, nanos, zone)
	if err != nil {
		return value.Null
	}
	return value.Moment(m)
}

// Note tells how the numbers are read.
func (r NumberReading) Note(column string) string {
	if r.layout != "" {
		return "the numbers in " + column + " are read as the digits of dates"
	}
	return "the numbers in " + column + " are read as Unix times, in the unit " + r.Unit
}
