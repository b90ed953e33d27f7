package machine

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// neighborhood holds the relationships of a bound node that many rows share, with a bit for each neighbour. That makes
// closing a cycle an intersection rather than a search of the store for each candidate.
type neighborhood struct {
	hop  *hop
	from *value.Value
	node storage.NodeID

	asked        int // questions about node so far
	worthLoading int // how many repay reading its relationships; 0 until known
	loaded       bool

	rels []storage.Rel // in the order of their far ends
	ends []storage.NodeID
	bits *[neighborWords]uint64

	metHub bool // until then, candidates saves itself looking at degrees
	sought []storage.NodeID
}

const neighborWords = 1024

func (m *machine) neighborhood(h plan.Hop) *neighborhood {
	h.Unlike = nil
	n := &neighborhood{hop: m.hop(h), from: m.read(h.From)}
	m.resets = append(m.resets, n.forget)
	return n
}

// reopen keeps what was read for a subquery's earlier rows, unless the statement may have changed it.
func (n *neighborhood) reopen() {
	if n.hop.executable.Statement.Writes {
		n.forget()
	}
}

func (n *neighborhood) forget() { n.asked, n.worthLoading, n.loaded = 0, 0, false }

func (n *neighborhood) word(node storage.NodeID) *uint64 { return &n.bits[node/64%neighborWords] }

// ready counts some questions about the current row's node, and reports whether its relationships are at hand.
func (n *neighborhood) ready(questions int) bool {
	if n.node != n.from.Node() {
		n.forget()
		n.node = n.from.Node()
	}
	n.asked += questions
	if !n.loaded && n.asked > 2 {
		if n.worthLoading == 0 {
			n.worthLoading = n.hop.readCost(n.node)/relsPerSearch + 1
		}
		if n.asked >= n.worthLoading {
			n.load()
		}
	}
	return n.loaded
}

func (n *neighborhood) load() {
	n.loaded = true
	if n.bits == nil {
		n.bits = new([neighborWords]uint64)
	}
	for _, end := range n.ends {
		*n.word(end) = 0
	}
	n.rels, n.ends = n.hop.rels(n.rels[:0], n.node), n.ends[:0]
	if n.hop.in && n.hop.out {
		slices.SortStableFunc(n.rels, func(a, b storage.Rel) int { return cmp.Compare(a.Other(n.node), b.Other(n.node)) })
	}
	for _, rel := range n.rels {
		end := rel.Other(n.node)
		n.ends = append(n.ends, end)
		*n.word(end) |= 1 << (end % 64)
	}
}

// appendToward appends the relationships that end at a node. The neighborhood must be ready.
func (n *neighborhood) appendToward(dst []storage.Rel, end storage.NodeID) []storage.Rel {
	for i, _ := slices.BinarySearch(n.ends, end); i < len(n.ends) && n.ends[i] == end; i++ {
		dst = append(dst, n.rels[i])
	}
	return dst
}

// keepNeighbors drops most of the relationships of origin that do not lead to a neighbour.
func (n *neighborhood) keepNeighbors(candidates []storage.Rel, origin storage.NodeID) []storage.Rel {
	if !n.ready(len(candidates)) {
		return candidates
	}
	kept := 0
	for _, rel := range candidates { // without a branch, which would be hard to predict
		end := rel.Other(origin)
		candidates[kept] = rel
		kept += int(*n.word(end) >> (end % 64) & 1)
	}
	return candidates[:kept]
}

// candidates fills the empty dst with the relationships of h from a node, less most of those that lead to no neighbour.
// At a hub it searches for each neighbour, so the work follows the lesser of the two degrees.
func (n *neighborhood) candidates(dst []storage.Rel, h *hop, node storage.NodeID) []storage.Rel {
	if n.metHub {
		if count := h.readCost(node); count > hubDegree && count > relsPerSearch*n.hop.readCost(n.from.Node()) {
			n.sought = sortedSet(n.hop.neighbors(n.sought[:0], n.from.Node()))
			return h.between(dst, node, n.sought...)
		}
	}
	dst = h.rels(dst, node)
	n.metHub = n.metHub || len(dst) > hubDegree
	return n.keepNeighbors(dst, node)
}
