package runner

import (
	"context"
	"errors"

	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/storage"
)

// The modes of an update, as recluster reports them.
const (
	ModeNone        = "none"
	modeIncremental = "incremental"
	modeFull        = "full"
)

// Update answers a clustering's pending changes in the cheapest way that the algorithm allows.
func (a *Algorithm) Update(ctx context.Context, call *proc.Call, c *stored.Clustering) (mode string, moved int, err error) {
	config := option.Restore(a.options(), c.Config)
	c.Selection.Lenient = a.ignoresWeights(config)
	if call.Notices != nil { // a live commit has nobody to tell
		c.Selection.NoteComparisons(call.Tx, call.Notices)
	}
	var step func(context.Context, *incremental.Step) error
	if updater, _ := a.updater(newInput(call, config)); updater != nil {
		step = updater.Update
	}
	version := c.Version
	moved, err = c.Update(ctx, step)
	switch {
	case errors.Is(err, incremental.ErrNeedsFullRun):
		if seedPropertyOf(config) != "" && !canSeed(call.Tx, config) {
			config = config.Without(option.SeedProperty)
		}
		_, _, moved, err = a.replace(ctx, call, c, config, true)
		return modeFull, moved, err
	case c.Version == version:
		return ModeNone, 0, graphproc.Classify(err)
	}
	return modeIncremental, moved, graphproc.Classify(err)
}

// canSeed reports whether a clustering's seedProperty still holds one label a node. Once it has served, it is often
// removed or put to another use.
func canSeed(tx *storage.Tx, config option.Config) bool {
	seeds, err := stored.ReadLabels(tx, seedPropertyOf(config), subgraph.Open(tx, config.Selection()).Nodes())
	return err == nil && !seeds.Overlapping && len(seeds.Names) > 0
}
