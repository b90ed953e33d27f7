package timetext

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Survey gathers the facts of a column's cells. The zero Survey has seen none.
type Survey struct {
	Times int // the cells that have facts

	found Facts              // those of any cell; but of the families, those that some cell is not in
	first [factCount]example // the first cell for each of them
}

type example struct {
	line int // 0 if there are no lines
	text string
}

func (e example) String() string {
	if e.line == 0 {
		return fmt.Sprintf("%.60q", e.text)
	}
	return fmt.Sprintf("%.60q (line %d)", e.text, e.line)
}

// Add notes a cell that is not missing.
func (s *Survey) Add(facts Facts, line int, text string) {
	if facts != 0 {
		s.Times++
	}
	if fresh := (facts ^ Families) &^ s.found; fresh != 0 {
		s.keep(fresh, func(int) example { return example{line, strings.Clone(text)} })
	}
}

// Merge adds a survey of later cells.
func (s *Survey) Merge(later *Survey) {
	s.Times += later.Times
	s.keep(later.found&^s.found, func(i int) example { return later.first[i] })
}

func (s *Survey) keep(fresh Facts, exampleOf func(i int) example) {
	s.found |= fresh
	for i := range s.first {
		if fresh&(1<<i) != 0 {
			s.first[i] = exampleOf(i)
		}
	}
}

func (s *Survey) has(facts Facts) bool { return s.found&facts == facts }

func (s *Survey) example(fact Facts) example { return s.first[bits.TrailingZeros16(uint16(fact))] }

// Misfit spells the cell that keeps the column from being times. It is empty if there is none.
func (s *Survey) Misfit() string {
	if s.has(Families) {
		last := s.example(dated)
		for _, other := range []example{s.example(timeOfDay), s.example(length)} {
			if other.line > last.line {
				last = other
			}
		}
		return last.String()
	}
	if !s.has(timeOfDay) && s.has(hasZone|lacksZone) {
		return s.example(hasZone).String() + " beside " + s.example(lacksZone).String()
	}
	return ""
}

// ProvenOrder returns the order of a column of dates that only one order fits.
func (s *Survey) ProvenOrder() Order {
	switch s.found & (dated | notDayFirst | notMonthFirst) {
	case notMonthFirst:
		return dayFirst
	case notDayFirst:
		return monthFirst
	}
	return ""
}

// Settle returns the one reading that fits a column with no misfit, or asks. If its own dates do not show their order,
// they have that of their neighbours.
func (c Calendar) Settle(s *Survey, column string, neighbours Order) (Reading, *diag.Error) {
	c.Order = cmp.Or(c.Order, s.ProvenOrder(), neighbours)
	ask := func(at Facts, hint, format string, args ...any) (Reading, *diag.Error) {
		return Reading{}, diag.New(diag.Input, "", "the column %.60q has %s", column, fmt.Sprintf(format, args...)).
			At(diag.Position{Line: s.example(at).line}).WithHint("%s; or keep it as text with --text %s", hint, diag.ShellWord(column))
	}
	kind, gap := value.KindDate, skippedByDay
	if c.Order == monthFirst {
		gap = skippedByMonth
	}
	switch {
	case s.has(dated | timeOfDay):
		kind = value.KindDuration
	case s.has(dated | hasZone):
		kind = value.KindTime
	case s.has(dated):
		kind = value.KindLocalTime
	case s.has(notDayFirst | notMonthFirst):
		return ask(notDayFirst, "correct one of them", "both %s, whose day comes first, and %s, whose month does", s.example(notMonthFirst), s.example(notDayFirst))
	case s.has(shortYear):
		hint := fmt.Sprintf("use --date-order dmy, mdy or ymd to read them as years from %d to %d", firstShortYear, firstShortYear+99)
		return ask(shortYear, hint, "years of two digits, as in %.60q", s.example(shortYear).text)
	case s.has(twoWays) && c.Order == "":
		return ask(twoWays, "use --date-order dmy or --date-order mdy", "dates such as %.60q, in which the day or the month may come first", s.example(twoWays).text)
	case s.has(gap):
		return ask(gap, SkippedHint, "%.60q, a time that the clocks skip in %s", s.example(gap).text, c.Zone)
	case s.has(hasZone|lacksZone) && c.Zone == nil:
		return ask(lacksZone, "name the zone of those that have none, as in --zone UTC", "both %s, with a zone, and %s, with none", s.example(hasZone), s.example(lacksZone))
	case s.has(hasZone) || s.has(hasClock) && c.Zone != nil:
		kind = value.KindDateTime
	case s.has(hasClock):
		kind = value.KindLocalDateTime
	}
	return Reading{c, kind}, nil
}

// Notes tells what a reading assumes that the user has not said.
func (s *Survey) Notes(r Reading, column string) (notes []string) {
	if s.has(twoWays) {
		first := map[Order]string{dayFirst: "day", monthFirst: "month"}[r.Order]
		notes = append(notes, fmt.Sprintf("the column %.60q has the %s first, as the file's other dates show", column, first))
	}
	if s.has(hasClock | lacksClock) {
		notes = append(notes, fmt.Sprintf("the column %.60q has dates with no time, such as %s, read as midnight", column, s.example(lacksClock)))
	}
	return notes
}

// SurveyText surveys some text that has no lines, up to the first misfit, which it returns. Empty text is no value.
func (c Calendar) SurveyText(texts iter.Seq[string]) (s *Survey, misfit string) {
	s = &Survey{}
	for text := range texts {
		if text == "" {
			continue
		}
		s.Add(c.Classify(text), 0, text)
		if s.has(Families) {
			return s, example{text: text}.String()
		}
	}
	return s, s.Misfit()
}
