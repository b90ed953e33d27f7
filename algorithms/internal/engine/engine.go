// Package engine is the multilevel search behind Louvain, Leiden and Infomap.
//
// A search (search.go) goes up and then down. On the way up it moves nodes between communities, perhaps cuts the
// communities into pieces (refine.go), and contracts them into the nodes of the next level (contract.go). On the way
// down each level inherits the communities from above, and the nodes on their borders move again. At the end the
// levels become nested partitions of connected communities (hierarchy.go, connect.go, absorb.go).
//
// Moves go by an objective. Modularity and the Potts model (objective.go) share parallel sweeps (move.go, visit.go,
// choose.go), whose threads take turns by a fixed schedule (schedule.go), and take negative weights (signed.go).
// The map equation (mapequation.go) and the planted partition (planted.go) move nodes on one thread (serial.go).
// Label propagation (propagate*.go) and the connected components (components.go) need one level only.
//
// How hard to try (effort.go) depends on sizes and gains alone, never on the number of threads, so neither does the answer.
// Only the ensemble search (ensemble.go), which makes many searches, goes by the clock.
package engine

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Settings steer a search.
type Settings struct {
	Seed    uint64
	Workers int
	// Refine contracts connected pieces of communities (Leiden) rather than whole ones (Louvain).
	Refine bool
	// Fast gives up a little quality for speed.
	Fast bool
	// Hostile says that the skews stand for negative weight, and not for directions.
	Hostile bool
	// Start, if set, gives the community that each node starts in: a number below the number of nodes.
	Start []uint32
	// Levels asks for the finer partitions as well as the final one.
	Levels bool
	// Progress, if set, is told of each level that is done.
	Progress func(levels int)
	// Deadline, if set, asks a quadratic objective for an ensemble search that betters Start until then. It gives one level.
	Deadline time.Time
	// thorough goes on while anything gains.
	thorough bool
}

// objective is what a search maximises.
type objective[W weight] interface {
	// moveNodes moves nodes to the communities that gain most, starting with the active ones, whose list it overwrites.
	// It goes on with their neighbours while that pays, and returns the gain. Alone says that every node is in a
	// community of its own.
	moveNodes(l *level[W], active []uint32, alone bool) (float64, error)
	// finish may improve the connected pieces of the final labels.
	finish(base *level[W], p pieces) (pieces, error)
}

// engine holds the memory of one search, sized for the graph and reused at every level.
type engine[W weight] struct {
	Settings
	effort
	objective objective[W]
	ctx       context.Context
	random    random
	workers   []*worker[W]
	threads   *parallel.Team
	penalty   float64 // as in package quadratic, by which pieces are cut under any objective
	total     float64 // what gains are measured against, such as the weight of all edges
	baseWork  int
	done      int // levels, for Progress

	// Room for a number a node. Moving, grouping and renumbering take turns to use it.
	first, members, active []uint32

	numbers, targets arena[uint32]
	masses, weights  arena[W]
}

// newEngine also gives the base level its first labels. The caller sets the objective, and must search.
func newEngine[W weight](ctx context.Context, base *level[W], settings Settings) *engine[W] {
	n := base.n()
	e := &engine[W]{Settings: settings, effort: settings.effort(), ctx: ctx, random: random(settings.Seed), baseWork: base.work()}
	room := hugepage.Make[uint32](3*n + 2)
	e.first, e.members, e.active = room[:n+2], room[n+2:2*n+2], room[2*n+2:]
	base.label = hugepage.Make[uint32](n)
	if settings.Start == nil {
		identity(base.label)
	}
	copy(base.label, settings.Start)
	workers := min(max(settings.Workers, 1), lagOf(n/largestBlock))
	if base.work() < serialWork {
		workers = 1
	}
	e.threads = parallel.NewTeam(workers)
	for range workers {
		w := &worker[W]{slots: hugepage.Make[slot[W]](n + 1), marks: make(bitset, words(n+1)), notes: hugepage.Make[uint32](n)}
		if base.skew != nil {
			w.skew = hugepage.Make[float64](n + 1)
		}
		e.workers = append(e.workers, w)
	}
	return e
}

// team returns the workers for a job of so much work.
func (e *engine[W]) team(work int) []*worker[W] {
	if work < serialWork {
		return e.workers[:1]
	}
	return e.workers
}

// each runs the tasks of a job of so much work.
func (e *engine[W]) each(work, tasks int, do func(w *worker[W], task int)) error {
	run := func(worker, task int) error {
		do(e.workers[worker], task)
		return nil
	}
	if work < serialWork {
		return parallel.For(e.ctx, 1, tasks, run)
	}
	return e.threads.For(e.ctx, tasks, run)
}

// eachRange is each, for a job over n nodes. A range starts at a multiple of 64, so it has its own words of a bitset.
func (e *engine[W]) eachRange(work, n int, do func(w *worker[W], from, to int)) error {
	return e.each(work, (n+nodesPerTask-1)/nodesPerTask, func(w *worker[W], task int) {
		do(w, task*nodesPerTask, min((task+1)*nodesPerTask, n))
	})
}

// selectNodes lists, in order, the nodes of a level that pick appends for each range of them.
func (e *engine[W]) selectNodes(work, n int, pick func(picked []uint32, from, to int) []uint32) ([]uint32, error) {
	counts := alloc.Make[int](n/nodesPerTask + 1)
	err := e.eachRange(work, n, func(_ *worker[W], from, to int) {
		counts[from/nodesPerTask] = len(pick(e.active[from:from:to], from, to))
	})
	nodes := e.active[:0]
	for i, count := range counts {
		nodes = append(nodes, e.active[i*nodesPerTask:][:count]...)
	}
	return nodes, err
}

func (e *engine[W]) report() {
	e.done++
	if e.Progress != nil {
		e.Progress(e.done)
	}
}
