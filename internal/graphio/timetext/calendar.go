// Package timetext reads the dates, times and durations that files hold as text.
//
// [Calendar.Classify] tells what one cell could be: in ISO 8601, as people write dates (dates.go), or as pandas and
// PostgreSQL write durations (durations.go). A [Survey] gathers that for a column, and settles on one [Reading] for all
// its cells or says what must be asked (survey.go). Numbers are times only on request (numbers.go).
package timetext

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// Order is the order of the parts of a date such as 03/04/24. It is named by their initials, or is empty if unknown.
type Order string

const (
	dayFirst   Order = "dmy"
	monthFirst Order = "mdy"
	yearFirst  Order = "ymd"
)

// Calendar is what the user says of the times in some files. The zero Calendar says nothing.
type Calendar struct {
	Order Order
	Zone  *temporal.Zone // of the dates with times that name none
	Unit  string         // of Unix times; empty if their size is to show it
}

// NewCalendar reads the options DateOrder, Zone and TimeUnit, any of which may be empty.
func NewCalendar(order, zone, unit string) (Calendar, error) {
	c := Calendar{Order: Order(strings.ToLower(order)), Unit: unit}
	if !slices.Contains([]Order{"", dayFirst, monthFirst, yearFirst}, c.Order) {
		return c, diag.New(diag.Argument, "", "--date-order must be dmy, mdy or ymd, but is %q", order)
	}
	if unit != "" && unitsPerSecond[unit] == 0 {
		return c, diag.New(diag.Argument, "", "--time-unit must be s, ms, us or ns, but is %q", unit)
	}
	if zone == "" {
		return c, nil
	}
	parsed, err := temporal.ParseZone(zone)
	c.Zone = &parsed
	return c, err
}

// Facts is what the spelling of a cell shows. It is 0 if the cell is no date, time or duration.
type Facts uint16

// The first three facts are the families to which a cell may belong: 04:05:06 is a time of day or a duration.
const (
	dated Facts = 1 << iota
	timeOfDay
	length

	hasClock
	lacksClock
	hasZone
	lacksZone
	notDayFirst
	notMonthFirst
	twoWays      // the order decides its value
	shortYear    // it has two digits
	skippedByDay // the zone's clocks skip it, if its day comes first
	skippedByMonth

	factCount = iota
	// Families is the facts of which every cell of a column must share one.
	Families = dated | timeOfDay | length
)

const skipped = skippedByDay | skippedByMonth

// SkippedHint is the advice on a time that the clocks skip.
const SkippedHint = "correct it, or name the zone in which it was recorded, such as UTC or a fixed offset like +01:00"

// Skipped reports whether the cell is a time that the clocks of the calendar's zone never show.
func (f Facts) Skipped() bool { return f&skipped == skipped }

// InDoubt reports whether the cell's value depends on an order that is not known.
func (f Facts) InDoubt() bool { return f&(twoWays|shortYear) != 0 }

// place returns the datetime at which a zone's clocks show m, or false if they never do. A date takes its day's start.
func place(m temporal.Moment, zone temporal.Zone) (temporal.Moment, bool) {
	placed, err := m.At(zone)
	return placed, err == nil && (!m.Kind.HasClock() || placed.Day == m.Day && placed.Clock == m.Clock)
}

// Classify returns the facts of a cell.
func (c Calendar) Classify(text string) Facts {
	m, isISO := temporal.Recognize(text)
	if isISO && m.Kind.HasDate() {
		return c.factsOf(m)
	}
	var facts Facts
	if isISO {
		facts = c.factsOf(m)
	} else if written, ok := scanWritten(text); ok {
		facts = c.classifyWritten(&written)
	}
	if facts&dated == 0 {
		if _, ok := parseDuration(text); ok {
			facts |= length
		}
	}
	return facts
}

func (c Calendar) factsOf(m temporal.Moment) Facts {
	switch m.Kind {
	case temporal.Date:
		return dated | lacksClock | lacksZone
	case temporal.LocalDateTime:
		if c.Zone != nil && c.Zone.Name != 0 {
			if _, exists := place(m, *c.Zone); !exists {
				return dated | hasClock | lacksZone | skipped
			}
		}
		return dated | hasClock | lacksZone
	case temporal.DateTime:
		return dated | hasClock | hasZone
	case temporal.LocalTime:
		return timeOfDay | lacksZone
	default:
		return timeOfDay | hasZone
	}
}

