package table

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
)

const (
	pieceBytes     = 256 << 10 // how much of a table one task parses
	MaxRecordBytes = 64 << 20
)

// pieces cuts a table into runs of whole records.
type pieces struct {
	*input.Text
	pending []byte // read, but not yet handed out
	line    int    // the line that pending starts on
	ended   bool
}

// fill reads until size bytes are pending or the file ends.
func (p *pieces) fill(size int) error {
	p.pending = slices.Grow(p.pending, max(size-len(p.pending), 0))
	for !p.ended && len(p.pending) < size {
		n, err := p.Read(p.pending[len(p.pending):size])
		p.pending = p.pending[:len(p.pending)+n]
		p.ended = errors.Is(err, io.EOF)
		if err != nil && !p.ended {
			return err
		}
	}
	return nil
}

// next returns the next piece and its first line, reusing buffer. The piece is empty at the end of the file.
func (p *pieces) next(d Delimiter, buffer []byte) (piece []byte, line int, err error) {
	end := 0
	for size := pieceBytes; end == 0; size *= 2 {
		if size > MaxRecordBytes {
			return nil, 0, diag.New(diag.Limit, "", "the row is longer than %d MB, or has a quote that is never closed", MaxRecordBytes>>20).
				At(diag.Position{File: p.In.Path, Line: p.line})
		}
		if err := p.fill(size); err != nil {
			return nil, 0, err
		}
		if p.ended {
			end = len(p.pending)
			break
		}
		end = d.lastRecordEnd(records.AsString(p.pending))
	}
	piece, line = p.pending[:end], p.line
	p.pending = append(buffer[:0], p.pending[end:]...)
	p.line += input.CountLines(records.AsString(piece))
	return piece, line, nil
}

// each visits the pieces in turn, once their bytes are checked. A piece lasts only until visit returns.
func (p *pieces) each(d Delimiter, visit func(piece string, line int) error) error {
	var buffer []byte
	for {
		piece, line, err := p.next(d, buffer)
		if err != nil || len(piece) == 0 {
			return err
		}
		if err := p.Check(records.AsString(piece), line); err != nil {
			return err
		}
		if err := visit(records.AsString(piece), line); err != nil {
			return err
		}
		buffer = piece
	}
}

// lastRecordEnd returns the length of the whole records at the start of text, which may stop anywhere.
func (d Delimiter) lastRecordEnd(text string) int {
	text = strings.TrimSuffix(text, "\r") // its line feed may be still to come
	end := 0
	for at := 0; ; {
		outside := text[at:]
		quote := strings.IndexByte(outside, '"')
		if quote >= 0 {
			outside = outside[:quote]
		}
		for i := len(outside) - 1; i >= 0; i-- {
			if input.IsLineEnd(outside[i]) {
				end = at + i + 1
				break
			}
		}
		if quote < 0 {
			return end
		}
		at += quote
		if d.startsCell(text, at) {
			at = closingQuote(text, at)
			if at < 0 {
				return end
			}
		}
		at++
	}
}

func (d Delimiter) startsCell(text string, at int) bool {
	for at > 0 && d != ' ' && d.pads(text[at-1]) {
		at--
	}
	return at == 0 || d.matches(text[at-1]) || input.IsLineEnd(text[at-1])
}
