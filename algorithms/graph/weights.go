package graph

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// widestRatio bounds the heaviest weight after rescaling, so that sums and their squares stay far from overflow.
const widestRatio = 1 << 40

// Unit returns the weight that [Graph.Rescaled] turns into 1: the lightest above zero, but no less than 2⁻⁴⁰ of the
// heaviest. It is 1 when nothing weighs anything.
func (g *Graph) Unit() float64 {
	lightest := math.Inf(1)
	heaviest := 0.0
	if g.Weights == nil && len(g.Targets) > 0 {
		lightest, heaviest = 1, 1
	}
	for _, weights := range [][]float64{g.Weights, g.Loops} {
		for _, weight := range weights {
			if weight > heaviest {
				heaviest = weight
			}
			if weight < lightest && weight > 0 {
				lightest = weight
			}
		}
	}
	if heaviest == 0 {
		return 1
	}
	return max(lightest, heaviest/widestRatio)
}

// Rescaled returns g with every weight divided by [Graph.Unit], so that weights of 1e-200 or 1e200 behave as 1 does.
// It returns g itself when the unit is 1, and otherwise shares g's offsets and targets.
func (g *Graph) Rescaled() *Graph {
	unit := g.Unit()
	if unit == 1 {
		return g
	}
	weights := g.Weights
	if weights == nil {
		weights = alloc.Filled[float64](len(g.Targets), 1)
	}
	return &Graph{
		Offsets: g.Offsets,
		Targets: g.Targets,
		Weights: nilIfAllOne(divided(weights, unit)),
		Loops:   divided(g.Loops, unit),
		Forward: divided(g.Forward, unit),
	}
}

// Positive returns g undirected, rescaled as by [Graph.Rescaled], and without its arcs of weight 0.
// It shares what it can with g.
func (g *Graph) Positive() *Graph {
	g = (&Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights, Loops: g.Loops}).Rescaled()
	if !slices.Contains(g.Weights, 0) {
		return g
	}
	kept := g.Keeping(func(_, arc uint32) bool { return g.Weights[arc] > 0 })
	kept.Weights = nilIfAllOne(kept.Weights)
	return kept
}

func divided(weights []float64, unit float64) []float64 {
	weights = alloc.Clone(weights)
	for i := range weights {
		weights[i] /= unit
	}
	return weights
}

func nilIfAllOne(weights []float64) []float64 {
	if slices.ContainsFunc(weights, func(w float64) bool { return w != 1 }) {
		return weights
	}
	return nil
}
