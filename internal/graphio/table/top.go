package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
)

// findHeader takes the header, and any title above it, off l.rows.
func (in reader) findHeader(l *layout, text string) error {
	titles, hasHeader := 0, false
	for i, row := range l.rows[:min(len(l.rows), maxTitleRows)] {
		named := in.namesColumnIn(row.cells) || in.namesLabelsIn(row.cells)
		if in.NoHeader || !named && !l.isHeader(i) {
			continue
		}
		if l.areTitles(i) {
			titles, hasHeader = i, true
			if named || isKeyHeader(row.cells) {
				break
			}
		} else if isKeyHeader(row.cells) && (i == 1 || namesBothEnds(row.cells)) && !in.Header {
			line := input.CountLines(text[:row.start])
			return in.Errorf(line+1, "this row looks like a header, but the rows above it look like data").
				WithHint("use --skip-lines %d if it is the header, or else --header or --no-header", line)
		}
	}
	if !hasHeader {
		for titles < min(len(l.rows)-1, maxTitleRows) && l.isTitleOfData(titles) {
			titles++
		}
	}
	if titles > 0 {
		end, _ := input.LineEnd(text, l.rows[0].start)
		in.Notef("skipped %s above the table, from %s", diag.Count(titles, "row"), input.Excerpt(text[l.rows[0].start:end]))
	}
	if l.rows = l.rows[titles:]; (hasHeader || in.Header) && len(l.rows) > 0 {
		l.header, l.start, l.rows = l.rows[0].cells, l.rows[0].end, l.rows[1:]
		if len(l.rows) > 0 && isRule(l.rows[0].cells) {
			l.start, l.rows = l.rows[0].end, l.rows[1:]
		}
	}
	if len(l.rows) > 0 {
		l.width = usualWidth(l.rows)
	}
	return nil
}

// namesColumnIn reports whether an option names a column by one of these cells, which must then be the header.
func (in reader) namesColumnIn(cells []string) bool {
	return len(in.Columns) == 0 && slices.ContainsFunc(cells, func(cell string) bool {
		return hasLetter(cell) && slices.ContainsFunc([]string{in.Source, in.Target, in.ID, in.Weight}, func(name string) bool {
			return strings.EqualFold(name, cell)
		})
	})
}

// namesLabelsIn reports whether a row starts with the labels given for the two ends, as in "account,device".
func (in reader) namesLabelsIn(cells []string) bool {
	return len(cells) >= 2 && hasLetter(in.SourceLabel) && hasLetter(in.TargetLabel) &&
		strings.EqualFold(cells[0], in.SourceLabel) && strings.EqualFold(cells[1], in.TargetLabel)
}

// fewestCells returns how many cells a row must have: all that the header names, unless the file makes a habit of
// leaving off the empty ones at the end, as some spreadsheets do.
func (l *layout) fewestCells() int {
	short := 0
	for _, row := range l.rows {
		if row.width < len(l.header) {
			short++
		}
	}
	if short > 1 && short*20 >= len(l.rows) {
		return 0
	}
	return len(l.header)
}

// isHeader reports whether row i uses known names, or is text above a column of numbers.
func (l *layout) isHeader(i int) bool {
	cells := l.rows[i].cells
	if namesBothEnds(cells) && l.delimiter != ' ' || i == 0 && (l.suggestsEnds(cells) && !l.sharesAnID(i) || l.namesRows()) {
		return true
	}
	if len(cells) < l.width && !isKeyHeader(cells) || slices.ContainsFunc(cells[:min(2, len(cells))], isNumber) && !isKeyHeader(cells[:1]) {
		return false
	}
	if l.delimiter == ' ' && len(cells) > l.width && i+1 < len(l.rows) && !isKeyHeader(cells[:min(2, len(cells))]) {
		return false // a sentence
	}
	if isKeyHeader(cells) || i == 0 && slices.ContainsFunc(cells, isKnownName) {
		return true
	}
	for column, cell := range cells {
		if hasLetter(cell) && Classify(cell, true)&(numberReadings|asMissing) == 0 && isNumberColumn(l.rows[i+1:], column) {
			return !l.sharesAnID(i)
		}
	}
	return false
}

