package storage

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

// GatherNodeProperty fills dst with a property of each of the nodes, of which there must be some. It is quickest when
// neighbouring items are near in number.
func (tx *Tx) GatherNodeProperty(dst *value.Column, nodes []NodeID, key KeyID) {
	tx.nodeProps.of(key).gather(tx, dst, nodes)
}

// GatherRelProperty is [Tx.GatherNodeProperty] for relationships.
func (tx *Tx) GatherRelProperty(dst *value.Column, rels []value.RelID, key KeyID) {
	tx.relProps.of(key).gather(tx, dst, rels)
}

func (p *property) gather(tx *Tx, dst *value.Column, places []uint32) {
	kind := p.small.chunk(tx, places[0]/columnSlots).base.Scalars()
	if kind != value.KindNull && p.small.gatherWords(tx, dst, places, kind) {
		return
	}
	values := dst.SetValues(len(places))
	if p.count() == 0 {
		clear(values)
		return
	}
	if p.large == nil || p.large.addresses.count < p.small.count {
		p.small.gatherValues(tx, values, places)
		for i := 0; p.large != nil && i < len(values); i++ {
			if values[i].IsNull() {
				values[i] = p.large.get(tx, places[i])
			}
		}
		return
	}
	p.gatherMostlyLarge(tx, values, places)
}

func (p *property) gatherMostlyLarge(tx *Tx, values []value.Value, places []uint32) {
	p.large.addresses.gatherValues(tx, values, places)
	var block *chunk[field, codec.Vector]
	var last uint32
	for i, address := range values {
		if address.IsNull() {
			values[i] = p.small.get(tx, places[i])
			continue
		}
		number, slot := splitAddress(address.Bits())
		if block == nil || number != last {
			block, last = p.large.blocks.chunk(tx, number), number
		}
		values[i] = valueAt(block, slot)
	}
}

// gatherWords gives up at a value of another kind.
func (t *column) gatherWords(tx *Tx, dst *value.Column, places []uint32, kind value.Kind) bool {
	dst.SetWords(kind, len(places))
	for row := 0; len(places) > 0; {
		number := places[0] / columnSlots
		c, done := t.chunk(tx, number), 0
		if c.base.Scalars() == kind {
			done = c.base.GatherWords(dst, row, places, number*columnSlots)
		}
		inBase := done > 0
		done = max(done, 1)
		for i := 0; i < done && (len(c.patch) > 0 || !inBase); i++ {
			if slot := places[i] % columnSlots; !inBase || c.touches(slot) {
				v := valueAt(c, slot)
				if v.Kind() != kind || !v.IsFlat() {
					return false
				}
				dst.SetFlat(row+i, v)
			}
		}
		row, places = row+done, places[done:]
	}
	return true
}

func (t *column) gatherValues(tx *Tx, dst []value.Value, places []uint32) {
	for len(places) > 0 {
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

// NodePropertyBounds returns integers or moments between which a property lies for all the nodes from first to last,
// if it can tell that without reading their values.
func (tx *Tx) NodePropertyBounds(first, last NodeID, key KeyID) (low, high value.Value, known bool) {
	if last-first > columnSlots {
		return low, high, false
	}
	for number := first / columnSlots; number <= last/columnSlots; number++ {
		c, start := tx.nodeProps.of(key).small.chunk(tx, number), number*columnSlots
		least, most, known := c.base.Bounds(max(first, start)-start, min(last-start, columnSlots-1))
		if !known || len(c.patch) > 0 || !low.IsNull() && low.Kind() != least.Kind() {
			return low, high, false
		}
		if low.IsNull() || value.Order(least, low) < 0 {
			low = least
		}
		if high.IsNull() || value.Order(most, high) > 0 {
			high = most
		}
	}
	return low, high, true
}

// Arcs holds relationships in columns, each as one of its nodes sees it.
type Arcs struct {
	Nodes, Neighbors []NodeID
	Rels             []value.RelID
	Types            []uint32 // each is a TypeID

	// These leave a column empty, which saves unpacking it.
	NoNeighbors, NoRels, NoTypes bool

	kept []uint32
}

// Reset empties the columns.
func (a *Arcs) Reset() {
	a.Nodes, a.Neighbors, a.Rels, a.Types = a.Nodes[:0], a.Neighbors[:0], a.Rels[:0], a.Types[:0]
}

// Add appends one row.
func (a *Arcs) Add(node, neighbor NodeID, rel value.RelID, relType uint32) {
	a.Nodes = append(a.Nodes, node)
	if !a.NoNeighbors {
		a.Neighbors = append(a.Neighbors, neighbor)
	}
	if !a.NoRels {
		a.Rels = append(a.Rels, rel)
	}
	if !a.NoTypes {
		a.Types = append(a.Types, relType)
	}
}

// AppendArcs appends to dst what [Tx.AppendRels] gives for each of the nodes, which must be in increasing order.
// A run of consecutive nodes is unpacked at once.
func (tx *Tx) AppendArcs(dst *Arcs, nodes []NodeID, d Direction, types []TypeID) {
	for len(nodes) > 0 {
		arcs, done := tx.arcs[d].of(tx, nodes[0]), 1
		if len(arcs.patch) > 0 {
			arcs.each(func(a arc) {
				if a.hasType(types) {
					dst.Add(nodes[0], a.neighbor, a.rel, a.relType)
				}
			})
			nodes = nodes[1:]
			continue
		}
		c, start, end := tx.arcs[d].chunk(tx, nodes[0]/ChunkNodes), len(dst.Nodes), arcs.to
		dst.Nodes = appendCopies(dst.Nodes, nodes[0], end-arcs.from)
		for row := arcs.row + 1; done < len(nodes) && nodes[done] == nodes[done-1]+1 && row < c.base.rows && !c.touches(row); row++ {
			next := int(c.base.offsets.At(int(row) + 1))
			dst.Nodes, end = appendCopies(dst.Nodes, nodes[done], next-end), next
			done++
		}
		if !dst.NoNeighbors {
			dst.Neighbors = c.base.neighbors.AppendRange(dst.Neighbors, arcs.from, end)
		}
		if !dst.NoRels {
			dst.Rels = c.base.rels.AppendRange(dst.Rels, arcs.from, end)
		}
		if !dst.NoTypes {
			dst.Types = c.base.types.AppendRange(dst.Types, arcs.from, end)
		}
		if !arcs.allOfTypes(types) {
			dst.keepTypes(start, &c.base.types, arcs.from, types)
		}
		nodes = nodes[done:]
	}
}

// keepTypes drops the rows from start on that are of other types. Their types are in stored, from first on.
func (a *Arcs) keepTypes(start int, stored *codec.Ints, first int, types []TypeID) {
	a.kept = stored.AppendRange(a.kept[:0], first, first+len(a.Nodes)-start)
	count := 0
	for row, relType := range a.kept {
		a.kept[count] = uint32(row)
		if slices.Contains(types, TypeID(relType)) {
			count++
		}
	}
	a.Keep(start, a.kept[:count])
}

// Keep drops the rows from start on but for those listed, which are counted from there and must be in order.
func (a *Arcs) Keep(start int, rows []uint32) {
	for _, column := range [...]*[]uint32{&a.Nodes, &a.Neighbors, &a.Rels, &a.Types} {
		if len(*column) > start+len(rows) {
			items := (*column)[start:]
			for to, from := range rows {
				items[to] = items[from]
			}
			*column = (*column)[:start+len(rows)]
		}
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
