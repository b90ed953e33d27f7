package govalue

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// Date is a day of the calendar.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// LocalTime is a time of day in no zone.
type LocalTime struct{ Hour, Minute, Second, Nanosecond int }

// OffsetTime is a time of day with an offset from UTC, which the language calls a time.
type OffsetTime struct {
	Time   LocalTime
	Offset int // seconds east of UTC
}

// LocalDateTime is a date and a time of day in no zone.
type LocalDateTime struct {
	Date Date
	Time LocalTime
}

// Duration is an amount of time in parts that do not convert into each other.
type Duration struct{ Months, Days, Seconds, Nanoseconds int64 }

// temporalValue is any of the types above.
type temporalValue interface {
	value() (value.Value, error)
}

func (d Date) value() (value.Value, error)      { return moment(temporal.Date, d, LocalTime{}, 0) }
func (t LocalTime) value() (value.Value, error) { return moment(temporal.LocalTime, epoch, t, 0) }

func (t OffsetTime) value() (value.Value, error) {
	return moment(temporal.Time, epoch, t.Time, t.Offset)
}

func (t LocalDateTime) value() (value.Value, error) {
	return moment(temporal.LocalDateTime, t.Date, t.Time, 0)
}

func (d Duration) value() (value.Value, error) {
	length, err := temporal.NewDuration(d.Months, d.Days, d.Seconds, d.Nanoseconds)
	return value.Duration(length), err
}

var epoch = Date{1970, time.January, 1}

func moment(kind temporal.Kind, d Date, t LocalTime, offset int) (value.Value, error) {
	day, badDate := temporal.DayOf(int64(d.Year), int64(d.Month), int64(d.Day))
	clock, badTime := temporal.ClockOf(int64(t.Hour), int64(t.Minute), int64(t.Second), int64(t.Nanosecond))
	zone, badOffset := temporal.FixedZone(int64(offset))
	return value.Moment(temporal.Moment{Kind: kind, Zone: zone, Day: day, Clock: clock}), cmp.Or(badDate, badTime, badOffset)
}

func inTime(t time.Time) (value.Value, error) {
	m, err := temporal.FromGo(t)
	return value.Moment(m), err
}

func outMoment(m temporal.Moment) any {
	if m.Kind == temporal.DateTime {
		return m.Go()
	}
	year, month, day := m.Date()
	hour, minute, second, nanosecond := m.Time()
	date, clock := Date{int(year), time.Month(month), int(day)}, LocalTime{int(hour), int(minute), int(second), int(nanosecond)}
	switch m.Kind {
	case temporal.Date:
		return date
	case temporal.LocalTime:
		return clock
	case temporal.Time:
		return OffsetTime{clock, int(m.Zone.Offset)}
	default:
		return LocalDateTime{date, clock}
	}
}

func outDuration(d temporal.Duration) Duration { return Duration{d.Months, d.Days, d.Seconds, d.Nanos} }

// In returns the start of the day in a location.
func (d Date) In(location *time.Location) time.Time { return LocalDateTime{Date: d}.In(location) }

// In returns the time at which a location's clocks show t, as [time.Date] does.
func (t LocalDateTime) In(location *time.Location) time.Time {
	return time.Date(t.Date.Year, t.Date.Month, t.Date.Day, t.Time.Hour, t.Time.Minute, t.Time.Second, t.Time.Nanosecond, location)
}

// fixed returns a duration that came from [Out] with days of 24 hours, unless it has months or is too long.
func (d Duration) fixed() (time.Duration, bool) {
	seconds := d.Days*temporal.SecondsPerDay + d.Seconds
	nanos := time.Duration(seconds)*time.Second + time.Duration(d.Nanoseconds)
	wrapped := math.Abs(nanos.Seconds()-float64(seconds)) > 2
	return nanos, d.Months == 0 && !wrapped
}

// String spells the date in ISO 8601.
func (d Date) String() string { return spell(d) }

// String spells the time in ISO 8601.
func (t LocalTime) String() string { return spell(t) }

// String spells the time in ISO 8601.
func (t OffsetTime) String() string { return spell(t) }

// String spells the date and time in ISO 8601.
func (t LocalDateTime) String() string { return spell(t) }

// String spells the duration in ISO 8601.
func (d Duration) String() string { return spell(d) }

// MarshalText gives what String does, so that the date is a string in JSON.
func (d Date) MarshalText() ([]byte, error) { return marshal(d) }

// MarshalText gives what String does.
func (t LocalTime) MarshalText() ([]byte, error) { return marshal(t) }

// MarshalText gives what String does.
func (t OffsetTime) MarshalText() ([]byte, error) { return marshal(t) }

// MarshalText gives what String does.
func (t LocalDateTime) MarshalText() ([]byte, error) { return marshal(t) }

// MarshalText gives what String does.
func (d Duration) MarshalText() ([]byte, error) { return marshal(d) }

// UnmarshalText reads ISO 8601.
func (d *Date) UnmarshalText(text []byte) error { return unmarshal(d, value.KindDate, text) }

// UnmarshalText reads ISO 8601.
func (t *LocalTime) UnmarshalText(text []byte) error { return unmarshal(t, value.KindLocalTime, text) }

// UnmarshalText reads ISO 8601.
func (t *OffsetTime) UnmarshalText(text []byte) error { return unmarshal(t, value.KindTime, text) }

// UnmarshalText reads ISO 8601.
func (t *LocalDateTime) UnmarshalText(text []byte) error {
	return unmarshal(t, value.KindLocalDateTime, text)
}

// UnmarshalText reads ISO 8601.
func (d *Duration) UnmarshalText(text []byte) error { return unmarshal(d, value.KindDuration, text) }

func spell(t temporalValue) string {
	text, err := marshal(t)
	if err != nil {
		return fmt.Sprintf("<%v>", err)
	}
	return string(text)
}

func marshal(t temporalValue) ([]byte, error) {
	v, err := t.value()
	if err != nil {
		return nil, err
	}
	return v.AppendTemporal(nil), nil
}

func unmarshal[T temporalValue](dest *T, kind value.Kind, text []byte) error {
	v, err := value.ParseTemporal(kind, string(text))
	if err == nil {
		*dest = Out(nil, v).(T)
	}
	return err
}

// inTemporal is [In] for a date, a time or a duration. It reports false for anything else, even a struct that embeds one.
func inTemporal(v any) (converted value.Value, isTemporal bool, err error) {
	switch v := v.(type) {
	case time.Time:
		converted, err = inTime(v)
	case time.Duration:
		converted, err = Duration{Nanoseconds: int64(v)}.value()
	case Date, LocalTime, OffsetTime, LocalDateTime, Duration:
		converted, err = v.(temporalValue).value()
	default:
		return value.Null, false, nil
	}
	return converted, true, err
}

// FormatTemporal spells a date, a time or a duration as toString() does, and reports false for any other value.
func FormatTemporal(v any) (string, bool) {
	converted, isTemporal, err := inTemporal(v)
	if !isTemporal || err != nil {
		return "", false
	}
	return converted.Plain(), true
}
