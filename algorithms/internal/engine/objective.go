package engine

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// hugeTotal is the total weight from which sums come too near to overflow.
const hugeTotal = 1e250

// Modularity maximises modularity at a resolution; the directed form if g is directed.
// Like [Potts] and [Maximize], it returns nested partitions of connected communities, of which the last is the answer.
func Modularity(ctx context.Context, g *graph.Graph, resolution float64, s Settings) ([]cluster.Partition, error) {
	if g.Negative != nil {
		return signedModularity(ctx, g, resolution, s)
	}
	if countsEdges(g) {
		return modularity[uint32](ctx, g, nil, resolution, s)
	}
	return modularity(ctx, g, g.Weights, resolution, s)
}

func modularity[W weight](ctx context.Context, g *graph.Graph, weights []W, resolution float64, s Settings) ([]cluster.Partition, error) {
	base := baseLevel(g, weights)
	base.mass = hugepage.Make[W](g.N())
	total := 0.0
	for v := range base.mass {
		strength := g.Strength(uint32(v))
		base.mass[v] = W(strength)
		total += strength / 2
	}
	// No weight is ever squared, so only the most extreme scales need a rescaled copy.
	if (total < 1/hugeTotal || total > hugeTotal) && g.Unit() != 1 {
		return Modularity(ctx, g.Rescaled(), resolution, s)
	}
	if g.Directed() {
		base.skew = hugepage.Make[float64](g.N())
		for v := range base.skew {
			for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
				base.skew[v] += g.Forward[arc] - (g.Weight(arc) - g.Forward[arc])
			}
		}
	}
	return maximize(ctx, g, base, quadratic.ModularityPenalty(resolution, total), total, s)
}

// countsEdges reports whether all sums of g's weights are whole numbers that fit 31 bits, with every arc weighing 1.
func countsEdges(g *graph.Graph) bool {
	total := float64(len(g.Targets))
	for _, loop := range g.Loops {
		if loop != math.Trunc(loop) {
			return false
		}
		total += 2 * loop
	}
	return g.Weights == nil && total <= math.MaxInt32
}

// Potts maximises the constant Potts model, Σ_c [e_c − resolution·N_c²/2], where N_c is the number of nodes in c.
func Potts(ctx context.Context, g *graph.Graph, resolution float64, s Settings) ([]cluster.Partition, error) {
	if g.Negative != nil {
		return signedPotts(ctx, g, resolution, s)
	}
	if countsEdges(g) {
		return potts[uint32](ctx, g, nil, resolution, s)
	}
	if total := arcTotal(g); total > hugeTotal {
		resolution, g = resolution/g.Unit(), g.Rescaled()
	}
	return potts(ctx, g, g.Weights, resolution, s)
}

func potts[W weight](ctx context.Context, g *graph.Graph, weights []W, resolution float64, s Settings) ([]cluster.Partition, error) {
	base := baseLevel(g, weights)
	base.mass = hugepage.Make[W](g.N())
	for v := range base.mass {
		base.mass[v] = 1
	}
	return maximize(ctx, g, base, quadratic.PottsPenalty(resolution), arcTotal(g), s)
}

// Maximize maximises Σ_c [e_c − penalty·Out_c·In_c], where e_c is the weight inside c, and Out_c and In_c are sums of
// figures that the caller gives for each node. A nil in is the same as out. A node may so stand for a whole community
// of a larger graph. The weights of g may be negative.
func Maximize(ctx context.Context, g *graph.Graph, out, in []float64, penalty float64, s Settings) ([]cluster.Partition, error) {
	base := baseLevel(g, g.Weights)
	base.mass = out
	if in != nil {
		// Out·In = Mass² − Skew²
		base.mass, base.skew = alloc.Make[float64](len(out)), alloc.Make[float64](len(out))
		for v := range out {
			base.mass[v], base.skew[v] = (out[v]+in[v])/2, (out[v]-in[v])/2
		}
	}
	return maximize(ctx, g, base, penalty, arcTotal(g), s)
}

func maximize[W weight](ctx context.Context, g *graph.Graph, base *level[W], penalty, total float64, s Settings) ([]cluster.Partition, error) {
	if !s.Deadline.IsZero() {
		best, err := searchEnsemble(ctx, base, penalty, total, s)
		return []cluster.Partition{best}, err
	}
	e := newEngine(ctx, base, s)
	e.penalty, e.total = penalty, total
	objective := &quadraticObjective[W]{engine: e}
	// A fast search often makes do with one sweep, and on a small graph the opening would make all trials alike.
	if !s.Fast && base.work() >= serialWork {
		objective.openingPenalty = openingPenalty(base, total)
	}
	e.objective = objective
	return e.search(g, base)
}

// arcTotal returns the weight of the edges that are not loops, without their signs.
func arcTotal(g *graph.Graph) float64 {
	if g.Weights == nil {
		return float64(len(g.Targets)) / 2
	}
	total := 0.0
	for _, weight := range g.Weights {
		total += math.Abs(weight)
	}
	return total / 2
}
