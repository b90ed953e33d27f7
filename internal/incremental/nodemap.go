package incremental

import "github.com/cgdb/cgdb/internal/alloc"

// NodeMap gives numbers to some of a graph's nodes. It is a map for a few, and an array for many.
type NodeMap struct {
	few  map[uint32]uint32
	many []uint32 // one more than the number, or 0
}

// NewNodeMap makes room for about so many of the nodes below limit.
func NewNodeMap(expected int, limit uint32) NodeMap {
	const sparse = 256 // clearing this many entries costs less than reading one node
	if expected < int(limit/sparse) {
		return NodeMap{few: make(map[uint32]uint32, expected)}
	}
	return NodeMap{many: alloc.Make[uint32](limit)}
}

// Get returns a node's number, if it has one.
func (m NodeMap) Get(v uint32) (number uint32, found bool) {
	if m.few != nil {
		number, found = m.few[v]
		return number, found
	}
	return m.many[v] - 1, m.many[v] != 0
}

// Set gives a node a number, which must not be [None].
func (m NodeMap) Set(v, number uint32) {
	if m.few != nil {
		m.few[v] = number
	} else {
		m.many[v] = number + 1
	}
}
