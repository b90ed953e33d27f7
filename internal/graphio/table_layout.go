package graphio

import (
	"slices"
	"strings"
	"unicode"
)

const (
	sampledRows  = 200 // how many rows the layout is judged by
	maxTitleRows = 20
)

// layout is how a table is arranged, as its first rows show.
type layout struct {
	delimiter  delimiter
	header     []string // nil if there is none
	rows       []sampledRow
	width      int    // the usual number of cells in a row
	konect     string // "sym", "asym" or "bip" in a KONECT file
	start      int    // where the data begins
	numericIDs bool
}

type sampledRow struct {
	cells      []string
	width      int
	start, end int
	afterBlank bool
	comment    bool
}

// sample splits the first rows of text, leaving out the empty ones.
func sample(text string, at int, d delimiter) (rows []sampledRow) {
	blank := false
	for data := 0; at < len(text) && data < sampledRows; {
		var r record
		row := sampledRow{start: at, afterBlank: blank, comment: isComment(text[d.skipPadding(text, at):])}
		if row.comment {
			end, next := lineEnd(text, at)
			d.split(strings.TrimLeft(text[at:end], "#%/ \t"), 0, &r)
			r.next = next
		} else {
			d.split(text, at, &r)
		}
		row.cells, row.width, row.end, at = r.cells, r.width, r.next, r.next
		if blank = len(r.cells) == 0; !blank {
			rows = append(rows, row)
		}
		if !blank && !row.comment {
			data++
		}
	}
	return rows
}

// isComment reports whether a line is certainly a comment. One such as "#rust,#go" may be data.
func isComment(line string) bool {
	if strings.HasPrefix(line, "// ") {
		return true
	}
	return mayBeComment(line) && (len(line) == 1 || isSpace(line[1]) || line[1] == line[0])
}

func mayBeComment(line string) bool { return line != "" && (line[0] == '#' || line[0] == '%') }

func withoutComments(rows []sampledRow) []sampledRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row sampledRow) bool { return row.comment })
}

// usualWidth returns the commonest number of cells in a row; of two as common, the later one.
func usualWidth(rows []sampledRow) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		if counts[len(row.cells)]++; counts[len(row.cells)] >= counts[width] {
			width = len(row.cells)
		}
	}
	return width
}

// findLayout reads the top of a table.
func (in *input) findLayout(text string) (*layout, error) {
	l := &layout{}
	for skipped := 0; skipped < in.SkipLines && l.start < len(text); skipped++ {
		_, l.start = lineEnd(text, l.start)
	}
	end, next := lineEnd(text, l.start)
	first := text[l.start:end]
	if words := strings.Fields(strings.TrimPrefix(first, "%")); isComment(first) && first[0] == '%' && len(words) > 0 &&
		slices.Contains([]string{"sym", "asym", "bip"}, words[0]) {
		l.konect = words[0]
	}
	if name, forExcel := strings.CutPrefix(strings.Trim(first, `"`), "sep="); forExcel {
		l.delimiter, _ = parseDelimiter(name)
		l.start = next
	}
	if given, ok := parseDelimiter(in.Delimiter); ok {
		l.delimiter = given
	} else if l.delimiter == 0 {
		l.delimiter = findDelimiter(text, l.start)
	}
	all := sample(text, l.start, l.delimiter)
	l.rows = withoutComments(all)
	l.width = usualWidth(l.rows)
	if err := in.findHeader(l, text); err != nil {
		return nil, err
	}
	if l.header == nil && len(l.rows) > 0 {
		l.start = l.rows[0].start
		if i := slices.IndexFunc(all, func(row sampledRow) bool { return row.start == l.start }); i > 0 && !in.NoHeader {
			l.header = commentedHeader(all[i-1], l.width)
		}
	}
	return l, nil
}

// commentedHeader returns the names in the comment just above the data, where SNAP and NumPy put them, or nil.
func commentedHeader(row sampledRow, width int) []string {
	if row.comment && len(row.cells) == width && (simplify(row.cells[0]) == "id" && !isIDName(row.cells[width-1]) || isSourceName(row.cells[0]) && namesBothEnds(row.cells)) {
		return row.cells
	}
	return nil
}

