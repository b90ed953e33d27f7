package table

import (
	"cmp"
	"iter"
	"math/bits"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
)

// readings is a set of ways to read a cell, besides as text. A column takes one that fits all its cells.
// Above those bits it holds the facts of a time.
type readings uint32

const (
	asInteger readings = 1 << iota // with no mark at all
	withPoint                      // a number whose decimal mark, if it has one, is the point
	withComma
	asBool
	asList
	asTime
	asMissing // a word for "no value", which fits any other reading

	readingCount   = iota
	numberReadings = asInteger | withPoint | withComma
)

// classify finds the readings of a cell. Unless it must be a number, a code such as 007, +4412 or one too long
// for an integer is not one, since it would not read back the same.
func classify(cell string, mustBeNumber bool) readings {
	digits := strings.TrimPrefix(cell, "-")
	if !mustBeNumber && len(digits) > 1 && (digits[0] == '0' && records.IsDigit(digits[1]) || digits[0] == '+' && literal.AllDigits(digits[1:])) {
		return 0
	}
	switch decimals, plain := countDecimals(digits); {
	case plain && decimals == 0:
		return numberReadings
	case plain && (decimals != 3 || len(digits) > len("100.000") || digits[0] == '0'):
		return withPoint
	case plain:
		return withPoint | withComma
	case load.IsMissing(cell):
		return asMissing
	case digits == "":
		return 0
	case cell[0] == '[' && !literal.ParseList(cell).IsNull():
		return asList
	case !literal.ParseBool(cell).IsNull():
		return asBool
	case digits[0] > '9' && !strings.EqualFold(digits, "nan") && !strings.EqualFold(digits, "inf") && !strings.EqualFold(digits, "infinity"):
		return 0
	}
	switch kind := literal.ParseNumber(cell).Kind(); {
	case kind == value.KindInt:
		return numberReadings
	case literal.AllDigits(digits) && !mustBeNumber:
		return 0
	case kind == value.KindFloat && strings.Contains(cell, "."):
		return withPoint
	}
	var possible readings
	if !literal.ParseLocalNumber(cell, '.').IsNull() {
		possible |= withPoint
	}
	if !literal.ParseLocalNumber(cell, ',').IsNull() {
		possible |= withComma
	}
	return possible
}

// countDecimals recognises the commonest numbers without converting them: up to 18 digits, with at most one point.
func countDecimals(text string) (decimals int, plain bool) {
	for i := range len(text) {
		if text[i] == '.' && decimals == 0 && i > 0 && i < len(text)-1 {
			decimals = len(text) - 1 - i
		} else if !records.IsDigit(text[i]) {
			return 0, false
		}
	}
	return decimals, text != "" && len(text) <= 18
}

// checkCell returns the readings of a cell, or says why its column cannot take it.
func (t *delimited) checkCell(cell string, column, line int) (readings, *diag.Error) {
	switch h := &t.headings[column]; {
	case h.dictionary:
		if literal.ParseDictionary(cell) == nil {
			return 0, t.Errorf(line, "%s is not a dictionary of attributes", input.Excerpt(cell))
		}
	case h.kind != value.KindNull:
		if _, ok := h.parseDeclared(cell); ok {
			return 0, nil
		}
		if h.calendar.Classify(cell).Skipped() {
			return 0, t.skippedTime(cell, h, line)
		}
		err := t.Errorf(line, "%s does not fit the column %s", input.Excerpt(cell), input.Excerpt(h.title))
		if h.kind.IsMoment() && h.calendar.Order == "" && h.calendar.Classify(cell) != 0 {
			err.Hint = "if the order of its day, month and year is in doubt, name it with --date-order"
		}
		return 0, err
	case h.timeFamilies != 0:
		return t.checkTime(cell, h, line)
	case h.role == isProperty:
		possible := t.readingsOf(cell, h.weight)
		if possible == 0 && !h.weight {
			possible = timeReadings(h.calendar.Classify(cell))
		}
		if !h.weight || possible&(numberReadings|asMissing) != 0 {
			return possible, nil
		}
		err := t.Errorf(line, "the weight %s is not a number", input.Excerpt(cell))
		if h.guessedWeight || h.noNumbers {
			err.Hint = "to keep the column under another name, use " + t.headings.columnsFlag(column, "note")
		}
		return 0, err
	}
	return 0, nil
}

// readingsOf is classify, under the option Decimal.
func (in reader) readingsOf(cell string, mustBeNumber bool) readings {
	possible := classify(cell, mustBeNumber)
	switch in.Decimal {
	case ".":
		return possible &^ withComma
	case ",":
		return possible &^ withPoint
	}
	return possible
}

