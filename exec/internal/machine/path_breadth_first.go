package machine

import (
	"github.com/cgdb/cgdb/exec/internal/bfs"
	"github.com/cgdb/cgdb/storage"
)

// breadthFirst is a breadth-first search along the steps that a walker allows.
type breadthFirst struct {
	*walker
	bfs.Layers
	hop *hop

	nodes []storage.NodeID
	taken []step
}

func (s *breadthFirst) restart(origin storage.NodeID) { s.Begin(&s.budget, s.tx.NodeLimit(), origin) }

// neighborsOf returns the node at the end of each step from node. The slice is reused.
func (s *breadthFirst) neighborsOf(node storage.NodeID) []storage.NodeID {
	s.Poll()
	if !s.hasTests() {
		s.nodes = s.hop.neighbors(s.nodes[:0], node)
		return s.nodes
	}
	s.rels = s.hop.rels(s.rels[:0], node)
	s.nodes, s.taken = s.nodes[:0], s.steps(s.taken[:0], node)
	for _, taken := range s.taken {
		s.nodes = append(s.nodes, taken.node)
	}
	return s.nodes
}

func (s *breadthFirst) visitNextLayer() {
	for _, node := range s.NextLayer() {
		for _, other := range s.neighborsOf(node) {
			if s.DistanceTo(other) < 0 {
				s.Visit(other)
			}
		}
	}
}
