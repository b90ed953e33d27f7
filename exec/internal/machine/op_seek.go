package machine

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// seek gives the nodes that an index holds under a value, or under any item of a list.
func (m *machine) seek(op *plan.Seek, next sink) stage {
	cell := m.write(op.Element)
	var nodes []storage.NodeID
	compute, leading := m.expr(op.Value), m.leadingValues(op)
	return stage{push: func() bool {
		fixed, possible := leading()
		if !possible {
			return true
		}
		v := compute()
		nodes = nodes[:0]
		if op.Kind != plan.AnyOf {
			nodes = m.lookUp(nodes, op, fixed, v)
			return m.pushNodes(cell, nodes, next)
		}
		for _, item := range m.choices(op, v) {
			m.Poll()
			nodes = m.lookUp(nodes, op, fixed, item)
			if len(nodes) > 2*int(m.tx.NodeLimit()) {
				nodes = sortedSet(nodes)
			}
		}
		return m.pushNodes(cell, sortedSet(nodes), next)
	}}
}

// leadingValues compiles the values that a seek gives to all of its index's properties but the last.
func (m *machine) leadingValues(op *plan.Seek) func() (values []value.Value, possible bool) {
	exprs, values := m.exprs(op.Leading), make([]value.Value, len(op.Leading))
	return func() ([]value.Value, bool) {
		return values, !slices.ContainsFunc(evaluate(values, exprs), equalsNothing)
	}
}

// equalsNothing reports whether v is or holds null or NaN.
func equalsNothing(v value.Value) bool { return !value.Equal(v, v).Bool() }

// choices returns the items on the right of IN.
func (m *machine) choices(op *plan.Seek, list value.Value) []value.Value {
	if !value.TypeList.Accepts(list.Kind()) {
		m.failType(op.Value.Source, value.TypeList, list)
	}
	return list.List()
}

func sortedSet(nodes []storage.NodeID) []storage.NodeID {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// lookUp appends the nodes that an index holds under the leading values and v.
func (m *machine) lookUp(dst []storage.NodeID, op *plan.Seek, leading []value.Value, v value.Value) []storage.NodeID {
	m.noteSeek(op, leading, v)
	switch {
	case equalsNothing(v):
		return dst
	case len(leading) > 0:
		v = value.List(append(slices.Clip(leading), v))
	case op.Index.Name == "":
		if v.IsNumber() && v.Float() >= 0 && v.Float() < float64(m.tx.NodeLimit()) && v.Float() == math.Trunc(v.Float()) {
			node := storage.NodeID(v.Float())
			return m.tx.AppendNodes(dst, node, node+1, nil)
		}
		return dst
	case op.Index.Elements && op.Kind != plan.Contains && v.Kind() == value.KindList:
		if len(v.List()) == 0 { // an empty list has no entries
			return m.tx.AppendNodes(dst, 0, m.tx.NodeLimit(), m.indexLabels(op.Index))
		}
		v = v.List()[0]
	}
	return m.tx.Seek(dst, op.Index.Name, v)
}

// noteSeek reports a search for what may be a clustering's label. The answer rests on the nodes that it misses too.
func (m *machine) noteSeek(op *plan.Seek, leading []value.Value, last value.Value) {
	for i := 0; i < len(op.Index.Keys) && m.Notices.Watching(); i++ {
		v := last
		if i < len(leading) {
			v = leading[i]
		}
		if v.IsNumber() || v.Kind() == value.KindList {
			m.Notices.ReadProperty(op.Index.Keys[i])
		}
	}
}

func (m *machine) indexLabels(index plan.Index) []storage.LabelID {
	label, _ := m.tx.Label(index.Label)
	if index.Label != "" {
		return []storage.LabelID{label}
	}
	return nil
}
