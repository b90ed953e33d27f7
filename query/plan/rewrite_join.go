package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// join returns a hash join that saves repeating a scan for each row, or nil. What it looks up is the scanned node
// or, failing that, one of its relationships.
func (s *search) join(scan *Scan, count float64) *move {
	if s.NoRewrites || s.single && !s.repeated {
		return nil
	}
	if found := s.joinOn(Pipeline{{scan, count}}, scan, nil, scan.Node); found != nil {
		return found
	}
	for _, rel := range s.left {
		if s.written || rel.Length != nil || rel.From != scan.Node || rel.To == rel.From || s.isBound(rel.To) || s.isBound(rel.Slot) {
			continue
		}
		hop := s.hop(rel, false)
		build := Pipeline{{scan, count}, {&Expand{Hop: hop}, count * s.degree(hop, scan.Labels)}}
		if found := s.joinOn(build, scan, rel, rel.From, rel.Slot, rel.To); found != nil && len(hop.Unlike) == 0 {
			return found
		}
	}
	return nil
}

// joinOn returns a join to the rows of build, if some condition narrows them. Those over its slots alone filter it,
// unless the graph is changing, and the equalities between it and the bound slots are the keys.
func (s *search) joinOn(build Pipeline, scan *Scan, rel *sema.Rel, slots ...sema.Slot) *move {
	op := &HashJoin{Build: build, Slots: slots, TracksWrites: s.written}
	within := func(e *sema.Expr) bool {
		return len(e.Free) > 0 && !e.HasSubquery && !slices.ContainsFunc(e.Free, func(slot sema.Slot) bool { return !slices.Contains(slots, slot) })
	}
	var own []*sema.Expr
	for _, c := range s.waiting {
		if node, _ := labelTest(c.Expr); node != scan.Node && within(c.Expr) && safeToHoist(c.Expr) && !op.TracksWrites {
			own = append(own, c.Expr)
			continue
		}
		for _, test := range comparisons(c.Expr) {
			if c.Op == ast.Equal && !c.Volatile && within(test.subject) && s.ready(test.other) {
				op.Keys, op.Probes = append(op.Keys, test.subject), append(op.Probes, test.other)
			}
		}
	}
	size := build[len(build)-1].Rows
	fanout := size * s.selectivity(own...)
	if len(own) > 0 {
		op.Build = append(op.Build, &Step{&sema.Filter{Conditions: own}, fanout})
	}
	if len(op.Keys) > 0 {
		fanout = nodesPerValue(fanout)
	} else if len(own) == 0 || rel != nil {
		return nil
	}
	return &move{fanout * seekWork, func() {
		s.cost += size * seekWork
		s.multiply(op, fanout)
		s.bindNode(scan.Node, scan.Labels...)
		s.take(func(c condition) bool { return slices.Contains(own, c.Expr) })
		if rel != nil {
			s.place(rel)
		}
	}}
}
