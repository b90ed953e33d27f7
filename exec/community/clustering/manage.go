package clustering

import (
	"context"

	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// maintainer runs the procedures that need a clustering's algorithm.
type maintainer struct{ find runner.Finder }

func (m maintainer) managingProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		{
			Name: "recluster", Summary: "Brings a clustering's labels up to date with the graph, keeping their ids.",
			Example: "CALL recluster('community')", Params: []proc.Param{graphproc.PropertyParam}, Writes: true, Run: m.recluster,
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
				{Name: "history", Type: value.TypeMap},
			},
		},
		{
			Name: "clustering.live", Summary: "Sets whether every commit updates a clustering's labels.",
			Example: "CALL clustering.live('community', true)", Writes: true, Run: m.setLive,
			Params: []proc.Param{
				graphproc.PropertyParam, {Name: "on", Type: value.TypeBool, Optional: true, Default: value.Bool(true), Summary: "Whether it is live."},
			},
		},
		{
			Name: "clustering.window", Summary: "Moves a clustering's window. The relationships that enter and leave it are pending changes.",
			Example: "CALL leiden.write('light', {window: {property: 'weight', to: 3}}) YIELD nodeCount CALL clustering.window('light', 2, 10) RETURN nodeCount",
			Writes:  true, Run: moveWindow,
			Params: []proc.Param{
				graphproc.PropertyParam,
				{Name: "from", Type: value.TypeAny, Summary: "The first value inside it, or null for no bound."},
				{Name: "to", Type: value.TypeAny, Optional: true, Summary: "The first value after it, or null for no bound."},
			},
		},
		option.Procedure(proc.Procedure{
			Name: "clustering.drop", Summary: "Removes a clustering, with its labels, index and history.",
			Example: "CALL clustering.drop('community', {keepLabels: true})", Writes: true, Params: []proc.Param{graphproc.PropertyParam},
		}, []option.Option{option.Flag("keepLabels", false, "Leave the labels as a plain property.")}, dropClustering),
	}
}

// editClustering changes the clustering that a call's first argument names.
func editClustering(ctx context.Context, call *proc.Call, edit func(*stored.Set, *stored.Clustering) error) error {
	name, err := graphproc.PropertyArgument(call.Args)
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

func listClusterings(ctx context.Context, call *proc.Call) error {
	set, err := stored.Read(ctx, call.Tx)
	if err != nil {
		return err
	}
	for _, c := range set.All {
		if err := call.Yield(value.String(c.Property), value.String(c.Algorithm), c.Config, value.Bool(c.Live),
			value.Int(c.Version), value.Int(c.Pending), value.Int(c.Communities), column.Float(c.Modularity), option.HistoryOf(c.Kept())); err != nil {
			return err
		}
	}
	return nil
}

func (m maintainer) setLive(ctx context.Context, call *proc.Call) error {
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
			if err := a.CheckLive(call, definition); err != nil {
				return err
			}
		}
		c.Define(definition)
		return nil
	})
}

func moveWindow(ctx context.Context, call *proc.Call) error {
	return editClustering(ctx, call, func(_ *stored.Set, c *stored.Clustering) error {
		return c.MoveWindow(ctx, call.Args[1], call.Args[2])
	})
}

func dropClustering(ctx context.Context, call *proc.Call, config option.Config) error {
	return editClustering(ctx, call, func(set *stored.Set, c *stored.Clustering) error {
		return set.Drop(ctx, c, config.Bool("keepLabels"))
	})
}
