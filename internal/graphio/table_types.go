package graphio

import (
	"cmp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// readings is a set of ways to read a cell, besides as text. A column takes one that fits all its cells.
type readings uint8

const (
	asInteger readings = 1 << iota // with no mark at all
	withPoint                      // a number whose decimal mark, if it has one, is the point
	withComma
	asBool
	asList
	asMissing // a word for "no value", which fits any other reading

	readingCount   = iota
	numberReadings = asInteger | withPoint | withComma
)

func isMissing(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", `\N`:
		return true
	}
	return false
}

// classify finds the readings of a cell. Unless it must be a number, a code such as 007, +4412 or one too long
// for an integer is not one, since it would not read back the same.
func classify(cell string, mustBeNumber bool) readings {
	digits := strings.TrimPrefix(cell, "-")
	if !mustBeNumber && len(digits) > 1 && (digits[0] == '0' && isDigit(digits[1]) || digits[0] == '+' && allDigits(digits[1:])) {
		return 0
	}
	switch decimals, plain := countDecimals(digits); {
	case plain && decimals == 0:
		return numberReadings
	case plain && (decimals != 3 || len(digits) > len("100.000") || digits[0] == '0'):
		return withPoint
	case plain:
		return withPoint | withComma
	case isMissing(cell):
		return asMissing
	case digits == "":
		return 0
	case cell[0] == '[' && !parseList(cell).IsNull():
		return asList
	case !parseBool(cell).IsNull():
		return asBool
	case digits[0] > '9' && !strings.EqualFold(digits, "nan") && !strings.EqualFold(digits, "inf") && !strings.EqualFold(digits, "infinity"):
		return 0
	}
	switch kind := parseNumber(cell).Kind(); {
	case kind == value.KindInt:
		return numberReadings
	case allDigits(digits) && !mustBeNumber:
		return 0
	case kind == value.KindFloat && strings.Contains(cell, "."):
		return withPoint
	}
	var possible readings
	if !parseLocalNumber(cell, '.').IsNull() {
		possible |= withPoint
	}
	if !parseLocalNumber(cell, ',').IsNull() {
		possible |= withComma
	}
	return possible
}

// countDecimals recognises the commonest numbers without converting them: up to 18 digits, with at most one point.
func countDecimals(text string) (decimals int, plain bool) {
	for i := range len(text) {
		if text[i] == '.' && decimals == 0 && i > 0 && i < len(text)-1 {
			decimals = len(text) - 1 - i
		} else if !isDigit(text[i]) {
			return 0, false
		}
	}
	return decimals, text != "" && len(text) <= 18
}

// checkCell returns the readings of a cell, or says why its column cannot take it.
func (t *table) checkCell(cell string, h *heading, line int) (readings, *diag.Error) {
	switch {
	case h.dictionary:
		if parseDictionary(cell) == nil {
			return 0, t.errorf(line, "%s is not a dictionary of attributes", excerpt(cell))
		}
	case h.kind != value.KindNull:
		if _, ok := h.parseDeclared(cell); !ok {
			return 0, t.errorf(line, "%s does not fit the column %s", excerpt(cell), excerpt(h.title))
		}
	case h.role == isProperty:
		possible := classify(cell, h.weight)
		if t.Decimal == "." {
			possible &^= withComma
		} else if t.Decimal == "," {
			possible &^= withPoint
		}
		if !h.weight || possible&(numberReadings|asMissing) != 0 {
			return possible, nil
		}
		err := t.errorf(line, "the weight %s is not a number", excerpt(cell))
		if h.guessedWeight {
			err.Hint = "if the third column is not a weight, name it, as in --columns source,target,kind; --skip-bad-rows leaves such rows out"
		}
		return 0, err
	}
	return 0, nil
}

func (h *heading) parseDeclared(cell string) (value.Value, bool) {
	if h.list {
		return parseDeclaredList(cell, ";", h.kind)
	}
	return parseDeclared(cell, h.kind)
}

// evidence is what some cells say about their column's type.
type evidence struct {
	values, numbers, missing int
	ruledOut                 readings
	against                  [readingCount]example // the first cell that ruled each reading out
	notNumber                example
	twoWays                  example // a cell such as 1,234, whose value depends on the decimal mark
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
	for i := range e.against {
		e.against[i] = cmp.Or(e.against[i], later.against[i])
	}
}

// chooseReading returns one reading for a column, or none for text.
func (t *table) chooseReading(h *heading, e *evidence, marks readings) (readings, error) {
	left, name := ^e.ruledOut&^asMissing&(1<<readingCount-1), excerpt(cmp.Or(h.title, h.name))
	point, comma := e.against[2], e.against[1] // each is ruled out by a cell with the other
	switch {
	case h.kind != value.KindNull || h.role != isProperty || e.values == 0 && !h.weight:
		return 0, nil
	case left == 0 && e.notNumber.line == 0 && h.weight:
		return 0, t.errorf(max(point.line, comma.line), "the column %s has both %s (line %d) and %s (line %d)",
			name, excerpt(point.cell), point.line, excerpt(comma.cell), comma.line).WithHint("name the decimal mark with --decimal")
	case left == 0:
		if odd := cmp.Or(e.notNumber, comma); e.numbers*2 >= e.values {
			t.notef("the column %s is text, because line %d has %s", name, odd.line, excerpt(odd.cell))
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
			return 0, t.errorf(e.twoWays.line, "%s in the column %s may have a decimal mark or a thousands separator", excerpt(e.twoWays.cell), name).
				WithHint("name the decimal mark with --decimal . or --decimal , (or keep the column as it is with --text)")
		}
		left = withPoint
	}
	if left == withComma {
		t.notef("the column %s has decimal commas", name)
	}
	if e.missing > 0 {
		t.notef("the column %s has %s such as NA, read as no value", name, diag.Count(e.missing, "cell"))
	}
	return left, nil
}
