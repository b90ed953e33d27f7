package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/incremental"
)

// Updater is an algorithm whose result can follow a changing graph, at a cost set by the change.
// It keeps nothing in memory between calls: what it must remember goes in the store.
type Updater interface {
	// Start runs the algorithm in full, and fills the empty store. Node v of g is nodes[v] in later steps; nodes
	// increases. Community i of the result is community i in later steps.
	Start(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (Result, error)
	// Update brings the step's Partition or Cover up to date. It may return [incremental.ErrRerun] at any point.
	Update(ctx context.Context, step *incremental.Step) error
}

// Restarter is an [Updater] with no store of its own to fill, whose full run can spare the labels that there are.
type Restarter interface {
	// Restart takes the place of Start when a change is too large for Update. A new node is alone in previous.
	// parents reads the levels that were above it, coarsest first.
	Restart(ctx context.Context, g *graph.Graph, previous cluster.Partition, parents func() []cluster.Partition) (Result, error)
}
