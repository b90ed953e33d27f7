// Package engine is the multilevel search behind Louvain, Leiden and their relatives.
//
// A pass goes up and then down. On the way up it moves nodes between communities (move.go), perhaps cuts the
// communities into pieces (refine.go), and contracts them into the nodes of the next level (contract.go). On the way
// down each level inherits the communities from above, and the nodes on their borders move again. At the end the
// levels become nested partitions of connected communities (hierarchy.go, connect.go).
//
// Label propagation (propagate.go) and the connected components (components.go) need one level only. They share the
// way that threads take turns (schedule.go) and the union-find.
//
// How hard to try (effort.go) depends on sizes and gains alone, never on the number of threads, so neither does the answer.
package engine

import (
	"context"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Settings steer a search.
type Settings struct {
	Seed    uint64
	Workers int
	// Refine contracts connected pieces of communities (Leiden) rather than whole ones (Louvain).
	Refine bool
	// Start, if set, gives the community that each node starts in: a number below the number of nodes.
	Start []uint32
	// Levels asks for the finer partitions as well as the final one.
	Levels bool
	// Progress, if set, is told of each level that is done.
	Progress func(levels int)
}

// engine holds the memory of one search, sized for the graph and reused at every level.
type engine[W weight] struct {
	Settings
	ctx     context.Context
	random  random
	workers []*worker[W]
	penalty float64
	total   float64 // the weight of all edges, which gains are measured against
	coder   *coder  // set if moves go by the map equation
	done    int     // levels, for Progress

	// Room for a number a node. Moving, grouping and renumbering take turns to use it.
	first, members, active []uint32

	pieces []uint32
	order  []uint32
	log    []block

	numbers, targets arena[uint32]
	masses, weights  arena[W]
}

// newEngine also gives the base level its first labels.
func newEngine[W weight](ctx context.Context, base *level[W], settings Settings) *engine[W] {
	n := base.n()
	e := &engine[W]{Settings: settings, ctx: ctx, random: random(settings.Seed)}
	room := hugepage.Make[uint32](3*n + 2)
	e.first, e.members, e.active = room[:n+2], room[n+2:2*n+2], room[2*n+2:]
	base.label = hugepage.Make[uint32](n)
	if settings.Start == nil {
		identity(base.label)
	}
	copy(base.label, settings.Start)
	workers := min(max(settings.Workers, 1), lag)
	if base.arcs < serialArcs {
		workers = 1
	}
	for range workers {
		w := &worker[W]{slots: hugepage.Make[slot[W]](n + 1), marks: make(bitset, words(n))}
		if base.skew != nil {
			w.skew = hugepage.Make[float64](n + 1)
		}
		e.workers = append(e.workers, w)
	}
	return e
}

// team returns the workers for a job that reads about so many arcs.
func (e *engine[W]) team(arcs int) []*worker[W] {
	if arcs < serialArcs {
		return e.workers[:1]
	}
	return e.workers
}

// each runs the tasks of a job that reads about so many arcs.
func (e *engine[W]) each(arcs, tasks int, do func(w *worker[W], task int)) error {
	err := parallel.For(e.ctx, len(e.team(arcs)), tasks, func(worker, task int) error {
		do(e.workers[worker], task)
		return nil
	})
	if err != nil {
		return err
	}
	return e.ctx.Err() // a task may have given up
}

// eachRange is each, for a job over n nodes.
func (e *engine[W]) eachRange(arcs, n int, do func(from, to int)) error {
	return parallel.Ranges(e.ctx, len(e.team(arcs)), n, nodesPerTask, func(_, from, to int) error {
		do(from, to)
		return nil
	})
}

func (e *engine[W]) report() {
	e.done++
	if e.Progress != nil {
		e.Progress(e.done)
	}
}
