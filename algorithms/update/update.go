// Package update holds the incremental form of each algorithm that has one: an [Updater], which brings a stored result
// up to date at a cost set by the change. The database drives them. It is not stable, and other programs cannot use it.
//
// Each algorithm has a file. Louvain, Leiden and Infomap also reoptimize: they cluster again the communities in which much
// has changed (reoptimize.go), read as a small graph of their own (region.go). louvain_warmstart.go has the full
// run that starts from the present labels, and louvain_signed.go what negative weights add.
// Under a limit on sizes they work otherwise (capped*.go).
// Detect reoptimizes too, and remembers what it chose for each component (detect_choices.go).
package update

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Updater is an algorithm whose result can be updated as the graph changes, at a cost set by the change.
// It keeps nothing in memory between calls: what it must remember goes in the store.
type Updater interface {
	// FullRun runs the algorithm in full, and fills the empty store. Node v of g is nodes[v] in later steps; nodes
	// increases. Community i of the result is community i in later steps.
	FullRun(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (algorithms.Result, error)
	// Update brings the step's Partition or Cover up to date. It may return [incremental.ErrNeedsFullRun] at any point.
	Update(ctx context.Context, step *incremental.Step) error
}

// WarmStarter is an [Updater] whose full run can start from the present labels.
type WarmStarter interface {
	// WarmStart takes the place of FullRun when a change is too large for Update.
	WarmStart(ctx context.Context, g *graph.Graph, previous Previous) (algorithms.Result, error)
}

// Previous is the latest version, on the nodes of the present graph. A new node is alone at every level.
type Previous struct {
	Labels cluster.Partition
	// Parents reads the levels above the labels, coarsest first.
	Parents func() []cluster.Partition
	// Changes counts what has changed in the graph since.
	Changes int
	// Nodes and the empty Store are as for a full run.
	Nodes []uint32
	Store incremental.Store
}

// reporter returns a function that passes progress on to c's, if it has one.
func reporter(c algorithms.Common) func(stage string, done, total int) {
	return func(stage string, done, total int) {
		if c.Progress != nil {
			c.Progress(stage, int64(done), int64(total))
		}
	}
}