func (c Calendar) classifyWritten(w *written) Facts {
	if c.Order != "" || !w.needsOrder() {
		if m, ok := w.moment(c.Order); ok {
			return c.factsOf(m)
		}
		return 0
	}
	if w.hasShortYear() {
		for _, order := range []Order{dayFirst, monthFirst, yearFirst} {
			if m, ok := w.moment(order); ok {
				return c.factsOf(m)&^skipped | shortYear
			}
		}
		return 0
	}
	byDay, fitsDay := w.moment(dayFirst)
	byMonth, fitsMonth := w.moment(monthFirst)
	switch {
	case fitsDay && fitsMonth && byDay != byMonth:
		return c.factsOf(byDay)&^skippedByMonth | c.factsOf(byMonth)&^skippedByDay | twoWays
	case fitsDay && fitsMonth:
		return c.factsOf(byDay)
	case fitsDay:
		return c.factsOf(byDay) | notMonthFirst
	case fitsMonth:
		return c.factsOf(byMonth) | notDayFirst
	}
	return 0
}

// Reading is how to read the cells of one column.
type Reading struct {
	Calendar
	Kind value.Kind
}

// Parse returns null for a cell that does not fit.
func (r Reading) Parse(text string) value.Value {
	if r.Kind == value.KindDuration {
		if d, ok := parseDuration(text); ok {
			return value.Duration(d)
		}
		return value.Null
	}
	m, ok := temporal.Recognize(text)
	if !ok {
		if written, scanned := scanWritten(text); scanned {
			m, ok = written.moment(r.Order)
		}
	}
	if !ok {
		return value.Null
	}
	return r.Widen(value.Moment(m), r.Kind)
}

// ParseDeclared reads a cell whose kind a header declares, in any form of ISO 8601 too, such as 20240331. As in Neo4j,
// a time that is declared to have a zone is by default in UTC. It returns null for a cell that does not fit.
func (c Calendar) ParseDeclared(text string, kind value.Kind) value.Value {
	if c.Zone == nil {
		c.Zone = &temporal.Zone{}
	}
	if facts := c.Classify(text); facts != 0 && !facts.InDoubt() {
		if facts&notDayFirst != 0 {
			c.Order = monthFirst
		}
		if v := (Reading{c, kind}).Parse(text); !v.IsNull() {
			return v
		}
	}
	if kind == value.KindDateTime {
		if local, err := value.ParseTemporal(value.KindLocalDateTime, text); err == nil {
			return c.Widen(local, kind)
		}
	}
	v, _ := value.ParseTemporal(kind, text)
	return v
}

// Widens reports whether every value of one kind has a meaning as another: a date as its midnight, a local time in
// the calendar's zone, or a time of day as the duration that is spelt the same.
func (c Calendar) Widens(from, to value.Kind) bool {
	switch to {
	case value.KindLocalDateTime:
		return from == value.KindDate
	case value.KindDateTime:
		return c.Zone != nil && (from == value.KindDate || from == value.KindLocalDateTime)
	default:
		return to == value.KindDuration && from == value.KindLocalTime
	}
}

// Widen returns v as a value of a kind, or null unless it is one or [Calendar.Widens] to one.
// A time that the zone's clocks skip gives null too.
func (c Calendar) Widen(v value.Value, kind value.Kind) value.Value {
	switch {
	case v.Kind() == kind:
		return v
	case !c.Widens(v.Kind(), kind):
		return value.Null
	case kind == value.KindLocalDateTime:
		return value.Moment(v.Moment().As(temporal.LocalDateTime))
	case kind == value.KindDuration:
		d, _ := temporal.NewDuration(0, 0, 0, v.Moment().Clock) // less than a day
		return value.Duration(d)
	}
	placed, exists := place(v.Moment(), *c.Zone)
	if !exists {
		return value.Null
	}
	return value.Moment(placed)
}

// Restore turns the text that an export wrote for times, alone or in lists, back into them. Their spelling shows their kinds.
func Restore(v value.Value) value.Value {
	if v.Kind() == value.KindList {
		items := make([]value.Value, len(v.List()))
		for i, item := range v.List() {
			items[i] = Restore(item)
		}
		return value.List(items)
	}
	if m, ok := temporal.Recognize(v.Text()); ok {
		return value.Moment(m)
	}
	if d, ok := parseDuration(v.Text()); ok {
		return value.Duration(d)
	}
	return v
}
