package table

import (
	"cmp"
	"iter"
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// timeReadings returns the readings of a cell that has some facts as a time, with those facts above them.
func timeReadings(facts timetext.Facts) readings {
	if facts == 0 {
		return 0
	}
	return asTime | readings(facts)<<readingCount
}

func (r readings) facts() timetext.Facts { return timetext.Facts(r >> readingCount) }

// isMissingTime adds MySQL's date of zeros, and what a column of floats shows for no value.
func isMissingTime(cell string) bool {
	return load.IsMissingID(cell) || strings.HasPrefix(cell, "0000-00-00")
}

// expectTimes marks a column whose first rows are nearly all times of one family. Any other cell then makes a bad row,
// because one stray cell would otherwise leave a million dates as text, which no comparison with a date would match.
func (t *delimited) expectTimes(column int) {
	h := &t.headings[column]
	if h.role != isProperty || h.kind != value.KindNull || h.weight {
		return
	}
	cells, others, numbers := 0, 0, 0
	counts := map[timetext.Facts]int{}
	for _, row := range t.sampled {
		if column >= len(row.cells) || row.cells[column] == "" || isPlaceholder(row.cells[column]) || isMissingTime(row.cells[column]) {
			continue
		}
		families := timetext.Calendar{}.Classify(row.cells[column]) & timetext.Families
		cells++
		if families == 0 {
			others++
		}
		if h.keptAsTimes && isNumber(row.cells[column]) {
			numbers++
		}
		if others > mostStrays {
			break
		}
		for ; families != 0; families &= families - 1 {
			counts[families&-families]++
		}
	}
	for family, count := range counts {
		if nearlyAll(count, cells) {
			h.timeFamilies |= family
		}
	}
	holdsNumbers := cells > 0 && numbers == cells // which become times once all are known
	if h.timeFamilies == 0 && h.keptAsTimes && !holdsNumbers {
		h.timeFamilies = timetext.Families
	}
}

// mostStrays is how many of the first rows may be odd in a column that is nearly all of one kind.
const mostStrays = topRows / 20

// LooksTimed reports whether a column with these cells might be read as times.
func LooksTimed(cells iter.Seq[string]) bool {
	others := 0
	for cell := range cells {
		if cell == "" || isPlaceholder(cell) || isMissingTime(cell) {
			continue
		}
		others++
		if (timetext.Calendar{}).Classify(cell) != 0 {
			return true
		}
		if others > mostStrays {
			break
		}
	}
	return false
}

// checkTime is checkCell for a column in which times are expected.
func (t *delimited) checkTime(cell string, h *heading, line int) (readings, *diag.Error) {
	facts := h.calendar.Classify(cell)
	switch {
	case facts.Skipped():
		return 0, t.skippedTime(cell, h, line)
	case facts&h.timeFamilies != 0:
		return timeReadings(facts), nil
	case isMissingTime(cell):
		return asMissing, nil
	}
	problem := "is not a date or time like the others"
	if (timetext.Calendar{}).Classify(cell)&h.timeFamilies != 0 {
		problem = "is not a date in the order " + string(h.calendar.Order)
	} else if h.timeFamilies == timetext.Families {
		problem = "is not a date, a time or a duration"
	}
	return 0, t.Errorf(line, "%s in the column %s %s", input.Excerpt(cell), input.Excerpt(h.label()), problem).
		WithHint("--text %s keeps the column as text", diag.ShellWord(h.label()))
}

func (t *delimited) skippedTime(cell string, h *heading, line int) *diag.Error {
	return t.Errorf(line, "%s in the column %s is a time that the clocks skip in %s", input.Excerpt(cell), input.Excerpt(h.label()), h.calendar.Zone).
		WithHint(timetext.SkippedHint)
}

// chooseTimes settles how to read a column that has nothing but times, unless they are of kinds that cannot be one.
func (t *delimited) chooseTimes(h *heading, e *evidence, order timetext.Order) (isTime bool, err error) {
	misfit, name := e.times.Misfit(), input.Excerpt(h.label())
	switch {
	case misfit != "" && h.keptAsTimes:
		return false, t.Errorf(0, "the column %s mixes kinds of time: it has %s", name, misfit)
	case misfit != "":
		t.Notef("the column %s is text, because it has %s", name, misfit)
		return false, nil
	}
	reading, doubt := h.calendar.Settle(&e.times, h.label(), order)
	if doubt != nil {
		return false, t.Locate(doubt)
	}
	t.Notes = append(t.Notes, e.times.Notes(reading, h.label())...)
	h.timeReading = reading
	return true, nil
}

// ReadNumbersAsTimes reads Unix times, or dates such as 20240304. If the column has had earlier rows, first is their
// first number, with which these must agree.
func ReadNumbersAsTimes(in *input.File, column *records.Column, first value.Value) error {
	reading, doubt := in.Graph.Calendar.SettleNumbers(func(yield func(value.Value) bool) {
		if !first.IsNull() && !yield(first) {
			return
		}
		for _, v := range column.All() {
			if !yield(v) {
				return
			}
		}
	}, column.Name)
	if doubt != nil {
		return in.Locate(doubt)
	}
	if misfit := column.Convert(reading.Convert); !misfit.IsNull() {
		return in.Errorf(0, "%s has %s, which is no %s", input.Excerpt(column.Name), misfit, reading.Kind).
			WithHint("correct the value, or check --time-unit and --zone")
	}
	if first.IsNull() {
		in.Notef("%s", reading.Note(input.Excerpt(column.Name)))
	}
	return nil
}

// parseDeclaredTimes reads a cell under a title such as day:date or days:date[].
func (h *heading) parseDeclaredTimes(cell string) (v value.Value, ok bool) {
	if isMissingTime(cell) {
		return value.Null, true
	}
	if !h.list {
		v = h.calendar.ParseDeclared(cell, h.kind)
		return v, !v.IsNull()
	}
	texts, ok := literal.ParseItems(cell, ";", value.KindString)
	times := make([]value.Value, len(texts.List()))
	for i, text := range texts.List() {
		times[i] = h.calendar.ParseDeclared(text.Text(), h.kind)
		ok = ok && !times[i].IsNull()
	}
	return value.List(times), ok
}

// zoneOption finds the zone in a title such as at:datetime{timezone:Europe/Paris}.
var zoneOption = regexp.MustCompile(`(?i)\{\s*timezone\s*:\s*['"]?([^'"\s}]+)`)

// prepareTimes gives each property its calendar, and finds those in which times are expected.
func (t *delimited) prepareTimes() error {
	for _, column := range t.properties {
		h := &t.headings[column]
		h.calendar = t.Graph.Calendar
		t.expectTimes(column)
		option := zoneOption.FindStringSubmatch(h.title)
		if option == nil || !h.kind.IsTemporal() {
			continue
		}
		zone, err := temporal.ParseZone(option[1])
		if err != nil {
			return t.Errorf(0, "the title %s names a time zone that is not known", input.Excerpt(h.title))
		}
		h.calendar.Zone = &zone
	}
	return nil
}

// label is what messages call a column.
func (h *heading) label() string { return cmp.Or(h.title, h.name) }
