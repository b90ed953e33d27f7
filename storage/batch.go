package storage

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// GatherNodeProperty sets dst[i] to a property of nodes[i]. It is quickest when neighbouring items are near in number.
func (tx *Tx) GatherNodeProperty(dst []value.Value, nodes []NodeID, key KeyID) {
	tx.nodeColumns.gather(tx, dst, nodes, key)
}

// GatherRelProperty is [Tx.GatherNodeProperty] for relationships.
func (tx *Tx) GatherRelProperty(dst []value.Value, rels []value.RelID, key KeyID) {
	tx.relColumns.gather(tx, dst, rels, key)
}

func (cs columns) gather(tx *Tx, dst []value.Value, places []uint32, key KeyID) {
	if int(key) >= len(cs) {
		clear(dst[:len(places)])
		return
	}
	for t := &cs[key]; len(places) > 0; {
		number := places[0] / columnSlots
		c := t.chunk(tx, number)
		done := c.base.Gather(dst, places, number*columnSlots, columnSlots)
		for i := 0; len(c.patch) > 0 && i < done; i++ {
			if slot := places[i] % columnSlots; c.touches(slot) {
				dst[i] = valueAt(c, slot)
			}
		}
		dst, places = dst[done:], places[done:]
	}
}

// Arcs holds relationships in columns, each as one of its nodes sees it.
type Arcs struct {
	Nodes, Neighbors []NodeID
	Rels             []value.RelID
	Types            []uint32 // each is a TypeID
}

// AppendArcs appends to dst what [Tx.AppendRels] gives for each of the nodes, which must be in increasing order.
// A run of consecutive nodes is unpacked at once.
func (tx *Tx) AppendArcs(dst *Arcs, nodes []NodeID, d Direction, types []TypeID) {
	for len(nodes) > 0 {
		arcs, done := tx.arcs[d].of(tx, nodes[0]), 1
		if len(arcs.patch) > 0 || !arcs.allOfTypes(types) {
			arcs.each(func(a arc) {
				if a.hasType(types) {
					dst.Nodes, dst.Neighbors = append(dst.Nodes, nodes[0]), append(dst.Neighbors, a.neighbor)
					dst.Rels, dst.Types = append(dst.Rels, a.rel), append(dst.Types, a.relType)
				}
			})
			nodes = nodes[1:]
			continue
		}
		c, end := tx.arcs[d].chunk(tx, nodes[0]/ChunkNodes), arcs.to
		dst.Nodes = appendCopies(dst.Nodes, nodes[0], end-arcs.from)
		for row := arcs.row + 1; done < len(nodes) && nodes[done] == nodes[done-1]+1 && row < c.base.rows && !c.touches(row); row++ {
			next := int(c.base.offsets.At(int(row) + 1))
			dst.Nodes, end = appendCopies(dst.Nodes, nodes[done], next-end), next
			done++
		}
		if end > arcs.from {
			dst.Neighbors = c.base.neighbors.AppendRange(dst.Neighbors, arcs.from, end)
			dst.Rels, dst.Types = c.base.rels.AppendRange(dst.Rels, arcs.from, end), c.base.types.AppendRange(dst.Types, arcs.from, end)
		}
		nodes = nodes[done:]
	}
}

func appendCopies(dst []uint32, item uint32, count int) []uint32 {
	start := len(dst)
	dst = slices.Grow(dst, count)[:start+count]
	for i := start; i < len(dst); i++ {
		dst[i] = item
	}
	return dst
}