// namesRows recognises the header of R and pandas, which has no title above the column of row names.
func (l *layout) namesRows() bool {
	cells, below := l.rows[0].cells, l.rows[1:]
	if cells[0] != "" || filled(cells) != l.width-1 || len(cells) != l.width || len(below) == 0 {
		return false
	}
	counted := below[0].cells[0] == "0" || below[0].cells[0] == "1"
	for i := 1; i < len(below); i++ {
		counted = counted && literal.ParseNumber(below[i].cells[0]).Float() == literal.ParseNumber(below[i-1].cells[0]).Float()+1
	}
	return counted || l.width == 2 && hasLetter(cells[1]) && !l.sharesAnID(0) && !isKeyHeader(below[0].cells)
}

// isMatrix recognises an adjacency matrix: its rows are named as its columns are, or it is a square of 0 and 1.
func (l *layout) isMatrix() bool {
	if len(l.rows) < 3 {
		return false
	}
	top := l.rows[0].cells
	named, plain := top[0] == "", len(top) > 3
	for i, row := range l.rows {
		named = named && i < len(top) && row.cells[0] == top[i]
		plain = plain && len(row.cells) == len(top) && !slices.ContainsFunc(row.cells, func(cell string) bool {
			v := literal.ParseNumber(cell)
			return v.IsNull() || v.Float() != 0 && v.Float() != 1
		})
	}
	return (named || plain) && len(l.rows) == min(len(top), sampledRows)
}

// isRule recognises the line under a header in Markdown, and in what SQL clients print.
func isRule(cells []string) bool {
	line := strings.Join(cells, "")
	return strings.Contains(line, "---") && strings.Trim(line, "-+:") == ""
}

// sharesAnID reports whether a later row starts with one of the first two cells of row i, which is then data too.
func (l *layout) sharesAnID(i int) bool {
	ends := func(row sampledRow) []string { return row.cells[:min(2, len(row.cells))] }
	return slices.ContainsFunc(l.rows[i+1:], func(row sampledRow) bool {
		return !slices.Equal(row.cells, l.rows[i].cells) &&
			slices.ContainsFunc(ends(row), func(id string) bool { return id != "" && slices.Contains(ends(l.rows[i]), id) })
	})
}

// areTitles reports whether the rows above row i can be told from data, by their shape or by an empty row.
func (l *layout) areTitles(i int) bool {
	apart := false
	for above := i - 1; above >= 0; above-- {
		cells := l.rows[above].cells
		apart = apart || l.rows[above+1].afterBlank
		if mayBeComment(cells[0]) && !isKeyHeader(cells) && isKeyHeader(l.rows[i].cells) {
			continue
		}
		if !slices.ContainsFunc(cells, hasLetter) {
			return false
		}
		differs := filled(cells) < 2 || l.delimiter == ' ' && len(cells) > len(l.rows[i].cells)
		if !differs && (!isKeyHeader(l.rows[i].cells) || !apart && filled(cells) == filled(l.rows[i].cells)) {
			return false
		}
	}
	return true
}

// isTitleOfData reports whether row i, at the top of a table with no header, cannot be one of its rows.
func (l *layout) isTitleOfData(i int) bool {
	row, below := l.rows[i], l.rows[min(i+1, len(l.rows)):]
	if !slices.ContainsFunc(row.cells, hasLetter) || l.width < 2 {
		return false
	}
	sentence := l.delimiter == ' ' && len(row.cells) > l.width && !isNumber(row.cells[0]) &&
		(below[0].afterBlank || isNumberColumn(below[len(below)/2:], 0))
	return filled(row.cells) == 1 || sentence || mayBeComment(row.cells[0]) && len(row.cells) != l.width
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func hasLetter(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

func isNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && Classify(cell, true)&numberReadings != 0
}

// isNumberColumn allows one odd cell in twenty, so that a bad row does not change how the table is read.
func isNumberColumn(rows []sampledRow, column int) bool {
	numbers, others := 0, 0
	for _, row := range rows {
		switch {
		case column >= len(row.cells) || row.cells[column] == "" || IsMissing(row.cells[column]) || mayBeComment(row.cells[0]):
		case isNumber(row.cells[column]):
			numbers++
		default:
			others++
		}
	}
	return numbers > 0 && others*20 <= numbers
}
