package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// DeleteRels is [Tx.DeleteRel] for many at once, in any order and perhaps repeated. It edits each chunk once, and
// returns how many were still there.
func (tx *Tx) DeleteRels(ctx context.Context, rels []Rel) (deleted int, err error) {
	if err := tx.writeError(); err != nil || len(rels) == 0 {
		return 0, err
	}
	removed, err := tx.unlink(ctx, Out, rels, presentOnce)
	if err != nil {
		return 0, err
	}
	rels = make([]Rel, 0, len(rels))
	for segment, arcs := range removed {
		for _, a := range arcs {
			rels = append(rels, a.relationship(uint32(segment)*ChunkNodes+a.row, Out))
		}
	}
	// What one direction held, the other holds too.
	if _, err := tx.unlink(ctx, In, rels, func(_ *chunk[arc, segment], arcs []arc) []arc { return arcs }); err != nil {
		return 0, err
	}
	err = tx.reindexRels(ctx, len(rels), func(i int) Rel { return rels[i] }, func(ix *index, r Rel) (old, now value.Value) {
		return ix.keyOf(tx, r.ID), value.Null
	})
	if err != nil {
		return 0, err
	}
	numbers := make([]value.RelID, len(rels))
	for i, r := range rels {
		numbers[i] = r.ID
		tx.typeCounts[r.Type]--
		tx.noteRel(r)
	}
	slices.Sort(numbers)
	for key := range tx.relColumns {
		if err := tx.relColumns[key].clear(ctx, tx, numbers); err != nil {
			return 0, err
		}
	}
	return len(rels), tx.Err()
}

// presentOnce drops from sorted arcs the repeats, and those that c lacks.
func presentOnce(c *chunk[arc, segment], arcs []arc) []arc {
	return slices.DeleteFunc(slices.Compact(arcs), func(a arc) bool { return !arcsIn(c, a.row).contains(a) })
}

// unlink takes out of one direction's adjacency the arcs of rels that choose keeps, and returns them by segment.
func (tx *Tx) unlink(ctx context.Context, d Direction, rels []Rel, choose func(*chunk[arc, segment], []arc) []arc) (bySegment [][]arc, err error) {
	bySegment = make([][]arc, tx.nodeLimit/ChunkNodes+1)
	var segments []uint32
	for _, r := range rels {
		node, a := arcOf(r, d)
		if bySegment[node/ChunkNodes] == nil {
			segments = append(segments, node/ChunkNodes)
		}
		bySegment[node/ChunkNodes] = append(bySegment[node/ChunkNodes], a)
	}
	t := &tx.arcs[d]
	err = t.applyEach(ctx, tx, segments, func(_, i int, edits []edit[arc]) ([]edit[arc], error) {
		c, arcs := t.chunk(tx, segments[i]), bySegment[segments[i]]
		slices.SortFunc(arcs, compareArcs)
		arcs = choose(c, arcs)
		for _, a := range arcs {
			edits = append(edits, edit[arc]{a, true})
		}
		bySegment[segments[i]] = arcs
		return edits, nil
	})
	for _, segment := range segments {
		t.count -= len(bySegment[segment])
	}
	return bySegment, cmp.Or(err, tx.Err())
}
