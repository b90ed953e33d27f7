package engine

import "math"

// margin is the share of a node's tally and penalty by which a move must win, so that rounding never breaks a tie.
const margin = 1e-10

// mover is a node that is choosing its community.
type mover[W weight] struct {
	own  uint32
	mass W
	skew float64
}

// alone returns all of community c as one node.
func (w *worker[W]) alone(c uint32) mover[W] {
	if w.skew == nil {
		return mover[W]{c, w.slots[c].mass, 0}
	}
	return mover[W]{c, w.slots[c].mass, w.skew[c]}
}

// add counts the node as part of community c.
func (w *worker[W]) add(c uint32, node mover[W]) {
	w.slots[c].mass += node.mass
	if w.skew != nil {
		w.skew[c] += node.skew
	}
}

// choose picks the best community for a node, given those of its neighbours and the weights of the arcs to them. With
// the node taken out, the score of joining c is weight(node, c) − 2·penalty·(mass·Mass(c) − skew·Skew(c)).
// It never picks barred, unless that is the node's own. It returns the scores of the choice and of staying; the first
// is at least 0, the score of being alone.
func (w *worker[W]) choose(node mover[W], labels []uint32, weights []W, penalty float64, barred uint32) (best uint32, score, stay float64) {
	slots := w.slots
	tally(slots, labels, weights)
	own := &slots[node.own]
	pull := 2 * penalty * float64(node.mass)
	linked, cost := float64(own.tally), float64(pull*float64(own.mass-node.mass))
	own.tally, slots[barred].tally, stay = 0, 0, linked-cost
	if node.skew != 0 {
		return w.chooseDirected(node, labels, pull, 2*penalty*node.skew, stay, margin*(linked+math.Abs(cost)))
	}
	// Scores above zero order as their bits do, and integers are compared and swapped without a branch.
	bar := max(int64(math.Float64bits(stay)), 0)
	bar = int64(math.Float64bits(math.Float64frombits(uint64(bar)) + float64(margin*(linked+math.Abs(cost)))))
	best, bar = highestScore(slots, labels, pull, node.own, bar)
	return best, math.Float64frombits(uint64(bar)), stay
}

// highestScore zeroes the tallies. A label that comes again then has no weight, and cannot win.
// As a function of its own, the loop keeps all its values in registers.
//
//go:noinline
func highestScore[W weight](slots []slot[W], labels []uint32, pull float64, best uint32, bar int64) (uint32, int64) {
	for _, c := range labels {
		s := &slots[c]
		bits := int64(math.Float64bits(float64(s.tally) - float64(pull*float64(s.mass))))
		s.tally = 0
		if bits > bar {
			bar, best = bits, c
		}
	}
	return best, bar
}

func (w *worker[W]) chooseDirected(node mover[W], labels []uint32, pull, push, stay, slack float64) (uint32, float64, float64) {
	stay += float64(push * (w.skew[node.own] - node.skew))
	best, bar := node.own, max(stay, 0)+slack
	for _, c := range labels {
		s := &w.slots[c]
		if score := float64(s.tally) - float64(pull*float64(s.mass)) + float64(push*w.skew[c]); score > bar && s.tally > 0 {
			best, bar = c, score
		}
		s.tally = 0
	}
	return best, bar, stay
}

// vacancy returns a community with no mass, among the first n, if node v is better off alone and one can be found.
// Otherwise it returns the node's own. Few probes are needed unless nearly every node is alone already.
func (w *worker[W]) vacancy(v uint32, n int, node mover[W], stay, penalty float64) uint32 {
	mass := float64(node.mass)
	if stay > -margin*penalty*mass*mass {
		return node.own
	}
	const probes = 16
	for probe := range uint64(probes) {
		c := uint32(mix(uint64(v)*probes+probe) % uint64(n))
		if n <= probes {
			c = (v + uint32(probe)) % uint32(n)
		}
		if float64(w.slots[c].mass) < margin*mass {
			return c
		}
	}
	return node.own
}

// mix is the SplitMix64 hash.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// random is a stream of hashes. Any task can start its own, so the numbers do not depend on the order of tasks.
type random uint64

func (r *random) next() uint64 {
	*r = random(mix(uint64(*r)))
	return uint64(*r)
}

func (r *random) shuffle(s []uint32) {
	base := r.next()
	for i := range s {
		j := mix(base+uint64(i)) >> 32 * uint64(i+1) >> 32
		s[i], s[j] = s[j], s[i]
	}
}
