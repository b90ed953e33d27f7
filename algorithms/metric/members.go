package metric

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
)

// Member is a node of a community, with the weight of its edges that stay inside and of those that leave.
// A loop counts twice, as it does in a strength.
type Member struct {
	Node               uint32
	Internal, External float64
	// Linker marks a node that only links the true members, such as a device that accounts share.
	Linker bool
}

// BetterConnected orders the members of a community: the most weight inside first, and then by node. Linkers come
// last. The first is its hub.
func BetterConnected(a, b Member) int {
	return cmp.Or(bit.Of(a.Linker)-bit.Of(b.Linker), cmp.Compare(b.Internal, a.Internal), cmp.Compare(a.Node, b.Node))
}

// Participation returns 1 − Σ (kₛ ÷ k)², where kₛ is a node's weight to community s and k is their sum (Guimerà and
// Amaral, 2005). It is 0 if all the weight goes to one community, or there is none.
func Participation(weights []float64) float64 {
	var total, squares float64
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		return 0
	}
	for _, weight := range weights {
		squares += (weight / total) * (weight / total)
	}
	return 1 - squares
}

// Measurer measures one set of nodes after another. They may overlap, and each must be in increasing order.
type Measurer struct {
	g         *graph.Graph
	linkers   []bool
	strengths []float64
	volume    float64
	place     []uint32 // one more than each node's place in the set at hand, or 0
}

// NewMeasurer returns a Measurer of a graph, whose linkers may be nil. It is not safe for concurrent use.
func NewMeasurer(g *graph.Graph, linkers []bool) *Measurer {
	m := &Measurer{g: g, linkers: linkers, strengths: alloc.Make[float64](g.N())}
	for v := range m.strengths {
		m.strengths[v] = g.Strength(uint32(v))
		m.volume += m.strengths[v]
	}
	return m
}

// Copies returns a Measurer of the same graph for each of some threads.
func (m *Measurer) Copies(threads int) []Measurer {
	return slices.Repeat([]Measurer{{g: m.g, linkers: m.linkers, strengths: m.strengths, volume: m.volume}}, threads)
}

// Measure returns the measures of a set.
func (m *Measurer) Measure(nodes []uint32) Community { return m.measure(nodes, func(Member) {}) }

// Rank returns them too, and the members, best connected first.
func (m *Measurer) Rank(nodes []uint32) (Community, []Member) {
	members := alloc.Make[Member](len(nodes))[:0]
	c := m.measure(nodes, func(member Member) { members = append(members, member) })
	slices.SortFunc(members, BetterConnected)
	return c, members
}
