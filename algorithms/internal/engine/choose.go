package engine

import "math"

// margin is the share of a node's tally and penalty by which a move must win, so that rounding never breaks a tie.
const margin = 1e-10

// choice is the best community for a node.
type choice struct {
	community uint32
	gain      float64 // over staying
}

// choose picks among the tallied candidates for a node that is now in own, and zeroes their tallies. With the node
// taken out, the score of joining c is tally(c) − 2·penalty·(mass·Mass(c) − skew·Skew(c)).
func (w *worker[W]) choose(candidates []uint32, own uint32, mass W, skew, penalty float64) (best choice, stay float64) {
	slots := w.slots
	pull, push := 2*penalty*float64(mass), 2*penalty*skew
	linked, cost := float64(slots[own].tally), float64(pull*float64(slots[own].mass-mass))
	stay = linked - cost
	if skew != 0 {
		stay += float64(push * (w.skew[own] - skew))
	}
	slots[own].tally = 0

	// Scores above zero order as their bits do, and integers are compared and swapped without a branch.
	bar := int64(math.Float64bits(max(stay, 0) + float64(margin*(linked+math.Abs(cost)))))
	community := own
	for _, c := range candidates {
		s := &slots[c]
		score := float64(s.tally) - float64(pull*float64(s.mass))
		if skew != 0 {
			score += float64(push * w.skew[c])
		}
		s.tally = 0
		if bits := int64(math.Float64bits(score)); bits > bar {
			bar, community = bits, c
		}
	}
	return choice{community, math.Float64frombits(uint64(bar)) - stay}, stay
}

// vacancy looks for a community with no mass among the first n, for node v to be alone in. Few probes are needed
// unless nearly every node is alone already.
func (w *worker[W]) vacancy(v uint32, n int, mass W) (uint32, bool) {
	const probes = 16
	for probe := range uint64(probes) {
		c := uint32(mix(uint64(v)*probes+probe) % uint64(n))
		if n <= probes {
			c = (v + uint32(probe)) % uint32(n)
		}
		if float64(w.slots[c].mass) < margin*float64(mass) {
			return c, true
		}
	}
	return 0, false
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
