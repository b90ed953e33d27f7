package temporal

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

// Component is a number that can be read from a moment, such as its month.
type Component struct {
	Name  string
	needs Kind
	Of    func(Moment) int64 // may be called only if the moment has the component
}

// Has reports whether moments of the kind have a component.
func (k Kind) Has(c *Component) bool { return k&c.needs == c.needs }

func (m Moment) year() int64 { return int64(midnight(m.Day).Year()) }

func (m Moment) month() int64 { return int64(midnight(m.Day).Month()) }

func (m Moment) quarter() int64 { return (m.month() + 2) / 3 }

func (m Moment) weekDate() (year, week int64) {
	y, w := midnight(m.Day).ISOWeek()
	return int64(y), int64(w)
}

func (m Moment) weekYear() int64 {
	year, _ := m.weekDate()
	return year
}

func (m Moment) week() int64 {
	_, week := m.weekDate()
	return week
}

func (m Moment) dayOfQuarter() int64 { return m.Day - quarterStart(m.year(), m.quarter()) + 1 }

func (m Moment) epochSeconds() int64 {
	seconds, _ := m.Epoch()
	return seconds
}

var components = []*Component{
	{"year", hasDate, Moment.year},
	{"quarter", hasDate, Moment.quarter},
	{"month", hasDate, Moment.month},
	{"weekYear", hasDate, Moment.weekYear},
	{"week", hasDate, Moment.week},
	{"day", hasDate, func(m Moment) int64 { return int64(midnight(m.Day).Day()) }},
	{"ordinalDay", hasDate, func(m Moment) int64 { return int64(midnight(m.Day).YearDay()) }},
	{"dayOfQuarter", hasDate, Moment.dayOfQuarter},
	{"quarterDay", hasDate, Moment.dayOfQuarter},
	{"dayOfWeek", hasDate, func(m Moment) int64 { return dayOfWeek(m.Day) }},
	{"weekDay", hasDate, func(m Moment) int64 { return dayOfWeek(m.Day) }},
	{"hour", hasClock, func(m Moment) int64 { return m.Clock / nanosPerHour }},
	{"minute", hasClock, func(m Moment) int64 { return m.Clock / (60 * NanosPerSecond) % 60 }},
	{"second", hasClock, func(m Moment) int64 { return m.Clock / NanosPerSecond % 60 }},
	{"millisecond", hasClock, func(m Moment) int64 { return m.Clock % NanosPerSecond / 1e6 }},
	{"microsecond", hasClock, func(m Moment) int64 { return m.Clock % NanosPerSecond / 1e3 }},
	{"nanosecond", hasClock, func(m Moment) int64 { return m.Clock % NanosPerSecond }},
	{"offsetMinutes", hasZone, func(m Moment) int64 { return int64(m.Zone.Offset) / 60 }},
	{"offsetSeconds", hasZone, func(m Moment) int64 { return int64(m.Zone.Offset) }},
	{"epochSeconds", DateTime, Moment.epochSeconds},
}

// FindComponent returns the component with a name in any letter case, or nil.
func FindComponent(name string) *Component {
	for _, c := range components {
		if strings.EqualFold(c.Name, name) {
			return c
		}
	}
	return nil
}

// ComponentNames lists the components that moments of the kind have.
func (k Kind) ComponentNames() (names []string) {
	for _, c := range components {
		if k.Has(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

// EpochMillis returns the milliseconds since 1970 in UTC, which the farthest years have too many of.
func (m Moment) EpochMillis() (int64, error) {
	seconds, nanos := m.Epoch()
	return Duration{Seconds: seconds, Nanos: nanos}.inParts(1e3)
}

// inParts returns the seconds in units of which a second has so many.
func (d Duration) inParts(perSecond int64) (int64, error) {
	count := d.Seconds*perSecond + d.Nanos/(NanosPerSecond/perSecond)
	if seconds, _ := floorDivide(count, perSecond); seconds != d.Seconds {
		return 0, diag.New(diag.Arithmetic, "IntegerOverflow", "the number does not fit in a 64-bit integer")
	}
	return count, nil
}

// DurationComponent is a number that can be read from a duration. Each counts only the months, the days or the seconds.
type DurationComponent struct {
	Name string
	Of   func(Duration) (int64, error)
}

func counting(name string, count func(Duration) int64) *DurationComponent {
	return &DurationComponent{name, func(d Duration) (int64, error) { return count(d), nil }}
}

var durationComponents = []*DurationComponent{
	counting("years", func(d Duration) int64 { return d.Months / 12 }),
	counting("quarters", func(d Duration) int64 { return d.Months / 3 }),
	counting("months", func(d Duration) int64 { return d.Months }),
	counting("weeks", func(d Duration) int64 { return d.Days / 7 }),
	counting("days", func(d Duration) int64 { return d.Days }),
	counting("hours", func(d Duration) int64 { return d.Seconds / 3600 }),
	counting("minutes", func(d Duration) int64 { return d.Seconds / 60 }),
	counting("seconds", func(d Duration) int64 { return d.Seconds }),
	{"milliseconds", func(d Duration) (int64, error) { return d.inParts(1e3) }},
	{"microseconds", func(d Duration) (int64, error) { return d.inParts(1e6) }},
	{"nanoseconds", func(d Duration) (int64, error) { return d.inParts(1e9) }},
	counting("quartersOfYear", func(d Duration) int64 { return d.Months / 3 % 4 }),
	counting("monthsOfYear", func(d Duration) int64 { return d.Months % 12 }),
	counting("monthsOfQuarter", func(d Duration) int64 { return d.Months % 3 }),
	counting("daysOfWeek", func(d Duration) int64 { return d.Days % 7 }),
	counting("minutesOfHour", func(d Duration) int64 { return d.Seconds / 60 % 60 }),
	counting("secondsOfMinute", func(d Duration) int64 { return d.Seconds % 60 }),
	counting("millisecondsOfSecond", func(d Duration) int64 { return d.Nanos / 1e6 }),
	counting("microsecondsOfSecond", func(d Duration) int64 { return d.Nanos / 1e3 }),
	counting("nanosecondsOfSecond", func(d Duration) int64 { return d.Nanos }),
}

// FindDurationComponent returns the component with a name in any letter case, or nil.
func FindDurationComponent(name string) *DurationComponent {
	i := slices.IndexFunc(durationComponents, func(c *DurationComponent) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil
	}
	return durationComponents[i]
}

// DurationComponentNames lists the components of a duration.
func DurationComponentNames() []string {
	return namesOf(durationComponents, func(c *DurationComponent) string { return c.Name })
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}
