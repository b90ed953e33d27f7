package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/spreadsheet"
)

// Cell is a value in a workbook.
type Cell struct {
	Text    string // empty for no value
	IsTyped bool   // it is a number, a boolean or a time, spelt as programs do
}

// Row is a row of a sheet that has a value.
type Row struct {
	Number int
	Cells  []Cell
}

// ReadText reads a table from text that is already decoded.
func ReadText(in *input.File, text string) error {
	return reader{in}.readText(&input.Text{Reader: strings.NewReader(text), In: in})
}

// ReadSheet reads rows as delimited text, so that titles, headers, matrices and types are judged as in any other table.
func ReadSheet(in *input.File, rows []Row) error {
	given := in.Options
	defer func() { in.Options = given }()
	err := ReadText(in, SpellSheet(in, rows))
	for i, note := range in.Notes {
		in.Notes[i] = strings.TrimLeft(strings.TrimPrefix(note, "separated by commas"), ",; ")
	}
	return err
}

// SpellSheet returns rows as delimited text, and sets the file and its options to read that.
func SpellSheet(in *input.File, rows []Row) (text string) {
	rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Number <= in.SkipLines })
	first, end := usedColumns(rows)
	in.Delimiter, in.Decimal, in.SkipLines = ",", ".", 0
	in.TextColumns = textColumns(rows, first, end, cmp.Or(in.Weight, records.WeightProperty))
	text, in.RowOfLine = spellRows(rows, first, end, in.Raw)
	return text
}

// usedColumns returns the columns that have values, since a table need not start in column A.
func usedColumns(rows []Row) (first, end int) {
	for _, row := range rows {
		end = max(end, len(row.Cells))
	}
	first = end
	for _, row := range rows {
		if i := slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Text != "" }); i >= 0 {
			first = min(first, i)
		}
	}
	return first, end
}

// textColumns returns the columns whose text would otherwise be read as something else. The first row does
// not count, as it may be a header. Nor does a plain number that is saved as text among true numbers, or as a weight.
func textColumns(rows []Row, first, end int, weight string) (numbers []int) {
	type column struct{ hasTyped, isWeight, hasPlainNumber, wouldChange bool }
	columns := make([]column, end)
	for r, row := range rows {
		for i, cell := range row.Cells {
			c := &columns[i]
			switch {
			case strings.EqualFold(cell.Text, weight) && !cell.IsTyped:
				c.isWeight = true
			case r == 0: // with no header, the third column is the weight
				c.isWeight = i == first+2 && literal.ParseNumber(cell.Text).IsNumber()
			case cell.IsTyped:
				c.hasTyped = true
			case cell.Text == "" || load.IsMissing(cell.Text) || classify(cell.Text, false) == 0:
			case c.isWeight && literal.ParseNumber(cell.Text).IsNumber():
			case literal.PlainText(literal.ParseNumber(cell.Text)) == cell.Text:
				c.hasPlainNumber = true
			default:
				c.wouldChange = true
			}
		}
	}
	for i, c := range columns {
		if c.wouldChange || c.hasPlainNumber && !c.hasTyped {
			numbers = append(numbers, i-first)
		}
	}
	return numbers
}

// spellRows returns the rows as CSV, and the row at each line whose number is not its own.
func spellRows(rows []Row, first, end int, raw bool) (string, map[int]int) {
	var text strings.Builder
	rowOfLine := map[int]int{}
	line, previous := 1, 0
	for _, row := range rows {
		gap := row.Number - previous - 1
		text.WriteString(strings.Repeat("\n", gap))
		line, previous = line+gap, row.Number
		if line != row.Number {
			rowOfLine[line] = row.Number
		}
		for i := first; i < end; i++ {
			if i > first {
				text.WriteByte(',')
			}
			if i >= len(row.Cells) || row.Cells[i].Text == "" {
				continue
			}
			cell := row.Cells[i].Text
			if row.Cells[i].IsTyped {
				text.WriteString(cell)
				continue
			}
			if !raw && cell[0] == '\'' { // the reader takes one guard off
				cell = spreadsheet.Guard(cell)
			}
			text.WriteByte('"')
			text.WriteString(strings.ReplaceAll(cell, `"`, `""`))
			text.WriteByte('"')
			line += input.CountLines(cell)
		}
		text.WriteByte('\n')
		line++
	}
	return text.String(), rowOfLine
}
