package subgraph

import (
	"cmp"
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/storage"
)

// pair holds a node and a neighbour, so that pairs compare in that order.
type pair uint64

// lastPair is above every real pair, and ends a list that is merged.
const lastPair pair = math.MaxUint64

func pairOf(node, neighbor uint32) pair { return pair(node)<<32 | pair(neighbor) }

func (p pair) ends() (node, neighbor uint32) { return uint32(p >> 32), uint32(p) }

// edge is all that joins a node to a neighbour. A node's loops are an edge to itself, whose forward is their weight.
type edge struct {
	pair
	weight, forward float64
}

func (e edge) compare(p pair) int { return cmp.Compare(e.pair, p) }

// oneWay holds some nodes' relationships in one direction, added up by pair.
type oneWay struct {
	pairs   []pair
	weights []float64
}

// edges returns the edges of some nodes, which must be in increasing order, and counts the relationships that leave
// them. The edges are in order, and valid until the next call.
func (v *View) edges(nodes []uint32) (edges []edge, leaving int) {
	nodes = v.withoutHubs(nodes)
	v.readOneWay(&v.in, nodes, storage.In)
	leaving = v.readOneWay(&v.out, nodes, storage.Out)
	edges = v.mergeWays()
	if v.dropsPairs() {
		return v.dropPairs(edges)
	}
	return edges, leaving
}

// dropPairs leaves out the edges that are too light or lead to a hub, and counts the leaving relationships of the
// rest. v.arcs must hold all that leave.
func (v *View) dropPairs(edges []edge) (left []edge, leaving int) {
	left = edges[:0]
	arc := 0
	for _, e := range edges {
		first := arc
		for arc < len(v.arcs.Nodes) && pairOf(v.arcs.Nodes[arc], v.arcs.Neighbors[arc]) == e.pair {
			arc++
		}
		node, neighbor := e.ends()
		weight := e.weight
		if node == neighbor {
			weight = e.forward
		}
		if math.Abs(weight) < v.selection.MinWeight || v.IsHub(neighbor) {
			continue
		}
		if v.selection.flat {
			e.weight, e.forward = 1, e.forward/weight
		}
		left = append(left, e)
		leaving += arc - first
	}
	return left, leaving
}

// mergeWays joins the two directions into edges.
func (v *View) mergeWays() []edge {
	out, in := v.out, v.in
	adds := v.Sums() || v.selection.Directed
	v.merged = alloc.Resized(v.merged, len(out.pairs)+len(in.pairs))
	for i, j, at := 0, 0, 0; ; at++ {
		// Which side comes next is as good as random, so this loop does not branch on it.
		next := min(out.pairs[i], in.pairs[j])
		if next == lastPair {
			return v.merged[:at]
		}
		isOut, isIn := bit.Of(out.pairs[i] == next), bit.Of(in.pairs[j] == next)
		forward := zeroUnless(isOut, out.weights[i])
		backward := zeroUnless(isIn, in.weights[j])
		e := edge{next, forward + backward, forward}
		if !adds {
			e.weight = v.Together(forward, backward)
		}
		if math.Abs(e.weight) > math.MaxFloat64 {
			v.checkEdge(e)
		}
		v.merged[at], i, j = e, i+isOut, j+isIn
	}
}

func (v *View) checkEdge(e edge) {
	node, neighbor := e.ends()
	if node == neighbor {
		e.weight = e.forward
	}
	v.checkSum(node, neighbor, e.weight)
}

// readOneWay fills s, and counts the relationships.
func (v *View) readOneWay(s *oneWay, nodes []uint32, d storage.Direction) int {
	arcs := v.readArcs(nodes, d)
	count := len(arcs.Nodes)
	pairs, weights := alloc.Resized(s.pairs, count+1), alloc.Resized(s.weights, count+1)
	v.readWeights(weights[:count], arcs, d)
	at, last := 0, lastPair
	for i, node := range arcs.Nodes {
		if p := pairOf(node, arcs.Neighbors[i]); p == last {
			weights[at-1] = v.Together(weights[at-1], weights[i])
		} else {
			pairs[at], weights[at], last = p, weights[i], p
			at++
		}
	}
	pairs[at] = lastPair
	s.pairs, s.weights = pairs[:at+1], weights[:at+1]
	return count
}

// readArcs returns the nodes' relationships that are in the subgraph.
func (v *View) readArcs(nodes []uint32, d storage.Direction) *storage.Arcs {
	a := &v.arcs
	a.Reset()
	a.NoRels = !v.weighted && v.HasAllNodes() && !v.testsRels()
	a.NoTypes = a.NoRels
	if v.skimmer == nil {
		v.tx.AppendArcs(a, nodes, d, v.types)
	} else {
		for _, node := range nodes {
			v.rels = v.skimmer.AppendRels(v.rels[:0], node, d, v.types)
			for _, r := range v.rels {
				a.Add(node, r.Other(node), r.ID, uint32(r.Type))
			}
		}
	}
	if !v.HasAllNodes() || v.testsRels() {
		v.dropArcs(a, d)
	}
	return a
}

// dropArcs leaves out the relationships that lead out of the subgraph, or that the window or the filter refuses.
func (v *View) dropArcs(a *storage.Arcs, d storage.Direction) {
	// The values lie far apart. Gathered at once, their cache misses overlap.
	gathered := v.window != nil && v.window.known && v.verdicts == nil && len(a.Rels) > 0
	if gathered {
		v.tx.GatherRelProperty(&v.window.values, a.Rels, v.window.key)
	}
	unsettled := v.verdicts == nil && (v.relTest != nil || v.window != nil && !gathered)
	at := 0
	for i, neighbor := range a.Neighbors {
		found := kept
		switch {
		case !v.reaches(neighbor):
			found = leftOut
		case v.verdicts != nil:
			found = v.verdicts[v.lookedUp.place(a.Rels[i])]
		case gathered:
			found = v.window.place(v.window.values.At(i))
		}
		keep := found == kept
		if found == failed || keep && unsettled {
			keep = v.passes(relAt(a, i, d))
		}
		a.Nodes[at], a.Neighbors[at], a.Rels[at], a.Types[at] = a.Nodes[i], neighbor, a.Rels[i], a.Types[i]
		at += bit.Of(keep)
	}
	a.Nodes, a.Neighbors, a.Rels, a.Types = a.Nodes[:at], a.Neighbors[:at], a.Rels[:at], a.Types[:at]
}

func relAt(arcs *storage.Arcs, i int, d storage.Direction) storage.Rel {
	r := storage.Rel{ID: arcs.Rels[i], Source: arcs.Nodes[i], Target: arcs.Neighbors[i], Type: storage.TypeID(arcs.Types[i])}
	if d == storage.In {
		r.Source, r.Target = r.Target, r.Source
	}
	return r
}

func (v *View) readWeights(weights []float64, arcs *storage.Arcs, d storage.Direction) {
	if !v.weighted {
		for i := range weights {
			weights[i] = 1
		}
		return
	}
	// The weights lie far apart. In a loop of their own, their cache misses overlap.
	for i := 0; i < len(weights) && v.weights != nil; i++ {
		weights[i] = v.weights[v.lookedUp.place(arcs.Rels[i])]
	}
	for i, weight := range weights {
		if v.weights == nil || math.IsNaN(weight) {
			weights[i] = v.Weight(relAt(arcs, i, d))
		}
	}
}

func zeroUnless(one int, f float64) float64 {
	return math.Float64frombits(math.Float64bits(f) & -uint64(one))
}
