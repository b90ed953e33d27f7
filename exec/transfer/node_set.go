package transfer

import (
	"github.com/cgdb/cgdb/internal/spill"
)

// heldForNodes is the subject of an error for a lack of memory.
const heldForNodes = "the import, with a few bytes for each of its nodes,"

// nodeSet has a bit for each node, or for each place.
type nodeSet []uint64

func newNodeSet(room *spill.Room, limit uint32) nodeSet {
	return spill.ReserveResident[uint64](room, int(limit/64)+1, heldForNodes)[:limit/64+1]
}

func (s nodeSet) add(node uint32) { s[node/64] |= 1 << (node % 64) }

func (s nodeSet) has(node uint32) bool { return s[node/64]&(1<<(node%64)) != 0 }

func (l *loader) newPlaceSet() nodeSet { return newNodeSet(l.room, uint32(l.graph.NodeCount())) }

// byPlace makes an array with an item for each place. Rows that describe nodes, or that must find stored ones, read it
// in no order. Otherwise it need not be in memory.
func (l *loader) byPlace() []uint32 {
	if len(l.graph.Nodes) > 0 || l.tx.NodeCount() > 0 {
		return spill.Resident[uint32](l.room, l.graph.NodeCount(), heldForNodes)
	}
	return spill.Make[uint32](l.room, l.graph.NodeCount())
}

func fill[T any](items []T, item T) []T {
	for i := range items {
		items[i] = item
	}
	return items
}
