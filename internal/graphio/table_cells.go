package graphio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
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
	switch _, decimals, plain := plainNumber(cell); {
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

// cells is one column of one block, as text.
type cells struct {
	text []byte
	ends []uint32 // for each row up to the last that has a cell
	evidence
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

func (c *cells) add(row, line int, cell string, possible readings) {
	for len(c.ends) < row {
		c.ends = append(c.ends, uint32(len(c.text)))
	}
	c.text = append(c.text, cell...)
	c.ends = append(c.ends, uint32(len(c.text)))
	if possible == asMissing {
		c.missing++
		return
	}
	c.values++
	if possible&numberReadings == 0 {
		c.notNumber.keepFirst(line, cell)
	} else if cell[0] <= '9' { // not NaN, which alone may be a name
		c.numbers++
	}
	if possible == withPoint|withComma && c.twoWays.line == 0 && strings.ContainsAny(cell, ".,") {
		c.twoWays.keepFirst(line, cell)
	}
	if fresh := ^possible &^ c.ruledOut; fresh != 0 {
		c.ruledOut |= fresh
		for i := range c.against {
			if fresh&(1<<i) != 0 {
				c.against[i].keepFirst(line, cell)
			}
		}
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

// each visits the rows that have a cell.
func (c *cells) each(visit func(row int, cell string, offset int)) {
	start := uint32(0)
	for row, end := range c.ends {
		if end > start {
			visit(row, asString(c.text[start:end]), int(start))
		}
		start = end
	}
}

// convertColumns gives each column its type and values.
func (t *table) convertColumns(blocks []*block, rows int, into *Properties) error {
	columns := make([]evidence, len(t.properties))
	var marks readings // the decimal marks that some column proves
	for i := range columns {
		for _, b := range blocks {
			columns[i].merge(&b.cells[i].evidence)
		}
		if left := numberReadings &^ columns[i].ruledOut; left == withPoint || left == withComma {
			marks |= left
		}
	}
	for i, e := range columns {
		h := &t.headings[t.properties[i]]
		if e.values+e.missing == 0 {
			continue
		}
		reading, err := t.chooseReading(h, &e, marks)
		if err != nil {
			return err
		}
		switch {
		case h.dictionary:
			eachCell(blocks, i, func(row int, cell string) { into.setRow(row, parseDictionary(cell)) })
		case h.role == isID:
			column := into.column(h.name)
			eachCell(blocks, i, func(row int, cell string) { column.set(row, ParseID(cell)) })
		case h.list || reading == asList:
			column, items := into.column(h.name), cmp.Or(h.kind, value.KindString)
			eachCell(blocks, i, func(row int, cell string) {
				if list, _ := parseDeclaredList(cell, ";", items); h.list || !isMissing(cell) {
					column.set(row, list)
				}
			})
		default:
			err = t.convertScalars(blocks, i, rows, scalarParser(h, reading), into.column(h.name))
		}
		if err == nil && h.guessedWeight && h.weight && looksLikeTimes(into.column(h.name)) {
			err = t.errorf(0, "the third column looks like times rather than weights").
				WithHint("use --columns source,target,time to keep it as a time, or --weight 3 if it is a weight")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func eachCell(blocks []*block, column int, visit func(row int, cell string)) {
	for _, b := range blocks {
		b.cells[column].each(func(row int, cell string, _ int) { visit(b.first+row, cell) })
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

// scalarParser returns nil for text.
func scalarParser(h *heading, reading readings) func(string) value.Value {
	switch {
	case h.kind != value.KindNull && h.kind != value.KindString:
		return func(cell string) value.Value {
			v, _ := h.parseDeclared(cell)
			return v
		}
	case reading == asBool:
		return parseBool
	case reading == asInteger:
		return parseNumber
	case reading == 0:
		return nil
	}
	mark := byte('.')
	if reading == withComma {
		mark = ','
	}
	return func(cell string) value.Value { return parseLocalNumber(cell, mark) }
}

// convertScalars fills a column from all the blocks at once. Beside a float, integers become floats if that is exact.
func (t *table) convertScalars(blocks []*block, index, rows int, parse func(string) value.Value, into *Column) error {
	into.kinds, into.bits = hugepage.Make[value.Kind](rows), hugepage.Make[uint64](rows)
	offsets, kinds := make([]int, len(blocks)+1), make([]value.Type, len(blocks))
	if parse == nil {
		for i, b := range blocks {
			offsets[i+1] = offsets[i] + len(b.cells[index].text)
		}
		into.text = hugepage.Make[byte](offsets[len(blocks)])
	}
	err := parallel.For(t.ctx, parallel.Workers(0), len(blocks), func(_, i int) error {
		b, seen := blocks[i], value.Type(0)
		if parse == nil {
			copy(into.text[offsets[i]:], b.cells[index].text)
		}
		b.cells[index].each(func(row int, cell string, offset int) {
			kind, bits := value.KindString, uint64(offsets[i]+offset)<<lengthBits|uint64(len(cell))
			if parse != nil {
				v := parse(cell)
				kind, bits = v.Kind(), v.Bits()
			}
			into.kinds[b.first+row], into.bits[b.first+row], seen = kind, bits, seen|1<<kind
		})
		b.cells[index], kinds[i] = cells{}, seen&value.TypeAny
		return nil
	})
	for _, seen := range kinds {
		into.Kinds |= seen
	}
	if into.Kinds == value.TypeNumber {
		into.Kinds = value.TypeFloat
		for row, kind := range into.kinds {
			if n := int64(into.bits[row]); kind == value.KindInt && max(n, -n-1) < 1<<53 {
				into.kinds[row], into.bits[row] = value.KindFloat, value.Float(float64(n)).Bits()
			} else if kind == value.KindInt {
				into.Kinds = value.TypeNumber
			}
		}
	}
	return err
}

// looksLikeTimes reports whether most of a column could be Unix times since 1973, in seconds or finer, or dates
// written as 20240131.
func looksLikeTimes(column *Column) bool {
	times, all := 0, 0
	scales := []float64{1, 1e3, 1e6, 1e9}
	for _, v := range column.All() {
		f := v.Float()
		if all++; f < 19000101 {
			continue
		}
		day, month := int(f)%100, int(f)/100%100
		if f < 21000000 && day >= 1 && day <= 31 && month >= 1 && month <= 12 || f >= 1.9e13 && f < 2.1e13 ||
			slices.ContainsFunc(scales, func(scale float64) bool { return f >= 1e8*scale && f < 5e9*scale }) {
			times++
		}
	}
	return times*2 > all
}
