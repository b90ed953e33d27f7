package community

import (
	"context"
	"errors"
	"time"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

var dropOptions = []Option{flag("keepLabels", false, "Leave the labels as a plain property.")}

func (m *Manager) clusteringProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		{
			Name: "recluster", Summary: "Brings a clustering's labels up to date with the graph, keeping their ids.",
			Example: "CALL recluster('community')", Params: []proc.Param{propertyParam}, Writes: true, Run: m.recluster,
			Columns: []proc.Column{
				{Name: "mode", Type: value.TypeString}, {Name: "changes", Type: value.TypeInt}, {Name: "moved", Type: value.TypeInt},
				{Name: "communityCount", Type: value.TypeInt}, {Name: "modularity", Type: value.TypeFloat},
				{Name: "version", Type: value.TypeInt}, {Name: "computeMillis", Type: value.TypeFloat},
			},
		},
		{
			Name: "clustering.list", Summary: "Lists the stored clusterings.", Example: "CALL clustering.list()", Run: listClusterings,
			Columns: []proc.Column{
				{Name: "property", Type: value.TypeString}, {Name: "algorithm", Type: value.TypeString}, {Name: "config", Type: value.TypeMap},
				{Name: "live", Type: value.TypeBool}, {Name: "version", Type: value.TypeInt}, {Name: "pendingChanges", Type: value.TypeInt},
				{Name: "communityCount", Type: value.TypeInt}, {Name: "modularity", Type: value.TypeFloat},
			},
		},
		{
			Name: "clustering.live", Summary: "Sets whether every commit updates a clustering's labels.",
			Example: "CALL clustering.live('community', true)", Writes: true, Run: m.setLive,
			Params: []proc.Param{
				propertyParam, {Name: "on", Type: value.TypeBool, Optional: true, Default: value.Bool(true), Summary: "Whether it is live."},
			},
		},
		{
			Name: "clustering.drop", Summary: "Removes a clustering, with its labels, index and history.",
			Example: "CALL clustering.drop('community', {keepLabels: true})", Writes: true, Run: dropClustering,
			Params: []proc.Param{propertyParam, configParam}, Options: params(dropOptions),
		},
	}
}

// readClustering returns the clustering that a call's first argument names, for a procedure that reports on its labels.
func readClustering(ctx context.Context, call *proc.Call) (*stored.Clustering, error) {
	name, err := propertyArgument(call.Args)
	if err != nil {
		return nil, err
	}
	set, err := stored.Read(ctx, call.Tx)
	if err != nil {
		return nil, err
	}
	call.Notices.ReadProperty(name)
	return set.Find(name)
}

// editClustering is readClustering for a procedure that writes.
func editClustering(ctx context.Context, call *proc.Call, edit func(*stored.Set, *stored.Clustering) error) error {
	name, err := propertyArgument(call.Args)
	if err != nil {
		return err
	}
	return stored.Edit(ctx, call.Tx, func(set *stored.Set) error {
		c, err := set.Find(name)
		if err != nil {
			return err
		}
		return edit(set, c)
	})
}

func (m *Manager) recluster(ctx context.Context, call *proc.Call) error {
	var row []value.Value
	start := time.Now()
	err := editClustering(ctx, call, func(_ *stored.Set, c *stored.Clustering) error {
		changes := c.Pending
		mode, moved, err := m.update(ctx, call, c)
		row = []value.Value{
			value.String(mode), value.Int(changes), integer(moved), value.Int(c.Communities), measure(c.Modularity), value.Int(c.Version),
		}
		return err
	})
	if err != nil {
		return err
	}
	return call.Yield(append(row, millis(time.Since(start)))...)
}

// update answers a clustering's pending changes in the cheapest way that its algorithm allows.
func (m *Manager) update(ctx context.Context, call *proc.Call, c *stored.Clustering) (mode string, moved int, err error) {
	if c.Pending == 0 {
		return "none", 0, nil
	}
	a, err := m.algorithmOf(c)
	if err != nil {
		return "", 0, err
	}
	config := Config{c.Config}
	c.Selection.Lenient = a.ignoresWeights(config)
	var step func(context.Context, *incremental.Step) error
	if updater, _ := a.updater(newInput(call, config)); updater != nil {
		step = updater.Update
	}
	version := c.Version
	moved, err = c.Update(ctx, step)
	switch {
	case errors.Is(err, incremental.ErrNeedsFullRun):
		if config.Has(seedOption) && !canSeed(call.Tx, config) {
			config = config.without(seedProperty)
		}
		_, _, moved, err = a.replace(ctx, call, c, config, true)
		return "full", moved, err
	case c.Version == version:
		return "none", 0, classify(err)
	}
	return "incremental", moved, classify(err)
}

// canSeed reports whether a clustering's seedProperty still holds one label a node. Once it has served, it is often
// removed or put to another use.
func canSeed(tx *storage.Tx, config Config) bool {
	seeds, err := stored.ReadLabels(tx, config.Text(seedOption), subgraph.Open(tx, config.selection()).Nodes())
	return err == nil && !seeds.Overlapping && len(seeds.Names) > 0
}

func (m *Manager) algorithmOf(c *stored.Clustering) (*Algorithm, error) {
	if a := m.algorithm(c.Algorithm); a != nil {
		return a, nil
	}
	return nil, diag.New(diag.Procedure, "", "the clustering %s was made by %s, which this program has not registered", c.Property, c.Algorithm)
}

// inLive explains why a commit failed on something that only a clustering minds.
func inLive(c *stored.Clustering, err error) error {
	var cause *diag.Error
	if !errors.As(err, &cause) {
		return err
	}
	explained := *cause
	explained.Message = "the live clustering " + c.Property + " cannot take this change: " + cause.Message
	explained.Hint = ""
	return &explained
}

func listClusterings(ctx context.Context, call *proc.Call) error {
	set, err := stored.Read(ctx, call.Tx)
	if err != nil {
		return err
	}
	for _, c := range set.All {
		if err := call.Yield(value.String(c.Property), value.String(c.Algorithm), c.Config, value.Bool(c.Live),
			value.Int(c.Version), value.Int(c.Pending), value.Int(c.Communities), measure(c.Modularity)); err != nil {
			return err
		}
	}
	return nil
}

func (m *Manager) setLive(ctx context.Context, call *proc.Call) error {
	if call.Args[1].IsNull() {
		return diag.New(diag.Argument, "", "clustering.live needs true or false, not null")
	}
	return editClustering(ctx, call, func(_ *stored.Set, c *stored.Clustering) error {
		definition := c.Definition
		definition.Live = call.Args[1].Bool()
		if definition.Live {
			a, err := m.algorithmOf(c)
			if err != nil {
				return err
			}
			if whyNot := a.whyNotLive(call, definition); whyNot != "" {
				return cannotBeLive(whyNot)
			}
		}
		c.Define(definition)
		return nil
	})
}

func dropClustering(ctx context.Context, call *proc.Call) error {
	config, err := parseConfig("clustering.drop", dropOptions, call.Args[1], value.Null)
	if err != nil {
		return err
	}
	return editClustering(ctx, call, func(set *stored.Set, c *stored.Clustering) error {
		return set.Drop(ctx, c, config.Bool("keepLabels"))
	})
}
