// Package walktrap builds the dendrogram of Pons and Latapy's Walktrap.
//
// Every node gets an extra loop of its mean edge weight; d is then its strength and P = D⁻¹A the walk. The vector of a
// community is the mean of its members' rows of Pᵗ, with entry j divided by √d_j. Adjacent communities merge in order
// of Δσ(A,B) = |A||B|/(|A|+|B|) · ‖x_A − x_B‖².
//
// A chain is a piece of the graph made ready for walking, and a walker takes eight walks in one pass over it. A space
// answers questions about distance, from true vectors (exact.go), from short random projections (sketch.go) or from
// the ends of simulated walks (simulate.go, table.go). The agglomeration (merge.go) is the same for all. True vectors
// are kept within the memory budget (cache.go, arena.go), and cost.go estimates the time and memory of a run.
package walktrap

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Options are the settings of a run. All must be set.
type Options struct {
	Workers int
	Memory  int64
	Report  func(stage string, done, total int)
}

// Graph is a graph in pieces that no edge joins. No walk leaves its piece, so each is clustered by itself, with
// vectors no longer than it is.
type Graph struct {
	nodes        int
	small, large []*chain
}

// A component of smallPiece nodes or more is a piece. The others are bundled into pieces of about that size.
const smallPiece = 256

// New prepares a graph of positive weights for walks of the given length.
func New(ctx context.Context, g *graph.Graph, steps, workers int) (*Graph, error) {
	components, err := engine.Components(ctx, g, workers)
	if err != nil {
		return nil, err
	}
	small, large := pieces(components.Cover())
	numbers := alloc.Make[uint32](g.N())
	prepare := func(members []uint32, workers int) (*chain, error) {
		slices.Sort(members)
		for i, v := range members {
			numbers[v] = uint32(i)
		}
		piece := g
		if len(members) < g.N() {
			piece = g.Induced(members, func(v uint32) (uint32, bool) { return numbers[v], true })
		}
		return newChain(ctx, piece, members, steps, workers)
	}
	w := &Graph{nodes: g.N()}
	if w.small, err = each(ctx, workers, small, func(members []uint32) (*chain, error) { return prepare(members, 1) }); err != nil {
		return nil, err
	}
	w.large, err = each(ctx, 1, large, func(members []uint32) (*chain, error) { return prepare(members, workers) })
	return w, err
}

// pieces returns the nodes of each piece. Those without neighbours are in none.
func pieces(components cluster.Cover) (small, large [][]uint32) {
	for _, component := range components {
		switch last := len(small) - 1; {
		case len(component) == 1:
		case len(component) >= smallPiece:
			large = append(large, component)
		case last >= 0 && len(small[last]) < smallPiece:
			small[last] = append(small[last], component...)
		default:
			small = append(small, slices.Clone(component))
		}
	}
	return small, large
}

func each[In, Out any](ctx context.Context, workers int, in []In, do func(In) (Out, error)) ([]Out, error) {
	out := alloc.Make[Out](len(in))
	return out, parallel.For(ctx, workers, len(in), func(_, i int) (err error) {
		out[i], err = do(in[i])
		return err
	})
}

// Exact returns the merges of the exact method.
func (g *Graph) Exact(ctx context.Context, o Options) ([]cluster.Merge, error) {
	return g.merges(ctx, o, func(c *chain, o Options) ([]join, error) { return c.exact(ctx, o) })
}

// Approximate returns the merges that follow from vectors of the given number of dimensions, a multiple of 8.
func (g *Graph) Approximate(ctx context.Context, dimensions int, seed uint64, o Options) ([]cluster.Merge, error) {
	return g.merges(ctx, o, func(c *chain, o Options) ([]join, error) { return c.approximate(ctx, dimensions, seed, o) })
}

// Simulated returns the merges that follow from the given number of random walks from each node.
func (g *Graph) Simulated(ctx context.Context, walks int, seed uint64, o Options) ([]cluster.Merge, error) {
	return g.merges(ctx, o, func(c *chain, o Options) ([]join, error) { return c.simulated(ctx, walks, seed, o) })
}

// A join is a merge of the communities of two nodes.
type join struct {
	a, b uint32
	// level is the highest cost that its piece had reached by then. Among all pieces, it is when the merge comes up.
	level float64
}

// merges clusters the small pieces side by side and the large ones in turn, and interleaves their merges.
func (g *Graph) merges(ctx context.Context, o Options, run func(*chain, Options) ([]join, error)) ([]cluster.Merge, error) {
	alone := Options{Workers: 1, Memory: o.Memory, Report: func(string, int, int) {}}
	small, err := each(ctx, o.Workers, g.small, func(c *chain) ([]join, error) { return run(c, alone) })
	if err != nil {
		return nil, err
	}
	large, err := each(ctx, 1, g.large, func(c *chain) ([]join, error) { return run(c, o) })
	if err != nil {
		return nil, err
	}
	joins := slices.Concat(append(small, large...)...)
	order := alloc.Make[int32](len(joins))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Or(cmp.Compare(joins[i].level, joins[j].level), int(i-j)) })
	linker := cluster.NewLinker(g.nodes)
	for _, i := range order {
		linker.Link(joins[i].a, joins[i].b)
	}
	return linker.Merges, nil
}
