package machine

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// approach finds from the far side of a pattern where a hop from a hub can usefully end.
type approach struct {
	hop         *hop
	origins     boundedSeek
	steps       []*hop
	nodes, next []storage.NodeID
	budget      int // how many more relationships it may read
}

// approach returns nil if op is.
func (m *machine) approach(op *plan.Approach, h *hop) *approach {
	if op == nil {
		return nil
	}
	a := &approach{hop: h, steps: mapEach(op.Hops, m.hop)}
	if op.Seek != nil {
		a.origins = m.boundedSeek(op.Seek)
	} else {
		from := m.read(op.From)
		a.origins = func(dst []storage.NodeID, _ int) ([]storage.NodeID, bool) { return append(dst, from.Node()), true }
	}
	return a
}

// ends returns, in order, nodes among which are all the useful ends of the hop from node, if up to repeats more such
// hops may follow it. It declines unless node is a hub, and once it has done a small share of the hop's work.
func (a *approach) ends(node storage.NodeID, repeats int) (ends []storage.NodeID, found bool) {
	if a == nil {
		return nil, false
	}
	degree := a.hop.readCost(node)
	if degree <= hubDegree {
		return nil, false
	}
	a.nodes, found = a.origins(a.nodes[:0], degree/relsPerSearch)
	a.budget = degree/relsPerSearch - len(a.nodes)
	for _, step := range a.steps {
		found = found && a.advance(step)
	}
	if found && repeats > 0 {
		found = a.spread(repeats)
	}
	if !found {
		return nil, false
	}
	return sortedSet(a.nodes), true
}

// advance replaces the nodes with their neighbours, and reports whether the budget allowed that.
func (a *approach) advance(step *hop) bool {
	a.next = a.next[:0]
	for _, node := range sortedSet(a.nodes) {
		a.budget -= step.readCost(node)
		if a.budget < 0 {
			return false
		}
		a.next = step.neighbors(a.next, node)
	}
	a.nodes, a.next = a.next, a.nodes
	return true
}

// spread is like advance, but adds the nodes from which up to some repeats of the hop lead to the present ones.
func (a *approach) spread(repeats int) bool {
	back, seen := a.hop.reversed(), map[storage.NodeID]bool{}
	for ; ; repeats-- {
		a.nodes = slices.DeleteFunc(a.nodes, func(node storage.NodeID) bool { return seen[node] })
		for _, node := range a.nodes {
			seen[node] = true
		}
		if repeats == 0 || len(a.nodes) == 0 {
			a.nodes = slices.AppendSeq(a.nodes[:0], maps.Keys(seen))
			return true
		}
		if !a.advance(back) {
			return false
		}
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
