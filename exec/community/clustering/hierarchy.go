package clustering

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func hierarchyProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		reader(proc.Procedure{
			Name: "community.hierarchy", Summary: "Lists a clustering's communities at every level, each with the one that contains it.",
			Example: "CALL community.hierarchy('community')",
			Columns: slices.Concat(column.Of(value.TypeInt, "level", "community", "parent", "size"), column.Of(value.TypeString, "fingerprint"),
				column.Of(value.TypeList, "members"), column.Of(value.TypeInt, "depth"), column.Of(value.TypeMap, "properties"), column.Of(value.TypeBool, "stale")),
		}, listHierarchy, option.Flag("members", false, "Fill the column members with each community's nodes.")),
		reader(proc.Procedure{
			Name: "community.cut", Summary: "Gives each node's community at one level of a clustering's hierarchy.",
			Example: "CALL community.cut('community', {level: 0})",
			Columns: slices.Concat(column.Of(value.TypeNode, "node"), column.Of(value.TypeInt, "community")),
		}, cutHierarchy,
			option.Level("The level to cut at; 0 is the finest. By default, that of the labels."),
			option.Count("communities", 0, 1, "Cut at the level that has this many communities.")),
	}
}

func listHierarchy(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	branches, err := c.AnnotatedBranches(ctx)
	if err != nil {
		return err
	}
	listed := config.Bool("members")
	for b, annotation := range branches {
		members := value.Null
		if listed {
			nodes := make([]value.Value, 0, b.Size)
			for _, node := range b.Members() {
				if call.Tx.NodeExists(node) {
					nodes = append(nodes, value.Node(node))
				}
			}
			members = value.List(nodes)
		}
		err := call.Yield(column.Int(b.Level), value.Int(b.Community), b.Parent, column.Int(b.Size), value.String(b.Fingerprint.String()),
			members, column.Int(b.Depth), annotation.Properties, value.Bool(annotation.Stale))
		if err != nil {
			return err
		}
	}
	return nil
}

func cutHierarchy(ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config) error {
	t, err := c.Tree(ctx)
	if err != nil {
		return err
	}
	level, err := chooseLevel(c, t, config)
	if err != nil {
		return err
	}
	nodes, communities := t.Cut(level)
	for i, node := range nodes {
		if call.Tx.NodeExists(node) {
			if err := call.Yield(value.Node(node), value.Int(communities[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func chooseLevel(c *stored.Clustering, t stored.Tree, config option.Config) (int, error) {
	sizes, level := t.Sizes()
	switch {
	case config.Has("level") && config.Has("communities"):
		return 0, diag.New(diag.Argument, "", "community.cut takes level or communities, not both")
	case config.Has("level"):
		return config.Int("level"), c.CheckLevel(config.Int("level"), len(sizes))
	case config.Has("communities"):
		level = slices.Index(sizes, config.Int("communities"))
		if level >= 0 {
			break
		}
		err := diag.New(diag.Argument, "", "no level of %s has %d communities", c.Property, config.Int("communities"))
		if stored.IsDendrogram(t) {
			return 0, err.WithHint("it has from %d to %d, as unconnected parts never merge", sizes[len(sizes)-1], sizes[0])
		}
		return 0, err.WithHint("its levels have %v; a dendrogram, such as walktrap's, can be cut at any count", sizes)
	}
	return level, nil
}
