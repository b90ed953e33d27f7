package storage

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// Direction picks a node's outgoing or incoming relationships. A loop is among both.
type Direction uint8

// The directions.
const (
	Out Direction = iota
	In
)

// RelLimit returns a number above that of every relationship. Deleted ones leave gaps, which later ones fill.
func (tx *Tx) RelLimit() value.RelID { return tx.relLimit }

// RelCount returns the number of relationships.
func (tx *Tx) RelCount() int { return tx.arcs[Out].count }

// TypeCount returns the number of relationships of a type.
func (tx *Tx) TypeCount(t TypeID) int { return countAt(tx.typeCounts, int(t)) }

// allOfTypes reports whether it is plain, without reading them, that all the arcs have one of the types.
func (l arcList) allOfTypes(types []TypeID) bool {
	if types == nil {
		return true
	}
	only, uniform := l.base.types.Constant()
	return uniform && slices.Contains(types, TypeID(only)) &&
		!slices.ContainsFunc(l.patch, func(e edit[arc]) bool { return !e.entry.hasType(types) })
}

func (a arc) hasType(types []TypeID) bool {
	return types == nil || slices.Contains(types, TypeID(a.relType))
}

// Degree counts a node's relationships in one direction. Here and below, nil types mean any type.
func (tx *Tx) Degree(node NodeID, d Direction, types []TypeID) int {
	arcs := tx.arcs[d].of(tx, node)
	if arcs.allOfTypes(types) {
		return arcs.size()
	}
	degree := 0
	arcs.each(func(a arc) {
		if a.hasType(types) {
			degree++
		}
	})
	return degree
}

// AppendNeighbors appends the other end of each of a node's relationships, in increasing order.
func (tx *Tx) AppendNeighbors(dst []NodeID, node NodeID, d Direction, types []TypeID) []NodeID {
	c, row := tx.arcs[d].chunk(tx, node/ChunkNodes), node%ChunkNodes
	if types == nil && !c.touches(row) { // making the list would take as long as reading a short row
		from, to := c.base.span(row)
		return c.base.neighbors.AppendRange(dst, from, to)
	}
	arcs := arcsIn(c, row)
	if len(arcs.patch) == 0 && arcs.allOfTypes(types) {
		return arcs.base.neighbors.AppendRange(dst, arcs.from, arcs.to)
	}
	arcs.each(func(a arc) {
		if a.hasType(types) {
			dst = append(dst, a.neighbor)
		}
	})
	return dst
}

// AppendRels appends a node's relationships, ordered by their other ends and then their numbers.
func (tx *Tx) AppendRels(dst []Rel, node NodeID, d Direction, types []TypeID) []Rel {
	return tx.arcs[d].of(tx, node).appendRels(dst, node, d, types)
}

// relsOfType yields every relationship of a type, in order of source.
func (tx *Tx) relsOfType(t TypeID) iter.Seq[Rel] {
	return func(yield func(Rel) bool) {
		var rels []Rel
		types := []TypeID{t}
		for node := range tx.nodeLimit {
			rels = tx.AppendRels(rels[:0], node, Out, types)
			for _, r := range rels {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// AppendRelsBetween appends the relationships that point from source to target, found by binary search.
func (tx *Tx) AppendRelsBetween(dst []Rel, source, target NodeID, types []TypeID) []Rel {
	return tx.arcs[Out].of(tx, source).toward(target).appendRels(dst, source, Out, types)
}

func (l arcList) appendRels(dst []Rel, node NodeID, d Direction, types []TypeID) []Rel {
	if only, uniform := l.base.types.Constant(); uniform && len(l.patch) == 0 && l.allOfTypes(types) {
		for i := l.from; i < l.to; i++ {
			a := arc{neighbor: uint32(l.base.neighbors.At(i)), rel: uint32(l.base.rels.At(i)), relType: uint32(only)}
			dst = append(dst, a.relationship(node, d))
		}
		return dst
	}
	l.each(func(a arc) {
		if a.hasType(types) {
			dst = append(dst, a.relationship(node, d))
		}
	})
	return dst
}

func (a arc) relationship(node NodeID, d Direction) Rel {
	if d == In {
		node, a.neighbor = a.neighbor, node
	}
	return Rel{ID: a.rel, Source: node, Target: a.neighbor, Type: TypeID(a.relType)}
}

// arcOf returns the node that holds r in one direction, and its record of r.
func arcOf(r Rel, d Direction) (NodeID, arc) {
	if d == In {
		r.Source, r.Target = r.Target, r.Source
	}
	return r.Source, arc{r.Source % ChunkNodes, r.Target, r.ID, uint32(r.Type)}
}

// RelExists reports whether r has been created and not deleted.
func (tx *Tx) RelExists(r Rel) bool {
	node, a := arcOf(r, Out)
	return containsArc(tx.arcs[Out].chunk(tx, node/ChunkNodes), a)
}

// CreateRel adds a relationship between two nodes.
func (tx *Tx) CreateRel(source, target NodeID, t TypeID) (Rel, error) {
	if err := cmp.Or(tx.writeError(), tx.requireNode(source), tx.requireNode(target)); err != nil {
		return Rel{}, err
	}
	numbers, err := tx.numberRels(context.Background(), 1)
	if err != nil {
		return Rel{}, err
	}
	r := Rel{ID: numbers.at(0), Source: source, Target: target, Type: t}
	tx.link(r, false)
	tx.typeCounts = addAt(tx.typeCounts, int(t), 1)
	return r, tx.Err()
}

// DeleteRel removes a relationship and its properties, if it is still there.
func (tx *Tx) DeleteRel(r Rel) error {
	if err := tx.writeError(); err != nil || !tx.RelExists(r) {
		return err
	}
	err := tx.reindex(relElement(r), func(ix *index) (old, now value.Value) {
		if ix.coversType(r.Type) {
			old = ix.keyOf(tx, r.ID)
		}
		return old, now
	})
	if err != nil {
		return err
	}
	for _, key := range tx.relProps.vacate(tx, r.ID) {
		tx.relProps.set(tx, r.ID, key, value.Null)
	}
	tx.link(r, true)
	tx.typeCounts[r.Type]--
	tx.numbers.vacated = append(tx.numbers.vacated, r.ID)
	return tx.Err()
}

func (tx *Tx) link(r Rel, gone bool) {
	for _, d := range [...]Direction{Out, In} {
		node, a := arcOf(r, d)
		tx.arcs[d].change(tx, node, a, gone)
	}
	tx.noteRel(r)
}
