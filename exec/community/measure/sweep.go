package measure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func sweepProcedure() *proc.Procedure {
	return graphproc.Spec{
		Name: "community.sweep", Summary: "Clusters the graph at each of several resolutions. In a stretch with little change, the choice matters little.",
		Example: "CALL community.sweep({resolutions: [0.5, 1, 2]})", Run: sweepResolutions,
		Options: []option.Option{
			{
				Name: "resolutions", Type: value.TypeList, Wants: "a list of finite numbers above 0",
				Summary: "The resolutions to try. By default 1/8, 1/4, 1/2, 3/4, 1, 1.5, 2, 4 and 8 times the objective's default.",
				Allows: func(v value.Value) bool {
					return !slices.ContainsFunc(v.List(), func(r value.Value) bool { return !r.IsNumber() || !(r.Float() > 0) || math.IsInf(r.Float(), 1) })
				},
			},
			option.Choice("algorithm", "'louvain' or 'leiden'.", "louvain", "leiden"),
			option.Choice("objective", "What to maximise: 'modularity' or 'cpm'.", string(algorithms.Modularity), string(algorithms.CPM)),
			catalogue.LouvainTrials,
		},
		Columns: slices.Concat(column.Of(value.TypeFloat, "resolution"), column.Of(value.TypeInt, "communityCount"),
			column.Of(value.TypeFloat, "modularity", "nmiWithPrevious")),
	}.Procedure()
}

func sweepResolutions(ctx context.Context, call *graphproc.Call) error {
	loaded, err := call.Load(ctx)
	if err != nil {
		return err
	}
	options := algorithms.LouvainOptions{
		Common: call.Common, Objective: algorithms.Objective(call.Text("objective")), Trials: call.Int("trials"), SkipLevels: true,
	}
	search := algorithms.Louvain
	if call.Text("algorithm") == "leiden" {
		search = algorithms.Leiden
	}
	var previous cluster.Cover
	for _, resolution := range resolutionsToSweep(call.Config, options.Objective, loaded.Graph) {
		options.Resolution = resolution
		result, err := search(ctx, loaded.Graph, options)
		if err != nil {
			return graphproc.Classify(err)
		}
		cover := result.Partition.Cover()
		likeness := metric.Comparison{NMI: math.NaN()}
		if previous != nil {
			if likeness, err = metric.Compare(ctx, previous, cover, len(loaded.Nodes), options.Concurrency); err != nil {
				return err
			}
		}
		modularity := metric.Modularity(loaded.Graph, result.Partition, 1, options.Concurrency)
		if err := call.Yield(value.Float(options.Resolution), column.Int(len(cover)), column.Float(modularity), column.Float(likeness.NMI)); err != nil {
			return err
		}
		previous = cover
	}
	return nil
}

func resolutionsToSweep(config option.Config, objective algorithms.Objective, g *graph.Graph) (resolutions []float64) {
	if config.Has("resolutions") {
		for _, resolution := range config.Value("resolutions").List() {
			resolutions = append(resolutions, resolution.Float())
		}
		return resolutions
	}
	usual := cmp.Or(objective.DefaultResolution(g), 1)
	for _, factor := range []float64{0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 8} {
		resolutions = append(resolutions, factor*usual)
	}
	return resolutions
}
