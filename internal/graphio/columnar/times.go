package columnar

import (
	"math"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// TimesKey names an object, in JSON, in a Parquet file's metadata. Its keys are the paths of the columns that have
// [Type.Times] or [Type.Days] set, or whose one zone is not in Arrow's schema. The value is that zone, or empty.
const TimesKey = "cgdb.times"

// Counts of microseconds reach further, and Spark reads no others, so only times that need nanoseconds get them.
const (
	microsPerSecond = 1_000_000
	nanosPerMicro   = 1000
)

// timeSurvey is the part of a [Survey] that sees dates, times and durations.
type timeSurvey struct {
	count      int
	furthest   int64 // the most seconds from zero
	needsNanos bool

	zone       temporal.Zone // of the first; a named one has no offset
	mixedZones bool

	hasMonths, hasDays bool
	looseSeconds       bool // a duration's seconds are not just what is left after its whole days
}

func (s *timeSurvey) add(v value.Value) {
	seconds, nanos := secondsOf(v)
	s.count++
	s.furthest = max(s.furthest, seconds, -seconds)
	s.needsNanos = s.needsNanos || nanos%nanosPerMicro != 0
	if v.Kind() == value.KindDuration {
		d := v.Duration()
		s.hasMonths = s.hasMonths || d.Months != 0
		s.hasDays = s.hasDays || d.Days != 0
		s.looseSeconds = s.looseSeconds || d != InDays(temporal.Duration{Seconds: seconds, Nanos: nanos})
		return
	}
	zone := v.Moment().Zone
	if zone.Name != 0 {
		zone.Offset = 0
	}
	if s.count == 1 {
		s.zone = zone
	}
	s.mixedZones = s.mixedZones || zone != s.zone
}

// InDays moves the whole days of a duration's seconds into its days.
func InDays(d temporal.Duration) temporal.Duration {
	towardsZero := d.Seconds
	if d.Seconds < 0 && d.Nanos > 0 {
		towardsZero++
	}
	days := towardsZero / temporal.SecondsPerDay
	d.Days += days
	d.Seconds -= days * temporal.SecondsPerDay
	return d
}

func secondsOf(v value.Value) (seconds, nanos int64) {
	if v.Kind() == value.KindDuration {
		d := v.Duration()
		return d.AverageSeconds(), d.Nanos
	}
	return v.Moment().Epoch()
}

// typeOf returns the formats' own type for values of one kind, or text if that would change any but their zones.
func (s *timeSurvey) typeOf(kind value.Kind) Type {
	t := Type{Kind: kind, Nanos: s.needsNanos, Days: s.hasDays}
	reach := math.MaxInt64/t.perSecond() - 1
	if kind == value.KindDate {
		reach = math.MaxInt32 * temporal.SecondsPerDay
	}
	if kind == value.KindTime || s.furthest > reach || s.hasMonths || s.hasDays && s.looseSeconds {
		return Type{Kind: value.KindString, Times: true}
	}
	switch {
	case kind != value.KindDateTime:
	case s.mixedZones || s.zone == temporal.Zone{}:
		t.Zone, t.zonesLost = "UTC", s.mixedZones
	case s.zone.Offset%3600 != 0: // Polars fails on any offset but whole hours
		t.Zone, t.zonesLost, t.offset = "UTC", true, s.zone.String()
	default:
		t.Zone = s.zone.String()
	}
	return t
}

func (t *Type) perSecond() int64 {
	if t.Nanos {
		return temporal.NanosPerSecond
	}
	return microsPerSecond
}

// Count returns a date's days, or the microseconds or nanoseconds of any other time or duration.
func (t *Type) Count(v value.Value) int64 {
	if t.Kind == value.KindDate {
		return v.Moment().Day
	}
	seconds, nanos := secondsOf(v)
	if t.Nanos {
		return seconds*temporal.NanosPerSecond + nanos
	}
	return seconds*microsPerSecond + nanos/nanosPerMicro
}

// addMarks fills in the object of [TimesKey].
func addMarks(marks map[string]string, prefix string, fields []Field) {
	for _, f := range fields {
		path := prefix + f.Name
		if f.Times || f.Days || f.offset != "" {
			marks[path] = f.offset
		}
		if f.Kind == value.KindList {
			path += ".list"
		}
		addMarks(marks, path+".", f.Members)
	}
}
