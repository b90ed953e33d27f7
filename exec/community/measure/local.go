package measure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/local"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func localProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		graphproc.Spec{
			Name: "community.around", Summary: "Finds the community around a node, or a list of them, reading only that neighbourhood.",
			Example: "MATCH (n:Node {id: 'Myriel'}) CALL community.around(n) YIELD node, score RETURN node.id, score", Run: searchAround,
			Params: []proc.Param{{Name: "node", Type: value.TypeNode | value.TypeList, Summary: "Where to start."}},
			Options: []option.Option{
				option.Choice("method", "'pagerank', 'walk', which simulates it, or 'spinglass', which grows a set while modularity gains.",
					string(local.PageRank), string(local.Walk), string(local.Spinglass)),
				option.Number("restart", local.DefaultRestart, 0.001, 1, "The chance that a walk ends at each step. Lower reaches further."),
				option.Number("tolerance", math.NaN(), 1e-12, 1, "The precision of 'pagerank'; about 1e-5 by default. Lower reads more, and can find larger communities."),
				option.Count("walks", local.DefaultWalks, 1, "How many walks 'walk' takes."),
				option.Count("maxSize", 0, 1, "The most nodes to return. By default 1,000 for 'spinglass', and otherwise no limit."),
			},
			Columns: slices.Concat(column.Of(value.TypeNode, "node"), column.Of(value.TypeFloat, "score", "conductance")),
		}.Procedure(),
		graphproc.Spec{
			Name: "community.profile", Summary: "Gives the least conductance found for a set of each size, in the largest connected part.",
			Example: "CALL community.profile()", Run: streamProfile,
			Options: []option.Option{option.Count("samples", local.DefaultSamples, 1, "How many searches to run at the smallest scale. More give a tighter bound.")},
			Columns: slices.Concat(column.Of(value.TypeInt, "size"), column.Of(value.TypeFloat, "conductance")),
		}.Procedure(),
	}
}

func searchAround(ctx context.Context, call *graphproc.Call) error {
	view := subgraph.Skim(call.Tx, call.Selection())
	given := call.Args[:1]
	if given[0].Kind() == value.KindList {
		given = given[0].List()
	}
	var start []uint32
	for _, node := range given {
		switch {
		case node.IsNull(): // as from an OPTIONAL MATCH
		case node.Kind() != value.KindNode:
			return diag.New(diag.Argument, "", "community.around starts from nodes, not %.80s", node)
		case !view.Has(node.Node()):
			return diag.New(diag.Argument, "", "the node %s is not in the subgraph", call.Tx.DescribeNode(node.Node()))
		default:
			start = append(start, node.Node())
		}
	}
	if start == nil {
		return nil
	}
	call.SuggestWeights(view)
	found, err := local.Around(ctx, view, start, local.Options{
		Method: local.Method(call.Text("method")), Restart: call.Float("restart"), Tolerance: call.Float("tolerance"),
		Walks: call.Int("walks"), Seed: call.Common.Seed, MaxSize: call.Int("maxSize"),
	})
	if err = cmp.Or(view.Err(), graphproc.Classify(err)); err != nil {
		return err
	}
	for _, m := range found.Members {
		if view.IsLinker(m.Node) {
			continue
		}
		if err := call.Yield(value.Node(m.Node), column.Float(m.Score), column.Float(found.Conductance)); err != nil {
			return err
		}
	}
	return nil
}

func streamProfile(ctx context.Context, call *graphproc.Call) error {
	loaded, err := call.Load(ctx)
	if err != nil {
		return err
	}
	points, err := local.Profile(ctx, loaded.Graph, local.ProfileOptions{Common: call.Common, Samples: call.Int("samples")})
	if err != nil {
		return graphproc.Classify(err)
	}
	for _, p := range points {
		if err := call.Yield(column.Int(p.Size), value.Float(p.Conductance)); err != nil {
			return err
		}
	}
	return nil
}
