package balance

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

type (
	queue = heap.Min
	item  = heap.Item
)

// refiner lowers a cut by Fiduccia and Mattheyses's moves, in many small searches that each start from one node.
type refiner struct {
	*level
	Solver
	part         []uint32
	load, limits []float64
	cut          float64
	// bound is at least what moving a node would gain. A neighbour's move adjusts it, and only a node that reaches the
	// front of the queue has its arcs read, which keeps hubs cheap.
	bound          []float32
	border, locked []bool
	links          tally
	queue          queue
	undo           []step
	random         *rand.Rand
	work           int // arcs read
}

type step struct{ node, from uint32 }

func newRefiner(s Solver, l *level, part []uint32, limits []float64) *refiner {
	const run = 1 << 14
	n, k := l.n(), len(limits)
	r := &refiner{
		level: l, Solver: s, part: part, load: alloc.Make[float64](k), limits: limits, links: tally{sums: alloc.Make[float32](k)},
		bound: alloc.Make[float32](n), border: alloc.Make[bool](n), locked: alloc.Make[bool](n), random: rand.New(rand.NewPCG(s.Seed, 0)),
	}
	cuts := alloc.Make[float64](n/run + 1)
	s.each(len(cuts), func(_ Solver, task int) {
		for v := uint32(task * run); v < uint32(min(n, (task+1)*run)); v++ {
			var inside, outside float32
			weights := l.arcWeights(v)
			for i, u := range l.neighbors(v) {
				if part[u] == part[v] {
					inside += weights[i]
				} else {
					outside += weights[i]
				}
			}
			r.bound[v] = outside - inside
			if outside > 0 {
				r.border[v] = true
				cuts[task] += float64(outside) / 2
			}
		}
	})
	for _, cut := range cuts {
		r.cut += cut
	}
	for v, p := range part {
		r.load[p] += l.mass[v]
	}
	return r
}

func (r *refiner) fits(v, p uint32) bool { return r.load[p]+r.mass[v] <= r.limits[p] }

func (r *refiner) push(v uint32) { r.queue.Push(item{Key: -float64(r.bound[v]), ID: v}) }

// choose returns the best part with room among those of v's neighbours and a spare, or else v's own. It tightens the bound.
func (r *refiner) choose(v, spare uint32) (to uint32, gain float32) {
	own, t := r.part[v], &r.links
	t.add(r.level, r.part, v)
	r.work += len(t.labels) + 1
	var most, best float32
	to = spare
	for _, p := range t.met {
		sum := t.sums[p]
		if p != own {
			most = max(most, sum)
			if r.fits(v, p) && (sum > best || sum == best && r.load[p] < r.load[to]) {
				to, best = p, sum
			}
		}
	}
	r.bound[v], r.border[v], gain = most-t.sums[own], most > 0, best-t.sums[own]
	t.reset()
	return to, gain
}

func (r *refiner) move(v, to uint32) {
	from := r.part[v]
	weights := r.arcWeights(v)
	r.part[v], r.load[from], r.load[to] = to, r.load[from]-r.mass[v], r.load[to]+r.mass[v]
	r.work += len(weights)
	for i, u := range r.neighbors(v) {
		r.border[u] = true
		switch r.part[u] {
		case from:
			r.bound[u] += 2 * weights[i]
		case to:
			r.bound[u] -= weights[i]
		default:
			r.bound[u] += weights[i]
		}
	}
	r.choose(v, to)
}

// refine searches from the border's nodes, the most promising first, until a round gains little or the budget is spent.
func (r *refiner) refine() {
	const rounds = 6
	budget := r.work + 4*len(r.targets) + 1000
	var seeds queue
	for round, before := 0, math.Inf(1); round < rounds && r.cut < 0.98*before; round++ {
		before = r.cut
		seeds = seeds[:0]
		clear(r.locked)
		for v, border := range r.border {
			if border && r.bound[v] >= -r.tolerance(uint32(v))/2 {
				seeds = append(seeds, item{Key: -float64(r.bound[v]) - r.random.Float64()/2, ID: uint32(v)})
			}
		}
		stop := r.work + (budget-r.work)/2 // past which only moves that may gain at once are tried
		for seeds.Init(); len(seeds) > 0 && r.Ctx.Err() == nil && (r.work < stop || seeds[0].Key <= -1); {
			if v := seeds.Pop().ID; !r.locked[v] {
				r.search(v, r.work < stop)
			}
		}
	}
}

// tolerance is how far a search from v may fall below its best: the weight of a few of v's arcs.
func (r *refiner) tolerance(v uint32) (sum float32) {
	weights := r.arcWeights(v)
	for i := 0; i < 4 && len(weights) > 0; i++ {
		sum += weights[i%len(weights)]
	}
	return sum
}

// search moves a node and then the best of the nodes next to those moved, and keeps the best prefix of the moves.
func (r *refiner) search(seed uint32, thorough bool) {
	mostMovesWithoutGain := 1
	tolerance := float32(0)
	if thorough {
		mostMovesWithoutGain, tolerance = 24, r.tolerance(seed)
	}
	var behind float32 // what the moves in undo have lost
	r.queue, r.undo = r.queue[:0], r.undo[:0]
	for r.push(seed); len(r.queue) > 0 && len(r.undo) < mostMovesWithoutGain; {
		top := r.queue.Pop()
		v := top.ID
		if r.locked[v] || -top.Key < float64(r.bound[v]) { // a later entry stands for it
			continue
		}
		to, gain := r.choose(v, r.part[v])
		if to == r.part[v] || behind-gain > tolerance {
			continue
		}
		if len(r.queue) > 0 && -float64(gain) > r.queue[0].Key && gain == r.bound[v] && -float64(gain) > top.Key {
			r.push(v)
			continue
		}
		r.undo = append(r.undo, step{v, r.part[v]})
		r.locked[v] = true
		r.move(v, to)
		behind -= gain
		if behind <= 0 {
			r.cut += float64(behind)
			behind = 0
			r.undo = r.undo[:0]
		}
		if !thorough {
			break
		}
		for _, u := range r.neighbors(v) {
			if !r.locked[u] && r.part[u] != to && behind-r.bound[u] <= tolerance {
				r.push(u)
			}
		}
	}
	for _, s := range slices.Backward(r.undo) {
		r.move(s.node, s.from)
	}
}
