package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// reachOnly is told that from here on only the given slots are read, and that repeated rows make no difference.
// A walk whose trails go unread then need only find which nodes it reaches: linear work rather than exponential.
func (b *builder) reachOnly(read []sema.Slot) {
	read = slices.Clone(read)
	for _, step := range slices.Backward(b.steps) {
		var exprs []*sema.Expr
		switch op := step.Op.(type) {
		case *sema.Filter:
			exprs = op.Conditions
		case *sema.Project:
			for _, binding := range op.Bindings {
				exprs = append(exprs, binding.Expr)
			}
		case *Expand:
			read = append(read, op.Unlike...)
		case *Walk:
			op.Reach = !b.NoRewrites && op.Min <= 1 && len(op.Legs) <= 1 && !slices.Contains(read, op.Rel)
			if op.Reach {
				op.Approach = nil // only trails are approached
			}
			read = append(read, op.Unlike...)
			exprs = op.Tests()
		default:
			return
		}
		for _, e := range exprs {
			if e.Volatile {
				return
			}
			read = append(read, e.Free...)
		}
	}
}

func (b *builder) reachForGroup(g *sema.Group) {
	var read []sema.Slot
	for _, binding := range slices.Concat(g.Keys, g.Aggregates) {
		if e := binding.Expr; e.Volatile || e.Kind == sema.Aggregate && !ignoresRepeats(e) {
			return
		}
		read = append(read, binding.Expr.Free...)
	}
	b.reachOnly(read)
}
