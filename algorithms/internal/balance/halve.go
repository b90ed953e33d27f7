package balance

import (
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/internal/alloc"
)

// halves is a split in two of a level of some dozens of nodes. There a community is several heavy nodes, and trading
// it for another leads through far worse cuts and past the limits, which a refiner's short searches never cross.
// So this search moves every node in turn, whatever it loses. With so few, a scan finds the next faster than a queue.
type halves struct {
	*level
	side           []uint32
	gain, strength []float32
	load, limits   [2]float64
	cut            float64
	order          []uint32 // all the nodes, those that have moved in this pass first
}

// halve returns the best split of several tries. A side may exceed its limit by half a node.
func (s Solver) halve(l *level, limits []float64) (best []uint32) {
	const tries, mostPasses = 8, 8
	n := l.n()
	random := rand.New(rand.NewPCG(s.Seed, 0))
	h := &halves{level: l, side: alloc.Make[uint32](n), gain: alloc.Make[float32](n), strength: alloc.Make[float32](n), order: alloc.Make[uint32](n)}
	lacking := l.roomLacking(limits)
	h.limits = [2]float64{limits[0] + lacking, limits[1] + lacking}
	for v := range uint32(n) {
		h.order[v] = v
		for _, weight := range l.arcWeights(v) {
			h.strength[v] += weight
		}
	}
	least := rating{math.Inf(1), 0}
	for try := range tries {
		random.Shuffle(n, func(a, b int) { h.order[a], h.order[b] = h.order[b], h.order[a] })
		h.grow(try, l.total*limits[0]/(limits[0]+limits[1]))
		for passes, improved := 0, true; improved && passes < mostPasses; passes++ {
			improved = h.pass()
		}
		if h.rating().beats(least) {
			least = h.rating()
			best = append(best[:0], h.side...)
		}
	}
	return best
}

// rating ranks splits by how far they exceed their limits, and then by their cuts, give or take rounding.
type rating struct{ excess, cut float64 }

func (a rating) beats(b rating) bool {
	return a.excess < b.excess || a.excess == b.excess && a.cut < b.cut*(1-1e-5)
}

func (h *halves) rating() rating {
	return rating{max(h.load[0]-h.limits[0], h.load[1]-h.limits[1], 0), h.cut}
}

func (h *halves) flip(v uint32) {
	from := h.side[v]
	weights := h.arcWeights(v)
	h.load[from] -= h.mass[v]
	h.load[1-from] += h.mass[v]
	h.side[v], h.gain[v], h.cut = 1-from, -h.gain[v], h.cut-float64(h.gain[v])
	change := [2]float32{2, -2}
	for i, u := range h.neighbors(v) {
		h.gain[u] += change[(h.side[u]^from)&1] * weights[i]
	}
}

// grow fills side 0 up to a mass. The first try takes the nodes of most weight for their mass, which keeps the dense
// core of a social graph whole. The others start anywhere, and take the node with the largest share of its weight inside.
func (h *halves) grow(try int, mass float64) {
	for v := range h.side {
		h.side[v], h.gain[v] = 1, -h.strength[v]
	}
	h.load = [2]float64{0, h.total}
	h.cut = 0
	for moved := range h.order {
		place := moved
		top := float32(-1)
		for i := moved; i < len(h.order); i++ {
			v := h.order[i]
			key := h.gain[v] / h.strength[v]
			if try == 0 {
				key = h.strength[v] / float32(h.mass[v]/h.total)
			}
			if key > top {
				place, top = i, key
			}
		}
		if h.load[0]+h.mass[h.order[place]]/2 > mass {
			return
		}
		h.take(moved, place)
	}
}

// take flips the node at a place in order, and files it after those that have moved already.
func (h *halves) take(moved, place int) {
	h.order[moved], h.order[place] = h.order[place], h.order[moved]
	h.flip(h.order[moved])
}

// pass moves the nodes one by one, each time that of most gain on a side that may give, and keeps the best prefix.
func (h *halves) pass() (improved bool) {
	const mostMovesWithoutGain = 32
	best := h.rating()
	kept := 0
	moved := 0
	for ; moved < len(h.order) && moved-kept < mostMovesWithoutGain; moved++ {
		place := -1
		top := float32(math.Inf(-1))
		gives := [2]bool{h.load[1] <= h.limits[1], h.load[0] <= h.limits[0]}
		for i := moved; i < len(h.order); i++ {
			if v := h.order[i]; h.gain[v] > top && gives[h.side[v]&1] {
				place, top = i, h.gain[v]
			}
		}
		if place < 0 {
			break
		}
		h.take(moved, place)
		if h.rating().beats(best) {
			best = h.rating()
			kept = moved + 1
		}
	}
	for _, v := range h.order[kept:moved] {
		h.flip(v)
	}
	return kept > 0
}
