package balance

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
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
		level: l, Solver: s, part: part, load: make([]float64, k), limits: limits, links: tally{sums: make([]float32, k)},
		bound: make([]float32, n), border: make([]bool, n), locked: make([]bool, n), random: rand.New(rand.NewPCG(s.Seed, 0)),
	}
	cuts := make([]float64, n/run+1)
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
			if r.bound[v] = outside - inside; outside > 0 {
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

// improve balances and refines. Moves need room, so limits tighter than one node are first loosened by that much.
func (r *refiner) improve(exact bool) *refiner {
	limits, room := r.limits, -r.total
	for _, limit := range limits {
		room += limit
	}
	r.overfill()
	if lacking := slices.Max(r.mass) - room/float64(len(limits)); lacking > 0 {
		r.limits = slices.Clone(limits)
		for p := range limits {
			r.limits[p] += lacking
		}
		r.rebalance()
		if r.refine(); !exact {
			return r
		}
		r.limits = limits
	}
	r.rebalance()
	r.refine()
	return r
}

// overfill lets nodes into parts that are full, so that rebalancing then evicts cheaper ones. In a social graph the
// best parts are always full, and no single move could make that trade.
func (r *refiner) overfill() {
	const extra = 0.3
	if len(r.limits) > 2 && r.cut < float64(len(r.targets))/20 { // a small cut is long and thin, and the searches serve it better
		return
	}
	limits := r.limits
	r.limits = slices.Clone(limits)
	for p := range limits {
		r.limits[p] *= 1 + extra
	}
	for v := range uint32(r.n()) {
		if r.bound[v] <= 0 {
			continue
		}
		if to, gain := r.choose(v, r.part[v]); gain > 0 {
			r.move(v, to)
			r.cut -= float64(gain)
		}
	}
	r.limits = limits
}

func (r *refiner) excess() (excess float64) {
	for p, load := range r.load {
		excess += max(load-r.limits[p], 0)
	}
	return excess
}

func (r *refiner) fits(v, p uint32) bool { return r.load[p]+r.mass[v] <= r.limits[p] }

func (r *refiner) push(v uint32) { r.queue.Push(item{Key: -float64(r.bound[v]), ID: v}) }

// choose returns the best part with room among those of v's neighbours and a spare, or else v's own. It tightens the bound.
func (r *refiner) choose(v, spare uint32) (to uint32, gain float32) {
	own, t := r.part[v], &r.links
	t.add(r.level, v, r.part)
	r.work += len(t.labels) + 1
	var most, best float32
	to = spare
	for _, p := range t.met {
		if sum := t.sums[p]; p != own {
			if most = max(most, sum); r.fits(v, p) && (sum > best || sum == best && r.load[p] < r.load[to]) {
				to, best = p, sum
			}
		}
	}
	r.bound[v], r.border[v], gain = most-t.sums[own], most > 0, best-t.sums[own]
	t.reset()
	return to, gain
}

func (r *refiner) move(v, to uint32) {
	from, weights := r.part[v], r.arcWeights(v)
	r.part[v], r.load[from], r.load[to] = to, r.load[from]-r.mass[v], r.load[to]+r.mass[v]
	r.work += len(weights)
	for i, u := range r.neighbors(v) {
		switch r.border[u] = true; r.part[u] {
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
	for round, before := 0, math.Inf(1); round < rounds && r.cut < 0.99*before; round++ {
		before, seeds = r.cut, seeds[:0]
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
	patience, tolerance := 1, float32(0)
	if thorough {
		patience, tolerance = 24, r.tolerance(seed)
	}
	var behind float32 // what the moves in undo have lost
	r.queue, r.undo = r.queue[:0], r.undo[:0]
	for r.push(seed); len(r.queue) > 0 && len(r.undo) < patience; {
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
		r.undo, r.locked[v] = append(r.undo, step{v, r.part[v]}), true
		r.move(v, to)
		if behind -= gain; behind <= 0 {
			r.cut, behind, r.undo = r.cut+float64(behind), 0, r.undo[:0]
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

// rebalance moves the cheapest nodes out of the parts that are too heavy.
func (r *refiner) rebalance() {
	if r.excess() == 0 {
		return
	}
	crowded := func(v uint32) bool { return r.load[r.part[v]] > r.limits[r.part[v]] && r.mass[v] > 0 }
	price := func(v uint32, gain float32) item { return item{Key: -float64(gain) / r.mass[v], ID: v} }
	r.queue = r.queue[:0]
	for v := range uint32(r.n()) {
		if crowded(v) {
			r.queue = append(r.queue, price(v, r.bound[v]))
		}
	}
	r.queue.Init()
	var spare uint32
	for k := uint32(len(r.load)); len(r.queue) > 0 && r.Ctx.Err() == nil; {
		top := r.queue.Pop()
		v := top.ID
		for tried := uint32(0); crowded(v) && tried < k && !r.fits(v, spare); tried++ {
			spare = (spare + 1) % k
		}
		if !crowded(v) || !r.fits(v, spare) {
			continue
		}
		to, gain := r.choose(v, spare)
		if price(v, gain).Key > top.Key {
			r.queue.Push(price(v, gain))
			continue
		}
		from := r.part[v]
		r.move(v, to)
		if r.cut -= float64(gain); r.load[from] <= r.limits[from] && r.excess() == 0 {
			return
		}
		for _, u := range r.neighbors(v) {
			if crowded(u) {
				r.queue.Push(price(u, r.bound[u]))
			}
		}
	}
}

// fillEmptyParts gives each empty part the most loosely held node of a part that has several.
func (r *refiner) fillEmptyParts() {
	sizes := make([]int, len(r.load))
	for _, p := range r.part {
		sizes[p]++
	}
	if !slices.Contains(sizes, 0) {
		return
	}
	r.queue = r.queue[:0]
	for v := range uint32(r.n()) {
		r.push(v)
	}
	for p := range sizes {
		for sizes[p] == 0 {
			if v := r.queue.Pop().ID; sizes[r.part[v]] > 1 {
				sizes[r.part[v]]--
				sizes[p]++
				r.move(v, uint32(p))
			}
		}
	}
}