// ReadNumber reads a number that a file keeps as text. A word for no value gives null.
func ReadNumber(text string) (v value.Value, ok bool) {
	text = strings.TrimSpace(text)
	v = literal.ParseNumber(text)
	return v, !v.IsNull() || text == "" || load.IsMissing(text)
}

// LooksTyped reports whether a column with these cells would be read as anything but text.
func LooksTyped(cells iter.Seq[string]) bool {
	if LooksTimed(cells) {
		return true
	}
	possible := ^readings(0)
	for cell := range cells {
		if cell != "" && !load.IsMissing(cell) {
			possible &= classify(cell, false)
		}
		if possible == 0 {
			return false
		}
	}
	return true
}

func (h *heading) parseDeclared(cell string) (value.Value, bool) {
	if h.kind.IsTemporal() {
		return h.parseDeclaredTimes(cell)
	}
	if h.list {
		return literal.ParseDeclaredList(cell, ";", h.kind)
	}
	return literal.ParseDeclared(cell, h.kind)
}

// evidence is what some cells say about their column's type.
type evidence struct {
	values, numbers, missing int
	ruledOut                 readings
	against                  [readingCount]example // the first cell that ruled each reading out
	notNumber                example
	twoWays                  example // a cell such as 1,234, whose value depends on the decimal mark
	times                    timetext.Survey
}

func (e *evidence) firstAgainst(r readings) example {
	return e.against[bits.TrailingZeros32(uint32(r))]
}

type example struct {
	line int
	cell string
}

func (e *example) keepFirst(line int, cell string) {
	if e.line == 0 {
		*e = example{line, strings.Clone(cell)}
	}
}

// merge adds the evidence of later cells.
func (e *evidence) merge(later *evidence) {
	e.values, e.numbers, e.missing = e.values+later.values, e.numbers+later.numbers, e.missing+later.missing
	e.ruledOut |= later.ruledOut
	e.notNumber, e.twoWays = cmp.Or(e.notNumber, later.notNumber), cmp.Or(e.twoWays, later.twoWays)
	e.times.Merge(&later.times)
	for i := range e.against {
		e.against[i] = cmp.Or(e.against[i], later.against[i])
	}
}

// chooseReading returns one reading for a column, or none for text.
func (t *delimited) chooseReading(h *heading, e *evidence, file habits) (readings, error) {
	left, name := ^e.ruledOut&^asMissing&(1<<readingCount-1), input.Excerpt(h.label())
	marks := file.marks
	point, comma := e.firstAgainst(withComma), e.firstAgainst(withPoint) // each is ruled out by a cell with the other
	switch {
	case h.kind != value.KindNull || h.role != isProperty || e.values == 0 && !h.weight:
		return 0, nil
	case left == 0 && e.notNumber.line == 0 && h.weight:
		return 0, t.Errorf(max(point.line, comma.line), "the column %s has both %s (line %d) and %s (line %d)",
			name, input.Excerpt(point.cell), point.line, input.Excerpt(comma.cell), comma.line).WithHint("name the decimal mark with --decimal")
	case left == 0 && e.times.Times*2 >= e.values:
		odd := e.firstAgainst(asTime)
		t.Notef("the column %s is text, because line %d has %s", name, odd.line, input.Excerpt(odd.cell))
		return 0, nil
	case left == asTime:
		isTime, err := t.chooseTimes(h, e, file.order)
		if !isTime {
			return 0, err
		}
	case left == 0:
		odd := cmp.Or(e.notNumber, comma)
		if e.numbers*2 >= e.values {
			t.Notef("the column %s is text, because line %d has %s", name, odd.line, input.Excerpt(odd.cell))
		}
		return 0, nil
	case left&numberReadings != 0 && e.numbers == 0 && !h.weight:
		return 0, nil
	case left&asInteger != 0:
		left = asInteger
	case left == withPoint|withComma && (marks == withPoint || marks == withComma):
		left = marks
		if t.delimiter != ';' && !strings.Contains(e.twoWays.cell, ",") {
			left = withPoint
		}
	case left == withPoint|withComma:
		if e.twoWays.line > 0 && (t.delimiter == ';' || strings.Contains(e.twoWays.cell, ",")) {
			return 0, t.Errorf(e.twoWays.line, "%s in the column %s may have a decimal mark or a thousands separator", input.Excerpt(e.twoWays.cell), name).
				WithHint("name the decimal mark with --decimal . or --decimal , (or keep the column as it is with --text)")
		}
		left = withPoint
	}
	if left == withComma {
		t.Notef("the column %s has decimal commas", name)
	}
	if e.missing > 0 {
		t.Notef("the column %s has %s such as NA, read as no value", name, diag.Count(e.missing, "cell"))
	}
	return left, nil
}
