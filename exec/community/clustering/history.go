package clustering

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

var eventOptions = []option.Option{{
	Name: "since", Type: value.TypeInt, Wants: "a version number", Allows: func(v value.Value) bool { return v.Int() >= 0 },
	Summary: "List only the versions after this one. By default, all that are kept.",
}}

func historyProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		{
			Name: "community.events", Summary: "Lists the births, deaths, merges, splits, growth and shrinkage of a clustering's communities.",
			Example: "CALL community.events('community', {since: 1})", Run: listEvents,
			Params: []proc.Param{graphproc.PropertyParam, option.ConfigParam}, Options: option.Params(eventOptions),
			Columns: []proc.Column{
				{Name: "version", Type: value.TypeInt}, {Name: "event", Type: value.TypeString}, {Name: "community", Type: value.TypeInt},
				{Name: "others", Type: value.TypeList}, {Name: "size", Type: value.TypeInt},
			},
		},
		{
			Name: "community.changes", Summary: "Lists the labels that a clustering's latest version changed.",
			Example: "CALL community.changes('community')", Params: []proc.Param{graphproc.PropertyParam}, Run: listChanges,
			Columns: []proc.Column{
				{Name: "node", Type: value.TypeNode},
				{Name: "before", Type: value.TypeInt | value.TypeList}, {Name: "after", Type: value.TypeInt | value.TypeList},
			},
		},
	}
}

func listEvents(ctx context.Context, call *proc.Call) error {
	config, err := option.Parse("community.events", eventOptions, call.Args[1], value.Null)
	if err != nil {
		return err
	}
	c, err := graphproc.ReadClustering(ctx, call)
	if err != nil {
		return err
	}
	since := config.Value("since").Int()
	if config.Has("since") && since < c.Forgotten {
		return diag.New(diag.Argument, "", "the events of %s up to version %d are no longer kept", c.Property, c.Forgotten).
			WithHint("pass since: %d or later; a clustering keeps its latest %d events", c.Forgotten, stored.EventsKept)
	}
	return c.Events(since, func(version int64, e cluster.Event) error {
		others := stored.Label(append([]int64{}, e.Others...), true)
		return call.Yield(value.Int(version), value.String(e.Kind.String()), value.Int(e.Community), others, column.Int(e.Size))
	})
}

func listChanges(ctx context.Context, call *proc.Call) error {
	c, err := graphproc.ReadClustering(ctx, call)
	if err != nil {
		return err
	}
	for move := range c.Moves {
		node := value.Null // a deleted node has no value to stand for it
		if call.Tx.NodeExists(move.Node) {
			node = value.Node(move.Node)
		}
		if err := call.Yield(node, stored.Label(move.Before, c.Overlapping), stored.Label(move.After, c.Overlapping)); err != nil {
			return err
		}
	}
	return nil
}
