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
	"github.com/cgdb/cgdb/internal/memory"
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
	return a.runWith(ctx, call, config, func(ctx context.Context, r *run) (algorithms.Result, error) {
		if err := a.FillDefaults(r.input); err != nil {
			return algorithms.Result{}, err
		}
		if r.scan != nil {
			return r.inPasses(ctx, nil)
		}
		return a.Run(ctx, r.input)
	})
}

// finder clusters a run's graph, or its scan.
type finder func(context.Context, *run) (algorithms.Result, error)

func (a *Algorithm) runWith(ctx context.Context, call *proc.Call, config option.Config, find finder) (*run, error) {
	done := memory.From(ctx).Doing(a.Name)
	r, err := a.runWithinBudget(ctx, call, config, find)
	done() // not deferred, since a refused slice ends the run by a panic, whose error is worded later
	return r, err
}

// runWithinBudget runs in passes if the graph is expected to outgrow the memory budget, or turns out to.
func (a *Algorithm) runWithinBudget(ctx context.Context, call *proc.Call, config option.Config, find finder) (r *run, err error) {
	start, in := time.Now(), newInput(call, config)
	scan, err := a.scanIfTooLarge(ctx, call, in, false)
	if err == nil && scan == nil && a.allowsPasses(in) {
		if memory.Attempt(ctx, func(ctx context.Context) { r, err = a.runOn(ctx, call, in, nil, start, find) }) {
			return r, err
		}
		scan, err = a.scanIfTooLarge(ctx, call, in, true)
	}
	if err != nil {
		return nil, err
	}
	return a.runOn(ctx, call, in, scan, start, find)
}

// runOn clusters a scan or, without one, loads the subgraph and clusters that.
func (a *Algorithm) runOn(ctx context.Context, call *proc.Call, in *Input, scan *subgraph.Scan, start time.Time, find finder) (r *run, err error) {
	r = &run{algorithm: a, input: in, scan: scan}
	if scan != nil {
		r.Loaded, err = scan.Loaded, in.readProperties(call, scan.Nodes)
	} else {
		r.Loaded, r.input, err = a.Load(ctx, call, in.Config)
	}
	if err != nil {
		return nil, err
	}
	r.load = time.Since(start)
	r.Result, err = find(ctx, r)
	r.compute = time.Since(start) - r.load
	if r.Notice != "" {
		call.Notices.Add(r.Notice)
	}
	if err := cmp.Or(ctx.Err(), graphproc.Classify(err)); err != nil {
		return nil, err // without the graph, whose room a run in passes may need
	}
	return r, nil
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
