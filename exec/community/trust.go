package community

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

const defaultAlgorithm = "louvain"

var innerOptions = Option{Name: "options", Type: value.TypeMap, wants: "a map", Summary: "That algorithm's own options, such as `{resolution: 2}`."}

func consensusAlgorithms() []Algorithm {
	return []Algorithm{{
		Name: "consensus", Summary: "Finds the partition that the runs of a randomised algorithm agree on.",
		Directed: true, Score: "stability", Run: runConsensus, defaults: consensusDefaults,
		Options: []Option{
			{Name: "algorithm", Type: value.TypeString, Default: value.String(defaultAlgorithm), wants: "a name", Summary: "A built-in algorithm that gives a partition."},
			innerOptions,
			count("runs", algorithms.DefaultRuns, 1, "How many seeds to run in each round."),
		},
	}}
}

func (m *Manager) trustProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		inquiry{
			name: "community.sweep", summary: "Clusters the graph at each of several resolutions. In a stretch with little change, the choice matters little.",
			example: "CALL community.sweep({resolutions: [0.5, 1, 2]})", run: sweepResolutions,
			options: []Option{
				{
					Name: "resolutions", Type: value.TypeList, wants: "a list of finite numbers above 0",
					Summary: "The resolutions to try. By default 1/8, 1/4, 1/2, 3/4, 1, 1.5, 2, 4 and 8 times the objective's default.",
					allows: func(v value.Value) bool {
						return !slices.ContainsFunc(v.List(), func(r value.Value) bool { return !r.IsNumber() || !(r.Float() > 0) || math.IsInf(r.Float(), 1) })
					},
				},
				choice("algorithm", "'louvain' or 'leiden'.", "louvain", "leiden"),
				choice("objective", "What to maximise: 'modularity' or 'cpm'.", string(algorithms.Modularity), string(algorithms.CPM)),
				louvainTrials,
			},
			columns: slices.Concat(columnsOf(value.TypeFloat, "resolution"), columnsOf(value.TypeInt, "communityCount"),
				columnsOf(value.TypeFloat, "modularity", "nmiWithPrevious")),
		}.procedure(),
		inquiry{
			name: "community.significance", summary: "Sets a property's modularity beside what its algorithm finds in random graphs with the same degrees and components.",
			example: "CALL community.significance('community')", params: []proc.Param{propertyParam}, run: m.testSignificance,
			options: []Option{
				{Name: "algorithm", Type: value.TypeString, wants: "a name", Summary: "What to run on them. By default the clustering's own, or else louvain."},
				innerOptions,
				count("rewirings", algorithms.DefaultRewirings, 2, "How many random graphs to make."),
			},
			columns: slices.Concat(columnsOf(value.TypeFloat, "score", "randomMean", "randomDeviation", "zScore", "pValue"),
				columnsOf(value.TypeInt, "communityCount"), columnsOf(value.TypeFloat, "randomCommunityCount", "testedScore")),
		}.procedure(),
	}
}

func findAlgorithm(name string, among []Algorithm) (*Algorithm, error) {
	var known []string
	for i, a := range among {
		if strings.EqualFold(a.Name, name) {
			return &among[i], nil
		}
		known = append(known, a.Name)
	}
	return nil, diag.New(diag.Argument, "", "the option algorithm must be one of %s, not %.80s", strings.Join(known, ", "), value.String(name)).Suggest(name, known)
}

// within returns the algorithm's config inside another call: that call's shared options, and the map in its option
// named options, with the rest from inherited.
func (a *Algorithm) within(outer Config, inherited value.Value) (Config, error) {
	own, err := parseConfig(a.Name, a.Options, outer.Value(innerOptions.Name), inherited)
	fields := slices.Clone(own.settings.Fields())
	for _, o := range sharedOptions {
		fields = append(fields, value.Field{Key: o.Name, Value: outer.Value(o.Name)})
	}
	return Config{value.Map(fields)}, err
}

// search returns the algorithm as a function of any graph and seed.
func (a *Algorithm) search(in Input) func(context.Context, *graph.Graph, algorithms.Common) (algorithms.Result, error) {
	return func(ctx context.Context, g *graph.Graph, common algorithms.Common) (algorithms.Result, error) {
		in.Graph, in.Common = a.takes(g), common
		return a.Run(ctx, &in)
	}
}

