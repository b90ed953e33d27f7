package measure

import (
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func membersProcedure() *proc.Procedure {
	return graphproc.Spec{
		Name: "community.members", Summary: "Lists the members of one community, best connected first. Edges count by weight.",
		Example: "CALL community.members('community', 0)", Run: listMembers, Signed: positiveOnly,
		Params: []proc.Param{
			graphproc.PropertyParam,
			{Name: "community", Type: value.TypeAny, Summary: "Its label or id, or its number at the given level."},
		},
		Options: []option.Option{option.CommunityLevel},
		Columns: slices.Concat(column.Of(value.TypeNode, "node"), column.Of(value.TypeFloat, "internalDegree", "externalDegree", "participation")),
	}.Procedure()
}

// community is one community among those of its level.
type community struct {
	id      int64
	members []uint32
	of      func(node uint32) []int64 // the communities of any node, linkers included
}

func listMembers(ctx context.Context, call *graphproc.Call) error {
	view := subgraph.Open(call.Tx, call.Selection())
	call.SuggestWeights(view)
	find := findByValue
	if call.Clustering.Algorithm != "" && call.Args[1].Kind() == value.KindInt {
		find = findStored
	}
	c, err := find(ctx, call, view)
	if err != nil {
		return err
	}
	c.members = slices.DeleteFunc(slices.Clone(c.members), func(node uint32) bool { return !view.IsMember(node) })
	type row struct {
		metric.Member
		participation float64
	}
	rows := alloc.Make[row](len(c.members))
	var arcs []graph.Arc
	for i, node := range c.members {
		if err := ctx.Err(); err != nil {
			return err
		}
		var loop float64
		arcs, loop = view.Row(arcs[:0], node)
		rows[i].Member, rows[i].participation = c.weigh(node, arcs, loop)
	}
	if err := view.Err(); err != nil {
		return err
	}
	slices.SortFunc(rows, func(a, b row) int { return metric.BetterConnected(a.Member, b.Member) })
	for _, r := range rows {
		if err := call.Yield(value.Node(r.Node), value.Float(r.Internal), value.Float(r.External), column.Float(r.participation)); err != nil {
			return err
		}
	}
	return nil
}

// weigh adds up a member's edges. One that leaves is divided evenly among the communities of its other end, and an end
// that has none counts as a community of its own.
func (c community) weigh(node uint32, arcs []graph.Arc, loop float64) (member metric.Member, participation float64) {
	member = metric.Member{Node: node, Internal: 2 * loop}
	var weights []float64
	others := map[int64]float64{}
	for _, arc := range arcs {
		ids := c.of(arc.Target)
		if slices.Contains(ids, c.id) {
			member.Internal += arc.Weight
			continue
		}
		member.External += arc.Weight
		if len(ids) == 0 {
			weights = append(weights, arc.Weight)
		}
		for _, id := range ids {
			others[id] += arc.Weight / float64(len(ids))
		}
	}
	weights = slices.AppendSeq(append(weights, member.Internal), maps.Values(others))
	slices.Sort(weights) // so that the sums do not depend on the map's order
	return member, metric.Participation(weights)
}

// findStored finds a community of the labels through their index, and any other in the hierarchy.
func findStored(ctx context.Context, call *graphproc.Call, _ *subgraph.View) (c community, err error) {
	directory, err := graphproc.Directory(call.Call)
	if err != nil {
		return c, err
	}
	c.id = call.Args[1].Int()
	level := graphproc.LevelOf(call.Config)
	if level == stored.AnyLevel {
		c.of = directory.IDReader()
		c.members = slices.DeleteFunc(directory.Labelled(c.id), func(node uint32) bool { return !slices.Contains(c.of(node), c.id) })
	}
	if len(c.members) == 0 {
		if c.members, c.of, err = directory.Members(ctx, c.id, level); err != nil {
			return c, err
		}
	}
	return c, nil
}

// findByValue reads the property of every node.
func findByValue(_ context.Context, call *graphproc.Call, view *subgraph.View) (c community, err error) {
	property, label := call.Args[0].Text(), call.Args[1]
	nodes := view.Nodes()
	labels, err := call.Labels(0, nodes)
	if err != nil {
		return c, err
	}
	wanted := slices.IndexFunc(labels.Names, func(name value.Value) bool { return value.Equivalent(name, label) })
	if wanted < 0 {
		return c, diag.New(diag.Argument, "", "%s has no community %.80s", property, label).WithHint("community.list gives the labels")
	}
	if call.Has("level") {
		return c, diag.New(diag.Argument, "", "the option level needs a stored clustering, and the integer that names a community at that level")
	}
	ids := alloc.Make[[]int64](view.Limit())
	for id, places := range labels.Cover() {
		for _, place := range places {
			ids[nodes[place]] = append(ids[nodes[place]], int64(id))
			if id == wanted {
				c.members = append(c.members, nodes[place])
			}
		}
	}
	c.id = int64(wanted)
	c.of = func(node uint32) []int64 { return ids[node] }
	return c, nil
}
