package engine

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// weight is uint32 for a graph that only counts its edges, which halves the memory traffic, and float64 otherwise.
// The compiler makes separate code for each.
type weight interface{ uint32 | float64 }

// level is the graph itself or a contraction of it. It keeps no loops: they never decide a move, except through mass.
type level[W weight] struct {
	start, end []uint32 // the arcs of node v are start[v] up to end[v]
	targets    []uint32
	weights    []W // nil when every arc weighs 1
	arcs       int
	mass       []W
	skew       []float64 // nil unless directed
	leak       []float64 // for the map equation, as in flow.Network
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

func (l *level[W]) mover(v, own uint32) mover[W] {
	if l.skew == nil {
		return mover[W]{own, l.mass[v], 0}
	}
	return mover[W]{own, l.mass[v], l.skew[v]}
}

// local reports whether a node is at all likely to have a neighbour in its batch, judging from a sample.
func (l *level[W]) local() bool {
	const samples, rare = 256, 32
	if l.arcs < serialArcs {
		return true
	}
	var near uint32
	for i := range uint64(samples) {
		v := uint32(mix(i) % uint64(l.n()))
		near += one(slices.ContainsFunc(l.neighbors(v), func(u uint32) bool { return u-v+batchNodes < 2*batchNodes }))
	}
	return near > samples/rare
}

// groups lists the nodes of a level by label.
type groups struct {
	first   []uint32 // the members of group i are first[i] up to first[i+1]
	members []uint32
	place   []uint32 // each node's index in members
}

func (g groups) count() int { return len(g.first) - 1 }

func (g groups) of(i int) []uint32 { return g.members[g.first[i]:g.first[i+1]] }

// groupBy sorts the nodes by their labels, which are below count. The result lasts until the next call.
func (e *engine[W]) groupBy(label []uint32, count int) groups {
	first, members, place := e.first[:count+1], e.members[:len(label)], e.active[:len(label)]
	clear(first)
	for v, c := range label {
		place[v] = first[c+1]
		first[c+1]++
	}
	for c := range count {
		first[c+1] += first[c]
	}
	for v, c := range label {
		place[v] += first[c]
	}
	for v, i := range place {
		members[i] = uint32(v)
	}
	return groups{first, members, place}
}

// eachGroupRun cuts the groups into runs with similar numbers of members, and calls do for each run in parallel.
func (e *engine[W]) eachGroupRun(l *level[W], g groups, do func(w *worker[W], from, to int)) error {
	const arcsPerRun = 1 << 13
	size := uint32(min(arcsPerRun*l.n()/(l.arcs+1)+1, l.n()))
	cuts := []int{0}
	for i := 1; i <= g.count(); i++ {
		if i == g.count() || g.first[i]-g.first[cuts[len(cuts)-1]] >= size {
			cuts = append(cuts, i)
		}
	}
	return e.each(l.arcs, len(cuts)-1, func(w *worker[W], run int) { do(w, cuts[run], cuts[run+1]) })
}

// renumber rewrites labels, which are below len(label), to count from 0 in order of first use. It returns how many.
func (e *engine[W]) renumber(label []uint32) int {
	numbers := e.first[:len(label)] // one above the new number; 0 until the label is met
	clear(numbers)
	var count uint32
	for v, c := range label {
		number := numbers[c]
		fresh := one(number == 0)
		count += fresh
		number += fresh * count
		numbers[c], label[v] = number, number-1
	}
	return int(count)
}

func identity(label []uint32) []uint32 {
	for v := range label {
		label[v] = uint32(v)
	}
	return label
}

// one is 1 if the condition holds and 0 if not. It compiles to no branch.
func one(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
