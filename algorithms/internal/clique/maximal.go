package clique

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// manyCandidates is the number past which loading a root's matrix costs far more than a look at its lists.
const manyCandidates = 64

// Maximal calls visit with the increasing nodes of each maximal clique that has at least minSize, and stops at its
// first error. The slice is reused. The search is Bron and Kerbosch's, with pivots and in degeneracy order.
func Maximal(ctx context.Context, g *graph.Graph, minSize, workers int, visit func(nodes []uint32) error) error {
	o, err := Orient(ctx, g, minSize-1, workers)
	if err != nil {
		return err
	}
	s := &maximalSearch{matrix: NewMatrix(o), minSize: minSize, visit: visit}
	var higher []uint32
	for root, v := range o.Nodes {
		lower := o.Lower(uint32(root))
		if len(lower)+1 < minSize {
			continue
		}
		if len(lower) > manyCandidates && ctx.Err() != nil {
			return ctx.Err()
		}
		higher = higher[:0]
		for _, u := range g.Neighbors(v) {
			if rank := o.Ranks[u]; int(rank) > root && int(rank) < len(o.Nodes) {
				higher = append(higher, rank)
			}
		}
		// In a large clique, each root but the last would load most of it only to find nothing.
		if len(lower) > manyCandidates && len(higher) > 0 && isSubset(lower, o.Lower(slices.Min(higher))) {
			continue
		}
		s.matrix.Load(lower, higher)
		s.clique = append(s.clique[:0], v)
		s.excluded = s.excluded[:0]
		for i := range higher {
			s.excluded = append(s.excluded, len(lower)+i)
		}
		s.sets = slices.Grow(s.sets[:0], 2*(len(lower)+1)*s.matrix.Words)
		s.set(0).Fill(len(lower))
		if err := s.extend(ctx, len(lower), 0); err != nil {
			return err
		}
	}
	return nil
}

// isSubset reports whether one increasing list is within another.
func isSubset(part, whole []uint32) bool {
	for _, v := range whole {
		if len(part) > 0 && part[0] == v {
			part = part[1:]
		}
	}
	return len(part) == 0
}

type maximalSearch struct {
	matrix         *Matrix
	minSize, steps int
	visit          func([]uint32) error
	clique, sorted []uint32
	sets           []uint64 // the candidates and the branches at each depth
	excluded       []int    // at each depth, the rows that are linked to the whole clique but may not join it
}

func (s *maximalSearch) set(i int) Set { return s.sets[i*s.matrix.Words : (i+1)*s.matrix.Words] }

// extend visits the cliques that grow from the present one by its size candidates. Its excluded rows start at from.
func (s *maximalSearch) extend(ctx context.Context, size, from int) error {
	s.steps++
	if s.steps%1024 == 1 && ctx.Err() != nil {
		return ctx.Err()
	}
	if len(s.clique)+size < s.minSize || size == 0 && from < len(s.excluded) {
		return nil
	}
	if size == 0 {
		s.sorted = append(s.sorted[:0], s.clique...)
		slices.Sort(s.sorted)
		return s.visit(s.sorted)
	}
	depth := len(s.clique) - 1
	candidates, branches := s.set(2*depth), s.set(2*depth+1)
	pivot, most := -1, -1
	for _, row := range s.excluded[from:] {
		if degree := branches.Intersect(candidates, s.matrix.Row(row)); degree == size {
			return nil
		} else if degree > most {
			pivot, most = row, degree
		}
	}
	if most < size-1 {
		if row := s.matrix.Pivot(candidates, size); branches.Intersect(candidates, s.matrix.Row(row)) > most {
			pivot = row
		}
	}
	for w, word := range s.matrix.Row(pivot) {
		branches[w] = candidates[w] &^ word
	}
	for row := range branches.All {
		end := len(s.excluded)
		for _, other := range s.excluded[from:end] {
			if s.matrix.Row(other).Has(row) {
				s.excluded = append(s.excluded, other)
			}
		}
		s.clique = append(s.clique, s.matrix.graph.Nodes[s.matrix.Ranks[row]])
		if err := s.extend(ctx, s.set(2*depth+2).Intersect(candidates, s.matrix.Row(row)), end); err != nil {
			return err
		}
		s.clique = s.clique[:depth+1]
		s.excluded = append(s.excluded[:end], row)
		candidates.Remove(row)
	}
	return nil
}
