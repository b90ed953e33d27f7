package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// join returns a hash join that saves repeating a scan for each row, or nil. Its keys are of the scanned node or,
// failing that, of one of its relationships.
func (s *search) join(scan *Scan, count float64) *move {
	if s.NoRewrites || s.single && !s.repeated {
		return nil
	}
	op := &HashJoin{Build: Pipeline{{scan, count}}, Slots: []sema.Slot{scan.Node}, Follow: s.written}
	if s.findKeys(op) {
		return s.joining(op, scan, nil)
	}
	for _, rel := range s.left {
		if s.written || rel.Length != nil || rel.From != scan.Node || rel.To == rel.From || s.isBound(rel.To) || s.isBound(rel.Slot) {
			continue
		}
		hop := s.hop(rel, false)
		if op.Slots = []sema.Slot{rel.From, rel.Slot, rel.To}; len(hop.Unlike) == 0 && s.findKeys(op) {
			op.Build = append(op.Build, &Step{&Expand{Hop: hop}, count * s.degree(hop, scan.Labels)})
			return s.joining(op, scan, rel)
		}
	}
	return nil
}

// findKeys gives op the equalities that have one side over its slots alone and the other over bound ones.
func (s *search) findKeys(op *HashJoin) bool {
	for _, c := range s.waiting {
		if c.Op != ast.Equal || c.Volatile {
			continue
		}
		for _, test := range comparisons(c.Expr) {
			foreign := slices.ContainsFunc(test.subject.Free, func(slot sema.Slot) bool { return !slices.Contains(op.Slots, slot) })
			if !foreign && len(test.subject.Free) > 0 && !test.subject.HasSubquery && s.ready(test.other) {
				op.Keys, op.Probes = append(op.Keys, test.subject), append(op.Probes, test.other)
			}
		}
	}
	return len(op.Keys) > 0
}

func (s *search) joining(op *HashJoin, scan *Scan, rel *sema.Rel) *move {
	size := op.Build[len(op.Build)-1].Rows
	return &move{sharing(size) * seekWork, func() {
		s.cost += size * seekWork
		s.multiply(op, sharing(size))
		s.found(scan.Node, scan.Labels...)
		if rel != nil {
			s.place(rel)
		}
	}}
}