// findDelimiter prefers one that shows a known header, and then one that splits most rows.
func findDelimiter(text string, at int) delimiter {
	candidates := []delimiter{'\t', ';', ',', '|', ' '}
	samples := map[delimiter][]sampledRow{}
	for _, d := range candidates {
		samples[d] = withoutComments(sample(text, at, d))
	}
	if rows := samples[' ']; len(rows) > 0 && len(rows[0].cells) == 1 && isIDName(rows[0].cells[0]) && !strings.Contains(rows[0].cells[0], ":") {
		return ',' // a single column, whose ids may have spaces
	}
	best, earliest := delimiter(0), len(text)
	for _, d := range candidates[:len(candidates)-1] {
		for _, row := range samples[d][:min(len(samples[d]), maxTitleRows)] {
			if row.start < earliest && len(row.cells) > 1 && isKeyHeader(row.cells) {
				best, earliest = d, row.start
			}
		}
	}
	if best != 0 {
		return best
	}
	for _, d := range candidates {
		split := 0
		for _, row := range samples[d] {
			if len(row.cells) > 1 {
				split++
			}
		}
		if split > 0 && split*2 >= len(samples[d]) && !splitsBetterAtSpaces(d, samples[d], samples[' ']) {
			return d
		}
	}
	return ' '
}

// splitsBetterAtSpaces recognises numbers between a mix of tabs and spaces, and rows such as "ann raj 0,5".
func splitsBetterAtSpaces(d delimiter, rows, atSpaces []sampledRow) bool {
	if len(atSpaces) == 0 {
		return false
	}
	body := atSpaces[min(1, len(atSpaces)-1):]
	switch d {
	case '\t':
		ragged := slices.ContainsFunc(rows[min(1, len(rows)-1):], func(row sampledRow) bool {
			return len(row.cells) < 2 || slices.ContainsFunc(row.cells[:2], func(cell string) bool { return !isNumber(cell) })
		})
		return ragged && isNumberColumn(body, 0) && isNumberColumn(body, 1)
	case ',':
		return !slices.ContainsFunc(body, func(row sampledRow) bool {
			return len(row.cells) < 3 || strings.Contains(row.cells[0]+row.cells[1], ",") || !isNumber(row.cells[2])
		})
	}
	return false
}

// findHeader takes the header, and any title above it, off l.rows.
func (in *input) findHeader(l *layout, text string) error {
	titles, hasHeader := 0, false
	for i, row := range l.rows[:min(len(l.rows), maxTitleRows)] {
		named := in.namesColumnIn(row.cells)
		if in.NoHeader || !named && !l.isHeader(i) {
			continue
		}
		if l.areTitles(i) {
			titles, hasHeader = i, true
			if named || isKeyHeader(row.cells) {
				break
			}
		} else if isKeyHeader(row.cells) && (i == 1 || namesBothEnds(row.cells)) && !in.Header {
			line := countLines(text[:row.start])
			return in.errorf(line+1, "this row looks like a header, but the rows above it look like data").
				WithHint("use --skip-lines %d if it is the header, or else --header or --no-header", line)
		}
	}
	if !hasHeader {
		for titles < min(len(l.rows)-1, maxTitleRows) && l.isTitleOfData(titles) {
			titles++
		}
	}
	if titles > 0 {
		end, _ := lineEnd(text, l.rows[0].start)
		in.notef("skipped %s above the table, from %s", Count(titles, "row"), excerpt(text[l.rows[0].start:end]))
	}
	if l.rows = l.rows[titles:]; (hasHeader || in.Header) && len(l.rows) > 0 {
		l.header, l.start, l.rows = l.rows[0].cells, l.rows[0].end, l.rows[1:]
	}
	if len(l.rows) > 0 {
		l.width = usualWidth(l.rows)
	}
	return nil
}

// namesColumnIn reports whether an option names a column by one of these cells, which must then be the header.
func (in *input) namesColumnIn(cells []string) bool {
	return len(in.Columns) == 0 && slices.ContainsFunc(cells, func(cell string) bool {
		return hasLetter(cell) && slices.ContainsFunc([]string{in.Source, in.Target, in.ID, in.Weight}, func(name string) bool {
			return strings.EqualFold(name, cell)
		})
	})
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
	if namesBothEnds(cells) && l.delimiter != ' ' {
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
		if hasLetter(cell) && classify(cell, true)&(numberReadings|asMissing) == 0 && isNumberColumn(l.rows[i+1:], column) {
			return !l.sharesAnID(i)
		}
	}
	return false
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
	return strings.ContainsAny(cell, "0123456789") && classify(cell, true)&numberReadings != 0
}

// isNumberColumn allows one odd cell in twenty, so that a bad row does not change how the table is read.
func isNumberColumn(rows []sampledRow, column int) bool {
	numbers, others := 0, 0
	for _, row := range rows {
		switch {
		case column >= len(row.cells) || row.cells[column] == "" || isMissing(row.cells[column]) || mayBeComment(row.cells[0]):
		case isNumber(row.cells[column]):
			numbers++
		default:
			others++
		}
	}
	return numbers > 0 && others*20 <= numbers
}
