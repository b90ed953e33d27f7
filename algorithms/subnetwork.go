package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// A subnetwork is some nodes of a graph and the edges among them.
type subnetwork struct {
	*graph.Graph
	nodes    []uint32  // each node's number in the whole graph
	strength []float64 // each node's strength in the whole graph
	volume   float64   // the sum of the strengths
}

// connectedParts returns the connected parts of a graph from [graph.Graph.Positive], and the sum of all strengths.
// No community of highest modularity spans two parts.
func connectedParts(ctx context.Context, g *graph.Graph, workers int) (parts []subnetwork, volume float64, err error) {
	whole := subnetwork{Graph: g, nodes: make([]uint32, g.N()), strength: make([]float64, g.N())}
	for v := range uint32(g.N()) {
		whole.nodes[v], whole.strength[v] = v, g.Strength(v)
		whole.volume += whole.strength[v]
	}
	p, err := engine.Components(ctx, g, workers)
	if err != nil {
		return nil, 0, err
	}
	return whole.divide(p), whole.volume, nil
}

// divide returns a subnetwork for each community of p.
func (s subnetwork) divide(p cluster.Partition) []subnetwork {
	if p.Count() == 1 {
		return []subnetwork{s}
	}
	parts, place := make([]subnetwork, p.Count()), make([]uint32, s.N())
	for c, members := range p.Cover() {
		part := &parts[c]
		part.nodes, part.strength = make([]uint32, len(members)), make([]float64, len(members))
		for i, v := range members {
			part.nodes[i], part.strength[i] = s.nodes[v], s.strength[v]
			part.volume += s.strength[v]
		}
		part.Graph = s.Induced(members, memberIndex(p, members, place))
	}
	return parts
}

// label writes the subnetwork's own labels, each below its size, into those of the whole graph, where they clash with
// no other subnetwork's. With nil it is one community.
func (s subnetwork) label(whole, own []uint32) {
	for i, v := range s.nodes {
		whole[v] = s.nodes[0]
		if own != nil {
			whole[v] = s.nodes[own[i]]
		}
	}
}

// memberIndex returns what [graph.Graph.Induced] needs for one community of p. It notes the members' indexes in place,
// which the tasks for different communities may share.
func memberIndex(p cluster.Partition, members, place []uint32) func(v uint32) (uint32, bool) {
	for i, v := range members {
		place[v] = uint32(i)
	}
	community := p[members[0]]
	return func(v uint32) (uint32, bool) {
		if p[v] != community {
			return 0, false
		}
		return place[v], true
	}
}
