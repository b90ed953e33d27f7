package runner

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
)

// scanIfTooLarge returns the subgraph as a scan if it should be clustered in passes, and otherwise nil. A run that cannot
// be made in passes is still made in memory if the graph alone fits the budget.
func (a *Algorithm) scanIfTooLarge(ctx context.Context, call *proc.Call, in *Input) (*subgraph.Scan, error) {
	budget := memory.From(ctx).Room()
	if a.InPasses == nil {
		return nil, nil
	}
	method, obstacle := a.InPasses(in)
	fits := func(size subgraph.Size) bool { return size.Bytes+method.InMemory(size.Nodes, size.Bytes) <= budget }
	selection := a.selection(in.Config)
	if fits(subgraph.Open(call.Tx, selection).MostSize()) {
		return nil, nil
	}
	scan, err := subgraph.NewScan(ctx, call.Tx, selection, in.Common.Concurrency, budget)
	if err != nil || fits(scan.Size) {
		return nil, err
	}
	least := scan.Bytes() + scan.Size.Nodes*method.NodeBytes(scan.Directed())
	const hint = "raise the budget (--memory, or WithMemory in Go)"
	switch {
	case obstacle == "" && least <= budget:
		return scan, nil
	case scan.Size.Least <= budget:
		return nil, nil
	case obstacle != "":
		return nil, diag.New(diag.Limit, "", "the graph needs %.0f MB once loaded, more than the memory budget of %.4g MB, and %s cannot read it in passes with %s",
			math.Ceil(float64(scan.Size.Bytes)/1e6), float64(budget)/1e6, a.Name, obstacle).WithHint("do without that, or " + hint)
	}
	return nil, diag.New(diag.Limit, "", "even in passes, the graph's %d nodes need %.0f MB, more than the memory budget of %.4g MB",
		scan.Size.Nodes, math.Ceil(float64(least)/1e6), float64(budget)/1e6).WithHint(hint + ", or choose a part with nodeLabels")
}

// selection returns the subgraph that the algorithm reads under a config.
func (a *Algorithm) selection(config option.Config) subgraph.Selection {
	selection := config.Selection()
	selection.Lenient = a.ignoresWeights(config)
	return selection
}

// inPasses clusters the run's scan. The options' defaults must have been filled in.
func (r *run) inPasses(ctx context.Context, budget int64, previous cluster.Partition) (algorithms.Result, error) {
	method, _ := r.algorithm.InPasses(r.input)
	result, err := method.Run(ctx, r.scan, budget-r.scan.Bytes(), previous)
	r.sums = result.Sums
	return result.Result, err
}
