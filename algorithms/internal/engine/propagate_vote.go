package engine

import (
	"math"

	"github.com/cgdb/cgdb/internal/hugepage"
)

// voteCounter counts the votes of label propagation for one thread.
type voteCounter[W weight] struct {
	label []uint32
	// Tallies go by label. Sums of weights are 0 between votes. Counts start from floor, which rises above the
	// old ones, so they need no clearing.
	tallies []W
	floor   W

	_ [64]byte // keeps counters off each other's cache lines
}

func newVoteCounter[W weight](label []uint32) *voteCounter[W] {
	return &voteCounter[W]{label: label, tallies: hugepage.Make[W](len(label))}
}

// vote returns a label of the greatest weight among v's neighbours, drawn at random among equals. Unless leavesTies, v's
// own wins a tie. The label is ahead of the others by at least lead arcs.
func (e *propagation[W]) vote(t *voteCounter[W], v uint32) (label uint32, lead int32) {
	neighbors, own, salt := e.neighbors(v), t.label[v], uint32(mix(e.salt+uint64(v)))|1
	if e.weights != nil {
		return t.heaviest(neighbors, e.arcWeights(v), own, salt, e.leavesTies), 0
	}
	// A busy node often has one label on most of its arcs, and counting that needs no tallies.
	const busy = 16
	if len(neighbors) >= busy {
		if likely := t.label[neighbors[len(neighbors)/2]]; likely == t.label[neighbors[len(neighbors)/4]] {
			if lead := 2*countLabel(neighbors, t.label, likely) - len(neighbors); lead > 0 {
				return likely, int32(lead)
			}
		}
	}
	if t.floor > math.MaxInt32 {
		clear(t.tallies)
		t.floor = 0
	}
	floor := t.floor
	label, t.floor = commonest(neighbors, t.label, t.tallies, floor, salt)
	if len(neighbors) == 0 || !e.leavesTies && t.tallies[own] == t.floor {
		label = own
	}
	return label, max(2*int32(t.floor-floor)-int32(len(neighbors)), 0)
}

//go:noinline
func countLabel(nodes, label []uint32, c uint32) (count int) {
	for _, u := range nodes {
		count += int(one(label[u] == c))
	}
	return count
}

// commonest counts the nodes' labels up from floor, and returns one that gets furthest, and how far. It is one loop,
// as the end of each costs a mispredicted branch. As a function of its own, it keeps all its values in registers.
//
//go:noinline
func commonest[W weight](nodes, label []uint32, tallies []W, floor W, salt uint32) (best uint32, top W) {
	bar := uint64(floor) << 32
	for _, u := range nodes {
		c := label[u]
		count := max(tallies[c], floor) + 1
		tallies[c] = count
		if key := uint64(count)<<32 | uint64((c+1)*salt); key > bar {
			best, bar = c, key
		}
	}
	return best, W(bar >> 32)
}

func (t *voteCounter[W]) heaviest(nodes []uint32, weights []W, own, salt uint32, leavesTies bool) uint32 {
	// Weights order as their bits do. The low ones are rounding noise, and make room for the draw.
	const drawBits = 1<<16 - 1
	label, tallies := t.label, t.tallies
	for i, u := range nodes {
		tallies[label[u]] += weights[i]
	}
	best, bar := own, uint64(drawBits)
	if !leavesTies {
		bar |= math.Float64bits(float64(tallies[own]) * (1 + rounding))
	}
	for _, u := range nodes {
		c := label[u]
		key := math.Float64bits(float64(tallies[c]))&^drawBits | uint64((c+1)*salt>>16)
		tallies[c] = 0
		if key > bar {
			best, bar = c, key
		}
	}
	return best
}
