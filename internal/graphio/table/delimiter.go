package table

import (
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

// Delimiter separates the cells of a row. The space stands for any run of spaces and tabs.
type Delimiter byte

func ParseDelimiter(name string) (Delimiter, bool) {
	switch strings.ToLower(name) {
	case "tab", `\t`, "\t":
		return '\t', true
	case "space", " ":
		return ' ', true
	}
	if len(name) == 1 && strings.ContainsAny(name, ",;|:!#$%&*+/<=>?@^_~\x01\x1f") {
		return Delimiter(name[0]), true
	}
	return 0, false
}

func (d Delimiter) String() string {
	if name := map[Delimiter]string{'\t': "tabs", ' ': "spaces", ',': "commas", ';': "semicolons"}[d]; name != "" {
		return name
	}
	return input.Excerpt(string(rune(d)))
}

func (d Delimiter) matches(c byte) bool { return c == byte(d) || d == ' ' && c == '\t' }

// pads reports whether c may stand around a cell without being part of it.
func (d Delimiter) pads(c byte) bool { return c == ' ' || c == '\t' && d != '\t' }

func (d Delimiter) SkipPadding(text string, at int) int {
	for at < len(text) && d.pads(text[at]) {
		at++
	}
	return at
}

// Record is one row of a table. Its cells are pieces of the file's text.
type Record struct {
	Cells    []string
	width    int  // the number of cells before the empty ones at the end were dropped
	next     int  // where the following record starts
	lines    int  // how many lines it takes
	unclosed bool // a quote opens a cell, and none closes it

	verbatim    bool  // the spaces around a cell are kept, and emptyQuotes is filled
	emptyQuotes []int // the columns that hold ""
}

// Split reads the record at text[at:] into r. It drops the empty cells at the end.
// encoding/csv cannot serve: it takes neither runs of blanks, padded quotes, bare CR nor Spark's escapes.
func (d Delimiter) Split(text string, at int, r *Record) {
	r.Cells, r.lines, r.unclosed = r.Cells[:0], 1, false
	r.emptyQuotes = r.emptyQuotes[:0]
	for {
		padded := at
		at = d.SkipPadding(text, at)
		start, quoted := at, false
		if at < len(text) && text[at] == '"' {
			at, quoted = d.quotedCell(text, at, r)
		}
		if !quoted {
			at = d.cellEnd(text, at)
			r.Cells = append(r.Cells, TrimCell(text[start:at]))
		}
		if r.verbatim {
			r.keepVerbatim(text[padded:at], quoted)
		}
		if at == len(text) || input.IsLineEnd(text[at]) {
			break
		}
		at++
	}
	_, r.next = input.LineEnd(text, at)
	r.width = len(r.Cells)
	for len(r.Cells) > 0 && r.Cells[len(r.Cells)-1] == "" {
		r.Cells = r.Cells[:len(r.Cells)-1]
	}
}

// cellEnd returns where a cell without quotes ends.
func (d Delimiter) cellEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; c == byte(d) || c <= '\r' && d.EndsCell(text, at) {
			break
		}
	}
	return at
}

func TrimCell(cell string) string {
	if last := len(cell) - 1; last >= 0 && cell[0]-'!' < '~'-' ' && cell[last]-'!' < '~'-' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}

// quotedCell adds the cell that the quote at text[at] opens, and returns where it ends.
// A cell that goes on after its quotes, such as `"Al" Yankovic`, is not quoted.
func (d Delimiter) quotedCell(text string, at int, r *Record) (end int, quoted bool) {
	closing := closingQuote(text, at)
	if closing < 0 {
		r.unclosed = true
		return at, false
	}
	cell := text[at+1 : closing]
	lines := input.CountLines(cell)
	end = closing + 1
	if d != ' ' {
		end = d.SkipPadding(text, end)
	}
	if !d.EndsCell(text, end) {
		if spark := sparkCell.FindString(text[at:]); spark != "" && d.EndsCell(text, at+len(spark)) {
			r.Cells = append(r.Cells, sparkEscapes.Replace(spark[1:len(spark)-1]))
			return at + len(spark), true
		}
		r.unclosed = r.unclosed || lines > 0
		return at, false
	}
	r.Cells, r.lines = append(r.Cells, strings.ReplaceAll(cell, `""`, `"`)), r.lines+lines
	return end, true
}

// Spark puts a backslash before a quote in a cell, where others double it.
var (
	sparkCell    = regexp.MustCompile(`^"(?:[^"\\\r\n]|\\[^\r\n])*"`)
	sparkEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

func (d Delimiter) EndsCell(text string, at int) bool {
	return at == len(text) || d.matches(text[at]) || input.IsLineEnd(text[at])
}

// closingQuote finds the quote that closes the one at text[at], or returns -1.
func closingQuote(text string, at int) int {
	for at++; ; at += 2 {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		at += i
		if !strings.HasPrefix(text[at+1:], `"`) {
			return at
		}
	}
}
