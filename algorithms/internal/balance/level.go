package balance

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// level is a graph whose nodes have masses.
type level struct {
	offsets, targets []uint32
	weights          []float32
	unweighted       bool // weights is then one row of ones, which stays in the cache
	mass             []float64
	total            float64
}

func baseLevel(g *graph.Graph, mass []float64) *level {
	l := &level{offsets: g.Offsets, targets: g.Targets, weights: alloc.Make[float32](len(g.Weights)), unweighted: g.Weights == nil, mass: mass}
	for arc, weight := range g.Weights {
		l.weights[arc] = float32(weight)
	}
	for v := uint32(0); l.unweighted && int(v) < g.N(); v++ {
		for len(l.weights) < g.Degree(v) {
			l.weights = append(l.weights, 1)
		}
	}
	for _, m := range mass {
		l.total += m
	}
	return l
}

func (l *level) n() int                      { return len(l.mass) }
func (l *level) neighbors(v uint32) []uint32 { return l.targets[l.offsets[v]:l.offsets[v+1]] }

func (l *level) arcWeights(v uint32) []float32 {
	if l.unweighted {
		return l.weights[:l.offsets[v+1]-l.offsets[v]]
	}
	return l.weights[l.offsets[v]:l.offsets[v+1]]
}

// induced returns the level on the nodes of one part, and those nodes.
func (l *level) induced(part []uint32, p uint32) (sub *level, members []uint32) {
	sub = &level{offsets: []uint32{0}, targets: alloc.Make[uint32](len(l.targets) / 2)[:0], weights: alloc.Make[float32](len(l.targets) / 2)[:0]}
	index := alloc.Make[uint32](l.n())
	for v := range uint32(l.n()) {
		if part[v] == p {
			index[v] = uint32(len(members))
			members = append(members, v)
			sub.mass, sub.total = append(sub.mass, l.mass[v]), sub.total+l.mass[v]
		}
	}
	for _, v := range members {
		for i, u := range l.neighbors(v) {
			if part[u] == p {
				sub.targets, sub.weights = append(sub.targets, index[u]), append(sub.weights, l.arcWeights(v)[i])
			}
		}
		sub.offsets = append(sub.offsets, uint32(len(sub.targets)))
	}
	return sub, members
}

// tally adds up weights by label.
type tally struct {
	sums        []float32
	met, labels []uint32
}

// add counts the arcs of some nodes, into a tally that is reset. It reads all their labels first, so that the cache
// misses overlap.
func (t *tally) add(l *level, label []uint32, nodes ...uint32) {
	labels := t.labels[:0]
	for _, v := range nodes {
		labels = append(labels, l.neighbors(v)...)
	}
	for i, u := range labels {
		labels[i] = label[u]
	}
	t.labels = labels
	sums, count := t.sums, 0
	met := slices.Grow(t.met[:0], len(labels))[:len(labels)]
	for _, v := range nodes {
		weights := l.arcWeights(v)
		for i, c := range labels[:len(weights)] {
			sum := sums[c]
			met[count], sums[c] = c, sum+weights[i]
			if math.Float32bits(sum) == 0 {
				count++
			}
		}
		labels = labels[len(weights):]
	}
	t.met = met[:count]
}

func (t *tally) reset() {
	for _, c := range t.met {
		t.sums[c] = 0
	}
	t.met = t.met[:0]
}
