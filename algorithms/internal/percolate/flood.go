package percolate

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/algorithms/internal/heap"
)

// A flood finds a block's communities from its summits (summits.go), and so passes over nearly all its cliques.
//
// Each summit starts a basin, which spreads from one maximal clique to those that share k-1 nodes with it. Basins that
// meet are one. The flood stops once all that are left are known to be different communities, which is so if a basin
// has no clique left to visit, or if it is sealed: no k-clique has just one node outside its members. That may take
// as long as listing all cliques, so a flood gives up when its allowance is spent.
type flood struct {
	block
	*allowance
	k      int
	climbs []climb // by the size of the clique

	cliques []clique.Set // the maximal ones that have been reached
	numbers map[string]uint32
	sets    cluster.UnionFind // of the cliques, by basin
	basins  map[uint32]*basin // by the root of each set
	open    []uint32          // those that may have cliques left to visit

	shared, grown, candidates clique.Set
	key                       []byte
}

type basin struct {
	members clique.Set
	waiting heap.Min // the cliques to visit, those of the densest nodes first
	visits  int
	// sealed says that members is the whole community. That is next tested after sealAt visits.
	sealed bool
	sealAt int
}

var errSpent = errors.New("the flood has spent its allowance")

// allowance is what the floods of one graph may still use.
type allowance struct {
	ctx          context.Context
	words, bytes int64 // to read, and to keep
	err          error
}

// spend reports whether the flood may go on.
func (a *allowance) spend(words, bytes int) bool {
	const wordsPerPoll = 1 << 16
	polls := a.words / wordsPerPoll
	a.words, a.bytes = a.words-int64(words), a.bytes-int64(bytes)
	switch {
	case a.err != nil:
	case a.words < 0 || a.bytes < 0:
		a.err = errSpent
	case a.words/wordsPerPoll != polls:
		a.err = a.ctx.Err()
	}
	return a.err == nil
}

// floodGraph returns the communities of a graph, or errSpent. k must be at least 3.
func floodGraph(o *clique.Oriented, k int, a *allowance) (cluster.Cover, error) {
	cover := cluster.Cover{}
	for b := range blocks(o, k, a) {
		f := &flood{block: b, allowance: a, k: k, numbers: map[string]uint32{}, basins: map[uint32]*basin{}}
		cover = append(cover, f.run()...)
	}
	return cover, a.err
}

func (f *flood) newSet() clique.Set { return make(clique.Set, f.Words) }

func (f *flood) run() (cover cluster.Cover) {
	f.shared, f.grown, f.candidates = f.newSet(), f.newSet(), f.newSet()
	f.seedSummits()
	f.settle()
	// A basin that was left early may not have come to all its members.
	everyRow := f.newSet()
	everyRow.Fill(len(f.nodes))
	for row := range f.nodes {
		mayLack := func(root uint32) bool { return !f.basins[root].sealed && !f.basins[root].members.Has(row) }
		if f.err == nil && slices.ContainsFunc(f.open, mayLack) {
			f.seedAround(row, everyRow)
			f.settle()
		}
	}
	for _, b := range f.basins {
		var members []uint32
		for row := range b.members.All {
			members = append(members, f.nodes[row])
		}
		slices.Sort(members)
		cover = append(cover, members)
	}
	return cover
}

// seed starts a basin at a clique, unless one has come to it.
func (f *flood) seed(members clique.Set) {
	const firstSealAt = 64
	if number, fresh := f.reach(members); fresh {
		f.basins[number], f.open = &basin{members: f.newSet(), sealAt: firstSealAt}, append(f.open, number)
		f.admit(number, number)
	}
}

