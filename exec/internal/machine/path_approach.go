package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// approach compiles a function that gives, in order, nodes among which are all those at which h can usefully end from a
// hub. It declines at any other node, and once it has done a small share of the work of following h.
func (m *machine) approach(op *plan.Approach, h *hop) func(storage.NodeID) (ends []storage.NodeID, found bool) {
	var origins boundedSeek
	if op.Seek != nil {
		origins = m.boundedSeek(op.Seek)
	} else {
		from := m.read(op.From)
		origins = func(dst []storage.NodeID, _ int) ([]storage.NodeID, bool) { return append(dst, from.Node()), true }
	}
	steps := mapEach(op.Hops, m.hop)
	var nodes, next []storage.NodeID
	return func(node storage.NodeID) ([]storage.NodeID, bool) {
		degree := h.readCost(node)
		if degree <= hubDegree {
			return nil, false
		}
		budget := degree / relsPerSearch
		var whole bool
		if nodes, whole = origins(nodes[:0], budget); !whole {
			return nil, false
		}
		budget -= len(nodes)
		for _, step := range steps {
			next = next[:0]
			for _, node := range sortedSet(nodes) {
				budget -= step.readCost(node)
				if budget < 0 {
					return nil, false
				}
				next = step.neighbors(next, node)
			}
			nodes, next = next, nodes
		}
		return sortedSet(nodes), true
	}
}

// boundedSeek fills the empty dst, unless that takes more than most nodes or searches.
type boundedSeek func(dst []storage.NodeID, most int) (nodes []storage.NodeID, whole bool)

func (m *machine) boundedSeek(op *plan.Seek) boundedSeek {
	compute, leading := m.expr(op.Value), m.leadingValues(op)
	return func(dst []storage.NodeID, most int) ([]storage.NodeID, bool) {
		fixed, possible := leading()
		if !possible {
			return dst, true
		}
		wanted := []value.Value{compute()}
		if op.Kind == plan.AnyOf {
			wanted = m.choices(op, wanted[0])
		}
		if len(wanted) > most {
			return dst, false
		}
		for _, v := range wanted {
			m.noteSeek(op, fixed, v)
			if len(fixed) > 0 {
				v = value.List(append(slices.Clip(fixed), v))
			}
			for key, node := range m.tx.SeekFrom(op.Index.Name, v) {
				if !value.Equivalent(key, v) {
					break
				}
				if len(dst) == most {
					return dst, false
				}
				dst = append(dst, node)
			}
		}
		return dst, true
	}
}
