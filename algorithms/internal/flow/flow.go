// Package flow holds the flow of a random walk over a graph, and the map equation, which prices a partition of it.
package flow

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Network is the flow within a whole graph or within one module of it. Flows need not add up to 1: a code length is
// then in the same unit, and dividing by the total gives bits a step.
type Network struct {
	// Graph has, as the weight of each arc, the mean of the flows in its two directions. Its loops are ignored.
	Graph *graph.Graph
	// Rate is how often each node's code word is used.
	Rate []float64
	// Skew is half of the flow that leaves each node less the flow that enters it. It is nil if those are equal.
	Skew []float64
	// Leak is the weight of each node's arcs that lead out of the network. It may be nil.
	Leak []float64
	// Other is the use of the index code book for anything but entering a module here, such as leaving the network.
	Other float64
}

// Module sums up a set of nodes.
type Module struct {
	Rate float64
	// Cut is the mean of the flows that leave and enter the set, and Skew is half of their difference.
	Cut, Skew float64
}

// Exit returns the flow that leaves the module.
func (m Module) Exit() float64 { return m.Cut + m.Skew }

// Entry returns the flow that enters the module.
func (m Module) Entry() float64 { return m.Cut - m.Skew }

// Cost returns the terms of the map equation that depend on this module alone.
func (m Module) Cost() float64 {
	if m.Skew == 0 {
		return PLogP(m.Cut+m.Rate) - 2*PLogP(m.Cut)
	}
	return PLogP(m.Exit()+m.Rate) - PLogP(m.Exit()) - PLogP(m.Entry())
}

// With returns the module after a node, or a set of them, joins it. Tie is the weight of the arcs between the two.
func (m Module) With(node Module, tie float64) Module {
	return Module{m.Rate + node.Rate, m.Cut + node.Cut - 2*tie, m.Skew + node.Skew}
}

// Without undoes [Module.With].
func (m Module) Without(node Module, tie float64) Module {
	return Module{m.Rate - node.Rate, m.Cut - node.Cut + 2*tie, m.Skew - node.Skew}
}

// Modules returns the sums of each community of p.
func (n *Network) Modules(p cluster.Partition) []Module {
	g := n.Graph
	modules := alloc.Make[Module](p.Count())
	for v, c := range p {
		m := &modules[c]
		m.Rate += n.Rate[v]
		if n.Skew != nil {
			m.Skew += n.Skew[v]
		}
		cut := 0.0
		if n.Leak != nil {
			cut = n.Leak[v]
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if p[g.Targets[arc]] != c {
				cut += g.Weight(arc)
			}
		}
		m.Cut += cut
	}
	return modules
}

// Length returns the length of the two-level code with an index and one code book for each community of p.
func (n *Network) Length(p cluster.Partition) float64 {
	entries, length := n.Other, -PLogP(n.Other)
	for _, m := range n.Modules(p) {
		entries += m.Entry()
		length += m.Cost()
	}
	for _, rate := range n.Rate {
		length -= PLogP(rate)
	}
	return length + PLogP(entries)
}

// FlatLength returns the length of the code with a single code book.
func (n *Network) FlatLength() float64 {
	length := PLogP(n.Other+n.Total()) - PLogP(n.Other)
	for _, rate := range n.Rate {
		length -= PLogP(rate)
	}
	return length
}

// Total returns the sum of the rates.
func (n *Network) Total() float64 {
	total := 0.0
	for _, rate := range n.Rate {
		total += rate
	}
	return total
}

// Index returns the network whose nodes are the communities of p, each with the rate at which it is entered.
// Its flat code is p's index code book, so a partition of it adds a level to the code.
func (n *Network) Index(p cluster.Partition) (*Network, error) {
	index := &Network{Skew: p.Sums(n.Skew), Leak: p.Sums(n.Leak), Other: n.Other}
	for _, m := range n.Modules(p) {
		index.Rate = append(index.Rate, max(m.Entry(), 0))
	}
	var err error
	index.Graph, err = n.Graph.Contracted(p, len(index.Rate))
	return index, err
}

// Inside returns the network within one module. Members and index are as for [graph.Graph.Induced].
func (n *Network) Inside(members []uint32, index func(v uint32) (uint32, bool)) *Network {
	g := n.Graph
	inside := &Network{Graph: g.Induced(members, index), Rate: alloc.Make[float64](len(members)), Leak: alloc.Make[float64](len(members))}
	for i, v := range members {
		inside.Rate[i] = n.Rate[v]
		inside.Leak[i] = max(g.Strength(v)-inside.Graph.Strength(uint32(i)), 0)
		if n.Leak != nil {
			inside.Leak[i] += n.Leak[v]
		}
		inside.Other += inside.Leak[i]
		if n.Skew != nil {
			inside.Skew = append(inside.Skew, n.Skew[v])
			inside.Other += n.Skew[v]
		}
	}
	return inside
}
