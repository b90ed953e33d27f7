package graphio

import (
	"io"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// spelledIDs is each node's id as a format spells it, ready to be copied into each of its edges.
type spelledIDs struct {
	text   []byte
	starts []int
}

func (x *export) spellIDs(spell func([]byte, value.Value) []byte) *spelledIDs {
	ids := &spelledIDs{starts: make([]int, 1, len(x.keys)+1)}
	for _, key := range x.keys {
		ids.text = spell(ids.text, key)
		ids.starts = append(ids.starts, len(ids.text))
	}
	return ids
}

func (s *spelledIDs) append(b []byte, node uint32) []byte {
	return append(b, s.text[s.starts[node]:s.starts[node+1]]...)
}

// section is a run of rows in a text file. Its function is called from several goroutines.
type section struct {
	rows      int
	appendRow func(b []byte, row int) []byte
}

func fixedText(text string) section {
	return section{1, func(b []byte, _ int) []byte { return append(b, text...) }}
}

// writeSections formats a round of blocks in parallel while the previous round is being written.
func (x *export) writeSections(w io.Writer, sections ...section) error {
	const blockRows = 2048
	workers := parallel.Workers(0)
	formatting, ready := make([][]byte, 8*workers), make([][]byte, 8*workers)
	flush := func() error {
		for i, block := range ready {
			if _, err := w.Write(block); err != nil {
				return err
			}
			ready[i] = block[:0]
		}
		return nil
	}
	for _, s := range sections {
		for first := 0; first < s.rows; first += blockRows * len(formatting) {
			err := parallel.For(x.ctx, workers, 1+len(formatting), func(_, task int) error {
				if task == 0 {
					return flush()
				}
				b, from := formatting[task-1], first+(task-1)*blockRows
				for row := from; row < min(from+blockRows, s.rows); row++ {
					b = s.appendRow(b, row)
				}
				formatting[task-1] = b
				return nil
			})
			if err != nil {
				return err
			}
			formatting, ready = ready, formatting
		}
	}
	return flush()
}
