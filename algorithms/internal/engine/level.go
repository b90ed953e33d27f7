package engine

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
)

// weight is uint32 for a graph that only counts its edges, which halves the memory traffic, and float64 otherwise.
// The compiler makes separate code for each.
type weight interface{ uint32 | float64 }

func isInteger[W weight]() bool { return W(1)/2 == 0 }

// level is the graph itself or a contraction of it. It keeps no loops: they never decide a move, except through mass.
type level[W weight] struct {
	start, end []uint32 // the arcs of node v are start[v] up to end[v]
	targets    []uint32
	weights    []W // nil when every arc weighs 1
	arcs       int
	mass       []W
	skew       []float64 // nil unless directed
	leak       []float64 // the weight of edges that leave a node but are not in the graph, as in flow.Network
	size       []float64 // for the planted partition: how many nodes of the graph each stands for
	inside     float64   // about what the levels below have gained, which is the weight that they hide inside the nodes
	label      []uint32  // each node's community
	parent     []uint32  // each node's node in the next level, once there is one
}

func baseLevel[W weight](g *graph.Graph, weights []W) *level[W] {
	n := g.N()
	return &level[W]{
		start:   g.Offsets[:n],
		end:     g.Offsets[min(n, 1):],
		targets: g.Targets,
		weights: weights,
		arcs:    len(g.Targets),
	}
}

func (l *level[W]) n() int { return len(l.start) }

func (l *level[W]) neighbors(v uint32) []uint32 { return l.targets[l.start[v]:l.end[v]] }

// arcWeights returns the weights that go with v's neighbours, or nil if they are all 1.
func (l *level[W]) arcWeights(v uint32) []W {
	if l.weights == nil {
		return nil
	}
	return l.weights[l.start[v]:l.end[v]]
}

func weightAt[W weight](weights []W, i int) W {
	if weights == nil {
		return 1
	}
	return weights[i]
}

func (l *level[W]) mover(v uint32, penalty float64) quadratic.Mover {
	if l.skew == nil {
		return quadratic.NewMover(penalty, float64(l.mass[v]), 0)
	}
	return quadratic.NewMover(penalty, float64(l.mass[v]), l.skew[v])
}

// work estimates the time that it takes to visit every node, in arcs.
func (l *level[W]) work() int { return l.arcs + arcsPerVisit*l.n() }

func identity(label []uint32) []uint32 {
	for v := range label {
		label[v] = uint32(v)
	}
	return label
}

// sampleArcs draws so many nodes, and yields each that has arcs with the index of one of them.
func (l *level[W]) sampleArcs(samples uint64) iter.Seq2[uint32, int] {
	return func(yield func(uint32, int) bool) {
		for i := range samples {
			v := uint32(mix(i) % uint64(l.n()))
			if degree := uint64(len(l.neighbors(v))); degree > 0 && !yield(v, int(mix(samples+i)%degree)) {
				return
			}
		}
	}
}

// isScattered reports whether many of the labels of neighbours miss the nearest caches, judging from a sample.
func (l *level[W]) isScattered() bool {
	const samples, nearNodes = 256, 1 << 13
	if l.n() <= 4*nearNodes {
		return false
	}
	var far uint32
	for v, i := range l.sampleArcs(samples) {
		u := l.neighbors(v)[i]
		far += one(max(u, v)-min(u, v) > nearNodes)
	}
	return far > samples/4
}

// hasNearNeighbors reports whether a node is at all likely to have a neighbour in its batch, judging from a sample.
func (l *level[W]) hasNearNeighbors() bool {
	const samples, rare = 256, 32
	var near uint32
	for i := range uint64(samples) {
		v := uint32(mix(i) % uint64(l.n()))
		near += one(slices.ContainsFunc(l.neighbors(v), func(u uint32) bool { return u-v+batchNodes < 2*batchNodes }))
	}
	return near > samples/rare
}

// linkedNodes lists the nodes that have arcs in some room. The others are whole components, and never move.
func (l *level[W]) linkedNodes(room []uint32) []uint32 {
	count := 0
	for v, start := range l.start {
		room[count] = uint32(v)
		count += int(one(start != l.end[v]))
	}
	return room[:count]
}

// meanWeight estimates the weight of an arc from a sample.
func (l *level[W]) meanWeight() float64 {
	const samples = 64
	if len(l.weights) == 0 {
		return 1
	}
	sum := 0.0
	for v, i := range l.sampleArcs(samples) {
		sum += math.Abs(float64(l.arcWeights(v)[i])) / samples
	}
	return cmp.Or(sum, 1)
}
