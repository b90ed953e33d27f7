// Package pagerank finds how often a random walk with restarts visits each node.
//
// The visits x solve x = damping·Pᵀx + restart, where P spreads each node's visits over the edges that leave it, by
// weight. A walk that reaches a dead end restarts too, which only scales x. In an undirected graph the system is
// symmetric, and conjugate gradients solve it (undirected.go). A directed graph takes Gauss-Seidel sweeps (directed.go)
// over one strongly connected component after another (strong.go). Both multiply by a sparse matrix (rows.go).
package pagerank

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	// tolerance is how far the equations may be off, as a share of the visits.
	tolerance = 1e-9
	// leastStrength is the least that is safe to divide by. In a rescaled graph, a node with less is a dead end.
	leastStrength = 1e-150
	// taskWork is the number of nodes and arcs that repays handing a task to another thread.
	taskWork = 1 << 15
)

// Visits returns figures in proportion to PageRank. The walk follows an edge with the chance damping, which is below 1,
// and otherwise restarts at a node drawn by its figure in restart. In an undirected graph a loop counts twice.
func Visits(ctx context.Context, g *graph.Graph, restart []float64, damping float64, workers int) ([]float64, error) {
	total := floats.Sum(restart)
	if total == 0 {
		return alloc.Make[float64](g.N()), ctx.Err()
	}
	w := walk{Graph: g.Rescaled(), restart: restart, damping: damping, meanRestart: total / float64(g.N())}
	w.team = parallel.NewTeam(min(workers, 1+(g.N()+len(g.Targets))/taskWork))
	defer w.team.Close()
	if g.Directed() {
		return w.solveDirected(ctx)
	}
	return w.solveUndirected(ctx)
}

type walk struct {
	*graph.Graph
	restart              []float64
	damping, meanRestart float64
	team                 *parallel.Team
}

// eachBlock adds up, in order, two figures from each block.
func (w walk) eachBlock(ctx context.Context, cuts []uint32, do func(from, to uint32) (a, b float64)) (a, b float64, err error) {
	if len(cuts) == 2 {
		a, b = do(cuts[0], cuts[1])
		return a, b, ctx.Err()
	}
	figures := alloc.Make[[2]float64](len(cuts) - 1)
	err = w.team.For(ctx, len(figures), func(_, block int) error {
		figures[block][0], figures[block][1] = do(cuts[block], cuts[block+1])
		return nil
	})
	for _, figure := range figures {
		a, b = a+figure[0], b+figure[1]
	}
	return a, b, err
}
