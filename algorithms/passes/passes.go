// Package passes clusters a graph that does not fit in memory. It keeps a few words for each node, and reads the edges
// again and again, a [Block] at a time, from a [Source].
//
// The [Kernel] chooses moves for the nodes of one block (kernel.go, ties.go), and knows nothing of where that came from.
// moving.go applies its moves, and contract.go builds the graph between groups of nodes, in slices that fit. louvain.go
// is the whole search, and round.go one round of it: groups.go merges its groups, at last by the engine that serves a graph
// in memory, and levels.go nests them. components.go finds connected pieces.
//
// The answer depends on the graph, the seed, the memory and how the source cuts its blocks, and never on the threads.
//
// It is not stable API, and may change in any release.
package passes

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Block holds all the arcs of some nodes. Row i belongs to Nodes[i], and its targets are numbered as Nodes is.
// They need not be in order, and may repeat.
type Block struct {
	Nodes []uint32
	Rows  *graph.Graph
}

// Source is a graph without negative weights that can be read many times.
type Source interface {
	// N returns the number of nodes.
	N() int
	Directed() bool
	// Pass gives use the rows that are asked for, in increasing order. A block is valid until use returns.
	Pass(ctx context.Context, r Request, use func(Block) error) error
}

// Request says what a pass needs.
type Request struct {
	// Wanted chooses the nodes, and nil chooses all. It is asked about a node only once the blocks before its own have been used.
	Wanted func(v uint32) bool
}

// Method is an algorithm in its form for passes.
type Method struct {
	// InMemory estimates what the usual form needs, in bytes, beside a loaded graph of so many nodes and bytes.
	InMemory func(nodes, graphBytes int64) int64
	// NodeBytes is the least memory that Run needs for each node.
	NodeBytes func(directed bool) int64
	// Run may take so many bytes, beside what the source does. If previous is set, it relabels no more than pays.
	Run func(ctx context.Context, source Source, memory int64, previous cluster.Partition) (Result, error)
}

// Result is what was found. Its details count the "passes".
type Result struct {
	algorithms.Result
	// Sums holds each community's size and weights.
	Sums []incremental.Community
}

// reader counts the passes over a source, and reports their progress.
type reader struct {
	Source
	algorithms.Common
	ctx     context.Context
	workers int
	passes  int
}

func newReader(ctx context.Context, source Source, common algorithms.Common) *reader {
	return &reader{Source: source, Common: common, ctx: ctx, workers: parallel.Workers(common.Concurrency)}
}

func (r *reader) pass(purpose string, request Request, use func(Block) error) error {
	r.passes++
	stage := fmt.Sprintf("pass %d, %s", r.passes, purpose)
	return r.Pass(r.ctx, request, func(b Block) error {
		if r.Progress != nil {
			r.Progress(stage, int64(b.Nodes[0]), int64(r.N()))
		}
		return use(b)
	})
}

// arcsPerTask is enough to be worth handing to a thread, and few enough to stay in its cache.
const arcsPerTask = 1 << 13

func (b Block) rowsPerTask() int {
	return int(1 + arcsPerTask*int64(len(b.Nodes))/int64(len(b.Rows.Targets)+len(b.Nodes)))
}

// eachRange shares out the rows of a block among the threads.
func (r *reader) eachRange(b Block, do func(worker int, from, to uint32)) error {
	return parallel.Ranges(r.ctx, r.workers, len(b.Nodes), b.rowsPerTask(), func(worker, from, to int) error {
		do(worker, uint32(from), uint32(to))
		return nil
	})
}

func (r *reader) eachRow(b Block, do func(row, v uint32)) error {
	return r.eachRange(b, func(_ int, from, to uint32) {
		for row := from; row < to; row++ {
			do(row, b.Nodes[row])
		}
	})
}

// appendLabels appends the labels of some nodes. They lie far apart, and in a loop of their own the cache misses overlap.
func appendLabels(dst, labels, nodes []uint32) []uint32 {
	dst = slices.Grow(dst, len(nodes))[:len(dst)+len(nodes)]
	found := dst[len(dst)-len(nodes):]
	for i, v := range nodes {
		found[i] = labels[v]
	}
	return dst
}

// result adds up the communities' weights, in a last pass.
func (r *reader) result(p cluster.Partition) (Result, error) {
	sums := make([]incremental.Community, p.Count())
	for _, community := range p {
		sums[community].Size++
	}
	adder := incremental.Adder{Partition: p, Communities: sums, Workers: r.workers}
	err := r.pass("adding up", Request{}, func(b Block) error { return adder.Add(r.ctx, b.Rows, b.Nodes) })
	return Result{algorithms.Result{Partition: p, Details: map[string]any{"passes": r.passes}}, sums}, err
}
