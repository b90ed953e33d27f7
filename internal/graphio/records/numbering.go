package records

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// Finish numbers the nodes once every row is there, and readies the rows for storing.
func (g *Graph) Finish(ctx context.Context, spaces map[string]*Space) error {
	if err := g.number(ctx, spaces); err != nil {
		return err
	}
	clear(spaces)
	for _, nodes := range g.Nodes {
		nodes.Space = nil
	}
	for _, edges := range g.Edges {
		edges.From, edges.To = nil, nil
		if g.Merge && edges.Undirected { // rows with different sources may be one edge, so their order matters
			continue
		}
		if err := edges.groupBySource(ctx, g.NodeCount()); err != nil {
			return err
		}
	}
	return nil
}

// NodeCount returns the number of nodes, once they are numbered.
func (g *Graph) NodeCount() int { return len(g.IDs.kinds) }

// number lists the nodes by label and id, and replaces every ref by its node's place in that list.
// So the order of the rows, and of the files, leaves no trace in the numbers.
func (g *Graph) number(ctx context.Context, spaces map[string]*Space) error {
	uses := map[*Space][][]Ref{}
	for _, nodes := range g.Nodes {
		uses[nodes.Space] = append(uses[nodes.Space], nodes.Numbers)
	}
	for _, edges := range g.Edges {
		uses[edges.From] = append(uses[edges.From], edges.Sources)
		uses[edges.To] = append(uses[edges.To], edges.Targets)
	}
	for _, label := range slices.Sorted(maps.Keys(spaces)) {
		space, from := spaces[label], len(g.IDs.kinds)
		if space.AllText {
			space.spellOut(uses[space])
		}
		numbers := g.listIDs(space, directIDs(space, uses[space]))
		if to := len(g.IDs.kinds); to > from {
			g.Groups = append(g.Groups, Group{Label: label, From: from, To: to})
		}
		for _, refs := range uses[space] {
			err := parallel.Ranges(ctx, parallel.Workers(0), len(refs), 1<<16, func(_, from, to int) error {
				numbers.replace(refs[from:to])
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// directIDs returns the set of direct refs in use, as bits.
func directIDs(space *Space, uses [][]Ref) []uint64 {
	set := make([]uint64, space.Numbered/64+1)
	for id := 1; id <= space.Numbered; id++ {
		set[id/64] |= 1 << (id % 64)
	}
	for _, refs := range uses {
		for _, r := range refs {
			if r >= DirectRefs {
				continue
			}
			if word := int(r / 64); word >= len(set) {
				set = append(set, make([]uint64, word+1-len(set))...)
			}
			set[r/64] |= 1 << (r % 64)
		}
	}
	return set
}

// numbering maps refs to nodes. A direct ref's node is its rank in a bit set, which stays in the processor's cache.
type numbering struct {
	direct []uint64
	firsts []uint32 // the node of the lowest bit in each word of direct
	others []uint32
}

func (n *numbering) replace(refs []Ref) {
	for i, r := range refs {
		if r < DirectRefs {
			refs[i] = n.firsts[r/64] + uint32(bits.OnesCount64(n.direct[r/64]&(1<<(r%64)-1)))
		} else {
			refs[i] = n.others[r-DirectRefs]
		}
	}
}

// sortedID is an id with a key that settles most comparisons: the integer, or eight bytes of the text.
type sortedID struct {
	key    int64
	offset int
}

// listIDs appends a space's ids in the order of an index: text, then integers.
func (g *Graph) listIDs(space *Space, direct []uint64) *numbering {
	numbers := &numbering{direct: direct, firsts: make([]uint32, len(direct)), others: make([]uint32, space.count)}
	texts, integers := sortIDs(space)
	total := space.count
	for _, word := range direct {
		total += bits.OnesCount64(word)
	}
	ids := &g.IDs
	ids.kinds, ids.bits = slices.Grow(ids.kinds, total), slices.Grow(ids.bits, total)
	ids.text = slices.Grow(ids.text, len(space.entries)-entryHeader*space.count)
	list := func(sorted []sortedID) {
		for _, id := range sorted {
			r, text := space.entry(id.offset)
			numbers.others[r-DirectRefs] = uint32(len(ids.kinds))
			ids.Set(len(ids.kinds), space.id(text))
		}
	}
	negatives, _ := slices.BinarySearchFunc(integers, 0, func(id sortedID, n int64) int { return cmp.Compare(id.key, n) })
	list(texts)
	list(integers[:negatives])
	for i, word := range direct {
		numbers.firsts[i] = uint32(len(ids.kinds))
		for ; word != 0; word &= word - 1 {
			ids.Set(len(ids.kinds), value.Int(int64(i*64+bits.TrailingZeros64(word))))
		}
	}
	list(integers[negatives:])
	return numbers
}

func sortIDs(space *Space) (texts, integers []sortedID) {
	var shared string // the start that all the texts have, such as "user-"
	space.Each(func(offset int, _ Ref, text string) {
		if id := space.id(text); id.Kind() == value.KindInt {
			integers = append(integers, sortedID{id.Int(), offset})
			return
		}
		texts = append(texts, sortedID{offset: offset})
		if len(texts) == 1 {
			shared = text
		}
		for !strings.HasPrefix(text, shared) {
			shared = shared[:min(len(shared)-1, len(text))]
		}
	})
	for i := range texts {
		var start [8]byte
		_, text := space.entry(texts[i].offset)
		copy(start[:], text[len(shared):])
		texts[i].key = int64(binary.BigEndian.Uint64(start[:]) ^ 1<<63)
	}
	compare := func(a, b sortedID) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		_, first := space.entry(a.offset)
		_, second := space.entry(b.offset)
		return strings.Compare(first, second)
	}
	slices.SortFunc(texts, compare)
	slices.SortFunc(integers, compare)
	return texts, integers
}
