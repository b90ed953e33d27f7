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
	cell := m.write(op.Node)
	var nodes []storage.NodeID
	compute := m.expr(op.Value)
	return stage{push: func() bool {
		v := compute()
		nodes = nodes[:0]
		if op.Kind != plan.AnyOf {
			nodes = m.lookUp(nodes, op, v)
			return m.pushNodes(cell, nodes, next)
		}
		if !value.TypeList.Accepts(v.Kind()) {
			m.failType(op.Value.Source, value.TypeList, v)
		}
		for _, item := range v.List() {
			m.Poll()
			nodes = m.lookUp(nodes, op, item)
			if len(nodes) > 2*int(m.tx.NodeLimit()) {
				nodes = sortedSet(nodes)
			}
		}
		return m.pushNodes(cell, sortedSet(nodes), next)
	}}
}

func sortedSet(nodes []storage.NodeID) []storage.NodeID {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// lookUp appends the nodes that an index holds under v.
func (m *machine) lookUp(dst []storage.NodeID, op *plan.Seek, v value.Value) []storage.NodeID {
	m.noteSeek(op, v)
	switch {
	case !value.Equal(v, v).Bool(): // null and NaN equal nothing
		return dst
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
func (m *machine) noteSeek(op *plan.Seek, v value.Value) {
	if m.Notices.Watching() && (v.IsNumber() || v.Kind() == value.KindList) {
		m.Notices.ReadProperty(op.Index.Key)
	}
}

func (m *machine) indexLabels(index plan.Index) []storage.LabelID {
	label, _ := m.tx.Label(index.Label)
	if index.Label != "" {
		return []storage.LabelID{label}
	}
	return nil
}
