package exec

import (
	"slices"

	"github.com/cgdb/cgdb/storage"
)

// sweep is a breadth-first search along the steps that a walker allows.
type sweep struct {
	*walker
	hop *hop
	// pages holds each visited node's distance plus one. A page is made when it is first needed.
	pages    []*[pageNodes]uint32
	visited  []storage.NodeID
	layer    int // where in visited the nodes at the greatest distance start
	distance int // of those
	held     account

	nodes []storage.NodeID
	taken []step
}

const pageNodes = 1024

func (s *sweep) restart(origin storage.NodeID) {
	s.forget()
	if pages := int(s.tx.NodeLimit())/pageNodes + 1; pages > len(s.pages) {
		s.pages = append(s.pages, make([]*[pageNodes]uint32, pages-len(s.pages))...)
	}
	s.held = s.account()
	s.visit(origin)
}

func (s *sweep) forget() {
	for _, node := range s.visited {
		s.pages[node/pageNodes][node%pageNodes] = 0
	}
	s.held.release()
	s.visited, s.layer, s.distance, s.held = s.visited[:0], 0, 0, account{}
}

// distanceTo returns -1 for a node that has not been visited.
func (s *sweep) distanceTo(node storage.NodeID) int {
	if page := s.pages[node/pageNodes]; page != nil {
		return int(page[node%pageNodes]) - 1
	}
	return -1
}

func (s *sweep) visit(node storage.NodeID) {
	const nodeBytes = 12
	page := &s.pages[node/pageNodes]
	if *page == nil {
		*page = new([pageNodes]uint32)
	}
	(*page)[node%pageNodes] = uint32(s.distance + 1)
	s.visited = append(s.visited, node)
	s.held.charge(nodeBytes)
}

func (s *sweep) frontier() []storage.NodeID { return s.visited[s.layer:] }

// layerAt returns the visited nodes at a distance.
func (s *sweep) layerAt(distance int) []storage.NodeID {
	byDistance := func(node storage.NodeID, distance int) int { return s.distanceTo(node) - distance }
	from, _ := slices.BinarySearchFunc(s.visited, distance, byDistance)
	to, _ := slices.BinarySearchFunc(s.visited, distance+1, byDistance)
	return s.visited[from:to]
}

// nextLayer begins the next distance, and returns the nodes to go on from.
func (s *sweep) nextLayer() []storage.NodeID {
	frontier := s.frontier()
	s.layer, s.distance = len(s.visited), s.distance+1
	return frontier
}

// around returns the node at the end of each step from node. The slice is reused.
func (s *sweep) around(node storage.NodeID) []storage.NodeID {
	s.poll()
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

func (s *sweep) grow() {
	for _, node := range s.nextLayer() {
		for _, other := range s.around(node) {
			if s.distanceTo(other) < 0 {
				s.visit(other)
			}
		}
	}
}
