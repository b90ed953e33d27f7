package packstream

import (
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// temporal writes a date, a time or a duration, and reports false for any other value.
func (e *encoder) temporal(v value.Value) bool {
	switch v.Kind() {
	case value.KindDuration:
		d := v.Duration()
		e.integers(tagDuration, d.Months, d.Days, d.Seconds, d.Nanos)
	case value.KindDate, value.KindLocalTime, value.KindTime, value.KindLocalDateTime, value.KindDateTime:
		e.moment(v.Moment())
	default:
		return false
	}
	return true
}

func (e *encoder) moment(m temporal.Moment) {
	seconds, nanos := m.Epoch()
	switch {
	case m.Kind == temporal.Date:
		e.integers(tagDate, m.Day)
	case m.Kind == temporal.LocalTime:
		e.integers(tagLocalTime, m.Clock)
	case m.Kind == temporal.Time:
		e.integers(tagTime, m.Clock, int64(m.Zone.Offset))
	case m.Kind == temporal.LocalDateTime:
		e.integers(tagLocalDateTime, seconds, nanos)
	case m.Zone.Name == 0:
		e.integers(tagDateTime, seconds, nanos, int64(m.Zone.Offset))
	default:
		e.structure(tagNamedDateTime, 3)
		e.integer(seconds)
		e.integer(nanos)
		e.text(m.Zone.Name.String())
	}
}

func (e *encoder) integers(tag byte, fields ...int64) {
	e.structure(tag, len(fields))
	for _, n := range fields {
		e.integer(n)
	}
}

func (d *decoder) duration() any {
	d.open(tagDuration, 4)
	length, err := temporal.NewDuration(d.integer(), d.integer(), d.integer(), d.integer())
	d.fail(err)
	return govalue.Out(nil, value.Duration(length))
}

func (d *decoder) moment(tag byte) any {
	var m temporal.Moment
	switch tag {
	case tagDate:
		const beyondAnyYear = 1 << 40 // yet its seconds do not overflow
		d.open(tag, 1)
		days := min(max(d.integer(), -beyondAnyYear), beyondAnyYear)
		m = d.instant(days*temporal.SecondsPerDay, 0, temporal.Zone{}).As(temporal.Date)
	case tagLocalTime:
		d.open(tag, 1)
		m = temporal.Moment{Kind: temporal.LocalTime, Clock: d.clock()}
	case tagTime:
		d.open(tag, 2)
		m = temporal.Moment{Kind: temporal.Time, Clock: d.clock(), Zone: d.offset()}
	case tagLocalDateTime:
		d.open(tag, 2)
		m = d.instant(d.integer(), d.integer(), temporal.Zone{}).As(temporal.LocalDateTime)
	case tagDateTime:
		d.open(tag, 3)
		m = d.instant(d.integer(), d.integer(), d.offset())
	default:
		d.open(tag, 3)
		m = d.instant(d.integer(), d.integer(), d.namedZone())
	}
	if d.err != nil {
		return nil
	}
	return govalue.Out(nil, value.Moment(m))
}

func (d *decoder) instant(seconds, nanos int64, zone temporal.Zone) temporal.Moment {
	m, err := temporal.FromEpoch(seconds, nanos, zone)
	d.fail(err)
	return m
}

func (d *decoder) clock() int64 {
	nanos := d.integer()
	if nanos < 0 || nanos >= temporal.NanosPerDay {
		d.fail(diag.BadOption("a time of day cannot be %d nanoseconds after midnight", nanos))
	}
	return nanos
}

func (d *decoder) offset() temporal.Zone {
	zone, err := temporal.FixedZone(d.integer())
	d.fail(err)
	return zone
}

func (d *decoder) namedZone() temporal.Zone {
	zone, err := temporal.ParseZone(d.text())
	d.fail(err)
	return zone
}