// reach returns the number of a maximal clique that holds a given one. Any will do: from each, visits lead to all the others.
func (f *flood) reach(members clique.Set) (number uint32, fresh bool) {
	copy(f.grown, members)
	f.candidates.Fill(len(f.nodes))
	for row := range members.All {
		f.candidates.Intersect(f.candidates, f.Row(row))
	}
	for row := f.candidates.First(); row >= 0; row = f.candidates.First() {
		f.grown.Add(row)
		f.candidates.Intersect(f.candidates, f.Row(row))
	}
	f.spend(f.k*f.Words, 0)
	f.key, _ = binary.Append(f.key[:0], binary.LittleEndian, []uint64(f.grown)) // words always have a spelling
	if number, met := f.numbers[string(f.key)]; met {
		return number, false
	}
	const bytesBesidesSets = 160 // in the slices and the map, as they grow
	f.spend(0, 2*len(f.key)+bytesBesidesSets)
	number = uint32(len(f.cliques))
	f.cliques, f.sets, f.numbers[string(f.key)] = append(f.cliques, slices.Clone(f.grown)), append(f.sets, number), number
	return number, true
}

func (f *flood) admit(root, number uint32) {
	b := f.basins[root]
	f.sets[number] = root
	b.members.Merge(f.cliques[number])
	sum, left := 0, f.k
	for row := range f.cliques[number].All {
		if sum, left = sum+row, left-1; left == 0 {
			break
		}
	}
	b.waiting.Push(heap.Item{Key: float64(sum), ID: number})
}

// settle spreads the basins until no two may be one community. The busiest waits for the others to come to it.
func (f *flood) settle() {
	var doubtful []uint32
	for f.spend(len(f.open)*f.Words, 0) {
		f.open = slices.DeleteFunc(f.open, func(root uint32) bool { return !f.canVisit(root) })
		doubtful = slices.DeleteFunc(append(doubtful[:0], f.open...), f.standsApart)
		if len(doubtful) == 0 {
			return
		}
		busiest := slices.MaxFunc(doubtful, func(a, b uint32) int { return f.basins[a].visits - f.basins[b].visits })
		for _, root := range doubtful {
			if root != busiest && f.canVisit(root) {
				f.trySealing(f.basins[root])
				f.visit(root)
			}
		}
	}
}

func (f *flood) canVisit(root uint32) bool {
	return f.basins[root] != nil && len(f.basins[root].waiting) > 0
}

// standsApart reports whether a basin is known to differ from each other open one.
func (f *flood) standsApart(root uint32) bool {
	excludes := func(a, b *basin) bool { return a.sealed && !b.members.Within(a.members) }
	return !slices.ContainsFunc(f.open, func(other uint32) bool {
		a, b := f.basins[root], f.basins[other]
		return a != b && !excludes(a, b) && !excludes(b, a)
	})
}

// trySealing seeds the cliques that keep a basin from being sealed, as those often lead to its other members.
func (f *flood) trySealing(b *basin) {
	if b.sealed || b.visits < b.sealAt {
		return
	}
	b.sealed, b.sealAt = true, 2*b.visits
	for row := range f.nodes {
		if !b.members.Has(row) && f.seedAround(row, b.members) {
			b.sealed = false
		}
	}
}

// visit spreads a basin from its next clique, by each node that is linked to k-1 of that.
func (f *flood) visit(root uint32) {
	f.basins[root].visits++
	from := f.cliques[f.basins[root].waiting.Pop().ID]
	f.spend(len(f.nodes)*f.Words, 0)
	for row := range f.nodes {
		if from.Has(row) || f.shared.Intersect(from, f.Row(row)) < f.k-1 {
			continue
		}
		f.shared.Add(row)
		if number, fresh := f.reach(f.shared); fresh {
			f.admit(root, number)
		} else {
			root = f.join(root, f.sets.Find(number))
		}
	}
}

// join makes one basin of two, and returns its root.
func (f *flood) join(root, other uint32) uint32 {
	if root == other {
		return root
	}
	if len(f.basins[other].waiting) > len(f.basins[root].waiting) {
		root, other = other, root
	}
	b, joined := f.basins[root], f.basins[other]
	f.sets[other] = root
	delete(f.basins, other)
	b.members.Merge(joined.members)
	b.visits, b.sealed, b.sealAt = b.visits+joined.visits, b.sealed || joined.sealed, max(b.sealAt, joined.sealAt)
	for _, item := range joined.waiting {
		b.waiting.Push(item)
	}
	return root
}
