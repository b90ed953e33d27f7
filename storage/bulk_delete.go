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
	if rels, err = tx.unlink(ctx, Out, rels); err != nil {
		return 0, err
	}
	if _, err := tx.unlink(ctx, In, rels); err != nil {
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

// unlink takes relationships out of one direction's adjacency, and returns those that it found there.
func (tx *Tx) unlink(ctx context.Context, d Direction, rels []Rel) (found []Rel, err error) {
	bySegment := make([][]arc, tx.nodeLimit/ChunkNodes+1)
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
		arcs = slices.DeleteFunc(slices.Compact(arcs), func(a arc) bool { return !arcsIn(c, a.row).contains(a) })
		for _, a := range arcs {
			edits = append(edits, edit[arc]{a, true})
		}
		bySegment[segments[i]] = arcs
		return edits, nil
	})
	found = make([]Rel, 0, len(rels))
	for _, segment := range segments {
		for _, a := range bySegment[segment] {
			found = append(found, a.relationship(segment*ChunkNodes+a.row, d))
		}
	}
	t.count -= len(found)
	return found, cmp.Or(err, tx.Err())
}
