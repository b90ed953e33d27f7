package clustering

import (
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

const labelType = value.TypeInt | value.TypeList

func sinceOption(byDefault string) option.Option {
	return option.Option{
		Name: "since", Type: value.TypeInt, Wants: "a version number", Allows: func(v value.Value) bool { return v.Int() >= 0 },
		Summary: "List the versions after this one. By default, " + byDefault + ".",
	}
}

var atOptions = []option.Option{
	{
		Name: "version", Type: value.TypeInt, Wants: "a version number, from 1", Allows: func(v value.Value) bool { return v.Int() >= 1 },
		Summary: "The version to read. By default, the latest.",
	},
	{
		Name: "time", Type: value.TypeDateTime | value.TypeLocalDateTime | value.TypeDate, Wants: "a datetime or a date",
		Summary: "Read the version that was the latest at this time, by the clock. Without a zone it is in UTC.",
	},
}

func historyProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		reader(proc.Procedure{
			Name: "clustering.versions", Summary: "Lists the versions of a clustering that are kept.",
			Example: "CALL clustering.versions('community')",
			Columns: slices.Concat(
				column.Of(value.TypeInt, "version"), column.Of(value.TypeDateTime, "time"),
				column.Of(value.TypeNumber|value.TypeMoment, "from", "to"),
				column.Of(value.TypeInt, "communityCount"), column.Of(value.TypeFloat, "modularity"),
			),
		}, listVersions, sinceOption("all that are kept")),
		reader(proc.Procedure{
			Name: "community.at", Summary: "Gives each node's label as it was in an earlier version.",
			Example: "CALL community.at('community', {version: 1})",
			Columns: slices.Concat(column.Of(value.TypeNode, "node"), column.Of(labelType, "community"), column.Of(value.TypeAny, "nodeId")),
		}, listLabelsAt, atOptions...),
		reader(proc.Procedure{
			Name: "community.events", Summary: "Lists the births, deaths, merges, splits and other changes of a clustering's communities.",
			Example: "CALL community.events('community', {since: 1})",
			Columns: slices.Concat(
				column.Of(value.TypeInt, "version"), column.Of(value.TypeString, "event"), column.Of(value.TypeInt, "community"),
				column.Of(value.TypeList, "others"), column.Of(value.TypeInt, "size"), column.Of(value.TypeDateTime, "time"),
				column.Of(value.TypeInt, "sizeBefore", "joined", "left"),
			),
		}, listEvents, sinceOption("all that are kept")),
		reader(proc.Procedure{
			Name: "community.changes", Summary: "Lists the labels that a clustering's versions changed.",
			Example: "CALL community.changes('community')",
			Columns: slices.Concat(
				column.Of(value.TypeNode, "node"), column.Of(labelType, "before", "after"),
				column.Of(value.TypeInt, "version"), column.Of(value.TypeAny, "nodeId"),
			),
		}, listChanges, sinceOption("only the latest")),
	}
}

func since(config option.Config, byDefault int64) int64 {
	if config.Has("since") {
		return config.Value("since").Int()
	}
	return byDefault
}

func listVersions(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	first := max(min(since(config, 0), c.Version)+1, c.Oldest())
	for version := first; version <= c.Version && ctx.Err() == nil; version++ {
		r := c.Record(version)
		err := call.Yield(value.Int(version), timeValue(r.Time()), r.From, r.To, value.Int(r.Communities), column.Float(r.Modularity))
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func chosenVersion(c *stored.Clustering, config option.Config) (int64, error) {
	switch {
	case config.Has("version") && config.Has("time"):
		return 0, diag.New(diag.Argument, "", "community.at takes a version or a time, not both")
	case config.Has("version"):
		return config.Value("version").Int(), nil
	case !config.Has("time"):
		return c.Version, nil
	}
	version, err := c.VersionAt(config.Value("time").Moment().Go())
	if err == nil && version == 0 {
		return 0, diag.New(diag.Argument, "", "%s did not exist at %s; the oldest kept is version %d, of %s",
			c.Property, config.Value("time"), c.Oldest(), timeValue(c.Record(c.Oldest()).Time())).
			WithHint("time is when a version was made; to choose one by its window, see from and to in clustering.versions")
	}
	return version, err
}

func listLabelsAt(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	version, err := chosenVersion(c, config)
	if err != nil {
		return err
	}
	labels, err := c.LabelsAt(ctx, version)
	if err != nil {
		return err
	}
	overlapping, idOf := c.Record(version).Overlapping, c.IDs()
	for i, ids := range labels {
		if ids == nil {
			continue
		}
		node := storage.NodeID(i)
		if err := call.Yield(nodeValue(call.Tx, node), stored.Label(ids, overlapping), idOf(node)); err != nil {
			return err
		}
	}
	return nil
}

func listEvents(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	return c.Events(ctx, since(config, c.Before(c.OldestEvents())), func(e stored.Event) error {
		others := stored.Label(append([]int64{}, e.Others...), true)
		var sizeBefore, joined, left value.Value
		if e.Tally != (cluster.Tally{}) {
			sizeBefore, joined, left = column.Int(e.SizeBefore), column.Int(e.Joined), column.Int(e.Left)
		}
		return call.Yield(value.Int(e.Version), value.String(e.Kind.String()), value.Int(e.Community), others, column.Int(e.Size),
			timeValue(e.Time), sizeBefore, joined, left)
	})
}

func listChanges(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	idOf := c.IDs()
	return c.Changes(ctx, since(config, c.Before(c.Version)), func(r stored.Record, move cluster.Move) error {
		before, after := stored.Label(move.Before, r.Overlapping), stored.Label(move.After, r.Overlapping)
		return call.Yield(nodeValue(call.Tx, move.Node), before, after, value.Int(r.Version), idOf(move.Node))
	})
}

// nodeValue gives null for a deleted node, which has no value to stand for it.
func nodeValue(tx *storage.Tx, node storage.NodeID) value.Value {
	if !tx.NodeExists(node) {
		return value.Null
	}
	return value.Node(node)
}

// timeValue gives null for the zero time.
func timeValue(t time.Time) value.Value {
	moment, err := temporal.FromGo(t)
	if t.IsZero() || err != nil {
		return value.Null
	}
	return value.Moment(moment)
}
