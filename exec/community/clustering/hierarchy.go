package clustering

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

var hierarchyOptions = []option.Option{option.Flag("members", false, "Fill the column members with each community's nodes.")}

var cutOptions = []option.Option{
	{
		Name: "level", Type: value.TypeInt, Wants: "a level from 0 up", Allows: func(v value.Value) bool { return v.Int() >= 0 },
		Summary: "The level to cut at; 0 is the finest. By default, that of the labels.",
	},
	option.Count("communities", 0, 1, "Cut at the level that has this many communities."),
}

func hierarchyProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		{
			Name: "community.hierarchy", Summary: "Lists a clustering's communities at every level, each with the one that contains it.",
			Example: "CALL community.hierarchy('community')", Run: listHierarchy,
			Params: []proc.Param{graphproc.PropertyParam, option.ConfigParam}, Options: option.Params(hierarchyOptions),
			Columns: []proc.Column{
				{Name: "level", Type: value.TypeInt}, {Name: "community", Type: value.TypeInt},
				{Name: "parent", Type: value.TypeInt}, {Name: "size", Type: value.TypeInt},
				{Name: "fingerprint", Type: value.TypeString}, {Name: "members", Type: value.TypeList},
			},
		},
		{
			Name: "community.cut", Summary: "Gives each node's community at one level of a clustering's hierarchy.",
			Example: "CALL community.cut('community', {level: 0})", Run: cutHierarchy,
			Params: []proc.Param{graphproc.PropertyParam, option.ConfigParam}, Options: option.Params(cutOptions),
			Columns: []proc.Column{{Name: "node", Type: value.TypeNode}, {Name: "community", Type: value.TypeInt}},
		},
	}
}

func listHierarchy(ctx context.Context, call *proc.Call) error {
	config, err := option.Parse("community.hierarchy", hierarchyOptions, call.Args[1], value.Null)
	if err != nil {
		return err
	}
	t, err := readHierarchy(ctx, call)
	if err != nil {
		return err
	}
	listed := config.Bool("members")
	for b := range t.branches {
		members := value.Null
		if listed {
			nodes := make([]value.Value, 0, b.size)
			for _, node := range b.members() {
				if call.Tx.NodeExists(node) {
					nodes = append(nodes, value.Node(node))
				}
			}
			members = value.List(nodes)
		}
		if err := call.Yield(column.Int(b.level), value.Int(b.community), b.parent, column.Int(b.size), b.fingerprint.text(), members); err != nil {
			return err
		}
	}
	return nil
}

func cutHierarchy(ctx context.Context, call *proc.Call) error {
	config, err := option.Parse("community.cut", cutOptions, call.Args[1], value.Null)
	if err != nil {
		return err
	}
	t, err := readHierarchy(ctx, call)
	if err != nil {
		return err
	}
	level, err := chooseLevel(t, call.Args[0].Text(), config)
	if err != nil {
		return err
	}
	nodes, communities := t.cut(level)
	for i, node := range nodes {
		if call.Tx.NodeExists(node) {
			if err := call.Yield(value.Node(node), value.Int(communities[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func chooseLevel(t hierarchy, property string, config option.Config) (int, error) {
	sizes, level := t.sizes()
	switch {
	case config.Has("level") && config.Has("communities"):
		return 0, diag.New(diag.Argument, "", "community.cut takes level or communities, not both")
	case config.Has("level"):
		level = config.Int("level")
		if level >= len(sizes) {
			return 0, diag.New(diag.Argument, "", "%s has no level %d: its levels are 0 to %d", property, level, len(sizes)-1)
		}
	case config.Has("communities"):
		level = slices.Index(sizes, config.Int("communities"))
		if level >= 0 {
			break
		}
		err := diag.New(diag.Argument, "", "no level of %s has %d communities", property, config.Int("communities"))
		if _, everyCount := t.(mergeHierarchy); everyCount {
			return 0, err.WithHint("it has from %d to %d, as unconnected parts never merge", sizes[len(sizes)-1], sizes[0])
		}
		return 0, err.WithHint("its levels have %v; a dendrogram, such as walktrap's, can be cut at any count", sizes)
	}
	return level, nil
}
