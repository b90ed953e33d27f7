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
