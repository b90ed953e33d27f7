package table

import (
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/spreadsheet"
)

// rowParser is one worker's scratch space.
type rowParser struct {
	*delimited
	record   Record
	readings []readings
	cells    []cells
	refs     [2][]records.Ref
	lines    []int
	lineRuns records.LineRuns
	queues   [2]records.Queue

	rowIDs [2]string // of the current row

	mayHaveAccents bool // in the current piece
}

func (p *rowParser) parse(text string, line int, b *block) {
	for k := range p.keys {
		p.refs[k] = p.refs[k][:0]
	}
	p.lines, p.lineRuns = p.lines[:0], p.lineRuns[:0]
	for i, used := range p.cells {
		p.cells[i] = cells{text: used.text[:0], ends: used.ends[:0], evidence: new(evidence)}
	}
	p.mayHaveAccents = !p.Raw && !isASCII(text)
	leading := slices.Equal(p.keys, []int{0, 1})
	pairs := leading && p.layout.width == 2 && (p.header == nil || len(p.headings) == 2)
	weighted := leading && p.layout.width == 3 && len(p.headings) == 3 && p.headings[2].weight
	for at := 0; at < len(text); at, line = p.record.next, line+p.record.lines {
		if pairs || weighted {
			at, line = p.parsePlain(text, at, line, weighted)
		}
		if p.split(text, at) {
			b.comments++
			continue
		}
		if len(p.record.Cells) == 0 {
			continue
		}
		if bad := p.checkRow(line); bad == nil {
			p.addRow(line)
		} else if len(b.bad) < input.MaxListed {
			b.bad = append(b.bad, bad)
		} else {
			b.unlistedBad++
		}
		if b.unlistedBad > 0 && !p.SkipBadRows {
			break
		}
	}
	p.fill(b)
}

// fill copies the rows to a block, in the import's room.
func (p *rowParser) fill(b *block) {
	b.room = p.Graph.Room
	b.lineRuns = spill.Clone(b.room, p.lineRuns)
	for k := range p.keys {
		b.refs[k], p.queues[k].MayWait = spill.Clone(b.room, p.refs[k]), true
		p.ids[k].space.Resolve(&p.queues[k], b.refs[k])
	}
	textBytes, ends := 0, 0
	for _, c := range p.cells {
		textBytes, ends = textBytes+len(c.text), ends+len(c.ends)
	}
	b.lines, b.text, b.ends = spill.Clone(b.room, p.lines), spill.Reserve[byte](b.room, textBytes), spill.Reserve[uint32](b.room, ends)
	for i, c := range p.cells {
		b.text, b.ends = append(b.text, c.text...), append(b.ends, c.ends...)
		b.cells[i] = cells{b.text[len(b.text)-len(c.text):], b.ends[len(b.ends)-len(c.ends):], c.evidence}
	}
}

// parsePlain takes the rows that are just two small integers, and a plain weight if one is wanted.
// It returns where the first other row starts.
func (p *rowParser) parsePlain(text string, at, line int, weighted bool) (next, nextLine int) {
	sources, targets, d := p.refs[0], p.refs[1], p.delimiter
	for ; ; line++ {
		source, end, ok := records.LeadingRef(text, at)
		if !ok || end == len(text) || !d.matches(text[end]) {
			break
		}
		target, end, ok := records.LeadingRef(text, end+1)
		weight, possible := "", readings(0)
		if ok && weighted && end < len(text) && d.matches(text[end]) {
			start := end + 1
			for end = start; end < len(text) && (records.IsDigit(text[end]) || text[end] == '.'); {
				end++
			}
			weight = text[start:end]
			possible = p.readingsOf(weight, true)
		}
		if end < len(text) && text[end] == '\r' {
			end++
		}
		if !ok || end == len(text) || text[end] != '\n' || weighted && possible&numberReadings == 0 {
			break
		}
		if weighted {
			p.cells[0].add(len(sources), line, weight, possible)
		}
		sources, targets, at = append(sources, source), append(targets, target), end+1
	}
	if taken := len(sources) - len(p.refs[0]); taken > 0 {
		p.noteLine(len(p.refs[0]), line-taken)
	}
	p.refs[0], p.refs[1] = sources, targets
	return at, line
}

