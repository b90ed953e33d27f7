package measure

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func significanceProcedure(find runner.Finder) *proc.Procedure {
	return graphproc.Spec{
		Name: "community.significance", Summary: "Sets a property's modularity beside what its algorithm finds in random graphs with the same degrees and components.",
		Example: "CALL community.significance('community')", Params: []proc.Param{graphproc.PropertyParam},
		Run: func(ctx context.Context, call *graphproc.Call) error { return testSignificance(ctx, call, find) },
		Options: []option.Option{
			rerunAlgorithm,
			runner.NestedOptions,
			option.Count("rewirings", algorithms.DefaultRewirings, 2, "How many random graphs to make."),
		},
		Columns: slices.Concat(column.Of(value.TypeFloat, "score", "randomMean", "randomDeviation", "zScore", "pValue"),
			column.Of(value.TypeInt, "communityCount"), column.Of(value.TypeFloat, "randomCommunityCount", "testedScore")),
	}.Procedure()
}

func testSignificance(ctx context.Context, call *graphproc.Call, find runner.Finder) error {
	r, err := loadRerun(ctx, call, find)
	if err != nil {
		return err
	}
	v, err := algorithms.Significance(ctx, r.loaded.Graph, r.labels.WithUnnamed(), algorithms.SignificanceOptions{
		Common: call.Common, Rewirings: call.Int("rewirings"), Search: r.algorithm.Search(*r.input), KeepOrder: r.input.HasNodeData(),
	})
	if err != nil {
		return graphproc.Classify(err)
	}
	return call.Yield(column.Float(v.Score), column.Float(v.Mean), column.Float(v.Deviation), column.Float(v.Z), column.Float(v.P),
		column.Int(len(r.labels.Names)), column.Float(v.Communities), column.Float(v.Tested))
}
