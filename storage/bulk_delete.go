package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// DeleteRels is [Tx.DeleteRel] for many at once, in any order and perhaps repeated. It edits each chunk once, and
// returns how many were still there. It is quickest when they are in the order of an index.
func (tx *Tx) DeleteRels(ctx context.Context, rels []Rel) (deleted int, err error) {
	if err := tx.writeError(); err != nil || len(rels) == 0 {
		return 0, err
	}
	countBefore := tx.RelCount()
	source, postings := tx.findInOrder(rels)
	choose := presentOnce
	if source != nil {
		choose = eachOnce
	}
	removed, err := tx.unlink(ctx, Out, rels, choose)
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
	if _, err := tx.unlink(ctx, In, rels, eachOnce); err != nil {
		return 0, err
	}
	if err := tx.unindex(ctx, rels, source, postings); err != nil {
		return 0, err
	}
	numbers := make([]value.RelID, len(rels))
	for i, r := range rels {
		numbers[i] = r.ID
		tx.typeCounts[r.Type]--
		tx.noteRel(r)
	}
	slices.Sort(numbers)
	tx.numbers.vacated = append(tx.numbers.vacated, numbers...)
	allHeld := func(p *property) bool { return p.count() == countBefore || source != nil && source.reads(p.key) }
	if err := tx.relProps.clear(ctx, tx, numbers, allHeld); err != nil {
		return 0, err
	}
	return len(rels), tx.Err()
}

// findInOrder returns an index that holds all of rels in that order and close together, as when a seek gave them, with
// their postings. That proves that they exist and gives their keys, without reading the chunks that they are spread over.
func (tx *Tx) findInOrder(rels []Rel) (*index, postingList) {
	const passedForOneFound = 32
	for i := range tx.indexes {
		ix := &tx.indexes[i]
		if !ix.coversType(rels[0].Type) {
			continue
		}
		var found postingList
		next, passed := 0, 0
		ix.scan(tx, ix.keyOf(tx, rels[0].ID), func(p posting) bool {
			r := p.rel(ix.Type)
			if r == rels[next] {
				found.add(ix, p.element, p.key, len(rels))
			}
			for next < len(rels) && rels[next] == r { // an undirected pattern gives each twice
				next++
			}
			passed++
			return next < len(rels) && passed < leafPostings+passedForOneFound*next
		})
		if next == len(rels) {
			return ix, found
		}
	}
	return nil, postingList{}
}

// unindex takes relationships out of every index. Their postings in source, which may be nil, are known.
func (tx *Tx) unindex(ctx context.Context, rels []Rel, source *index, postings postingList) error {
	if source != nil {
		if err := source.update(ctx, tx, indexChange{removed: postings}); err != nil {
			return err
		}
	}
	return tx.reindexRels(ctx, len(rels), func(i int) Rel { return rels[i] }, func(ix *index, r Rel) (old, now value.Value) {
		if ix != source {
			old = ix.keyOf(tx, r.ID)
		}
		return old, now
	})
}

// eachOnce drops the repeats from sorted arcs.
func eachOnce(_ *Tx, _ uint32, arcs []arc) []arc { return slices.Compact(arcs) }

// presentOnce also drops those that a segment's outgoing arcs lack.
func presentOnce(tx *Tx, segment uint32, arcs []arc) []arc {
	c := tx.arcs[Out].chunk(tx, segment)
	return slices.DeleteFunc(slices.Compact(arcs), func(a arc) bool { return !containsArc(c, a) })
}

// unlink takes out of one direction's adjacency the arcs of rels that choose keeps, and returns them by segment.
func (tx *Tx) unlink(ctx context.Context, d Direction, rels []Rel, choose func(*Tx, uint32, []arc) []arc) (bySegment [][]arc, err error) {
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
		arcs := bySegment[segments[i]]
		slices.SortFunc(arcs, compareArcs)
		arcs = choose(tx, segments[i], arcs)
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
