package structure

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// unweightedCall is a call of a procedure that asks which nodes are joined, and not how strongly.
type unweightedCall struct {
	*graphproc.Call
	Graph   *graph.Graph
	nodes   []storage.NodeID
	loading time.Duration
	stopped error // from the last yield
}

func unweighted(run func(context.Context, *unweightedCall) error) func(context.Context, *graphproc.Call) error {
	return func(ctx context.Context, call *graphproc.Call) error { return run(ctx, &unweightedCall{Call: call}) }
}

// yield gives a row from inside an algorithm, whose error must then pass through outcome.
func (s *unweightedCall) yield(row ...value.Value) error {
	s.stopped = s.Yield(row...)
	return s.stopped
}

// outcome gives an algorithm's error its class. One from the engine must go back as it is.
func (s *unweightedCall) outcome(err error) error { return cmp.Or(s.stopped, graphproc.Classify(err)) }

// load reads the subgraph without its weights.
func (s *unweightedCall) load(ctx context.Context, directed bool) error {
	start := time.Now()
	selection := s.Selection().Unweighted()
	selection.Directed = directed
	loaded, err := subgraph.Load(ctx, s.Tx, selection, s.Common.Concurrency)
	if err != nil {
		return err
	}
	s.Graph, s.nodes = loaded.Graph, loaded.Nodes
	s.loading = time.Since(start)
	return nil
}

// loadSides reads the subgraph, and marks the nodes that have one of the labels that an option names.
// Without the option it marks none, and keeps the directions instead.
func (s *unweightedCall) loadSides(ctx context.Context, name string) (marked []bool, err error) {
	side := subgraph.Selection{Labels: s.Texts(name)}
	if err := side.CheckNames(s.Tx); err != nil {
		return nil, err
	}
	if err := s.load(ctx, side.Labels == nil); err != nil || side.Labels == nil {
		return nil, err
	}
	start := time.Now()
	view := subgraph.Open(s.Tx, side)
	marked = alloc.Make[bool](len(s.nodes))
	for v, node := range s.nodes {
		marked[v] = view.Has(node)
	}
	s.loading += time.Since(start)
	return marked, view.Err()
}

// loadTwoSides is loadSides for a procedure that needs two clear sides.
func (s *unweightedCall) loadTwoSides(ctx context.Context, name string) (marked []bool, err error) {
	if marked, err = s.loadSides(ctx, name); err != nil {
		return nil, err
	}
	if node, found := s.twoSided(); found {
		return nil, diag.New(diag.Argument, "", "the sides are unclear: %s is both a source and a target", s.Tx.DescribeNode(node)).
			WithHint("name the label of a side with %s, choose relationshipTypes, or set directed: true to let a node be on both sides", name)
	}
	if len(marked) > 0 && !slices.Contains(marked, false) {
		return nil, diag.New(diag.Argument, "", "there is no other side: every node of the subgraph has a label that %s names", name)
	}
	return marked, nil
}

// twoSided returns a node that is both a source and a target, if the sides are left to directions that the user has
// not vouched for.
func (s *unweightedCall) twoSided() (node storage.NodeID, found bool) {
	g := s.Graph
	if !g.Directed() || s.Bool("directed") {
		return 0, false
	}
	for v, node := range s.nodes {
		out := 0.0
		for _, forward := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
			out += forward
		}
		if out > 0 && out < g.Strength(uint32(v)) || g.Loop(uint32(v)) > 0 {
			return node, true
		}
	}
	return 0, false
}
