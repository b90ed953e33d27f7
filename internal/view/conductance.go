package view

import (
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// setMeasurer measures one set of nodes after another, whether or not they overlap.
type setMeasurer struct {
	graph  *graph.Graph
	volume float64
	member []bool
}

func newSetMeasurer(g *graph.Graph, volume float64) *setMeasurer {
	return &setMeasurer{g, volume, make([]bool, g.N())}
}

func volumeOf(g *graph.Graph) (volume float64) {
	for v := range uint32(g.N()) {
		volume += g.Strength(v)
	}
	return volume
}

// measure returns a set's conductance, and how many neighbours each member has in it.
func (m *setMeasurer) measure(members []uint32) (conductance float64, inside []int32) {
	for _, v := range members {
		m.member[v] = true
	}
	g := m.graph
	inside = make([]int32, len(members))
	var cut, volume float64
	for k, v := range members {
		volume += g.Strength(v)
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if m.member[g.Targets[arc]] {
				inside[k]++
			} else {
				cut += g.Weight(arc)
			}
		}
	}
	for _, v := range members {
		m.member[v] = false
	}
	return metric.Conductance(cut, volume, m.volume), inside
}
