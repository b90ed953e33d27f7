package algorithms

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Objective is the score that [Louvain] and [Leiden] maximise. Below, m is the total weight and γ the resolution;
// community c has N_c nodes, the weight e_c inside it, and the sum of strengths K_c.
type Objective string

const (
	// Modularity is Σ_c [e_c/m − γ(K_c/2m)²], or Leicht and Newman's form on a directed graph.
	Modularity Objective = "modularity"
	// CPM is the constant Potts model, Σ_c [2e_c − γN_c²]/2m. It ignores direction and has no resolution limit.
	// Its resolution is the least weight per pair of nodes that makes a community, so it scales with the weights.
	CPM Objective = "cpm"
)

// DefaultResolution is 1 for modularity. For [CPM] it is the graph's density, 2m/N², so that a community is a group
// denser than the whole, at any scale of the weights. That leaves out loops, and the nodes that are linked to no other;
// it is 0 if no node remains.
func (o Objective) DefaultResolution(g *graph.Graph) float64 {
	if o != CPM {
		return 1
	}
	// Sums are taken in units, so that they cannot overflow.
	unit := (&graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights}).Unit()
	var linked, total float64
	for v := range g.N() {
		strength := 0.0
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			strength += g.Weight(arc) / unit
		}
		if strength > 0 {
			linked++
			total += strength
		}
	}
	if linked == 0 {
		return 0
	}
	return max(total/(linked*linked)*unit, math.SmallestNonzeroFloat64)
}

// Quality returns the objective's value for a partition, which is NaN when nothing weighs anything.
// It uses at most concurrency threads; 0 means all cores.
func (o Objective) Quality(g *graph.Graph, p cluster.Partition, resolution float64, concurrency int) float64 {
	if o != CPM {
		return metric.Modularity(g, p, resolution, concurrency)
	}
	sizes := alloc.Make[float64](p.Count())
	var pairs, strength float64
	for v, c := range p {
		pairs += 2*sizes[c] + 1 // (N+1)² − N²
		sizes[c]++
		strength += g.Strength(uint32(v)) + g.NegativeStrength(uint32(v))
	}
	return metric.Modularity(g, p, 0, concurrency) - resolution/strength*pairs
}
