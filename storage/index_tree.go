package storage

import (
	"cmp"
	"context"
	"math"
	"sort"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

// posting is an entry of a tree. In the root, it also names the leaf that starts at that key and node.
type posting struct {
	key        value.Value
	node, leaf uint32
}

// postings is a packed run of them.
type postings struct {
	keys          codec.Vector
	nodes, leaves codec.Ints
}

// tree is a sorted set of postings in two levels. The root lists where each leaf but the first starts,
// and never has a patch.
type tree struct{ table[posting, postings] }

const (
	rootChunk = 0
	firstLeaf = 1
	// leafPostings is the size of a new leaf. One that grows to twice this is split.
	leafPostings = 2048
)

var treeLayout = &layout[posting, postings]{
	compare: comparePostings,
	slot:    func(posting) uint32 { return 0 },
	appendBase: func(dst []byte, entries []edit[posting]) []byte {
		values, words := spareValues.Borrow(len(entries)), spareWords.Borrow(2*len(entries))
		defer values.Return()
		defer words.Return()
		keys, nodes, leaves := values.Items, words.Items[:len(entries)], words.Items[len(entries):]
		for i, e := range entries {
			keys[i], nodes[i], leaves[i] = e.entry.key, uint64(e.entry.node), uint64(e.entry.leaf)
		}
		return codec.AppendInts(codec.AppendInts(codec.AppendVector(dst, keys), nodes), leaves)
	},
	readBase: func(r *varint.Reader) (postings, int) {
		keys := codec.ReadVector(r, math.MaxUint32/leafPostings)
		return postings{keys, codec.ReadInts(r, keys.Len()), codec.ReadInts(r, keys.Len())}, keys.Len()
	},
	unpack: func(dst []edit[posting], p *postings) []edit[posting] {
		for i := range p.keys.Len() {
			dst = append(dst, edit[posting]{entry: p.at(i)})
		}
		return dst
	},
	appendEntry: func(dst []byte, p posting) []byte { return varint.AppendUint(codec.AppendValue(dst, p.key), p.node) },
	readEntry:   func(r *varint.Reader) posting { return posting{key: codec.ReadValue(r), node: r.Uint32()} },
}

func comparePostings(a, b posting) int {
	if order := value.Order(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Compare(a.node, b.node)
}

func (p *postings) at(i int) posting {
	return posting{p.keys.At(i), uint32(p.nodes.At(i)), uint32(p.leaves.At(i))}
}

// search returns the position of the first posting that is not before wanted, and whether it is wanted.
func (p *postings) search(wanted posting) (int, bool) {
	return sort.Find(p.keys.Len(), func(i int) int {
		if order := value.Order(wanted.key, p.keys.At(i)); order != 0 {
			return order
		}
		return cmp.Compare(wanted.node, uint32(p.nodes.At(i)))
	})
}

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

// scan yields the postings that are not before from, in order.
func (t *tree) scan(tx *Tx, from posting, yield func(value.Value, NodeID) bool) {
	root := &t.chunk(tx, rootChunk).base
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
			if !next.gone && !yield(next.entry.key, next.entry.node) {
				return
			}
		}
	}
}

// change adds sorted postings or, if gone, removes them. It splits leaves that grow too large and unlists empty ones.
func (t *tree) change(ctx context.Context, tx *Tx, list *postingList, gone bool) error {
	sign := 1
	if gone {
		sign = -1
	}
	t.count += sign * list.size()
	var rootEdits []edit[posting]
	var pieces []piece
	root := &t.chunk(tx, rootChunk).base
	for from := 0; from < list.size(); {
		rank, to := root.rank(list.at(from)), list.size()
		if rank < root.keys.Len() {
			to = from + sort.Search(to-from, func(i int) bool { return comparePostings(list.at(from+i), root.at(rank)) >= 0 })
		}
		whole := piece{leaf: t.own(tx, root.leafAt(rank)), from: from, to: to}
		switch size := whole.leaf.size + whole.leaf.grown + sign*(to-from); {
		case size >= 2*leafPostings:
			pieces, rootEdits = t.split(tx, whole, list, pieces, rootEdits)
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
	return parallel.For(ctx, len(buffers), len(pieces), func(worker, i int) error {
		p := pieces[i]
		buffers[worker] = list.appendEdits(buffers[worker][:0], p.from, p.to, gone)
		t.layout.apply(p.leaf, t.layout.merge(p.inherited, buffers[worker]))
		return nil
	})
}

// piece is what one leaf takes: a range of a postingList and, after a split, its share of the old leaf.
type piece struct {
	leaf      *chunk[posting, postings]
	from, to  int
	inherited []edit[posting]
}

// split spreads a leaf's entries and its additions over that leaf and new ones, which it appends to rootEdits.
func (t *tree) split(tx *Tx, whole piece, list *postingList, pieces []piece, rootEdits []edit[posting]) ([]piece, []edit[posting]) {
	old, leaf := t.layout.entries(whole.leaf), whole.leaf
	t.layout.pack(leaf, nil)
	for next := whole.from; len(old) > 0 || next < whole.to; leaf = nil {
		// Of the next leafPostings entries in order, inherited come from the old leaf and the rest from the list.
		size := min(leafPostings, len(old)+whole.to-next)
		fewest := max(size-(whole.to-next), 0)
		inherited := fewest + sort.Search(min(size, len(old))-fewest, func(i int) bool {
			return comparePostings(old[fewest+i].entry, list.at(next+size-fewest-i-1)) > 0
		})
		p := piece{leaf, next, next + size - inherited, old[:inherited]}
		if leaf == nil {
			start := t.layout.merge(p.inherited[:min(inherited, 1)], list.appendEdits(nil, p.from, min(p.from+1, p.to), false))[0]
			start.entry.leaf = t.extent
			p.leaf, rootEdits = t.own(tx, start.entry.leaf), append(rootEdits, start)
		}
		pieces, old, next = append(pieces, p), old[inherited:], p.to
	}
	return pieces, rootEdits
}
