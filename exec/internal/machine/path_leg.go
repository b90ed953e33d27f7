package machine

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// leg is one of the relationships that a walk takes in turn. Most walks have one.
type leg struct {
	forward, backward *hop
	from, rel, to     *value.Value
	// fits tests the step that is bound, and fitsEarlier tests it against the earlier steps of its repetition.
	// Either may be nil.
	fits, fitsEarlier predicate
}

func (m *machine) legs(op *plan.Walk) []*leg {
	if op.Legs == nil {
		forward := m.hop(op.Hop)
		return []*leg{{forward: forward, backward: forward.reversed()}}
	}
	legs := mapEach(op.Legs, func(planned plan.Leg) *leg {
		forward := m.hop(planned.Hop)
		l := &leg{forward: forward, backward: forward.reversed()}
		if len(planned.Own) > 0 {
			l.fits = m.allOf(planned.Own)
		}
		if len(planned.Spanning) > 0 {
			l.fitsEarlier = m.allOf(planned.Spanning)
		}
		return l
	})
	for i, planned := range op.Legs {
		legs[i].from, legs[i].rel, legs[i].to = m.write(planned.From), m.write(planned.Rel), m.write(planned.To)
	}
	return legs
}

func (l *leg) hop(backward bool) *hop {
	if backward {
		return l.backward
	}
	return l.forward
}

// bind puts a step from a node in the leg's slots.
func (l *leg) bind(node storage.NodeID, taken step, backward bool) {
	*l.from, *l.rel, *l.to = value.Node(node), value.Relationship(taken.rel), value.Node(taken.node)
	if backward {
		*l.from, *l.to = *l.to, *l.from
	}
}

// allows reports whether a step from a node meets the leg's own conditions.
func (l *leg) allows(node storage.NodeID, taken step, backward bool) bool {
	if l.fits == nil {
		return true
	}
	l.bind(node, taken, backward)
	return l.fits()
}

// pathItems gives the list that a variable of a quantified pattern stands for: its item in each repetition.
func (m *machine) pathItems(e *sema.Expr) expr {
	path := m.expr(e.Args[0])
	return func() value.Value {
		elements := path().List()
		items := make([]value.Value, len(elements)/e.Stride)
		for i := range items {
			items[i] = elements[i*e.Stride+e.Index]
		}
		return value.List(items)
	}
}
