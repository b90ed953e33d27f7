package balance

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// cluster lets each node that is still alone join the cluster that it has most weight to for its mass, up to a limit.
// It never takes a tie far weaker than its strongest, as that is where a cut should fall. Nodes that find no room, such
// as a hub's leaves, join others that wanted the same cluster.
func (s Solver) cluster(l *level, limit float64) (parent []uint32, count int) {
	const weakTie = 5
	n := l.n()
	label := cluster.Identity(n)
	mass := slices.Clone(l.mass)
	joined := alloc.Make[bool](n)
	t, waiting := tally{sums: alloc.Make[float32](n)}, alloc.Make[uint32](n+1) // by cluster, one above a node left waiting at it
	mean := l.total / float64(n)
	start := int(s.Seed % uint64(n))
	limit = min(limit, 8*mean)
	for i := range n {
		if i%4096 == 0 && s.Ctx.Err() != nil {
			break
		}
		v := uint32((start + i) % n)
		if joined[v] {
			continue
		}
		t.add(l, label, v)
		best := v
		top := 0.0
		preferred := uint32(n)
		var strongest float32
		for _, c := range t.met {
			if t.sums[c] > strongest {
				preferred = c
				strongest = t.sums[c]
			}
		}
		for _, c := range t.met {
			if sum := t.sums[c]; sum >= strongest/weakTie && mass[c]+mass[v] <= limit {
				if score := float64(sum) / (mass[c] + mean/4); score > top {
					best, top = c, score
				}
			}
		}
		t.reset()
		if best == v {
			if other := waiting[preferred]; other > 0 && mass[other-1]+mass[v] <= limit {
				best = other - 1
			} else {
				waiting[preferred] = v + 1
				continue
			}
		}
		label[v], joined[best] = best, true
		mass[best] += mass[v]
	}
	numbers := waiting
	for v, c := range label {
		if c == uint32(v) {
			numbers[v] = uint32(count)
			count++
		}
	}
	for v, c := range label {
		label[v] = numbers[c]
	}
	return label, count
}

// contract returns the level with a node for each value of parent.
func (s Solver) contract(l *level, parent []uint32, count int) *level {
	next := &level{offsets: alloc.Make[uint32](count + 1), mass: alloc.Make[float64](count), total: l.total}
	first, members := alloc.Make[uint32](count+2), alloc.Make[uint32](l.n())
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
		t := tally{sums: alloc.Make[float32](count)}
		from := count * run / runs
		to := count * (run + 1) / runs
		ts, ws := make([]uint32, 0, len(l.targets)/runs), make([]float32, 0, len(l.targets)/runs)
		for c := from; c < to && (c%4096 != 4095 || s.Ctx.Err() == nil); c++ {
			t.add(l, parent, members[first[c]:first[c+1]]...)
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
