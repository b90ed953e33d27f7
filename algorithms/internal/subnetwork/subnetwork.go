// Package subnetwork cuts a graph into parts that are graphs of their own, and carries their labels back.
package subnetwork

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Part is some nodes of a graph and the edges among them.
type Part struct {
	*graph.Graph
	Nodes     []uint32  // each node's number in the whole graph
	Strengths []float64 // each node's strength in the whole graph
	Volume    float64   // the sum of the strengths
}

// ConnectedParts returns the connected parts of a graph from [graph.Graph.Positive], and the sum of all strengths.
// No community of highest modularity spans two parts.
func ConnectedParts(ctx context.Context, g *graph.Graph, workers int) (parts []Part, volume float64, err error) {
	whole := Part{Graph: g, Nodes: alloc.Make[uint32](g.N()), Strengths: alloc.Make[float64](g.N())}
	for v := range uint32(g.N()) {
		whole.Nodes[v], whole.Strengths[v] = v, g.Strength(v)
		whole.Volume += whole.Strengths[v]
	}
	p, err := engine.Components(ctx, g, workers)
	if err != nil {
		return nil, 0, err
	}
	return whole.Divide(p), whole.Volume, nil
}

// Divide returns a part for each community of p.
func (s Part) Divide(p cluster.Partition) []Part {
	if p.Count() == 1 {
		return []Part{s}
	}
	parts, place := alloc.Make[Part](p.Count()), alloc.Make[uint32](s.N())
	for c, members := range p.Cover() {
		part := &parts[c]
		part.Nodes, part.Strengths = alloc.Make[uint32](len(members)), alloc.Make[float64](len(members))
		for i, v := range members {
			part.Nodes[i], part.Strengths[i] = s.Nodes[v], s.Strengths[v]
			part.Volume += s.Strengths[v]
		}
		part.Graph = s.Induced(members, MemberIndex(p, members, place))
	}
	return parts
}

// Label writes the part's own labels, each below its size, into those of the whole graph, where they clash with
// no other part's. With nil it is one community.
func (s Part) Label(whole, own []uint32) {
	for i, v := range s.Nodes {
		whole[v] = s.Nodes[0]
		if own != nil {
			whole[v] = s.Nodes[own[i]]
		}
	}
}

// MemberIndex returns what [graph.Graph.Induced] needs for one community of p. It notes the members' indexes in place,
// which the tasks for different communities may share.
func MemberIndex(p cluster.Partition, members, place []uint32) func(v uint32) (uint32, bool) {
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
