package measure

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func robustnessProcedure(find runner.Finder) *proc.Procedure {
	return graphproc.Spec{
		Name: "community.robustness", Summary: "Says how much of each community, largest first, is found again when a share of the edges is rewired.",
		Example: "CALL community.robustness('community', {share: 0.2})", Params: []proc.Param{graphproc.PropertyParam},
		Run: func(ctx context.Context, call *graphproc.Call) error { return testRobustness(ctx, call, find) },
		Options: []option.Option{
			option.Number("share", 0.1, 0, 1, "The share of the edges to rewire. With 0, only the seed changes."),
			option.Count("rewirings", algorithms.DefaultRewirings, 1, "How many rewired graphs to make."),
			rerunAlgorithm,
			runner.NestedOptions,
			option.Force,
		},
		Columns: slices.Concat(column.Of(value.TypeAny, "community"), column.Of(value.TypeInt, "size"),
			column.Of(value.TypeFloat, "survival", "retained", "dissolved", "rewired")),
	}.Procedure()
}

func testRobustness(ctx context.Context, call *graphproc.Call, find runner.Finder) error {
	r, err := loadRerun(ctx, call, find)
	if err != nil {
		return err
	}
	var cover cluster.Cover
	var names []value.Value
	for c, nodes := range r.labels.Cover() {
		if members := slices.DeleteFunc(slices.Clone(nodes), r.loaded.IsLinker); len(members) > 0 {
			cover = append(cover, members)
			names = append(names, r.labels.Names[c])
		}
	}
	survivals, err := algorithms.Robustness(ctx, r.loaded.Graph, cover, algorithms.RobustnessOptions{
		Common: call.Common, Search: r.algorithm.Search(*r.input), Share: call.Float("share"), Rewirings: call.Int("rewirings"),
		Ignored: r.loaded.Linkers, Force: call.Bool("force"),
	})
	if err != nil {
		return graphproc.Classify(err)
	}
	order := cluster.Identity(len(cover))
	slices.SortStableFunc(order, func(a, b uint32) int { return len(cover[b]) - len(cover[a]) })
	for _, c := range order {
		s := survivals[c]
		err := call.Yield(names[c], column.Int(len(cover[c])),
			value.Float(s.Similarity), value.Float(s.Retained), value.Float(s.Dissolved), value.Float(s.Rewired))
		if err != nil {
			return err
		}
	}
	return nil
}
