package records

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// Finish numbers the nodes once every row is there.
func (g *Graph) Finish(ctx context.Context, spaces map[string]*Space) error {
	rows := 0
	for _, nodes := range g.Nodes {
		rows += len(nodes.Numbers)
	}
	for _, edges := range g.Edges {
		rows += len(edges.Sources)
	}
	if rows > mostRows {
		return tooMany("rows")
	}
	g.IDs.Room = g.Room
	return g.number(ctx, spaces)
}

// mostRows keeps the numbers of rows and of refs within 32 bits.
const mostRows = 4_000_000_000

func tooMany(what string) error {
	return diag.New(diag.Limit, "", "one import can have at most 4 billion %s", what).WithHint("import them in several commands")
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
			if err := space.spellOut(ctx, uses[space]); err != nil {
				return err
			}
		}
		numbers, err := g.listIDs(ctx, space, directIDs(space, uses[space]))
		if err != nil {
			return err
		}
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
		spill.Free(g.Room, numbers.others)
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
func (g *Graph) listIDs(ctx context.Context, space *Space, direct []uint64) (*numbering, error) {
	total, textBytes := space.count, 0
	for _, word := range direct {
		total += bits.OnesCount64(word)
	}
	if total > mostRows {
		return nil, tooMany("ids")
	}
	for _, v := range append(slices.Clip(space.volumes), space.table.volume) {
		textBytes += len(v.entries) - entryHeader*v.count
	}
	ids := &g.IDs
	ids.kinds, ids.bits, ids.text = spill.Grow(g.Room, ids.kinds, total), spill.Grow(g.Room, ids.bits, total), spill.Grow(g.Room, ids.text, textBytes)
	numbers := &numbering{direct: direct}
	listDirect := func() {
		numbers.firsts = make([]uint32, len(direct))
		for i, word := range direct {
			numbers.firsts[i] = uint32(len(ids.kinds))
			for ; word != 0; word &= word - 1 {
				ids.Set(len(ids.kinds), value.Int(int64(i*64+bits.TrailingZeros64(word))))
			}
		}
	}
	err := space.inOrder(ctx, func(r Ref, id value.Value) {
		if numbers.others == nil { // only now, when no volume is being sorted
			numbers.others = spill.Resident[uint32](g.Room, space.count, heldForIDs)
		}
		if numbers.firsts == nil && id.Kind() == value.KindInt && id.Int() >= 0 {
			listDirect()
		}
		numbers.others[r-DirectRefs] = uint32(len(ids.kinds))
		ids.Set(len(ids.kinds), id)
	})
	if numbers.firsts == nil {
		listDirect()
	}
	return numbers, err
}

// eachSorted is [Space.inOrder] for the ids in the table, which it frees.
func (s *Space) eachSorted(visit func(r Ref, id string)) {
	s.table.dropSlots()
	sorted := spill.Resident[sortedID](s.table.room, s.table.count, heldForIDs)
	s.sortIDs(sorted)
	for _, id := range sorted {
		visit(s.table.entry(id.offset))
	}
	spill.Free(s.table.room, sorted)
	s.table.free()
}

// sortIDs fills sorted, which has room for the ids in the table.
func (s *Space) sortIDs(sorted []sortedID) {
	texts, integers := sorted[:0], len(sorted) // the integers start there
	var shared string                          // the start that all the texts have, such as "user-"
	s.table.each(func(offset int, _ Ref, text string) {
		if id := s.id(text); id.Kind() == value.KindInt {
			integers--
			sorted[integers] = sortedID{id.Int(), offset}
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
		_, text := s.table.entry(texts[i].offset)
		copy(start[:], text[len(shared):])
		texts[i].key = int64(binary.BigEndian.Uint64(start[:]) ^ 1<<63)
	}
	compare := func(a, b sortedID) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		_, first := s.table.entry(a.offset)
		_, second := s.table.entry(b.offset)
		return strings.Compare(first, second)
	}
	slices.SortFunc(texts, compare)
	slices.SortFunc(sorted[integers:], compare)
}
