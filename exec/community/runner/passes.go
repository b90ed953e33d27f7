package runner

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/memory"
)

// scanIfTooLarge returns the subgraph as a scan if it should be clustered in passes, and otherwise nil. A run that cannot
// be made in passes is still made in memory if the graph alone fits the budget. outgrown says that a run in
// memory has failed.
func (a *Algorithm) scanIfTooLarge(ctx context.Context, call *proc.Call, in *Input, outgrown bool) (*subgraph.Scan, error) {
	if a.InPasses == nil {
		return nil, nil
	}
	job := memory.From(ctx)
	room := job.Room()
	method, obstacle := a.InPasses(in)
	fits := func(size subgraph.Size) bool {
		return !outgrown && !size.Unloadable && size.Bytes+method.InMemory(size.Nodes, size.Bytes) <= room
	}
	selection := a.selection(in.Config)
	if fits(subgraph.Open(call.Tx, selection).MostSize()) {
		return nil, nil
	}
	scan, err := subgraph.NewScan(ctx, call.Tx, selection, in.Common.Concurrency)
	if err != nil || fits(scan.Size) {
		return nil, err
	}
	least := scan.Bytes() + scan.Size.Nodes*method.NodeBytes(scan.Directed())
	switch {
	case obstacle == "" && least <= room:
		return scan, nil
	case !outgrown && scan.Size.Least <= room:
		return nil, nil
	case obstacle != "":
		refusal := job.Refuse(scan.Size.Bytes, "the graph")
		refusal.Message += ", and " + a.Name + " cannot read it in passes with " + obstacle
		return nil, refusal.WithHint("do without that, or %s", refusal.Hint)
	}
	refusal := job.Refuse(least, "even in passes, a graph of so many nodes")
	return nil, refusal.WithHint("%s, or choose a part with nodeLabels", refusal.Hint)
}

func (a *Algorithm) allowsPasses(in *Input) bool {
	if a.InPasses == nil {
		return false
	}
	_, obstacle := a.InPasses(in)
	return obstacle == ""
}

// selection returns the subgraph that the algorithm reads under a config.
func (a *Algorithm) selection(config option.Config) subgraph.Selection {
	selection := config.Selection()
	selection.Lenient = a.ignoresWeights(config)
	return selection
}

// inPasses clusters the run's scan. The options' defaults must have been filled in.
func (r *run) inPasses(ctx context.Context, previous cluster.Partition) (algorithms.Result, error) {
	const spareShare = 32 // one part in so many is left for the statements that run meanwhile
	job := memory.From(ctx).Part()
	defer job.End()
	bytes := job.Room() - job.Room()/spareShare
	if err := job.Take(bytes, "the run in passes"); err != nil {
		return algorithms.Result{}, err
	}
	bytes -= r.scan.Bytes()
	defer r.scan.Close()
	if err := r.scan.Start(ctx, bytes); err != nil {
		return algorithms.Result{}, err
	}
	method, _ := r.algorithm.InPasses(r.input)
	result, err := method.Run(ctx, r.scan, bytes, previous)
	r.sums = result.Sums
	return result.Result, err
}