// repeatedAlgorithm returns what a consensus runs, and with which options.
func repeatedAlgorithm(consensus Config) (*Algorithm, Config, error) {
	partitioning := slices.DeleteFunc(Catalogue(), func(a Algorithm) bool { return a.Overlapping || a.Name == "consensus" })
	a, err := findAlgorithm(consensus.Text("algorithm"), partitioning)
	if err != nil {
		return nil, Config{}, err
	}
	config, err := a.within(consensus, value.Null)
	return a, config, err
}

func runConsensus(ctx context.Context, in *Input) (algorithms.Result, error) {
	a, config, err := repeatedAlgorithm(in.Config)
	if err != nil {
		return algorithms.Result{}, err
	}
	for _, o := range a.Options {
		if o.reads != 0 && config.Has(o.Name) {
			return algorithms.Result{}, diag.New(diag.Argument, "", "consensus cannot pass on the option %s, which reads a node property", o.Name)
		}
	}
	return algorithms.Consensus(ctx, in.Graph, algorithms.ConsensusOptions{Common: in.Common, Runs: in.Int("runs"), Search: a.search(Input{Config: config})})
}

func sweepResolutions(ctx context.Context, call *inquiryCall) error {
	loaded, err := call.load(ctx)
	if err != nil {
		return err
	}
	search, options := algorithms.Louvain, louvainSettings(call.Input)
	if call.Text("algorithm") == "leiden" {
		search = algorithms.Leiden
	}
	var previous cluster.Cover
	for _, resolution := range resolutionsToSweep(call.Config, options.Objective, loaded.Graph) {
		options.Resolution = resolution
		result, err := search(ctx, loaded.Graph, options)
		if err != nil {
			return classify(err)
		}
		cover, likeness := result.Partition.Cover(), metric.Comparison{NMI: math.NaN()}
		if previous != nil {
			if likeness, err = metric.Compare(ctx, previous, cover, len(loaded.Nodes), options.Concurrency); err != nil {
				return err
			}
		}
		modularity := metric.Modularity(loaded.Graph, result.Partition, 1, options.Concurrency)
		if err := call.Yield(value.Float(options.Resolution), integer(len(cover)), measure(modularity), measure(likeness.NMI)); err != nil {
			return err
		}
		previous = cover
	}
	return nil
}

func resolutionsToSweep(config Config, objective algorithms.Objective, g *graph.Graph) (resolutions []float64) {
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

func (m *Manager) testSignificance(ctx context.Context, call *inquiryCall) (err error) {
	name, inherited := cmp.Or(call.Text("algorithm"), call.clustering.Algorithm, defaultAlgorithm), value.Null
	a := m.algorithm(name)
	if a == nil {
		if a, err = findAlgorithm(name, Catalogue()); err != nil {
			return err
		}
	}
	if a.Name == call.clustering.Algorithm {
		inherited = call.clustering.Config
	}
	config, err := a.within(call.Config, inherited)
	if err != nil {
		return err
	}
	if stored := (Config{inherited}); config.Text("objective") != stored.Text("objective") {
		// A resolution means nothing under another objective.
		if config, err = a.within(call.Config, stored.without(Option{Name: resolutionOption}).settings); err != nil {
			return err
		}
	}
	call.suggestWeights(subgraph.Open(call.Tx, call.selection()))
	// The real graph's communities are no start for a random one.
	r := &run{algorithm: a, input: newInput(call.Call, config.without(seedProperty))}
	if err := r.read(ctx, call.Call); err != nil {
		return err
	}
	if inherited.IsNull() || call.Has(innerOptions.Name) {
		if err := r.fillDefaults(); err != nil {
			return err
		}
	}
	labels, err := call.labels(0, r.Nodes)
	if err != nil {
		return err
	}
	v, err := algorithms.Significance(ctx, r.Graph, labels.Cover(), algorithms.SignificanceOptions{
		Common: call.Common, Rewirings: call.Int("rewirings"), Search: a.search(*r.input),
		KeepOrder: len(r.input.weights) > 0 || len(r.input.labels) > 0,
	})
	if err != nil {
		return classify(err)
	}
	return call.Yield(measure(v.Score), measure(v.Mean), measure(v.Deviation), measure(v.Z), measure(v.P),
		integer(len(labels.Names)), measure(v.Communities), measure(v.Tested))
}
