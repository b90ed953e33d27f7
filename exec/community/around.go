package community

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/local"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func localProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		inquiry{
			name: "community.around", summary: "Finds the community around a node, or a list of them, reading only that neighbourhood.",
			example: "MATCH (n:Node {id: 'Myriel'}) CALL community.around(n) YIELD node, score RETURN node.id, score", run: searchAround,
			params: []proc.Param{{Name: "node", Type: value.TypeNode | value.TypeList, Summary: "Where to start."}},
			options: []Option{
				choice("method", "'pagerank', 'walk', which simulates it, or 'spinglass', which grows a set while modularity gains.",
					string(local.PageRank), string(local.Walk), string(local.Spinglass)),
				number("restart", local.DefaultRestart, 0.001, 1, "The chance that a walk ends at each step. Lower reaches further."),
				number("tolerance", math.NaN(), 1e-12, 1, "The precision of 'pagerank'; about 1e-5 by default. Lower reads more, and can find larger communities."),
				count("walks", local.DefaultWalks, 1, "How many walks 'walk' takes."),
				count("maxSize", 0, 1, "The most nodes to return. By default 1,000 for 'spinglass', and otherwise no limit."),
			},
			columns: slices.Concat(columnsOf(value.TypeNode, "node"), columnsOf(value.TypeFloat, "score", "conductance")),
		}.procedure(),
		inquiry{
			name: "community.profile", summary: "Gives the least conductance found for a set of each size, in the largest connected part.",
			example: "CALL community.profile()", run: traceProfile,
			options: []Option{count("samples", local.DefaultSamples, 1, "How many searches to run at the smallest scale. More give a tighter bound.")},
			columns: slices.Concat(columnsOf(value.TypeInt, "size"), columnsOf(value.TypeFloat, "conductance")),
		}.procedure(),
	}
}

func searchAround(ctx context.Context, call *inquiryCall) error {
	view, given := subgraph.Skim(call.Tx, call.selection()), call.Args[:1]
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
	call.suggestWeights(view)
	found, err := local.Around(ctx, view, start, local.Options{
		Method: local.Method(call.Text("method")), Restart: call.Float("restart"), Tolerance: call.Float("tolerance"),
		Walks: call.Int("walks"), Seed: call.Common.Seed, MaxSize: call.Int("maxSize"),
	})
	if err = cmp.Or(view.Err(), classify(err)); err != nil {
		return err
	}
	for _, m := range found.Members {
		if err := call.Yield(value.Node(m.Node), measure(m.Score), measure(found.Conductance)); err != nil {
			return err
		}
	}
	return nil
}

func traceProfile(ctx context.Context, call *inquiryCall) error {
	loaded, err := call.load(ctx)
	if err != nil {
		return err
	}
	points, err := local.Profile(ctx, loaded.Graph, local.ProfileOptions{Common: call.Common, Samples: call.Int("samples")})
	if err != nil {
		return classify(err)
	}
	for _, p := range points {
		if err := call.Yield(integer(p.Size), value.Float(p.Conductance)); err != nil {
			return err
		}
	}
	return nil
}
