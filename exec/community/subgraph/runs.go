package subgraph

import (
	"context"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// The relationships that come into a node lie all over the columns of their properties. If those outgrow the cache, each
// look-up loads a chunk. So a scan takes the blocks in runs, and reads all that a run needs in the order of the store.

// eachBlockInRuns is [loader.eachBlock] with the weights and verdicts of each run looked up first, in so many bytes.
func (l *loader) eachBlockInRuns(ctx context.Context, memory int64, do func(*View, *block) error) error {
	const relBytes = 9 // a weight and a verdict
	first := l.views[0]
	if !first.weighted && !first.testsRels() {
		return l.eachBlock(ctx, do)
	}
	set := newRelSet(first.tx.RelLimit())
	mostRels := int(max((memory-set.bytes())/4*3, memory/8) / relBytes) // a quarter is left for garbage
	if mostRels >= int(first.tx.RelLimit()) {
		mostRels = math.MaxInt
	}
	defer l.setLookedUp(nil, nil, nil)
	for rest := l.blocks; len(rest) > 0; {
		count := 0
		for arcs := 0; count < len(rest) && (count == 0 || arcs+rest[count].end <= mostRels); count++ {
			arcs += rest[count].end
		}
		run := &loader{nodes: l.nodes, views: l.views, blocks: rest[:count]}
		if err := run.lookUpRels(ctx, set, mostRels); err != nil {
			return err
		}
		if err := run.eachBlock(ctx, do); err != nil {
			return err
		}
		rest = rest[count:]
	}
	return nil
}

// lookUpRels gives the views the weights and verdicts of the blocks' relationships, in the room of the last ones.
func (l *loader) lookUpRels(ctx context.Context, set relSet, mostRels int) error {
	clear(set)
	err := l.eachBlock(ctx, func(view *View, b *block) error {
		a := &view.arcs
		a.NoRels, a.NoTypes = false, true
		a.Reset()
		view.tx.AppendArcs(a, l.nodes[b.from:b.to], storage.Out, view.types)
		view.tx.AppendArcs(a, l.nodes[b.from:b.to], storage.In, view.types)
		for _, rel := range a.Rels {
			set.add(rel)
		}
		return nil
	})
	if err != nil {
		return err
	}
	first, count := l.views[0], set.number()
	weights, verdicts, room := first.weights, first.verdicts, count
	if mostRels != math.MaxInt {
		room = max(count, mostRels) // which serves the later runs too
	}
	if first.weighted && (weights == nil || len(weights) < count) {
		weights = hugepage.Make[float64](room)
	}
	if first.testsRels() && (verdicts == nil || len(verdicts) < count) {
		verdicts = hugepage.Make[verdict](room)
	}
	l.setLookedUp(set, weights, verdicts)
	const wordsPerTask = 1 << 11
	return parallel.Ranges(ctx, len(l.views), len(set), wordsPerTask, func(worker, from, to int) error {
		for word := from; word < to; word++ {
			place := set[word].before
			for left := set[word].members; left != 0; left &= left - 1 {
				l.views[worker].lookUpRel(uint32(word*wordRels+bits.TrailingZeros32(left)), place)
				place++
			}
		}
		return nil
	})
}

func (l *loader) setLookedUp(set relSet, weights []float64, verdicts []verdict) {
	for _, view := range l.views {
		view.lookedUp, view.weights, view.verdicts = set, weights, verdicts
	}
}

// lookUpRel notes a relationship's verdict and weight at a place. A failure or a bad weight counts only if the
// relationship is in the subgraph, where it is read again.
func (v *View) lookUpRel(rel, place uint32) {
	if v.verdicts != nil {
		v.verdicts[place], _ = v.judge(rel)
	}
	if v.weights != nil {
		v.weights[place] = v.StatedWeight(storage.Rel{ID: rel})
	}
}

// relSet is some relationships, which it numbers in order. The nil set stands for all.
type relSet []struct{ members, before uint32 }

const wordRels = 32

func newRelSet(limit uint32) relSet { return make(relSet, limit/wordRels+1) }

func (s relSet) bytes() int64 { return 8 * int64(len(s)) }

// add is safe for concurrent use.
func (s relSet) add(rel uint32) { atomic.OrUint32(&s[rel/wordRels].members, 1<<(rel%wordRels)) }

// number ends the adding, and returns the count.
func (s relSet) number() (count int) {
	for i := range s {
		s[i].before = uint32(count)
		count += bits.OnesCount32(s[i].members)
	}
	return count
}

// place returns a member's number.
func (s relSet) place(rel uint32) uint32 {
	if s == nil {
		return rel
	}
	word := s[rel/wordRels]
	return word.before + uint32(bits.OnesCount32(word.members&(1<<(rel%wordRels)-1)))
}
