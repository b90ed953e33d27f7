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

// element is a node or a relationship. A relationship cannot be looked up by its number, so its ends go with it.
type element struct {
	id   uint32
	ends [2]NodeID
}

func relElement(r Rel) element { return element{r.ID, [2]NodeID{r.Source, r.Target}} }

func (e element) rel(t TypeID) Rel {
	return Rel{ID: e.id, Source: e.ends[0], Target: e.ends[1], Type: t}
}

// posting is an entry of a tree. In the root, it also names the leaf that starts at that key and element.
type posting struct {
	key value.Value
	element
	leaf uint32
}

// postings is a packed run of them.
type postings struct {
	keys        codec.Vector
	ids, leaves codec.Ints
	ends        []codec.Ints // none for nodes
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

var nodeTreeLayout, relTreeLayout = newTreeLayout(0), newTreeLayout(2)

// newTreeLayout returns the layout of postings whose elements have so many ends.
func newTreeLayout(ends int) *layout[posting, postings] {
	return &layout[posting, postings]{
		compare:    comparePostings,
		slot:       func(posting) uint32 { return 0 },
		appendBase: func(dst []byte, entries []edit[posting]) []byte { return appendPostings(dst, entries, ends) },
		readBase: func(r *varint.Reader) (postings, int) {
			keys := codec.ReadVector(r, math.MaxUint32/leafPostings)
			p := postings{keys: keys, ids: codec.ReadInts(r, keys.Len()), leaves: codec.ReadInts(r, keys.Len())}
			for range ends {
				p.ends = append(p.ends, codec.ReadInts(r, keys.Len()))
			}
			return p, keys.Len()
		},
		unpack: func(dst []edit[posting], p *postings) []edit[posting] {
			for i := range p.keys.Len() {
				dst = append(dst, edit[posting]{entry: p.at(i)})
			}
			return dst
		},
		appendEntry: func(dst []byte, p posting) []byte {
			return varint.Append(varint.AppendUint(codec.AppendValue(dst, p.key), p.id), p.ends[:ends]...)
		},
		readEntry: func(r *varint.Reader) (p posting) {
			p.key, p.id = codec.ReadValue(r), r.Uint32()
			for end := range ends {
				p.ends[end] = r.Uint32()
			}
			return p
		},
	}
}

func appendPostings(dst []byte, entries []edit[posting], ends int) []byte {
	values, words := spareValues.Borrow(len(entries)), spareWords.Borrow(2*len(entries))
	defer values.Return()
	defer words.Return()
	keys, numbers, leaves := values.Items, words.Items[:len(entries)], words.Items[len(entries):]
	for i := range entries {
		p := &entries[i].entry
		keys[i], numbers[i], leaves[i] = p.key, uint64(p.id), uint64(p.leaf)
	}
	dst = codec.AppendInts(codec.AppendInts(codec.AppendVector(dst, keys), numbers), leaves)
	for end := range ends {
		for i := range entries {
			numbers[i] = uint64(entries[i].entry.ends[end])
		}
		dst = codec.AppendInts(dst, numbers)
	}
	return dst
}

func comparePostings(a, b posting) int {
	if order := value.Order(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Compare(a.id, b.id)
}

func (p *postings) at(i int) posting {
	found := posting{key: p.keys.At(i), element: element{id: uint32(p.ids.At(i))}, leaf: uint32(p.leaves.At(i))}
	for end := range p.ends {
		found.ends[end] = uint32(p.ends[end].At(i))
	}
	return found
}

// search returns the position of the first posting that is not before wanted, and whether it is wanted.
func (p *postings) search(wanted posting) (int, bool) {
	return sort.Find(p.keys.Len(), func(i int) int {
		if order := value.Order(wanted.key, p.keys.At(i)); order != 0 {
			return order
		}
		return cmp.Compare(wanted.id, uint32(p.ids.At(i)))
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

// estimate returns about how many postings there are from the key start on, for as long as their keys are within.
func (t *tree) estimate(tx *Tx, start value.Value, within func(key value.Value) bool) int {
	root := &t.chunk(tx, rootChunk).base
	first := root.rank(posting{key: start})
	leaves := sort.Search(root.keys.Len()-first, func(i int) bool { return !within(root.keys.At(first + i)) })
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
