package runner

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/alloc"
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
	// A run in passes has these in place of a graph.
	scan *subgraph.Scan
	sums []incremental.Community
}

// run loads the subgraph and clusters it, for a result that is not kept.
func (a *Algorithm) run(ctx context.Context, call *proc.Call, config option.Config) (*run, error) {
	return a.runWith(ctx, call, config, func(r *run) (algorithms.Result, error) {
		if err := a.FillDefaults(r.input); err != nil {
			return algorithms.Result{}, err
		}
		if r.scan != nil {
			return r.inPasses(ctx, nil)
		}
		return a.Run(ctx, r.input)
	})
}

func (a *Algorithm) runWith(ctx context.Context, call *proc.Call, config option.Config, find func(*run) (algorithms.Result, error)) (*run, error) {
	start := time.Now()
	r, err := a.open(ctx, call, config)
	if err != nil {
		return nil, err
	}
	r.load = time.Since(start)
	start = time.Now()
	r.Result, err = find(r)
	r.compute = time.Since(start)
	if r.Notice != "" {
		call.Notices.Add(r.Notice)
	}
	return r, cmp.Or(ctx.Err(), graphproc.Classify(err))
}

// open loads the subgraph, or gets ready to read it in passes.
func (a *Algorithm) open(ctx context.Context, call *proc.Call, config option.Config) (r *run, err error) {
	r = &run{algorithm: a, input: newInput(call, config)}
	if r.scan, err = a.scanIfTooLarge(ctx, call, r.input); err != nil {
		return nil, err
	}
	if r.scan != nil {
		r.Loaded = r.scan.Loaded
		return r, r.input.readProperties(call, r.Nodes)
	}
	r.Loaded, r.input, err = a.Load(ctx, call, config)
	return r, err
}

// found returns the communities, without their modularity.
func (r *run) found() incremental.Found {
	return incremental.Found{
		Graph: r.Graph, Sums: r.sums, Nodes: r.Nodes, Linkers: r.Linkers, Overlapping: r.algorithm.Overlapping,
		Partition: r.Partition, Cover: r.Cover, Levels: r.Levels, IDs: r.IDs, Modularity: math.NaN(),
	}
}

// scored is found with the modularity.
func (r *run) scored() incremental.Found {
	found := r.found()
	if r.scan != nil {
		found.Modularity = incremental.Modularity(r.sums, 1)
	} else if !found.Overlapping {
		found.Modularity = metric.Modularity(r.Graph, r.Partition, 1, r.input.Common.Concurrency)
	}
	return found
}

// ids returns the communities' ids where there is no earlier version. They are their numbers, unless the algorithm
// fixed them, or the run started from integer labels, which they then inherit.
func (r *run) ids() []int64 {
	if r.IDs != nil {
		return r.IDs
	}
	ids := alloc.Make[int64](r.found().Count())
	heirs, next := r.inheritedIDs()
	for community, members := range r.found().MemberCounts() {
		id, inherited := heirs[uint32(community)]
		if members == 0 && r.Linkers != nil {
			id = incremental.NoID
		} else if !inherited {
			id, next = next, next+1
		}
		ids[community] = id
	}
	return ids
}

// inheritedIDs matches communities with the integer seeds that they grew from, and returns an id above all seeds.
func (r *run) inheritedIDs() (heirs map[uint32]int64, unused int64) {
	seeds := r.input.seeds()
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
		if seed != incremental.None && !r.IsLinker(uint32(v)) {
			shared[cluster.Pair{Old: seeds.Names[seed].Int(), New: r.Partition[v]}]++
		}
	}
	var overlaps []cluster.Overlap
	for pair, nodes := range shared {
		overlaps = append(overlaps, cluster.Overlap{Pair: pair, Shared: nodes})
	}
	return cluster.Match(overlaps), unused
}
