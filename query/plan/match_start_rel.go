package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// startAtRel returns the best way to bind a relationship and its ends from an index, or nil. With onlyOne it must find
// at most one.
func (s *search) startAtRel(rel *sema.Rel, onlyOne bool) (best *move) {
	if rel.Length != nil || s.isBound(rel.Slot) {
		return nil
	}
	for _, index := range s.indexes {
		if !index.OfRels || !s.hasOnlyType(rel, index.Label) {
			continue
		}
		tests, size := s.readyComparisons(), float64(max(s.stats.Rels(index.Label), 1))
		for _, test := range tests {
			if q := seekFor(index, size, rel.Slot, test, tests); q != nil && (q.FindsOne() || !onlyOne) {
				best = cheaper(best, s.seekRels(rel, q))
			}
		}
	}
	return best
}

// hasOnlyType reports whether all that rel can match are of one type.
func (s *search) hasOnlyType(rel *sema.Rel, relType string) bool {
	if len(rel.Types) == 0 {
		return !s.written && s.stats.OnlyType(relType)
	}
	return len(rel.Types) == 1 && rel.Types[0] == relType
}

func (s *search) seekRels(rel *sema.Rel, q *candidateSeek) *move {
	fanout := q.count
	if rel.Direction == ast.Either {
		fanout *= 2
	}
	score := fanout * seekWork
	if q.FindsOne() {
		score = -0.5 // ahead of any hop, since even two known nodes may have countless relationships between them
	}
	return &move{score, func() {
		s.cost += s.rows * fanout * seekWork
		op := &SeekRels{Seek: *q.Seek, Ends: Ends{Hop: s.hop(rel, false), FromBound: s.isBound(rel.From)}}
		answered := s.takeAnswered(q)
		if !q.FindsOne() {
			op.Otherwise = s.scanRels(rel, answered, fanout)
		}
		s.multiply(op, fanout)
		s.place(rel)
	}}
}

// scanRels finds without an index the relationships, between unbound nodes, that meet the conditions.
func (s *search) scanRels(rel *sema.Rel, conditions []*sema.Expr, passing float64) Pipeline {
	hop := s.hop(rel, s.nodes(s.labels(rel.To)...) < s.nodes(s.labels(rel.From)...))
	scan := &Scan{Node: hop.From, Labels: slices.DeleteFunc(s.labels(hop.From), s.everywhere)}
	nodes := s.rows * s.nodes(scan.Labels...)
	return Pipeline{
		{scan, nodes},
		{&Expand{Hop: hop}, nodes * s.degree(hop, scan.Labels)},
		{&sema.Filter{Conditions: conditions}, s.rows * passing},
	}
}
