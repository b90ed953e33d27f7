package timetext

import (
	"strings"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// Identity returns one value for all that people would call the same time: an instant in any zone, a length in days or
// in hours, and text in any spelling. Any other value, and text whose date is in doubt, is its own identity.
func (c Calendar) Identity(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindString:
		if read := c.readAlone(v.Text()); !read.IsNull() {
			return c.Identity(read)
		}
	case value.KindDateTime:
		if inUTC, err := v.Moment().In(temporal.Zone{}); err == nil {
			return value.Moment(inUTC)
		}
	case value.KindTime:
		m := v.Moment()
		clock := (m.Clock - int64(m.Zone.Offset)*temporal.NanosPerSecond + temporal.NanosPerDay) % temporal.NanosPerDay
		return value.Moment(temporal.Moment{Kind: temporal.Time, Clock: clock})
	case value.KindDuration:
		d := v.Duration()
		if elapsed, err := temporal.NewDuration(d.Months, 0, d.Seconds+d.Days*temporal.SecondsPerDay, d.Nanos); err == nil {
			return value.Duration(elapsed)
		}
	default:
	}
	return v
}

// readAlone reads a cell as the widest kind that its column could have had, or returns null.
func (c Calendar) readAlone(text string) value.Value {
	facts := c.Classify(text)
	reading := Reading{c, value.KindDuration}
	switch {
	case facts == 0 || facts.InDoubt():
		return value.Null
	case facts == length && text[0] == 'P' && !strings.Contains(text, "T"): // P1Y and P12M may be two codes
		if d := reading.Parse(text); d.Plain() == text && d.Duration().Months == 0 {
			return d
		}
		return value.Null
	case facts&dated != 0 && (facts&hasZone != 0 || c.Zone != nil):
		reading.Kind = value.KindDateTime
	case facts&dated != 0:
		reading.Kind = value.KindLocalDateTime
	case facts&hasZone != 0:
		reading.Kind = value.KindTime
	case facts&timeOfDay != 0:
		reading.Kind = value.KindLocalTime
		return c.Widen(reading.Parse(text), value.KindDuration)
	}
	if facts&notDayFirst != 0 {
		reading.Order = monthFirst
	}
	return reading.Parse(text)
}
