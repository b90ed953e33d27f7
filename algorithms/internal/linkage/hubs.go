package linkage

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Work is counted in the pairs of edges that SLINK compares when there are no hubs.
const (
	pairCost = 3  // such a pair, when its hubs must be looked up
	joinCost = 40 // a join that is kept and sorted
)

// A hubSet has a bit for each of up to 64 hubs.
type hubSet = uint64

// hubs spares the comparing of all the pairs of edges at the nodes of highest degree.
//
// Most such pairs lead to two nodes that have only some hubs in common. Among the nodes next to all of those hubs, one
// beats another if its neighbourhood is no larger and none of its edges to the hubs is lighter. The unbeaten nodes are
// the front of that set of hubs, which without weights is one node. Any two nodes are linked through the front by steps
// at least as similar as they are, so single linkage needs only the pairs that have a node of the front.
type hubs struct {
	g      *graph.Graph
	bit    []hubSet // by node: its own, or 0
	near   []hubSet // by node: the hubs among its neighbours
	starts []uint32 // by node, into arcs
	arcs   []uint32 // each node's arcs to hubs, in the order of their bits
	fronts map[hubSet][]uint32
	work   float64 // of the whole linkage, in pairs compared
}

// chooseHubs returns the hubs that leave the least work, or nil if none lessen it. squares sizes the neighbourhoods.
func chooseHubs(g *graph.Graph, squares []float64, work float64) (best *hubs) {
	if work < joinCost*float64(len(g.Targets)) {
		return nil
	}
	byDegree, least := cluster.Identity(g.N()), work
	slices.SortStableFunc(byDegree, func(u, v uint32) int { return g.Degree(v) - g.Degree(u) })
	for count := 1; count <= min(64, g.N()); count *= 2 {
		left := work
		for _, v := range byDegree[:count] {
			left -= pairsOf(g.Degree(v))
		}
		if pairCost*left >= least {
			continue
		}
		if h := newHubs(g, byDegree[:count]); h.work < least {
			best, least = h, h.work
		}
	}
	if best == nil || !best.findFronts(squares) || best.work >= work {
		return nil
	}
	return best
}

func (h *hubs) has(v uint32) bool { return h != nil && h.bit[v] != 0 }

func pairsOf(count int) float64 { return float64(count) * float64(count-1) / 2 }

func newHubs(g *graph.Graph, nodes []uint32) *hubs {
	n := uint32(g.N())
	h := &hubs{g: g, bit: make([]hubSet, n), near: make([]hubSet, n), starts: make([]uint32, 1, n+1)}
	for i, v := range slices.Sorted(slices.Values(nodes)) {
		h.bit[v] = 1 << i
	}
	for v := range n {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if bit := h.bit[g.Targets[arc]]; bit != 0 {
				h.near[v] |= bit
				h.arcs = append(h.arcs, arc)
			}
		}
		h.starts = append(h.starts, uint32(len(h.arcs)))
	}
	for v := range n {
		h.work += joinCost * (math.Ldexp(1, bits.OnesCount64(h.near[v])) - 1)
		if h.bit[v] == 0 {
			h.work += pairCost*pairsOf(g.Degree(v)) + joinCost*h.pairsWithAHub(g.Neighbors(v))
		}
	}
	return h
}

// pairsWithAHub counts the pairs of some nodes, once for each hub that the two share.
func (h *hubs) pairsWithAHub(nodes []uint32) (pairs float64) {
	var met [64]uint32
	for _, v := range nodes {
		for set := h.near[v]; set != 0; set &= set - 1 {
			hub := bits.TrailingZeros64(set)
			pairs += float64(met[hub])
			met[hub]++
		}
	}
	return pairs
}

// findFronts adds what the fronts cost to the work. It gives up, and reports false, if varied weights make one too long.
func (h *hubs) findFronts(squares []float64) bool {
	const longest = 256
	order := cluster.Identity(h.g.N())
	slices.SortStableFunc(order, func(u, v uint32) int { return cmp.Compare(squares[u], squares[v]) })
	h.fronts = map[hubSet][]uint32{}
	for _, v := range order {
		for set := h.near[v]; set != 0; set = (set - 1) & h.near[v] {
			front := h.fronts[set]
			h.work += joinCost * float64(max(len(front)-1, 0))
			if len(front) > longest {
				return false
			}
			if !slices.ContainsFunc(front, func(u uint32) bool { return h.noLighter(u, v, set) }) {
				h.fronts[set] = append(front, v)
			}
		}
	}
	return true
}

// arcTo returns the arc from a node to the first hub of a set.
func (h *hubs) arcTo(v uint32, set hubSet) uint32 {
	return h.arcs[int(h.starts[v])+bits.OnesCount64(h.near[v]&(set&-set-1))]
}

func (h *hubs) noLighter(u, v uint32, set hubSet) bool {
	for ; set != 0; set &= set - 1 {
		if h.g.Weight(h.arcTo(u, set)) < h.g.Weight(h.arcTo(v, set)) {
			return false
		}
	}
	return true
}

// dot returns the hubs' part in the product of two neighbourhoods.
func (h *hubs) dot(u, v uint32) (dot float64) {
	for set := h.near[u] & h.near[v]; set != 0; set &= set - 1 {
		dot += h.g.Weight(h.arcTo(u, set)) * h.g.Weight(h.arcTo(v, set))
	}
	return dot
}

// appendFronts appends the front of each set of a node's hubs.
func (h *hubs) appendFronts(dst []uint32, v uint32) []uint32 {
	for set := h.near[v]; set != 0; set = (set - 1) & h.near[v] {
		dst = append(dst, h.fronts[set]...)
	}
	return dst
}
