package temporal

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

// field is a number from which a moment can be built.
type field uint8

const (
	yearField field = iota
	monthField
	dayField
	weekField
	dayOfWeekField
	quarterField
	dayOfQuarterField
	ordinalDayField
	hourField
	minuteField
	secondField
	millisecondField
	microsecondField
	nanosecondField
	epochSecondsField
	epochMillisField
)

var fieldNames = [...]string{
	"year", "month", "day", "week", "dayOfWeek", "quarter", "dayOfQuarter", "ordinalDay",
	"hour", "minute", "second", "millisecond", "microsecond", "nanosecond", "epochSeconds", "epochMillis",
}

// fieldSet has a bit for each field.
type fieldSet uint16

const (
	byMonth        fieldSet = 1<<monthField | 1<<dayField
	byWeek         fieldSet = 1<<weekField | 1<<dayOfWeekField
	byQuarter      fieldSet = 1<<quarterField | 1<<dayOfQuarterField
	byOrdinal      fieldSet = 1 << ordinalDayField
	dateFields              = 1<<yearField | byMonth | byWeek | byQuarter | byOrdinal
	fractionFields fieldSet = 1<<millisecondField | 1<<microsecondField | 1<<nanosecondField
	clockFields             = 1<<hourField | 1<<minuteField | 1<<secondField | fractionFields
	epochFields    fieldSet = 1<<epochSecondsField | 1<<epochMillisField
)

func (s fieldSet) firstName() string { return fieldNames[bits.TrailingZeros16(uint16(s))] }

// Parts gathers what a moment is to be built from.
type Parts struct {
	// Date and Time, if they have a kind, supply what the numbers leave open. So does the zone of Time.
	Date, Time Moment
	// Zone, if HasZone, is that of the result. A Time that has its own zone is converted to it.
	Zone    Zone
	HasZone bool

	given   fieldSet
	numbers [len(fieldNames)]int64
}

// Set gives a number by its name, such as month.
func (p *Parts) Set(name string, n int64) error {
	i, err := findName("field of a date or time", fieldNames[:], name)
	if err == nil {
		p.set(field(i), n)
	}
	return err
}

// findName returns the place of a name, in any letter case, among those of some sort of thing.
func findName(sort string, names []string, name string) (int, error) {
	for i, known := range names {
		if len(known) == len(name) && strings.EqualFold(known, name) {
			return i, nil
		}
	}
	return 0, diag.BadOption("there is no %s named %.60q", sort, name).WithHint("write one of %s", strings.Join(names, ", ")).Suggest(name, names)
}

func (p *Parts) set(f field, n int64) {
	p.given |= 1 << f
	p.numbers[f] = n
}

func (p *Parts) has(f field) bool { return p.given&(1<<f) != 0 }

func (p *Parts) get(f field, otherwise int64) int64 {
	if p.has(f) {
		return p.numbers[f]
	}
	return otherwise
}

// Build makes a moment of a kind. With nothing but a zone, that is the present one. A Time in a named zone also has
// the present offset.
func (p Parts) Build(kind Kind, now Moment) (Moment, error) {
	if p.HasZone && p.given == 0 && p.Date.Kind == 0 && p.Time.Kind == 0 {
		m, err := now.In(p.Zone)
		return m.As(kind), err
	}
	if err := cmp.Or(p.check(kind), p.takeEpoch()); err != nil {
		return Moment{}, err
	}
	m := Moment{Kind: kind}
	var badDate, badClock error
	if kind.HasDate() {
		m.Day, badDate = p.day()
	}
	if kind.HasClock() {
		m.Clock, badClock = p.clock()
	}
	if err := cmp.Or(badDate, badClock); err != nil {
		return Moment{}, err
	}
	switch kind {
	case DateTime:
		return p.placeDateTime(m)
	case Time:
		return p.placeTime(m, now), nil
	default:
		return m.checked()
	}
}

// check refuses parts that do not belong to the kind, or that leave a gap such as a day without a month.
func (p *Parts) check(kind Kind) error {
	fromEpoch := p.given&epochFields != 0
	switch {
	case !kind.HasDate() && p.given&dateFields != 0:
		return diag.BadOption("a %s has no %s", kind, (p.given & dateFields).firstName())
	case !kind.HasClock() && p.given&clockFields != 0:
		return diag.BadOption("a %s has no %s", kind, (p.given & clockFields).firstName())
	case fromEpoch && (p.given&epochFields == epochFields || p.Date.Kind != 0 || p.Time.Kind != 0):
		return diag.BadOption("%s cannot be given with another date or time", (p.given & epochFields).firstName())
	case fromEpoch:
		return nil
	case !kind.HasZone() && p.HasZone:
		return diag.BadOption("a %s has no timezone", kind).WithHint("make a datetime in that zone, and pass it to %s()", kind)
	case kind.HasDate() && !p.Date.Kind.HasDate() && !p.has(yearField):
		return diag.BadOption("a %s needs a year", kind)
	case !kind.HasDate() && !p.Time.Kind.HasClock() && !p.has(hourField):
		return diag.BadOption("a %s needs an hour", kind)
	}
	for _, pair := range [...]struct{ lesser, greater field }{
		{dayField, monthField}, {dayOfWeekField, weekField}, {dayOfQuarterField, quarterField}, {minuteField, hourField},
		{secondField, minuteField}, {millisecondField, secondField}, {microsecondField, secondField}, {nanosecondField, secondField},
	} {
		supplied := p.Date.Kind.HasDate()
		if pair.greater >= hourField {
			supplied = p.Time.Kind.HasClock()
		}
		if p.has(pair.lesser) && !p.has(pair.greater) && !supplied {
			return diag.BadOption("the %s cannot be given without the %s", fieldNames[pair.lesser], fieldNames[pair.greater])
		}
	}
	return nil
}

