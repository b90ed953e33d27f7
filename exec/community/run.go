package community

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// run is one full run of an algorithm.
type run struct {
	*subgraph.Loaded
	algorithms.Result
	algorithm            *Algorithm
	input                *Input
	load, compute, write time.Duration
}

// run loads the subgraph and clusters it, for a result that is not kept.
func (a *Algorithm) run(ctx context.Context, call *proc.Call, config Config) (*run, error) {
	return a.runWith(ctx, call, config, func(r *run) (algorithms.Result, error) {
		if err := r.fillDefaults(); err != nil {
			return algorithms.Result{}, err
		}
		return a.Run(ctx, r.input)
	})
}

// runStored is run for a clustering's next version. An incremental algorithm stores what its updates need. With
// restart, one that can do so starts from the labels as they are, hand edits included.
func (a *Algorithm) runStored(ctx context.Context, call *proc.Call, config Config, c *stored.Clustering, restart bool) (*run, error) {
	return a.runWith(ctx, call, config, func(r *run) (algorithms.Result, error) {
		r.input.Stored = true
		if !restart {
			if err := r.storeDefaults(c); err != nil {
				return algorithms.Result{}, err
			}
		}
		c.AlgorithmStore().Clear()
		updater, _ := a.updater(r.input)
		if updater == nil {
			return a.Run(ctx, r.input)
		}
		if warm, can := updater.(update.WarmStarter); can && restart {
			if previous := subgraph.ReadLabels(r.Nodes, stored.LabelReader(call.Tx, c.Property)); len(previous.Names) > 0 {
				return warm.WarmStart(ctx, r.input.Graph, previous.Partition(), func() []cluster.Partition { return c.Parents(r.Nodes) })
			}
		}
		return updater.FullRun(ctx, r.input.Graph, r.Nodes, c.AlgorithmStore())
	})
}

func (a *Algorithm) runWith(ctx context.Context, call *proc.Call, config Config, find func(*run) (algorithms.Result, error)) (*run, error) {
	r, start := &run{algorithm: a, input: newInput(call, config)}, time.Now()
	err := r.read(ctx, call)
	if err != nil {
		return nil, err
	}
	r.load, start = time.Since(start), time.Now()
	r.Result, err = find(r)
	r.compute = time.Since(start)
	return r, cmp.Or(ctx.Err(), classify(err))
}

// read loads the subgraph and completes the input.
func (r *run) read(ctx context.Context, call *proc.Call) (err error) {
	in := r.input
	selection := in.selection()
	selection.Lenient = r.algorithm.ignoresWeights(in.Config)
	if r.Loaded, err = subgraph.Load(ctx, call.Tx, selection, in.Common.Concurrency, call.GraphMemory); err != nil {
		return err
	}
	in.Graph = r.algorithm.takes(r.Graph)
	return in.readProperties(call, r.algorithm.Options, r.Nodes)
}

// takes returns g as the algorithm reads it: without directions, unless it has a directed form.
func (a *Algorithm) takes(g *graph.Graph) *graph.Graph {
	if a.Directed {
		return g
	}
	undirected := *g
	undirected.Forward = nil
	return &undirected
}

// classify gives an algorithm's plain error a class. Such an error is about the options or the graph.
func classify(err error) error {
	var (
		classed  *diag.Error
		tooLarge *algorithms.TooLargeError
	)
	switch {
	case err == nil, errors.As(err, &classed), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.As(err, &tooLarge):
		return diag.New(diag.Limit, "", "%w", err)
	}
	return diag.New(diag.Argument, "", "%w", err)
}

// found returns the communities, without their modularity.
func (r *run) found() incremental.Found {
	return incremental.Found{
		Graph: r.Graph, Nodes: r.Nodes, Overlapping: r.algorithm.Overlapping,
		Partition: r.Partition, Cover: r.Cover, Levels: r.Levels, IDs: r.IDs, Modularity: math.NaN(),
	}
}

// scored is found with the modularity.
func (r *run) scored() incremental.Found {
	found := r.found()
	if !found.Overlapping {
		found.Modularity = metric.Modularity(r.Graph, r.Partition, 1, r.input.Common.Concurrency)
	}
	return found
}

const seedOption = "seedProperty"

// ids returns the communities' ids where there is no earlier version. They are their numbers, unless the algorithm
// fixed them, or the run started from integer labels, which they then inherit.
func (r *run) ids() []int64 {
	if r.IDs != nil {
		return r.IDs
	}
	ids := make([]int64, r.found().Count())
	heirs, next := r.seedHeirs()
	for community := range ids {
		id, inherited := heirs[uint32(community)]
		if !inherited {
			id, next = next, next+1
		}
		ids[community] = id
	}
	return ids
}

func (r *run) seedHeirs() (heirs map[uint32]int64, unused int64) {
	seeds := r.input.labels[seedOption]
	if seeds == nil || r.algorithm.Overlapping {
		return nil, 0
	}
	for _, name := range seeds.Names {
		if name.Kind() != value.KindInt || name.Int() < 0 || name.Int() > math.MaxInt64/2 {
			return nil, 0
		}
		unused = max(unused, name.Int()+1)
	}
	shared := map[cluster.Pair]int{}
	for v, seed := range seeds.Of {
		if seed != incremental.None {
			shared[cluster.Pair{Old: seeds.Names[seed].Int(), New: r.Partition[v]}]++
		}
	}
	var overlaps []cluster.Overlap
	for pair, nodes := range shared {
		overlaps = append(overlaps, cluster.Overlap{Pair: pair, Shared: nodes})
	}
	return cluster.Match(overlaps), unused
}
