package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// legs orders the relationships of a quantified pattern as a walk takes them, and gives each the conditions that it
// makes ready. It returns nil if the walk's own hop says it all.
func legs(rel *sema.Rel, unlike []sema.Slot, reversed bool) []Leg {
	if len(rel.Legs) < 2 && len(rel.Conditions) == 0 {
		return nil
	}
	var ordered []Leg
	for _, leg := range rel.Legs {
		hop := oriented(leg, reversed)
		hop.Unlike = unlike
		ordered = append(ordered, Leg{Hop: hop})
	}
	if reversed {
		slices.Reverse(ordered)
	}
	for _, condition := range rel.Conditions {
		last := len(ordered) - 1
		for last > 0 && !condition.Reads(ordered[last].Rel, ordered[last].To) {
			last--
		}
		leg := &ordered[last]
		if slices.ContainsFunc(ordered[:last], func(earlier Leg) bool { return condition.Reads(earlier.From, earlier.Rel) }) {
			leg.Spanning = append(leg.Spanning, condition)
		} else {
			leg.Own = append(leg.Own, condition)
		}
	}
	return ordered
}

// outerReads returns the slots outside a quantified pattern that its conditions read.
func outerReads(rel *sema.Rel) (slots []sema.Slot) {
	for _, condition := range rel.Conditions {
		slots = append(slots, condition.Free...)
	}
	return slices.DeleteFunc(slots, func(slot sema.Slot) bool {
		return slices.ContainsFunc(rel.Legs, func(leg *sema.Rel) bool { return slot == leg.From || slot == leg.Slot || slot == leg.To })
	})
}

// Tests returns all the conditions on a walk's steps.
func (w *Walk) Tests() (tests []*sema.Expr) {
	for _, each := range slices.Concat(w.Rels, w.Nodes) {
		tests = append(tests, each.Expr)
	}
	for _, leg := range w.Legs {
		tests = slices.Concat(tests, leg.Own, leg.Spanning)
	}
	return tests
}

// Binds reports whether a slot is one in which the walk puts a step for its tests.
func (w *Walk) Binds(slot sema.Slot) bool {
	return slices.ContainsFunc(slices.Concat(w.Rels, w.Nodes), func(each sema.Binding) bool { return slot == each.Slot }) ||
		slices.ContainsFunc(w.Legs, func(leg Leg) bool { return slot == leg.From || slot == leg.Rel || slot == leg.To })
}
