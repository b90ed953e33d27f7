package storage

import "slices"

// AddDegrees adds to dst[i] what [Tx.Degree] gives for nodes[i]. It is quickest when neighbouring items are near in number.
func (tx *Tx) AddDegrees(dst []uint32, nodes []NodeID, d Direction, types []TypeID) {
	var unpacked []uint32
	for i := 0; i < len(nodes); {
		number := nodes[i] / ChunkNodes
		c := tx.arcs[d].chunk(tx, number)
		allCount := arcList{base: &c.base}.allOfTypes(types)
		for ; i < len(nodes) && nodes[i]/ChunkNodes == number; i++ {
			row := nodes[i] % ChunkNodes
			switch from, to := c.base.span(row); {
			case c.touches(row):
				dst[i] += uint32(tx.Degree(nodes[i], d, types))
			case allCount || from == to:
				dst[i] += uint32(to - from)
			default:
				unpacked = c.base.types.AppendRange(unpacked[:0], from, to)
				for _, t := range unpacked {
					if slices.Contains(types, TypeID(t)) {
						dst[i]++
					}
				}
			}
		}
	}
}

// SubtractLoops takes from dst[i] the relationships that lead from nodes[i] to itself, which both directions count.
func (tx *Tx) SubtractLoops(dst []uint32, nodes []NodeID, types []TypeID) {
	for i := 0; i < len(nodes); {
		number := nodes[i] / ChunkNodes
		c := tx.arcs[Out].chunk(tx, number)
		for ; i < len(nodes) && nodes[i]/ChunkNodes == number; i++ {
			node, row := nodes[i], nodes[i]%ChunkNodes
			from, to := c.base.span(row)
			at := c.base.neighbors.Search(from, to, uint64(node))
			if !c.touches(row) && (at == to || c.base.neighbors.At(at) != uint64(node)) {
				continue
			}
			arcsIn(c, row).toward(node).each(func(a arc) {
				if a.hasType(types) {
					dst[i]--
				}
			})
		}
	}
}
