package storage

import (
	"context"
	"math"
	"sort"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// tree is a sorted set of postings in two levels. The root lists where each leaf but the first starts,
// and never has a patch.
type tree struct{ table[posting, postings] }

const (
	rootChunk = 0
	firstLeaf = 1
	// leafPostings is the size of a new leaf. One that grows to twice this is split.
	leafPostings = 2048
)

// rank returns how many leaves come before the one where p belongs, given the root.
func (p *postings) rank(wanted posting) int {
	at, found := p.search(wanted)
	if found {
		at++
	}
	return at
}

// leafAt returns the number of the leaf with a rank, given the root.
func (p *postings) leafAt(rank int) uint32 {
	if rank == 0 {
		return firstLeaf
	}
	return uint32(p.leaves.At(rank - 1))
}

// estimate returns about how many postings there are from the key start on, for as long as their keys are within.
func (t *tree) estimate(tx *Tx, start value.Value, within func(key value.Value) bool) int {
	root := &t.chunk(tx, rootChunk).base
	first := root.rank(posting{key: start})
	leaves := sort.Search(root.keys.Len()-first, func(i int) bool { return !within(root.key(first + i)) })
	return leaves * (t.count / (root.keys.Len() + 1))
}

// scan yields the postings whose keys are not before start, in order.
func (t *tree) scan(tx *Tx, start value.Value, yield func(posting) bool) {
	root, from := &t.chunk(tx, rootChunk).base, posting{key: start}
	for rank := root.rank(from); rank <= root.keys.Len(); rank++ {
		leaf := t.chunk(tx, root.leafAt(rank))
		i, _ := leaf.base.search(from)
		edited, _ := t.layout.search(leaf.patch, from)
		for patch := leaf.patch[edited:]; i < leaf.size || len(patch) > 0; {
			var next edit[posting]
			if i < leaf.size {
				next.entry = leaf.base.at(i)
			}
			fromPatch := len(patch) > 0 && (i >= leaf.size || comparePostings(patch[0].entry, next.entry) <= 0)
			if fromPatch {
				next, patch = patch[0], patch[1:]
			}
			if !fromPatch || next.gone {
				i++
			}
			if !next.gone && !yield(next.entry) {
				return
			}
		}
	}
}

// change adds sorted postings or, if gone, removes them. It splits leaves that grow too large and unlists empty ones.
func (t *tree) change(ctx context.Context, tx *Tx, list *postingList, gone bool) (err error) {
	for from := 0; from < list.size() && err == nil; {
		from, err = t.changeLeaves(ctx, tx, list, from, gone)
	}
	return err
}

// changeLeaves is change for the postings from one on, and returns where it stopped. If the transaction's memory is
// bounded, it loads only so many leaves as fit.
func (t *tree) changeLeaves(ctx context.Context, tx *Tx, list *postingList, from int, gone bool) (next int, err error) {
	sign := 1
	if gone {
		sign = -1
	}
	var rootEdits []edit[posting]
	var pieces []piece
	root := &t.chunk(tx, rootChunk).base
	numbers := leafNumbers{root: root}
	for from < list.size() && len(pieces) <= list.most(math.MaxInt)/leafPostings {
		rank, to := root.rank(list.at(from)), list.size()
		if rank < root.keys.Len() {
			to = from + sort.Search(to-from, func(i int) bool { return comparePostings(list.at(from+i), root.at(rank)) >= 0 })
		}
		whole := piece{leaf: t.own(tx, root.leafAt(rank)), number: root.leafAt(rank), from: from, to: to}
		t.count += sign * (to - from)
		switch size := whole.leaf.size + whole.leaf.grown + sign*(to-from); {
		case size >= 2*leafPostings:
			pieces, rootEdits = t.split(tx, whole, list, &numbers, pieces, rootEdits)
		case size == 0 && rank > 0:
			t.layout.pack(whole.leaf, nil)
			rootEdits = append(rootEdits, edit[posting]{root.at(rank - 1), true})
		default:
			pieces = append(pieces, whole)
		}
		from = to
	}
	if len(rootEdits) > 0 {
		own := t.own(tx, rootChunk)
		t.layout.pack(own, t.layout.merge(t.layout.entries(own), rootEdits))
	}
	buffers := make([][]edit[posting], min(parallel.Workers(0), len(pieces)))
	return from, parallel.For(ctx, len(buffers), len(pieces), func(worker, i int) error {
		p := pieces[i]
		buffers[worker] = list.appendEdits(buffers[worker][:0], p.from, p.to, gone)
		t.layout.apply(p.leaf, t.layout.merge(p.inherited, buffers[worker]))
		if list.size() == 1 { // the next such edit would load the leaf again
			return nil
		}
		return t.stageIfDue(tx, p.number)
	})
}

// leafNumbers hands out the numbers that a root does not list, so that an index whose entries expire does not grow.
type leafNumbers struct {
	root   *postings
	listed []bool
	last   uint32
}

func (n *leafNumbers) take(extent uint32) uint32 {
	if n.listed == nil {
		n.listed, n.last = make([]bool, extent), firstLeaf
		for rank := range n.root.keys.Len() + 1 {
			n.listed[n.root.leafAt(rank)] = true
		}
	}
	n.last++
	for int(n.last) < len(n.listed) && n.listed[n.last] {
		n.last++
	}
	return n.last
}

// piece is what one leaf takes: a range of a postingList and, after a split, its share of the old leaf.
type piece struct {
	leaf      *chunk[posting, postings]
	number    uint32
	from, to  int
	inherited []edit[posting]
}

// split spreads a leaf's entries and its additions over that leaf and new ones, which it appends to rootEdits.
func (t *tree) split(tx *Tx, whole piece, list *postingList, numbers *leafNumbers,
	pieces []piece, rootEdits []edit[posting],
) ([]piece, []edit[posting]) {
	old, leaf := t.layout.entries(whole.leaf), whole.leaf
	t.layout.pack(leaf, nil)
	for next := whole.from; len(old) > 0 || next < whole.to; leaf = nil {
		// Of the next leafPostings entries in order, inherited come from the old leaf and the rest from the list.
		size := min(leafPostings, len(old)+whole.to-next)
		fewest := max(size-(whole.to-next), 0)
		inherited := fewest + sort.Search(min(size, len(old))-fewest, func(i int) bool {
			return comparePostings(old[fewest+i].entry, list.at(next+size-fewest-i-1)) > 0
		})
		p := piece{leaf, whole.number, next, next + size - inherited, old[:inherited]}
		if leaf == nil {
			start := t.layout.merge(p.inherited[:min(inherited, 1)], list.appendEdits(nil, p.from, min(p.from+1, p.to), false))[0]
			start.entry.leaf = numbers.take(t.extent)
			p.leaf, p.number, rootEdits = t.own(tx, start.entry.leaf), start.entry.leaf, append(rootEdits, start)
		}
		pieces, old, next = append(pieces, p), old[inherited:], p.to
	}
	return pieces, rootEdits
}
