package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
)

// findHeader takes the header, and any title above it, off l.sampled.
func (in reader) findHeader(l *layout, text string) error {
	titles, hasHeader := 0, false
	for i, row := range l.sampled[:min(len(l.sampled), maxTitleRows)] {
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
		for titles < min(len(l.sampled)-1, maxTitleRows) && l.isTitleOfData(titles) {
			titles++
		}
	}
	if titles > 0 {
		end, _ := input.LineEnd(text, l.sampled[0].start)
		in.Notef("skipped %s above the table, from %s", diag.Count(titles, "row"), input.Excerpt(text[l.sampled[0].start:end]))
	}
	l.sampled = l.sampled[titles:]
	if (hasHeader || in.Header) && len(l.sampled) > 0 {
		l.header = l.sampled[0].cells
		if l.lacksCorner(0) {
			l.header = slices.Concat([]string{""}, l.header)
		}
		l.start, l.sampled = l.sampled[0].end, l.sampled[1:]
		if len(l.sampled) > 0 && isRule(l.sampled[0].cells) {
			l.start, l.sampled = l.sampled[0].end, l.sampled[1:]
		}
	}
	if len(l.sampled) > 0 {
		l.width = usualWidth(l.sampled)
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
	for _, row := range l.sampled {
		if row.width < len(l.header) {
			short++
		}
	}
	if short > 1 && short*20 >= len(l.sampled) {
		return 0
	}
	return len(l.header)
}

// isHeader reports whether row i uses known names, or is words above numbers, times or codes.
func (l *layout) isHeader(i int) bool {
	cells, below := l.sampled[i].cells, l.sampled[i+1:]
	ends := cells[:min(2, len(cells))]
	if hasLetter(ends[0]) && isCode(ends[0]) && l.sharesAnID(i) { // node1 and node2 may be nodes
		return false
	}
	if namesBothEnds(cells) && l.delimiter != ' ' || l.suggestsEnds(i) || i == 0 && l.namesRows() {
		return true
	}
	if len(cells) < l.width && !isKeyHeader(cells) && !l.lacksCorner(i) || slices.ContainsFunc(ends, isNumber) && !isKeyHeader(cells[:1]) {
		return false
	}
	if l.delimiter == ' ' && len(cells) > l.width && len(below) > 0 && !isKeyHeader(ends) {
		return false // a sentence
	}
	if isKeyHeader(cells) || l.lacksCorner(i) || i == 0 && slices.ContainsFunc(cells, isKnownName) && !l.sharesAnID(i) {
		return true
	}
	rows := cellsOf(below[:min(len(below), sampledRows)])
	wordsAboveCodes := 0
	for column, cell := range cells {
		if !hasLetter(cell) || classify(cell, true)&(numberReadings|asMissing) != 0 || contentOf(cell) == times {
			continue
		}
		p := profileOf(rows, column)
		if isNumberColumn(below[:len(rows)], column) || p.content == times {
			return !l.sharesAnID(i)
		}
		if column < len(ends) && !isCode(cell) && p.areCodes() {
			wordsAboveCodes++
		}
	}
	return wordsAboveCodes == 2 && !l.sharesAnID(i)
}

// suggestsEnds reports whether row i names the ends in its own words: head,relation,tail or from_bank,to_bank
// or author1,author2 or account_id,device_id.
func (l *layout) suggestsEnds(i int) bool {
	titles, below := l.sampled[i].cells, l.sampled[i+1:]
	if len(titles) != l.width || len(titles) < 2 || slices.ContainsFunc(titles, isNumber) || l.sharesAnID(i) {
		return false
	}
	if identifiedThing(titles[0]) != "" && identifiedThing(titles[1]) != "" {
		return true
	}
	return slices.ContainsFunc(findPairs(titles), func(p namedPair) bool {
		title := titles[p.columns[0]]
		if len(below) == 0 || p.twins && p.stem == "" && strings.ContainsAny(title, "aAxX") { // a and b are the commonest ids
			return !p.twins && !isCode(title)
		}
		return !p.twins && !isCode(title) || !slices.ContainsFunc(below, func(row sampledRow) bool {
			return p.columns[0] < len(row.cells) && resembles(row.cells[p.columns[0]], title)
		})
	})
}

var characterRuns = regexp.MustCompile(`(\p{Ll}+)|(\p{Lu}+)|(\d+)`)

// resembles reports whether two cells have the same pattern of letters and digits, as n1 and n25 do, or u and w.
func resembles(a, b string) bool {
	pattern := func(cell string) string {
		return characterRuns.ReplaceAllStringFunc(cell, func(run string) string {
			switch first, _ := utf8.DecodeRuneInString(run); {
			case unicode.IsDigit(first):
				return "9"
			case len(run) == 1:
				return "x"
			case unicode.IsUpper(first):
				return "XX"
			}
			return "xx"
		})
	}
	return pattern(a) == pattern(b)
}

// lacksCorner recognises the header of R's write.table, which is quoted and has no cell above the rows' quoted names.
func (l *layout) lacksCorner(i int) bool {
	below := l.sampled[i+1:]
	return l.sampled[i].quoted && len(below) > 0 && !profileOf(cellsOf(below), 0).repeats() &&
		!slices.ContainsFunc(below, func(row sampledRow) bool { return !row.quoted || row.width != l.sampled[i].width+1 })
}

// mayHaveHeader reports whether a first row that is not known as a header still stands apart from the rest. Either it
// numbers the columns, or its first two cells never come again and hardly another row is so alone.
func (l *layout) mayHaveHeader() bool {
	if len(l.sampled) < 3 || len(l.sampled[0].cells) < 2 {
		return false
	}
	first, below := l.sampled[0].cells, cellsOf(l.sampled[1:])
	if slices.Equal(first, countFromZero(len(first))) { // pandas' names for columns that have none
		sources, targets := profileOf(below, 0), profileOf(below, 1)
		isEdge := sources.values["0"] || targets.values["0"] || len(first) == 2 || l.delimiter != ',' || len(below) < enoughRows
		return sources.content == texts && targets.content == texts || !isEdge
	}
	if len(below) < enoughRows || l.sharesAnID(0) || slices.ContainsFunc(first, isNumber) || isCode(first[0]) && resembles(first[0], below[0][0]) {
		return false
	}
	uses, linked := map[string]int{}, 0
	for _, row := range below {
		for _, id := range row[:min(2, len(row))] {
			uses[id]++
		}
	}
	for _, row := range below {
		if slices.ContainsFunc(row[:min(2, len(row))], func(id string) bool { return uses[id] > 1 }) {
			linked++
		}
	}
	return nearlyAll(linked, len(below))
}

func countFromZero(n int) []string { return append([]string{"0"}, countTo(n-1)...) }

// commentedHeader returns the names in the comment just above the data, where SNAP and NumPy put them, or nil.
func commentedHeader(row sampledRow, width int) []string {
	names := row.cells
	if !row.comment || len(names) != width || slices.ContainsFunc(names, isNumber) {
		return nil
	}
	namesNodes := simplify(names[0]) == "id" && !isIDName(names[width-1])
	namesEdges := isSourceName(names[0]) && namesBothEnds(names) || len(findPairs(names)) > 0 && slices.ContainsFunc(names, namesFact)
	if namesNodes || namesEdges {
		return names
	}
	return nil
}

// namesRows recognises the header of R and pandas, which has no title above the column of row names.
func (l *layout) namesRows() bool {
	cells, below := l.sampled[0].cells, l.sampled[1:]
	if cells[0] != "" || filled(cells) != l.width-1 || len(cells) != l.width || len(below) == 0 {
		return false
	}
	counted := below[0].cells[0] == "0" || below[0].cells[0] == "1"
	for i := 1; i < len(below); i++ {
		counted = counted && literal.ParseNumber(below[i].cells[0]).Float() == literal.ParseNumber(below[i-1].cells[0]).Float()+1
	}
	return counted || hasLetter(cells[1]) && !l.sharesAnID(0) && !isKeyHeader(below[0].cells)
}

// isRule recognises the line under a header in Markdown, and in what SQL clients print.
func isRule(cells []string) bool {
	line := strings.Join(cells, "")
	return strings.Contains(line, "---") && strings.Trim(line, "-+:") == ""
}

// sharesAnID reports whether a later row starts with one of the first two cells of row i, which is then data too.
func (l *layout) sharesAnID(i int) bool {
	ends := func(row sampledRow) []string { return row.cells[:min(2, len(row.cells))] }
	return slices.ContainsFunc(l.sampled[i+1:], func(row sampledRow) bool {
		return !slices.Equal(row.cells, l.sampled[i].cells) &&
			slices.ContainsFunc(ends(row), func(id string) bool { return id != "" && slices.Contains(ends(l.sampled[i]), id) })
	})
}

// areTitles reports whether the rows above row i can be told from data, by their shape or by an empty row.
func (l *layout) areTitles(i int) bool {
	apart := false
	for above := i - 1; above >= 0; above-- {
		cells := l.sampled[above].cells
		apart = apart || l.sampled[above+1].afterBlank
		if mayBeComment(cells[0]) && !isKeyHeader(cells) && isKeyHeader(l.sampled[i].cells) {
			continue
		}
		if !slices.ContainsFunc(cells, hasLetter) {
			return false
		}
		differs := filled(cells) < 2 || l.delimiter == ' ' && len(cells) > len(l.sampled[i].cells)
		if !differs && (!isKeyHeader(l.sampled[i].cells) && !l.suggestsEnds(i) || !apart && filled(cells) == filled(l.sampled[i].cells)) {
			return false
		}
	}
	return true
}

// isTitleOfData reports whether row i, at the top of a table with no header, cannot be one of its rows.
func (l *layout) isTitleOfData(i int) bool {
	row, below := l.sampled[i], l.sampled[min(i+1, len(l.sampled)):]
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

func isNumberColumn(rows []sampledRow, column int) bool {
	numbers, others := 0, 0
	for _, row := range rows {
		switch {
		case column >= len(row.cells) || row.cells[column] == "" || isPlaceholder(row.cells[column]) || mayBeComment(row.cells[0]):
		case isNumber(row.cells[column]):
			numbers++
		default:
			others++
		}
	}
	return nearlyAll(numbers, numbers+others)
}
