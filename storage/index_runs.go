package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

// A list of postings that outgrows its memory is sorted a run at a time. The runs wait in the transaction's temporary file,
// and are merged, so that the index still gets all of them in order and each of its leaves is written once.

const (
	// postingBytes is what a posting takes while it is sorted, but for the contents of its key.
	postingBytes = 48
	// runBlockBytes is how much of each run is in memory during a merge.
	runBlockBytes = 32 << 10
)

// runs is the part of a [postingList] that has left memory.
type runs struct {
	staging *staging // nil if none may
	bytes   int64    // of the postings that have not
	blocks  [][]stagedBytes
	err     error
}

// most bounds a number of postings by what a run can have.
func (r *runs) most(postings int) int {
	if r.staging == nil {
		return postings
	}
	return min(postings, int(r.staging.limit/postingBytes)+1)
}

// fills counts a new posting, and reports whether the run is then full.
func (r *runs) fills(key value.Value) bool {
	r.bytes += postingBytes + int64(len(key.Text())+postingBytes*len(key.List()))
	return r.staging != nil && r.bytes > r.staging.limit
}

// endRun moves the postings from memory to the file.
func (l *postingList) endRun(ix *index) {
	l.sort()
	var run []stagedBytes
	var block []byte
	for i := 0; i < l.size() && l.err == nil; i++ {
		block = ix.layout.appendEntry(block, l.at(i))
		if len(block) >= runBlockBytes || i == l.size()-1 {
			var place stagedBytes
			place, l.err = l.staging.write(block)
			run, block = append(run, place), block[:0]
		}
	}
	if run != nil {
		l.blocks = append(l.blocks, run)
	}
	l.empty()
}

// empty keeps the room for more postings.
func (l *postingList) empty() {
	l.ids, l.ends, l.ints, l.keys, l.bytes = l.ids[:0], l.ends[:0], l.ints[:0], nil, 0
}

// inOrder hands on all of the postings, as sorted lists that follow each other. It uses them up.
func (l *postingList) inOrder(ctx context.Context, ix *index, take func(*postingList) error) error {
	if l.blocks == nil && l.err == nil {
		l.sort()
		return take(l)
	}
	l.endRun(ix)
	var cursors []*runCursor // in order of their postings
	for _, run := range l.blocks {
		if c := (&runCursor{list: l, ix: ix, blocks: run, reader: varint.NewReader(nil)}); c.advance() {
			cursors = append(cursors, c)
		}
	}
	slices.SortFunc(cursors, compareCursors)
	for len(cursors) > 0 && l.err == nil {
		first := cursors[0]
		l.append(ix, first.element, first.key, 0)
		full := l.fills(first.key)
		if !first.advance() {
			cursors = cursors[1:]
		} else if len(cursors) > 1 && compareCursors(first, cursors[1]) > 0 {
			at, _ := slices.BinarySearchFunc(cursors[1:], first, compareCursors)
			copy(cursors, cursors[1:at+1])
			cursors[at] = first
		}
		if l.err == nil && (full || len(cursors) == 0) {
			l.err = cmp.Or(ctx.Err(), take(l))
			l.empty()
		}
	}
	return l.err
}

// runCursor is at one posting of a run.
type runCursor struct {
	posting
	list   *postingList
	ix     *index
	blocks []stagedBytes // those after the reader's
	reader *varint.Reader
}

func compareCursors(a, b *runCursor) int { return comparePostings(a.posting, b.posting) }

// advance reports whether there is another posting.
func (c *runCursor) advance() bool {
	if !c.reader.More() {
		if len(c.blocks) == 0 {
			return false
		}
		block, err := c.list.staging.read(nil, c.blocks[0])
		if err != nil {
			c.list.err = err
			return false
		}
		c.blocks, c.reader = c.blocks[1:], varint.NewReader(block)
	}
	c.posting = c.ix.layout.readEntry(c.reader)
	return true
}
