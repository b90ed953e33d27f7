package graphio

import (
	"regexp"
	"strings"
)

// delimiter separates the cells of a row. The space stands for any run of spaces and tabs.
type delimiter byte

func parseDelimiter(name string) (delimiter, bool) {
	switch strings.ToLower(name) {
	case "tab", `\t`, "\t":
		return '\t', true
	case "space", " ":
		return ' ', true
	}
	if len(name) == 1 && strings.ContainsAny(name, ",;|:!#$%&*+/<=>?@^_~\x01\x1f") {
		return delimiter(name[0]), true
	}
	return 0, false
}

func (d delimiter) String() string {
	if name := map[delimiter]string{'\t': "tabs", ' ': "spaces", ',': "commas", ';': "semicolons"}[d]; name != "" {
		return name
	}
	return excerpt(string(rune(d)))
}

func (d delimiter) matches(c byte) bool { return c == byte(d) || d == ' ' && c == '\t' }

// pads reports whether c may stand around a cell without being part of it.
func (d delimiter) pads(c byte) bool { return c == ' ' || c == '\t' && d != '\t' }

func (d delimiter) skipPadding(text string, at int) int {
	for at < len(text) && d.pads(text[at]) {
		at++
	}
	return at
}

// record is one row of a table. Its cells are pieces of the file's text.
type record struct {
	cells    []string
	width    int  // the number of cells before the empty ones at the end were dropped
	next     int  // where the following record starts
	lines    int  // how many lines it takes
	unclosed bool // a quote opens a cell, and none closes it
}

// split reads the record at text[at:] into r. It drops the empty cells at the end.
// encoding/csv cannot serve: it takes neither runs of blanks, padded quotes, bare CR nor Spark's escapes.
func (d delimiter) split(text string, at int, r *record) {
	r.cells, r.lines, r.unclosed = r.cells[:0], 1, false
	for {
		at = d.skipPadding(text, at)
		start, quoted := at, false
		if at < len(text) && text[at] == '"' {
			at, quoted = d.quotedCell(text, at, r)
		}
		if !quoted {
			for !d.endsCell(text, at) {
				at++
			}
			r.cells = append(r.cells, trimCell(text[start:at]))
		}
		if at == len(text) || isLineEnd(text[at]) {
			break
		}
		at++
	}
	_, r.next = lineEnd(text, at)
	r.width = len(r.cells)
	for len(r.cells) > 0 && r.cells[len(r.cells)-1] == "" {
		r.cells = r.cells[:len(r.cells)-1]
	}
}

func trimCell(cell string) string {
	if last := len(cell) - 1; last >= 0 && cell[0]-'!' < '~'-' ' && cell[last]-'!' < '~'-' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}

// quotedCell adds the cell that the quote at text[at] opens, and returns where it ends.
// A cell that goes on after its quotes, such as `"Al" Yankovic`, is not quoted.
func (d delimiter) quotedCell(text string, at int, r *record) (end int, quoted bool) {
	closing := closingQuote(text, at)
	if closing < 0 {
		r.unclosed = true
		return at, false
	}
	cell := text[at+1 : closing]
	lines := countLines(cell)
	if end = closing + 1; d != ' ' {
		end = d.skipPadding(text, end)
	}
	if !d.endsCell(text, end) {
		if spark := sparkCell.FindString(text[at:]); spark != "" && d.endsCell(text, at+len(spark)) {
			r.cells = append(r.cells, sparkEscapes.Replace(spark[1:len(spark)-1]))
			return at + len(spark), true
		}
		r.unclosed = r.unclosed || lines > 0
		return at, false
	}
	r.cells, r.lines = append(r.cells, strings.ReplaceAll(cell, `""`, `"`)), r.lines+lines
	return end, true
}

// Spark puts a backslash before a quote in a cell, where others double it.
var (
	sparkCell    = regexp.MustCompile(`^"(?:[^"\\\r\n]|\\[^\r\n])*"`)
	sparkEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

func (d delimiter) endsCell(text string, at int) bool {
	return at == len(text) || d.matches(text[at]) || isLineEnd(text[at])
}

// closingQuote finds the quote that closes the one at text[at], or returns -1.
func closingQuote(text string, at int) int {
	for at++; ; at += 2 {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i; !strings.HasPrefix(text[at+1:], `"`) {
			return at
		}
	}
}
