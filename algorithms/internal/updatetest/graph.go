package updatetest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Graph is a changing [incremental.Graph] in memory, which remembers what has changed.
type Graph struct {
	// Reads counts the arcs that have been read.
	Reads    int
	directed bool
	links    []map[uint32]incremental.Link // nil for a number that is not a node
	oldLinks map[[2]uint32]incremental.Link
	oldNodes map[uint32]bool
}

// NewGraph returns a copy of g.
func NewGraph(g *graph.Graph) *Graph {
	made := &Graph{directed: g.Directed(), oldLinks: map[[2]uint32]incremental.Link{}, oldNodes: map[uint32]bool{}}
	for v := range uint32(g.N()) {
		made.AddNode(v)
		if g.Loop(v) > 0 {
			made.AddEdge(v, v, g.Loop(v))
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if g.Directed() {
				made.AddEdge(v, g.Targets[arc], g.Forward[arc])
			} else if v < g.Targets[arc] {
				made.AddEdge(v, g.Targets[arc], g.Weight(arc))
			}
		}
	}
	if g.Negative != nil {
		for _, e := range g.Negative.Pairs() {
			made.AddEdge(e.Source, e.Target, -e.Weight)
		}
	}
	made.takeChange()
	return made
}

// AddNode adds a node unless it is there.
func (g *Graph) AddNode(v uint32) {
	for g.Limit() <= v {
		g.links = append(g.links, nil)
	}
	if !g.Has(v) {
		g.noteNode(v)
		g.links[v] = map[uint32]incremental.Link{}
	}
}

// RemoveNode removes a node and its edges, if it is there.
func (g *Graph) RemoveNode(v uint32) {
	if g.Has(v) {
		for u := range g.links[v] {
			g.RemoveEdge(u, v)
		}
		g.noteNode(v)
		g.links[v] = nil
	}
}

// AddEdge adds weight, which may be negative, to the edge from u to v. It adds the nodes and the edge if need be.
func (g *Graph) AddEdge(u, v uint32, weight float64) {
	g.AddNode(u)
	g.AddNode(v)
	g.noteLink(u, v)
	link := g.links[u][v]
	link = incremental.Link{Present: true, Weight: link.Weight - link.Negative + weight, Forward: link.Forward + weight}
	if !g.directed || u == v {
		link.Forward = link.Weight / 2
	}
	link = incremental.NetLink(link.Weight, link.Forward)
	g.links[u][v] = link
	link.Forward = link.Weight - link.Forward
	g.links[v][u] = link
}

// RemoveEdge removes all that joins u and v.
func (g *Graph) RemoveEdge(u, v uint32) {
	if g.Link(u, v).Present {
		g.noteLink(u, v)
		delete(g.links[u], v)
		delete(g.links[v], u)
	}
}

// Limit is above every node's number.
func (g *Graph) Limit() uint32 { return uint32(len(g.links)) }

// Has reports whether v is a node.
func (g *Graph) Has(v uint32) bool { return v < g.Limit() && g.links[v] != nil }

// Degree bounds the number of v's neighbours.
func (g *Graph) Degree(v uint32) int { return len(g.links[v]) }

// Neighbors appends v's neighbours.
func (g *Graph) Neighbors(dst []uint32, v uint32) []uint32 {
	for _, arc := range g.Arcs(nil, v) {
		dst = append(dst, arc.Target)
	}
	return dst
}

// Arcs appends v's arcs.
func (g *Graph) Arcs(dst []graph.Arc, v uint32) []graph.Arc {
	g.Reads += len(g.links[v])
	for _, u := range slices.Sorted(maps.Keys(g.links[v])) {
		link := g.links[v][u]
		if u != v {
			dst = append(dst, graph.Arc{Target: u, Weight: link.Weight, Forward: link.Forward, Negative: link.Negative})
		}
	}
	return dst
}

// Row is Arcs with the weight of v's loops.
func (g *Graph) Row(dst []graph.Arc, v uint32) ([]graph.Arc, float64) {
	return g.Arcs(dst, v), g.Link(v, v).Weight
}

// Pairs gives each edge of positive weight at its larger end.
func (g *Graph) Pairs(dst [][2]uint32, nodes []uint32) [][2]uint32 {
	for _, v := range nodes {
		for _, arc := range g.Arcs(nil, v) {
			if arc.Target < v && arc.Weight > 0 {
				dst = append(dst, [2]uint32{v, arc.Target})
			}
		}
	}
	return dst
}

// ReadAhead does nothing.
func (*Graph) ReadAhead(context.Context, []uint32) error { return nil }

// Link returns what joins u to v.
func (g *Graph) Link(u, v uint32) incremental.Link {
	if !g.Has(u) {
		return incremental.Link{}
	}
	return g.links[u][v]
}

// Compact returns the graph without gaps, and the number here of each of its nodes.
func (g *Graph) Compact() (*graph.Graph, []uint32, error) {
	var (
		nodes []uint32
		edges []graph.Edge
	)
	places := make([]uint32, g.Limit())
	for v := range g.Limit() {
		if g.Has(v) {
			places[v] = uint32(len(nodes))
			nodes = append(nodes, v)
		}
	}
	for _, v := range nodes {
		for u, link := range g.links[v] {
			if g.directed && u != v {
				edges = append(edges, graph.Edge{Source: places[v], Target: places[u], Weight: link.Forward})
			} else if v <= u {
				edges = append(edges, graph.Edge{Source: places[v], Target: places[u], Weight: link.Weight - link.Negative})
			}
		}
	}
	build := graph.NewSigned
	if g.directed {
		build = graph.NewDirected
	}
	compact, err := build(len(nodes), edges)
	return compact, nodes, err
}

func (g *Graph) noteNode(v uint32) {
	if _, noted := g.oldNodes[v]; !noted {
		g.oldNodes[v] = g.Has(v)
	}
}

func (g *Graph) noteLink(u, v uint32) {
	ends := [2]uint32{min(u, v), max(u, v)}
	if _, noted := g.oldLinks[ends]; !noted {
		g.oldLinks[ends] = g.Link(ends[0], ends[1])
	}
}

func (g *Graph) takeChange() (change incremental.Change) {
	for _, v := range slices.Sorted(maps.Keys(g.oldNodes)) {
		if had := g.oldNodes[v]; had && !g.Has(v) {
			change.Removed = append(change.Removed, v)
		} else if !had && g.Has(v) {
			change.Added = append(change.Added, v)
		}
	}
	for ends, before := range g.oldLinks {
		if after := g.Link(ends[0], ends[1]); after != before {
			change.Edges = append(change.Edges, incremental.EdgeChange{U: ends[0], V: ends[1], Before: before, After: after})
		}
	}
	slices.SortFunc(change.Edges, func(a, b incremental.EdgeChange) int {
		return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V))
	})
	clear(g.oldNodes)
	clear(g.oldLinks)
	return change
}
