package temporal

// Plus adds a duration: first its months, keeping the day of the month or taking the last; then its days, keeping
// the time on the clock; and then its seconds, as time that passes. A date gains only the whole days among the seconds,
// and a time of day ignores the months and days and wraps round at midnight.
func (m Moment) Plus(d Duration) (Moment, error) {
	if !m.Kind.HasDate() {
		_, m.Clock = floorDivide(m.Clock+d.Seconds%SecondsPerDay*NanosPerSecond+d.Nanos, NanosPerDay)
		return m, nil
	}
	moved := m.plusMonths(d.Months)
	moved.Day += d.Days
	if m.Kind == Date {
		seconds, _ := d.towardsZero()
		moved.Day += seconds / SecondsPerDay
		return moved.checked()
	}
	instant, nanos := moved.Epoch()
	if moved.Day != m.Day {
		instant = m.Zone.instantOf(moved.wallSeconds())
	}
	sum, err := FromEpoch(instant+d.Seconds, nanos+d.Nanos, m.Zone)
	return sum.As(m.Kind), err
}

func (m Moment) plusMonths(months int64) Moment {
	if months != 0 {
		year, month, day := m.Date()
		year, month = floorDivide(year*12+month-1+months, 12)
		m.Day = dayNumber(year, month+1, min(day, daysInMonth(year, month+1)))
	}
	return m
}

// Span is the time from one moment to another, which may be the earlier.
type Span struct{ from, to Moment }

// NewSpan takes moments of any kinds. One that lacks a date or a zone borrows the other's, and a date is at midnight.
func NewSpan(from, to Moment) (Span, error) {
	start, err := from.completedBy(to)
	if err != nil {
		return Span{}, err
	}
	end, err := to.completedBy(from)
	if err != nil {
		return Span{}, err
	}
	if from.Kind.HasDate() && to.Kind.HasDate() && end.Zone != start.Zone { // days are counted in the zone of the start
		end, err = end.In(start.Zone)
	}
	return Span{start, end}, err
}

func (m Moment) completedBy(other Moment) (Moment, error) {
	if !m.Kind.HasDate() {
		m.Day = other.Day
	}
	if !m.Kind.HasZone() {
		return m.At(other.Zone.unplaced())
	}
	return m.As(DateTime), nil
}

// lastWholeDay is the day on which the span's last whole day ends.
func (s Span) lastWholeDay() int64 {
	switch {
	case s.to.Day > s.from.Day && s.to.Clock < s.from.Clock:
		return s.to.Day - 1
	case s.to.Day < s.from.Day && s.to.Clock > s.from.Clock:
		return s.to.Day + 1
	}
	return s.to.Day
}

// InMonths returns the whole months.
func (s Span) InMonths() Duration {
	const monthLength = 32 // more than any, so that a month is whole once its day has been reached
	position := func(day int64) int64 {
		year, month, dayOfMonth := Moment{Day: day}.Date()
		return (year*12+month)*monthLength + dayOfMonth
	}
	return Duration{Months: (position(s.lastWholeDay()) - position(s.from.Day)) / monthLength}
}

// InDays returns the whole days.
func (s Span) InDays() Duration { return Duration{Days: s.lastWholeDay() - s.from.Day} }

// InSeconds returns the time that passes.
func (s Span) InSeconds() Duration {
	fromSeconds, fromNanos := s.from.Epoch()
	toSeconds, toNanos := s.to.Epoch()
	carry, nanos := floorDivide(toNanos-fromNanos, NanosPerSecond)
	return Duration{Seconds: toSeconds - fromSeconds + carry, Nanos: nanos}
}

// InAllUnits returns the whole months, the whole days that are left, and the rest. The start plus that is the end.
func (s Span) InAllUnits() Duration {
	months := s.InMonths().Months
	days := s.lastWholeDay() - s.from.plusMonths(months).Day
	if s.lastWholeDay() != s.from.Day {
		s.from.Day = s.lastWholeDay()
		wall := s.from.wallSeconds()
		s.from.Zone.Offset = int32(wall - s.from.Zone.instantOf(wall))
	}
	d := s.InSeconds()
	d.Months, d.Days = months, days
	return d
}
