// Package bfs keeps the state of a breadth-first search, at a cost set by the nodes visited rather than by the graph.
package bfs

import (
	"slices"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/storage"
)

// Layers holds the nodes that a search has visited, by their distance from its origin.
type Layers struct {
	// pages holds each visited node's distance plus one. A page is made when it is first needed.
	pages    []*[pageNodes]uint32
	Visited  []storage.NodeID // in the order of their visits
	layer    int              // where in Visited the nodes at the greatest distance start
	Distance int              // of those
	held     charged.Account
}

const pageNodes = 1024

// Begin starts a search among the nodes below limit.
func (l *Layers) Begin(b *charged.Budget, limit, origin storage.NodeID) {
	l.Forget()
	if pages := int(limit)/pageNodes + 1; pages > len(l.pages) {
		l.pages = append(l.pages, make([]*[pageNodes]uint32, pages-len(l.pages))...)
	}
	l.held = b.NewAccount()
	l.Visit(origin)
}

// Forget ends a search, and keeps its arrays for the next.
func (l *Layers) Forget() {
	for _, node := range l.Visited {
		l.pages[node/pageNodes][node%pageNodes] = 0
	}
	l.held.Release()
	*l = Layers{pages: l.pages, Visited: l.Visited[:0]}
}

// DistanceTo returns -1 for a node that has not been visited.
func (l *Layers) DistanceTo(node storage.NodeID) int {
	if page := l.pages[node/pageNodes]; page != nil {
		return int(page[node%pageNodes]) - 1
	}
	return -1
}

// Visit adds a new node at the present distance.
func (l *Layers) Visit(node storage.NodeID) {
	const nodeBytes = 12
	page := &l.pages[node/pageNodes]
	if *page == nil {
		*page = new([pageNodes]uint32)
	}
	(*page)[node%pageNodes] = uint32(l.Distance + 1)
	l.Visited = append(l.Visited, node)
	l.held.Charge(nodeBytes)
}

// Frontier returns the nodes at the present distance.
func (l *Layers) Frontier() []storage.NodeID { return l.Visited[l.layer:] }

// LayerAt returns the visited nodes at a distance.
func (l *Layers) LayerAt(distance int) []storage.NodeID {
	byDistance := func(node storage.NodeID, distance int) int { return l.DistanceTo(node) - distance }
	from, _ := slices.BinarySearchFunc(l.Visited, distance, byDistance)
	to, _ := slices.BinarySearchFunc(l.Visited, distance+1, byDistance)
	return l.Visited[from:to]
}

// NextLayer begins the next distance, and returns the nodes to go on from.
func (l *Layers) NextLayer() []storage.NodeID {
	frontier := l.Frontier()
	l.layer, l.Distance = len(l.Visited), l.Distance+1
	return frontier
}
