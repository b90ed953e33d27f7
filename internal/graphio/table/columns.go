package table

import (
	"cmp"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// cells is one column of one block, as text.
type cells struct {
	text      []byte
	ends      []uint32 // for each row up to the last that has a cell
	*evidence          // nil once it is merged with that of the earlier blocks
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
	if possible&asTime != 0 {
		c.times.Add(possible.facts(), line, cell)
	}
	if possible&numberReadings == 0 {
		c.notNumber.keepFirst(line, cell)
	} else if cell[0] <= '9' { // not NaN, which alone may be a name
		c.numbers++
	}
	if possible == withPoint|withComma && c.twoWays.line == 0 && strings.ContainsAny(cell, ".,") {
		c.twoWays.keepFirst(line, cell)
	}
	if fresh := (1<<readingCount - 1) &^ possible &^ c.ruledOut; fresh != 0 {
		c.ruledOut |= fresh
		for i := range c.against {
			if fresh&(1<<i) != 0 {
				c.against[i].keepFirst(line, cell)
			}
		}
	}
}

// each visits the rows that have a cell.
func (c *cells) each(visit func(row int, cell string, offset int)) {
	start := uint32(0)
	for row, end := range c.ends {
		if end > start {
			visit(row, records.AsString(c.text[start:end]), int(start))
		}
		start = end
	}
}

// convertColumns gives each column its type and values.
func (t *delimited) convertColumns(blocks []*block, rows int, into *records.Properties) error {
	columns := make([]evidence, len(t.properties))
	for i := range columns {
		for _, b := range blocks {
			if e := b.cells[i].evidence; e != nil {
				columns[i].merge(e)
			}
		}
	}
	file := provenHabits(columns)
	for i, e := range columns {
		h := t.property(i)
		if e.values+e.missing == 0 {
			continue
		}
		reading, err := t.chooseReading(h, &e, file)
		if err == nil {
			err = t.convertColumn(blocks, i, rows, reading, into)
		}
		if err == nil && h.guessedWeight && h.weight {
			err = t.checkGuessedWeights(into.Column(h.name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// habits is what some columns of a file prove, and so settle for the others.
type habits struct {
	marks readings       // the decimal marks
	order timetext.Order // of dates, unless columns disagree
}

func provenHabits(columns []evidence) (proven habits) {
	orders := map[timetext.Order]bool{}
	for i := range columns {
		if left := numberReadings &^ columns[i].ruledOut; left == withPoint || left == withComma {
			proven.marks |= left
		}
		if order := columns[i].times.ProvenOrder(); order != "" && columns[i].ruledOut&asTime == 0 {
			proven.order, orders[order] = order, true
		}
	}
	if len(orders) > 1 {
		proven.order = ""
	}
	return proven
}

// convertColumn gives the i-th property its values.
func (t *delimited) convertColumn(blocks []*block, i, rows int, reading readings, into *records.Properties) error {
	switch h := t.property(i); {
	case h.dictionary:
		eachCell(blocks, i, func(row int, cell string) { into.SetRow(row, literal.ParseDictionary(cell)) })
		for _, column := range into.Columns {
			column.Times = records.MaybeTimes
		}
	case h.role == isID:
		column := into.Column(h.name)
		eachCell(blocks, i, func(row int, cell string) { column.Set(row, records.ParseID(cell)) })
	case h.list && h.kind.IsTemporal() || h.kind == value.KindDuration || h.timeReading.Kind == value.KindDuration: // these may not be flat
		column, parse := into.Column(h.name), scalarParser(h, reading)
		eachCell(blocks, i, func(row int, cell string) { column.Set(row, parse(cell)) })
	case h.list || reading == asList:
		column, items := into.Column(h.name), cmp.Or(h.kind, value.KindString)
		eachCell(blocks, i, func(row int, cell string) {
			if list, _ := literal.ParseDeclaredList(cell, ";", items); h.list || !load.IsMissing(cell) {
				column.Set(row, list)
			}
		})
	default:
		return t.convertScalars(blocks, i, rows, scalarParser(h, reading), into.Column(h.name))
	}
	return nil
}

func eachCell(blocks []*block, column int, visit func(row int, cell string)) {
	for _, b := range blocks {
		b.room.Jumped()
		b.cells[column].each(func(row int, cell string, _ int) { visit(b.first+row, cell) })
	}
}

// scalarParser returns nil for text.
func scalarParser(h *heading, reading readings) func(string) value.Value {
	switch {
	case h.kind != value.KindNull && h.kind != value.KindString:
		return func(cell string) value.Value {
			v, _ := h.parseDeclared(cell)
			return v
		}
	case reading == asTime:
		return h.timeReading.Parse
	case reading == asBool:
		return literal.ParseBool
	case reading == asInteger:
		return literal.ParseNumber
	case reading == 0:
		return nil
	}
	mark := byte('.')
	if reading == withComma {
		mark = ','
	}
	return func(cell string) value.Value { return literal.ParseLocalNumber(cell, mark) }
}

// convertScalars fills a column from all the blocks at once.
func (t *delimited) convertScalars(blocks []*block, index, rows int, parse func(string) value.Value, into *records.Column) error {
	offsets, kinds := make([]int, len(blocks)+1), make([]value.Type, len(blocks))
	if parse == nil {
		for i, b := range blocks {
			offsets[i+1] = offsets[i] + len(b.cells[index].text)
		}
	}
	text := into.Reserve(rows, offsets[len(blocks)])
	if h := t.property(index); h.kind.IsMoment() || h.timeReading.Kind.IsMoment() {
		into.ReserveMoments()
	}
	err := parallel.For(t.Context, parallel.Workers(0), len(blocks), func(_, i int) error {
		b, seen := blocks[i], value.Type(0)
		b.room.Jumped()
		if parse == nil {
			copy(text[offsets[i]:], b.cells[index].text)
		}
		b.cells[index].each(func(row int, cell string, offset int) {
			if parse == nil {
				into.FillText(b.first+row, offsets[i]+offset, len(cell))
				seen = value.TypeString
				return
			}
			v := parse(cell)
			into.Fill(b.first+row, v)
			seen |= v.Kind().Type()
		})
		kinds[i] = seen & value.TypeAny
		return nil
	})
	for _, seen := range kinds {
		into.Kinds |= seen
	}
	into.WidenIntegers()
	return err
}
