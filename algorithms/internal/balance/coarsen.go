package balance

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// level is a graph whose nodes have masses.
type level struct {
	offsets, targets []uint32
	weights          []float32
	mass             []float64
	total            float64
}

func baseLevel(g *graph.Graph, mass []float64) *level {
	l := &level{offsets: g.Offsets, targets: g.Targets, weights: make([]float32, len(g.Targets)), mass: mass}
	for arc := range l.weights {
		l.weights[arc] = float32(g.Weight(uint32(arc)))
	}
	for _, m := range mass {
		l.total += m
	}
	return l
}

func (l *level) n() int                        { return len(l.mass) }
func (l *level) neighbors(v uint32) []uint32   { return l.targets[l.offsets[v]:l.offsets[v+1]] }
func (l *level) arcWeights(v uint32) []float32 { return l.weights[l.offsets[v]:l.offsets[v+1]] }

// tally adds up weights by label.
type tally struct {
	sums        []float32
	met, labels []uint32
}

// add counts v's arcs. It reads all their labels first, so that the cache misses overlap.
func (t *tally) add(l *level, v uint32, label []uint32) {
	neighbors, weights := l.neighbors(v), l.arcWeights(v)
	labels := slices.Grow(t.labels[:0], len(neighbors))[:len(neighbors)]
	for i, u := range neighbors {
		labels[i] = label[u]
	}
	for i, c := range labels {
		if t.sums[c] == 0 {
			t.met = append(t.met, c)
		}
		t.sums[c] += weights[i]
	}
	t.labels = labels
}

func (t *tally) reset() {
	for _, c := range t.met {
		t.sums[c] = 0
	}
	t.met = t.met[:0]
}

// cluster lets each node that is still alone join the cluster that it has most weight to for its mass, up to a limit.
// Nodes that find no room, such as a hub's leaves, join others that wanted the same cluster.
func (s Solver) cluster(l *level, limit float64) (parent []uint32, count int) {
	n := l.n()
	label, mass, joined := make([]uint32, n), slices.Clone(l.mass), make([]bool, n)
	for v := range label {
		label[v] = uint32(v)
	}
	t, waiting := tally{sums: make([]float32, n)}, make([]uint32, n+1) // by cluster, one above a node left waiting at it
	mean, start := l.total/float64(n), int(s.Seed%uint64(n))
	limit = min(limit, 8*mean)
	for i := range n {
		if i%4096 == 0 && s.Ctx.Err() != nil {
			break
		}
		v := uint32((start + i) % n)
		if joined[v] {
			continue
		}
		t.add(l, v, label)
		best, top, door := v, 0.0, uint32(n)
		for _, c := range t.met {
			if score := float64(t.sums[c]) / (mass[c] + mean/4); score > top && mass[c]+mass[v] <= limit {
				best, top = c, score
			}
			if door == uint32(n) || t.sums[c] > t.sums[door] {
				door = c
			}
		}
		if t.reset(); best == v {
			if other := waiting[door]; other > 0 && mass[other-1]+mass[v] <= limit {
				best = other - 1
			} else {
				waiting[door] = v + 1
				continue
			}
		}
		label[v], joined[best] = best, true
		mass[best] += mass[v]
	}
	numbers := waiting
	for v, c := range label {
		if c == uint32(v) {
			numbers[v], count = uint32(count), count+1
		}
	}
	for v, c := range label {
		label[v] = numbers[c]
	}
	return label, count
}

// contract returns the level with a node for each value of parent.
func (s Solver) contract(l *level, parent []uint32, count int) *level {
	next := &level{offsets: make([]uint32, count+1), mass: make([]float64, count), total: l.total}
	first, members := make([]uint32, count+2), make([]uint32, l.n())
	for v, c := range parent {
		first[c+2]++
		next.mass[c] += l.mass[v]
	}
	for c := range count {
		first[c+2] += first[c+1]
	}
	for v, c := range parent {
		members[first[c+1]] = uint32(v)
		first[c+1]++
	}
	runs := min(s.Workers, 1+len(l.targets)>>15)
	targets, weights := make([][]uint32, runs), make([][]float32, runs)
	s.each(runs, func(_ Solver, run int) {
		t, from, to := tally{sums: make([]float32, count)}, count*run/runs, count*(run+1)/runs
		ts, ws := make([]uint32, 0, len(l.targets)/runs), make([]float32, 0, len(l.targets)/runs)
		for c := from; c < to && (c%4096 != 4095 || s.Ctx.Err() == nil); c++ {
			for _, v := range members[first[c]:first[c+1]] {
				t.add(l, v, parent)
			}
			before := len(ts)
			for _, d := range t.met {
				if d != uint32(c) {
					ts, ws = append(ts, d), append(ws, t.sums[d])
				}
			}
			t.reset()
			next.offsets[c+1] = uint32(len(ts) - before)
		}
		targets[run], weights[run] = ts, ws
	})
	for c := range count {
		next.offsets[c+1] += next.offsets[c]
	}
	next.targets, next.weights = slices.Concat(targets...), slices.Concat(weights...)
	return next
}

// induced returns the level on the nodes of one part, and those nodes.
func (l *level) induced(part []uint32, p uint32) (sub *level, members []uint32) {
	sub = &level{offsets: []uint32{0}}
	index := make([]uint32, l.n())
	for v := range uint32(l.n()) {
		if part[v] == p {
			index[v], members = uint32(len(members)), append(members, v)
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
