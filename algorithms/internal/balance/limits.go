package balance

import (
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// roomLacking returns how far each limit must rise to leave room for half the heaviest node. With less, hardly a node
// can move; with more, the finer levels pay too much to restore the balance.
func (l *level) roomLacking(limits []float64) float64 {
	room := -l.total
	for _, limit := range limits {
		room += limit
	}
	return max(slices.Max(l.mass)/2-room/float64(len(limits)), 0)
}

// improve balances and refines. Limits that leave no room for moves are first loosened.
func (r *refiner) improve(exact bool) *refiner {
	limits := r.limits
	r.overfill()
	if lacking := r.roomLacking(limits); lacking > 0 {
		r.limits = slices.Clone(limits)
		for p := range limits {
			r.limits[p] += lacking
		}
		r.rebalance()
		r.refine()
		if !exact {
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

// rebalance moves the cheapest nodes out of the parts that are too heavy.
func (r *refiner) rebalance() {
	if r.excess() == 0 {
		return
	}
	crowded := func(v uint32) bool { return r.load[r.part[v]] > r.limits[r.part[v]] && r.mass[v] > 0 }
	// A bound counts parts that have no room, so by it a hub would come to the front and be read after every move.
	gains := slices.Clone(r.bound)
	price := func(v uint32) item { return item{Key: -float64(gains[v]) / r.mass[v], ID: v} }
	r.queue = r.queue[:0]
	for v := range uint32(r.n()) {
		if crowded(v) {
			r.queue = append(r.queue, price(v))
		}
	}
	r.queue.Init()
	var spare uint32
	for k := uint32(len(r.load)); len(r.queue) > 0 && r.Ctx.Err() == nil; {
		top := r.queue.Pop()
		v := top.ID
		if !crowded(v) || top != price(v) { // a later entry stands for it
			continue
		}
		for tried := uint32(0); tried < k && !r.fits(v, spare); tried++ {
			spare = (spare + 1) % k
		}
		if !r.fits(v, spare) {
			continue
		}
		to, gain := r.choose(v, spare)
		gains[v] = gain
		if price(v).Key > top.Key {
			r.queue.Push(price(v))
			continue
		}
		from := r.part[v]
		r.move(v, to)
		r.cut -= float64(gain)
		if r.load[from] <= r.limits[from] && r.excess() == 0 {
			return
		}
		for i, u := range r.neighbors(v) {
			if r.part[u] == from && crowded(u) {
				gains[u] += 2 * r.arcWeights(v)[i]
				r.queue.Push(price(u))
			}
		}
	}
}

// fillEmptyParts gives each empty part the most loosely held node of a part that has several.
func (r *refiner) fillEmptyParts() {
	sizes := alloc.Make[int](len(r.load))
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

// pack ignores the edges, and puts each node, the heaviest first, in the lightest part.
func pack(mass []float64, k int) []uint32 {
	nodes := make(queue, len(mass))
	loads := make(queue, k)
	part := alloc.Make[uint32](len(mass))
	for v, m := range mass {
		nodes[v] = item{Key: -m, ID: uint32(v)}
	}
	for p := range loads {
		loads[p].ID = uint32(p)
	}
	for nodes.Init(); len(nodes) > 0; {
		v := nodes.Pop().ID
		part[v] = loads[0].ID
		loads.Replace(item{Key: loads[0].Key + mass[v], ID: loads[0].ID})
	}
	return part
}