// takeEpoch turns a time since 1970 into the Date and Time.
func (p *Parts) takeEpoch() (err error) {
	if p.given&epochFields == 0 {
		return nil
	}
	seconds, millis := floorDivide(p.get(epochMillisField, 0), 1000)
	p.Date, err = FromEpoch(p.get(epochSecondsField, seconds), millis*1e6, p.Zone)
	p.Time = p.Date
	if p.has(epochMillisField) {
		p.keepFraction(millisecondField, millis)
	}
	return err
}

// keepFraction lets smaller parts of a second add to one that the Time has, where they would otherwise replace it.
func (p *Parts) keepFraction(f field, n int64) {
	if p.given&fractionFields&(2<<f-1) == 0 {
		p.set(f, n)
	}
}

func (p *Parts) day() (int64, error) {
	fields := p.given & dateFields &^ (1 << yearField)
	for _, way := range [...]fieldSet{byMonth, byWeek, byQuarter} {
		if fields&way != 0 && fields&^way != 0 {
			return 0, diag.BadOption("the %s cannot be given with the %s", (fields &^ way).firstName(), (fields & way).firstName())
		}
	}
	if p.given&dateFields == 0 {
		return p.Date.Day, nil
	}
	year, month, day := p.Date.Date() // without a Date, this is 1 January
	year = p.get(yearField, year)
	switch {
	case fields&byWeek != 0 && p.Date.Kind.HasDate():
		weekYear, week := p.Date.weekDate()
		return dayOfWeekDate(p.get(yearField, weekYear), p.get(weekField, week), p.get(dayOfWeekField, dayOfWeek(p.Date.Day)))
	case fields&byWeek != 0:
		return dayOfWeekDate(year, p.numbers[weekField], p.get(dayOfWeekField, 1))
	case fields == byOrdinal:
		return dayOfOrdinalDate(year, p.numbers[ordinalDayField])
	case p.has(dayOfQuarterField):
		return dayOfQuarterDate(year, p.get(quarterField, p.Date.quarter()), p.numbers[dayOfQuarterField])
	case p.has(quarterField):
		if err := inRange("quarter", p.numbers[quarterField], 1, 4); err != nil {
			return 0, err
		}
		month += 3 * (p.numbers[quarterField] - p.Date.quarter())
	}
	month = p.get(monthField, month)
	if month >= 1 && month <= 12 {
		day = min(day, daysInMonth(year, month))
	}
	return DayOf(year, month, p.get(dayField, day))
}

func (p *Parts) clock() (int64, error) {
	hour, minute, second, fraction := p.Time.Time()
	if p.given&fractionFields != 0 {
		fraction = 0
	}
	// Each part of a second may be as large as the one before it leaves room for.
	room := int64(NanosPerSecond)
	for f, nanos := millisecondField, int64(1e6); f <= nanosecondField; f, nanos = f+1, nanos/1000 {
		if p.has(f) {
			if err := inRange(fieldNames[f], p.numbers[f], 0, room/nanos-1); err != nil {
				return 0, err
			}
			fraction += p.numbers[f] * nanos
			room = nanos
		}
	}
	return ClockOf(p.get(hourField, hour), p.get(minuteField, minute), p.get(secondField, second), fraction)
}

func (p *Parts) placeDateTime(m Moment) (Moment, error) {
	if !p.Time.Kind.HasZone() {
		return m.At(p.Zone)
	}
	m, err := m.At(p.Time.Zone)
	if err != nil || !p.HasZone {
		return m, err
	}
	return m.In(p.Zone)
}

func (p *Parts) placeTime(m, now Moment) Moment {
	m.Zone.Offset = p.Time.Zone.Offset
	if !p.HasZone {
		return m
	}
	if p.Time.Kind == DateTime {
		now = p.Time
	}
	m.Zone.Offset = p.Zone.at(now.epochSeconds()).Offset
	if p.Time.Kind.HasZone() {
		_, m.Clock = floorDivide(m.Clock+int64(m.Zone.Offset-p.Time.Zone.Offset)*NanosPerSecond, NanosPerDay)
	}
	return m
}
