package temporal

import "github.com/cgdb/cgdb/internal/diag"

// unit is what a moment can be truncated to: a day or less, which has a length, or more, which has a first day.
type unit struct {
	name     string
	nanos    int64
	firstDay func(Moment) int64
}

func ofYears(name string, years int64) unit {
	return unit{name: name, firstDay: func(m Moment) int64 {
		count, _ := floorDivide(m.year(), years)
		return dayNumber(count*years, 1, 1)
	}}
}

var units = []unit{
	{name: "day", nanos: NanosPerDay},
	{name: "hour", nanos: nanosPerHour},
	{name: "minute", nanos: 60 * NanosPerSecond},
	{name: "second", nanos: NanosPerSecond},
	{name: "millisecond", nanos: 1e6},
	{name: "microsecond", nanos: 1e3},
	{name: "week", firstDay: func(m Moment) int64 { return m.Day - dayOfWeek(m.Day) + 1 }},
	{name: "month", firstDay: func(m Moment) int64 { return m.Day - int64(midnight(m.Day).Day()) + 1 }},
	{name: "quarter", firstDay: func(m Moment) int64 { return quarterStart(m.year(), m.quarter()) }},
	{name: "weekYear", firstDay: func(m Moment) int64 { return weekYearStart(m.weekYear()) }},
	ofYears("year", 1),
	ofYears("decade", 10),
	ofYears("century", 100),
	ofYears("millennium", 1000),
}

var unitNames = namesOf(units, func(u unit) string { return u.name })

// Truncate returns the start of the unit, such as the month, in which m lies, as a moment of a kind. The numbers of
// changes, which may be nil, then replace its own. So does their zone, which leaves the date and the clock as they are.
func (m Moment) Truncate(kind Kind, unitName string, changes *Parts, now Moment) (Moment, error) {
	i, err := findName("unit", unitNames, unitName)
	if err != nil {
		return Moment{}, err
	}
	u := &units[i]
	switch {
	case !m.Kind.Gives(kind):
		return Moment{}, diag.BadOption("a %s cannot be truncated to a %s", m.Kind, kind)
	case u.firstDay != nil && !kind.HasDate(), u.firstDay == nil && u.nanos < NanosPerDay && !kind.HasClock():
		return Moment{}, diag.BadOption("a %s has no %s", kind, u.name)
	case u.firstDay != nil:
		m.Day, m.Clock = u.firstDay(m), 0
	default:
		m.Clock -= m.Clock % u.nanos
	}
	if kind == DateTime && (u.firstDay != nil || u.nanos == NanosPerDay) {
		m.Zone = m.Zone.unplaced() // a day starts at its first midnight, if it has two
	}
	switch {
	case changes != nil:
		return changes.applyTo(m, kind, u, now)
	case kind == DateTime:
		return m.At(m.Zone)
	}
	return m.As(kind).checked()
}

// applyTo changes a moment that has been truncated to a unit.
func (p Parts) applyTo(m Moment, kind Kind, u *unit, now Moment) (Moment, error) {
	if p.Date.Kind != 0 || p.Time.Kind != 0 {
		return Moment{}, diag.BadOption("only numbers and the timezone can be changed in a truncated %s", kind)
	}
	p.Date, p.Time = m, m.As(m.Kind|hasClock)
	if p.HasZone {
		p.Time = m.As(LocalTime)
	}
	if fraction := m.Clock % NanosPerSecond; fraction != 0 && p.given&fractionFields != 0 {
		if u.nanos == 1e6 {
			p.keepFraction(millisecondField, fraction/u.nanos)
		} else {
			p.keepFraction(microsecondField, fraction/u.nanos)
		}
	}
	return p.Build(kind, now)
}
