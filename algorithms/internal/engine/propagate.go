package engine

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
)

const (
	// tieLeavingRounds is how long a node may leave its label for one that only ties with it. Such moves let labels
	// cross a plateau, but they could go on for very long.
	tieLeavingRounds = 30
	// queueArcs is the size below which one thread with a queue is faster than several that sweep.
	queueArcs = 1 << 18
)

// Propagate gives each node the label that has most weight among its neighbours, until all have one. It returns the
// connected pieces of the labels.
//
// Nodes wait in a queue to vote (propagate_vote.go), and one that changes its label queues the neighbours that have another.
// While the queue would be long, its rounds are parallel sweeps instead (propagate_parallel.go).
func Propagate(ctx context.Context, g *graph.Graph, s Settings) (cluster.Partition, error) {
	if g.Weights == nil {
		return propagate(ctx, g, baseLevel[uint32](g, nil), s)
	}
	if total := arcTotal(g); total < 1/hugeTotal || total > hugeTotal {
		g = g.Rescaled()
	}
	return propagate(ctx, g, baseLevel(g, g.Weights), s)
}

// propagation is one run of label propagation.
type propagation[W weight] struct {
	Settings
	*level[W]
	random random
	round  int
	// In this round, salt decides the draws, and leavesTies says whether a node may leave a label that ties.
	salt       uint64
	leavesTies bool
}

func propagate[W weight](ctx context.Context, g *graph.Graph, l *level[W], s Settings) (_ cluster.Partition, err error) {
	e := &propagation[W]{Settings: s, level: l, random: random(s.Seed)}
	l.label = identity(hugepage.Make[uint32](l.n()))
	copy(l.label, s.Start)
	first := newVoteCounter[W](l.label)
	var queue []uint32
	if l.arcs < queueArcs {
		e.voteAtOnce()
		queue = e.firstQueue()
	} else if queue, err = e.runParallelRounds(ctx, first); err != nil {
		return nil, err
	}
	if err := e.drain(ctx, first, queue); err != nil {
		return nil, err
	}
	return Split(ctx, g, l.label, s.Workers)
}

func (e *propagation[W]) startRound() {
	e.salt, e.leavesTies = e.random.next(), e.round < tieLeavingRounds && e.Start == nil
	e.round++
	if e.Progress != nil {
		e.Progress(e.round)
	}
}

// voteAtOnce takes the first vote of all nodes together, if every label ties in it. Taken in turns, it would hand the
// early labels on from node to node before there is anything to judge them by, and in a dense graph some would take
// two communities.
func (e *propagation[W]) voteAtOnce() {
	if e.Start != nil || e.weights != nil || e.arcs < denseDegree*e.n() {
		return
	}
	salt := e.random.next()
	for v := range uint32(e.n()) {
		if neighbors := e.neighbors(v); len(neighbors) > 0 {
			e.label[v] = neighbors[mix(salt+uint64(v))>>32*uint64(len(neighbors))>>32]
		}
	}
}

// firstQueue returns all nodes in random order. Short runs of them stay together, so that their arcs are read in order.
func (e *propagation[W]) firstQueue() []uint32 {
	n := e.n()
	size := n/fewestBlocks + 1
	runs, queue := identity(alloc.Make[uint32]((n+size-1)/size)), alloc.Make[uint32](n)[:0]
	e.random.shuffle(runs)
	for _, run := range runs {
		for v := int(run) * size; v < min(int(run+1)*size, n); v++ {
			queue = append(queue, uint32(v))
		}
	}
	return queue
}

// drain visits the nodes of the queue, and those that they queue, one at a time.
func (e *propagation[W]) drain(ctx context.Context, t *voteCounter[W], queue []uint32) error {
	// A node's label is ahead of any other among its neighbours by at least its lead. Below 0, the node is queued.
	lead, next := alloc.Make[int32](e.n()), alloc.Make[uint32](len(queue))[:0]
	for _, v := range queue {
		lead[v] = -1
	}
	for ; len(queue) > 0; queue, next = next, queue[:0] {
		e.startRound()
		for i, v := range queue {
			if i%nodesPerTask == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			var to uint32
			to, lead[v] = e.vote(t, v)
			if to != t.label[v] {
				t.label[v] = to
				next = enqueue(next, e.neighbors(v), t.label, lead, to)
			}
		}
	}
	return nil
}

// enqueue lowers the lead of the neighbours of a node that took a label, unless they have it too, and appends those
// that have none left.
func enqueue(queue, neighbors, label []uint32, lead []int32, taken uint32) []uint32 {
	count := len(queue)
	queue, lead = slices.Grow(queue, len(neighbors))[:count+len(neighbors)], lead[:len(label)]
	for _, u := range neighbors {
		loss := 2 * one(label[u] != taken) // one label may have lost the arc, and another gained it
		queue[count] = u
		count += int(one(uint32(lead[u]) < loss))
		lead[u] -= int32(loss)
	}
	return queue[:count]
}
