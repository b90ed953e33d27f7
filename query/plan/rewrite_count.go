package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// countable returns the slots that the last operator binds, if it is one that can count its rows.
func (b *builder) countable() []sema.Slot {
	switch op := b.last().(type) {
	case *Scan:
		return []sema.Slot{op.Node}
	case *Expand:
		if op.Into {
			return []sema.Slot{op.Rel}
		}
		return []sema.Slot{op.Rel, op.To}
	}
	return nil
}

// CountsRows reports whether an aggregate is just the number of rows.
func (g *Group) CountsRows(e *sema.Expr) bool {
	return e.Name == "count" && !e.Distinct && (len(e.Args) == 0 || slices.ContainsFunc(g.Counted, e.Args[0].Is))
}

// canCountLast reports whether g needs only the number of rows that the last operator gives for each row.
func (b *builder) canCountLast(g *sema.Group) bool {
	bound := b.countable()
	for _, key := range g.Keys {
		if key.Expr.Reads(bound...) || key.Expr.Volatile {
			return false
		}
	}
	for _, aggregate := range g.Aggregates {
		e := aggregate.Expr
		if !(&Group{Counted: bound}).CountsRows(e) && (e.Reads(bound...) || e.Volatile || !ignoresRepeats(e)) {
			return false
		}
	}
	return bound != nil && !b.NoRewrites
}

func ignoresRepeats(aggregate *sema.Expr) bool {
	return aggregate.Distinct || aggregate.Name == "min" || aggregate.Name == "max"
}

// countLast makes the last operator count its rows, which degrees often answer, if that is all that g needs.
// It returns the slot for the count, or NoSlot.
func (b *builder) countLast(g *sema.Group) sema.Slot {
	if !b.canCountLast(g) {
		return sema.NoSlot
	}
	count := sema.Slot(b.plan.Slots)
	b.plan.Slots++
	switch op := b.last().(type) {
	case *Scan:
		op.Count = count
	case *Expand:
		op.Count = count
	}
	b.rows = 1
	if len(b.steps) > 1 {
		b.rows = b.steps[len(b.steps)-2].Rows
	}
	b.steps[len(b.steps)-1].Rows = b.rows
	return count
}