// split reads the record at text[at:], and reports whether it is a comment.
func (p *rowParser) split(text string, at int) (comment bool) {
	r, rest := &p.record, text[p.delimiter.SkipPadding(text, at):]
	p.delimiter.Split(text, at, r)
	if mayBeComment(rest) && (p.numericIDs || len(r.Cells) < min(2, p.layout.width)) || isComment(rest) {
		_, r.next = input.LineEnd(text, at)
		r.lines = 1
		return true
	}
	if len(r.Cells) > 2 && p.headings[len(p.headings)-1].dictionary {
		end, next := input.LineEnd(text, at)
		if open := strings.IndexByte(text[at:end], '{'); open >= 0 {
			r.Cells, r.next, r.lines, r.unclosed = append(r.Cells[:2], text[at+open:end]), next, 1, false
		}
	}
	return false
}

// checkRow says what is wrong with the record, if anything, and notes how each property can be read.
func (p *rowParser) checkRow(line int) *diag.Error {
	row := p.record.Cells
	switch {
	case p.record.unclosed:
		return p.Errorf(line, "a quote opens a cell and is not closed")
	case len(row) > len(p.headings):
		return p.Errorf(line, "the row has %d cells, but the table has %s", len(row), diag.Count(len(p.headings), "column")).
			WithHint("quote a cell that holds the delimiter, or name every column, as in %s", p.headings.columnsFlag(len(row)-1, ""))
	}
	repeatsHeader := len(p.headings) > 1 && p.header != nil
	for _, column := range p.keys {
		if column >= len(row) || row[column] == "" {
			err := p.Errorf(line, "the row %s has no %s", input.Excerpt(strings.Join(row, string(rune(p.delimiter)))), p.headings[column].role)
			err.Detail = input.NoID
			return err
		}
		repeatsHeader = repeatsHeader && column < len(p.header) && row[column] == p.header[column]
	}
	if p.record.width < p.fewest {
		return p.Errorf(line, "the row has %s, but the header has %d", diag.Count(p.record.width, "cell"), p.fewest).
			WithHint("add a delimiter for each empty cell")
	}
	if repeatsHeader && slices.Equal(row, p.header) {
		return p.Errorf(line, "the header is repeated here")
	}
	if len(row) == 1 && strings.HasPrefix(row[0], "```") {
		return p.Errorf(line, "this line is a code fence, not a row")
	}
	for k := range p.ids {
		var bad *diag.Error
		p.rowIDs[k], bad = p.cleanID(&p.ids[k], row[p.keys[k]], line)
		if bad != nil {
			return bad
		}
	}
	p.readings = p.readings[:0]
	for _, column := range p.properties {
		var possible readings
		if column < len(row) && row[column] != "" {
			var bad *diag.Error
			possible, bad = p.checkCell(row[column], column, line)
			if bad != nil {
				return bad
			}
		}
		p.readings = append(p.readings, possible)
	}
	return nil
}

func (p *rowParser) addRow(line int) {
	row, number := p.record.Cells, len(p.refs[0])
	if len(p.keys) == 0 {
		number = len(p.lines)
	}
	for k := range p.keys {
		p.refs[k] = append(p.refs[k], p.queues[k].Add(p.rowIDs[k], number))
	}
	for i, column := range p.properties {
		if column < len(row) && row[column] != "" {
			p.cells[i].add(number, line, p.unguard(row[column]), p.readings[i])
		}
	}
	if len(p.keys) < 2 {
		p.lines = append(p.lines, line)
	} else {
		p.noteLine(number, line)
	}
}

func (p *rowParser) noteLine(row, line int) {
	if p.lineRuns.Breaks(row, line) {
		p.lineRuns = append(p.lineRuns, records.LineRun{Row: row, Line: line})
	}
}

func (in reader) unguard(cell string) string {
	if cell[0] != '\'' || in.Raw {
		return cell
	}
	return spreadsheet.Unguard(cell)
}

// cleanID also composes accents, which some systems save as separate characters, so that one name is one node.
func (p *rowParser) cleanID(c *idColumn, cell string, line int) (string, *diag.Error) {
	if literal.AllDigits(cell) {
		return cell, nil
	}
	cell = p.unguard(cell)
	if p.mayHaveAccents {
		cell = norm.NFC.String(cell)
	}
	return p.readID(c, cell, line)
}

func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}
