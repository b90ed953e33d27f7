package temporal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// The model below shares nothing with the package or with Go's time. It lists the days one by one, and has the European
// Union's rule for summer time: from 01:00 UTC on the last Sunday of March to the same in October.

type modelDay struct{ year, month, day int }

type model struct {
	days   []modelDay // from Monday 1 January 1996
	number map[modelDay]int
}

func newModel() *model {
	m := &model{number: map[modelDay]int{}}
	for year := 1996; year < 2110; year++ {
		lengths := []int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
		if year%4 == 0 && year != 2100 {
			lengths[1]++
		}
		for month, length := range lengths {
			for day := range length {
				m.number[modelDay{year, month + 1, day + 1}] = len(m.days)
				m.days = append(m.days, modelDay{year, month + 1, day + 1})
			}
		}
	}
	return m
}

// offset is that of Paris, in minutes, at some minutes from the model's start in UTC.
func (m *model) offset(instant int) int {
	change := func(month int) int {
		last := m.number[modelDay{m.days[instant/1440].year, month, 31}]
		return (last-(last+1)%7)*1440 + 60
	}
	if change(3) <= instant && instant < change(10) {
		return 120
	}
	return 60
}

func (m *model) spell(instant int) string {
	wall := instant + m.offset(instant)
	d := m.days[wall/1440]
	return fmt.Sprintf("%d-%02d-%02dT%02d:%02d+%02d:00[Europe/Paris]", d.year, d.month, d.day, wall%1440/60, wall%60, m.offset(instant)/60)
}

func (m *model) plus(instant, months, days, minutes int) int {
	own := m.offset(instant)
	wall := instant + own
	d := m.days[wall/1440]
	count := d.year*12 + d.month - 1 + months
	d.year, d.month = count/12, count%12+1
	for m.number[d] == 0 {
		d.day--
	}
	wall = (m.number[d]+days)*1440 + wall%1440
	for _, offset := range []int{own, 120, 60} {
		if m.offset(wall-offset) == offset {
			return wall - offset + minutes
		}
	}
	return wall - 60 + minutes // the clocks skipped it
}

// nearChange returns an instant around the end of a month, often one in which the clocks change.
func (m *model) nearChange(random *rand.Rand) int {
	first := m.number[modelDay{2000 + random.IntN(104), []int{4, 11, 1 + random.IntN(12)}[random.IntN(3)], 1}]
	return (first-random.IntN(8))*1440 + []int{random.IntN(8) * 30, random.IntN(1440)}[random.IntN(2)]
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestArithmeticAgreesWithAModel(t *testing.T) {
	m, random := newModel(), rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		instant := m.nearChange(random)
		months, days, minutes := (random.IntN(49)-24)*random.IntN(2), random.IntN(15)-7, (random.IntN(6000)-3000)*random.IntN(2)
		start := must(Parse(DateTime, m.spell(instant)))
		d := must(ParseDuration(fmt.Sprintf("P%dM%dDT%dM", months, days, minutes)))
		later := m.plus(instant, months, days, minutes)
		end := must(start.Plus(d))
		if end.String() != m.spell(later) {
			t.Fatalf("%s + %s = %s, want %s", start, d, end, m.spell(later))
		}
		span := must(NewSpan(start, end))
		if got := span.InSeconds(); got != (Duration{Seconds: int64(later-instant) * 60}) {
			t.Fatalf("from %s to %s is %s", start, end, got)
		}
		all := span.InAllUnits()
		if m.plus(instant, int(all.Months), int(all.Days), int(all.Seconds/60)) != later || max(all.Days, -all.Days) > 31 {
			t.Fatalf("from %s to %s is %s", start, end, all)
		}
	}
}

func TestEverySpellingOfADayAgreesWithAModel(t *testing.T) {
	m := newModel()
	for i, d := range m.days[:len(m.days)-7] {
		thursday := m.days[i-i%7+3] // a week belongs to the year of its Thursday
		week := (m.number[thursday]-m.number[modelDay{thursday.year, 1, 1}])/7 + 1
		ordinal := i - m.number[modelDay{d.year, 1, 1}] + 1
		want := fmt.Sprintf("%d-%02d-%02d", d.year, d.month, d.day)
		for _, text := range []string{want, fmt.Sprintf("%dW%02d%d", thursday.year, week, i%7+1), fmt.Sprintf("%d-%03d", d.year, ordinal)} {
			got := must(Parse(Date, text))
			if got.String() != want || got.week() != int64(week) || dayOfWeek(got.Day) != int64(i%7+1) {
				t.Fatalf("%s is %s, in week %d; want %s", text, got, got.week(), want)
			}
		}
	}
}

func TestRecognizeTakesOnlyWhatIsPlainlyAMoment(t *testing.T) {
	for text, want := range map[string]Kind{
		"2024-03-31": Date, "14:30": LocalTime, "14:30:05.5+0200": Time, "2024-03-31 14:30:05": LocalDateTime,
		"2024-03-31T14:30Z": DateTime, "2024-03-31T14:30[Europe/Paris]": DateTime,
		"": 0, "2024": 0, "20240331": 0, "2024-03": 0, "2024-091": 0, "2024-3-1": 0, "2024-03-31T14": 0, "2024-03-31 ": 0, "1:30": 0, "word": 0,
	} {
		if m, ok := Recognize(text); ok != (want != 0) || ok && m.Kind != want {
			t.Errorf("%q gives %v, %v", text, m, ok)
		}
		if allocations := testing.AllocsPerRun(3, func() { Recognize(text) }); allocations > 0 {
			t.Errorf("%q allocates", text)
		}
	}
}

// Text that is mistyped in one place is an error, or a value that reads back as itself.
func TestMistypedTextNeverPanics(t *testing.T) {
	const keys = "0123456789-+:.,TZWPMS[] /é"
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{"2024-03-31T02:30:05.25+02:00[Europe/Paris]", "-0044-W11-5", "2024091T1430-0330", "P1Y-2.5M3WT4H5.5M-6.25S", "P0001-02-03T04:05:06"}
	for range 30000 {
		text := []byte(texts[random.IntN(len(texts))])
		at := random.IntN(len(text))
		text = slices.Replace(text, at, at+random.IntN(2), keys[random.IntN(len(keys))])
		text = text[:len(text)-random.IntN(2)*random.IntN(len(text))]
		if m, err := Parse(DateTime, string(text)); err == nil && must(Parse(DateTime, m.String())) != m {
			t.Fatalf("%s is read as %s, which reads back differently", text, m)
		}
		if d, err := ParseDuration(string(text)); err == nil && must(ParseDuration(d.String())) != d {
			t.Fatalf("%s is read as %s, which reads back differently", text, d)
		}
	}
}

func TestEveryZonePassesThroughGo(t *testing.T) {
	for _, name := range zones().names[1:] {
		for _, wall := range []string{"1890-01-01T12:00", "2024-07-01T12:00"} {
			m := must(Parse(DateTime, wall+"["+name+"]"))
			if got := must(FromGo(m.Go())); got != m || m.Go().Format("2006-01-02T15:04") != wall {
				t.Errorf("%s is %v in Go, and comes back as %s", m, m.Go(), got)
			}
		}
	}
}
