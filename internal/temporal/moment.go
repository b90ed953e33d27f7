// Package temporal is the calendar: openCypher's dates, times and durations, in the proleptic Gregorian calendar and
// without leap seconds. It knows nothing of values or storage.
//
// moment.go has [Moment], which is any of the five kinds of date and time, and duration.go has [Duration]. calendar.go
// numbers the days, and zone.go has offsets and named zones. parse*.go and format.go read and write ISO 8601.
// arithmetic.go adds and subtracts, component.go takes values apart, build.go puts them together, and truncate.go
// rounds them down. period.go tells when two moments give the same.
//
// Errors are *diag.Error without a position.
package temporal

import (
	"time"

	"github.com/cgdb/cgdb/internal/diag"
)

// Kind tells which parts a moment has.
type Kind uint8

const (
	hasDate Kind = 1 << iota
	hasClock
	hasZone
)

// The kinds of moment.
const (
	Date          = hasDate
	LocalTime     = hasClock
	Time          = hasClock | hasZone
	LocalDateTime = hasDate | hasClock
	DateTime      = hasDate | hasClock | hasZone
)

// HasDate reports whether a moment of the kind has a day.
func (k Kind) HasDate() bool { return k&hasDate != 0 }

// HasClock reports whether a moment of the kind has a time of day.
func (k Kind) HasClock() bool { return k&hasClock != 0 }

// HasZone reports whether a moment of the kind has an offset from UTC.
func (k Kind) HasZone() bool { return k&hasZone != 0 }

// Gives reports whether a moment of the kind has what one of another kind cannot do without: its date, or else its time.
func (k Kind) Gives(other Kind) bool {
	if other.HasDate() {
		return k.HasDate()
	}
	return k.HasClock()
}

var kindNames = [...]string{Date: "date", LocalTime: "localtime", Time: "time", LocalDateTime: "localdatetime", DateTime: "datetime"}

// String is the name of the function that makes the kind.
func (k Kind) String() string { return kindNames[k] }

// Lengths of time.
const (
	SecondsPerDay  = 24 * 60 * 60
	NanosPerSecond = 1_000_000_000
	NanosPerDay    = SecondsPerDay * NanosPerSecond
)

// Moment is a date, a time of day or both, as a calendar and a clock on the wall show them. The parts that its kind
// lacks are zero.
type Moment struct {
	Kind  Kind
	Zone  Zone  // only a DateTime's may have a name
	Day   int64 // days since 1 January 1970
	Clock int64 // nanoseconds since midnight
}

// FromEpoch returns the DateTime in a zone at some seconds and nanoseconds after the start of 1970 in UTC.
// Either number may be negative or large.
func FromEpoch(seconds, nanos int64, zone Zone) (Moment, error) {
	const farBeyondAnyYear = 1 << 60
	if seconds < -farBeyondAnyYear || seconds > farBeyondAnyYear {
		return Moment{}, yearOverflow()
	}
	carry, nanos := floorDivide(nanos, NanosPerSecond)
	seconds += carry
	zone = zone.at(seconds)
	day, second := floorDivide(seconds+int64(zone.Offset), SecondsPerDay)
	return Moment{DateTime, zone, day, second*NanosPerSecond + nanos}.checked()
}

// Epoch is the inverse of [FromEpoch], with nanoseconds from 0 up to a second. A moment without a zone counts as in UTC.
func (m Moment) Epoch() (seconds, nanos int64) {
	return m.wallSeconds() - int64(m.Zone.Offset), m.Clock % NanosPerSecond
}

func (m Moment) wallSeconds() int64 { return m.Day*SecondsPerDay + m.Clock/NanosPerSecond }

// FromGo returns t as a DateTime. It keeps the name of t's location, if that is a known zone with the same offset then.
func FromGo(t time.Time) (Moment, error) {
	_, offset := t.Zone()
	zone, err := FixedZone(int64(offset))
	if err != nil {
		return Moment{}, err
	}
	named := Zone{Offset: zone.Offset, Name: FindZoneName(t.Location().String())}
	if named.at(t.Unix()) == named {
		zone = named
	}
	return FromEpoch(t.Unix(), int64(t.Nanosecond()), zone)
}

// Go returns the moment as a time.Time. One without a zone is in UTC, and one without a date is on 1 January 1970.
func (m Moment) Go() time.Time {
	seconds, nanos := m.Epoch()
	return time.Unix(seconds, nanos).In(m.Zone.location(seconds))
}

// As returns what the same calendar and clock show, as another kind. Parts that m lacks are zero: midnight, and UTC.
func (m Moment) As(kind Kind) Moment {
	m.Kind = kind
	if !kind.HasDate() {
		m.Day, m.Zone.Name = 0, 0
	}
	if !kind.HasClock() {
		m.Clock = 0
	}
	if !kind.HasZone() {
		m.Zone = Zone{}
	}
	return m
}

// At returns the DateTime at which the clocks of a zone show m's date and time. A time that the clocks skip moves on
// by the length of the gap. One that they show twice has the zone's own offset if that fits, and else is the earlier.
func (m Moment) At(zone Zone) (Moment, error) {
	return FromEpoch(zone.instantOf(m.wallSeconds()), m.Clock%NanosPerSecond, zone)
}

// In returns the DateTime in another zone at the same instant.
func (m Moment) In(zone Zone) (Moment, error) {
	seconds, nanos := m.Epoch()
	return FromEpoch(seconds, nanos, zone)
}

func (m Moment) checked() (Moment, error) {
	if m.Day < firstDay || m.Day > lastDay {
		return Moment{}, yearOverflow()
	}
	return m, nil
}

func yearOverflow() error {
	return diag.New(diag.Arithmetic, "TemporalOverflow", "the date would be outside the years from %d to %d", -maxYear, maxYear)
}

// floorDivide gives a remainder that is never negative. The divisor must be positive.
func floorDivide(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}
