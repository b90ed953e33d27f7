package temporal

import (
	"cmp"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
)

const maxYear = 999_999_999

var (
	firstDay = dayNumber(-maxYear, 1, 1)
	lastDay  = dayNumber(maxYear, 12, 31)
)

// dayNumber counts from 1 January 1970. A month or day out of range carries over.
func dayNumber(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix() / SecondsPerDay
}

func isCommonDate(year, month, day int64) bool {
	return year > 0 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysInMonth(year, month))
}

// commonDayNumber is dayNumber for a common date, several times as fast. Its years start in March, so that they end
// with any leap day, and five of their months have 153 days.
func commonDayNumber(year, month, day int64) int64 {
	const before1970 = 719_469
	y, m := uint32(year), uint32(month)
	if m <= 2 {
		y, m = y-1, m+12
	}
	return int64(365*y+y/4-y/100+y/400+(153*(m-3)+2)/5) + day - before1970
}

func midnight(day int64) time.Time { return time.Unix(day*SecondsPerDay, 0).UTC() }

// Date returns the year, the month from 1 to 12, and the day of the month.
func (m Moment) Date() (year, month, day int64) {
	y, mo, d := midnight(m.Day).Date()
	return int64(y), int64(mo), int64(d)
}

// Time returns the parts of the time of day.
func (m Moment) Time() (hour, minute, second, nanosecond int64) {
	seconds := m.Clock / NanosPerSecond
	return seconds / 3600, seconds / 60 % 60, seconds % 60, m.Clock % NanosPerSecond
}

// dayOfWeek is 1 for Monday and 7 for Sunday.
func dayOfWeek(day int64) int64 {
	_, sinceMonday := floorDivide(day+3, 7) // day 0 was a Thursday
	return sinceMonday + 1
}

// weekYearStart returns the Monday of a year's first week, which is the week of 4 January.
func weekYearStart(year int64) int64 {
	fourth := dayNumber(year, 1, 4)
	return fourth - dayOfWeek(fourth) + 1
}

func daysInMonth(year, month int64) int64 {
	isLeap := year%4 == 0 && (year%100 != 0 || year%400 == 0)
	if month == 2 && isLeap {
		return 29
	}
	return [...]int64{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

func inRange(name string, n, low, high int64) error {
	if n < low || n > high {
		return diag.BadOption("the %s must be from %d to %d, not %d", name, low, high, n)
	}
	return nil
}

func checkYear(year int64) error { return inRange("year", year, -maxYear, maxYear) }

// DayOf returns the [Moment.Day] of a date, or an error if there is no such date.
func DayOf(year, month, day int64) (int64, error) {
	if isCommonDate(year, month, day) {
		return commonDayNumber(year, month, day), nil
	}
	if err := cmp.Or(checkYear(year), inRange("month", month, 1, 12)); err != nil {
		return 0, err
	}
	if day < 1 || day > daysInMonth(year, month) {
		return 0, diag.BadOption("%s %d has no day %d", time.Month(month), year, day)
	}
	return dayNumber(year, month, day), nil
}

func dayOfWeekDate(year, week, weekDay int64) (int64, error) {
	start := weekYearStart(year)
	weeks := (weekYearStart(year+1) - start) / 7
	err := cmp.Or(checkYear(year), inRange("week", week, 1, weeks), inRange("day of the week", weekDay, 1, 7))
	return start + (week-1)*7 + weekDay - 1, err
}

func dayOfOrdinalDate(year, ordinal int64) (int64, error) {
	start := dayNumber(year, 1, 1)
	err := cmp.Or(checkYear(year), inRange("day of the year", ordinal, 1, dayNumber(year+1, 1, 1)-start))
	return start + ordinal - 1, err
}

func quarterStart(year, quarter int64) int64 { return dayNumber(year, quarter*3-2, 1) }

func dayOfQuarterDate(year, quarter, day int64) (int64, error) {
	start := quarterStart(year, quarter)
	err := cmp.Or(checkYear(year), inRange("quarter", quarter, 1, 4), inRange("day of the quarter", day, 1, quarterStart(year, quarter+1)-start))
	return start + day - 1, err
}

// ClockOf returns the [Moment.Clock] of a time of day, or an error if there is no such time.
func ClockOf(hour, minute, second, nanosecond int64) (int64, error) {
	err := cmp.Or(inRange("hour", hour, 0, 23), inRange("minute", minute, 0, 59), inRange("second", second, 0, 59),
		inRange("nanosecond", nanosecond, 0, NanosPerSecond-1))
	return ((hour*60+minute)*60+second)*NanosPerSecond + nanosecond, err
}
