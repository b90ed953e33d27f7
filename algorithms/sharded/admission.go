package sharded

import "math"

// turn is a move's place in the queue for its community. Those come first that would gain even if it grew much more.
// Moves with one turn are judged together, so that a queue is short however many nodes are in it.
type turn uint32

const (
	roomShift = 19 // leaves four bits of a float's fraction
	lotBits   = 5  // part the moves that are alike
	lastRoom  = math.MaxInt32 >> roomShift
)

// newTurn takes the mass that the community may put on before the move stops gaining. A move that yields is not made if
// the community loses half of its mass at the same time. Of two lone nodes that would swap, one yields.
func newTurn(room float64, lot uint64, yields bool) turn {
	rank := lastRoom - math.Float32bits(float32(min(room, math.MaxFloat32)))>>roomShift
	return turn((rank<<lotBits|uint32(lot%(1<<lotBits)))<<1 | uint32(bitOf(yields)))
}

func (t turn) room() float64 {
	return float64(math.Float32frombits((lastRoom - uint32(t)>>(lotBits+1)) << roomShift))
}

func (t turn) yields() bool { return t&1 != 0 }

// verdict has the first turn that a community refuses, and in its last bit whether it has lost half of its mass.
type verdict = uint64

func (t turn) admitted(v verdict) bool { return uint64(t) < v>>1 && !(t.yields() && v&1 != 0) }

// admission is one community's part in a sweep. All its figures are masses.
type admission struct {
	// seen is the total that the movers were told. It is too low if some who meant to leave in the last sweep were refused.
	seen                      uint64
	staying, leaving, joining uint64
	firstRefused              turn
	full                      bool
}

// consider takes the moves of the next turn if they still gain. Those who mean to leave count as present, as they may be refused.
func (a *admission) consider(next turn, mass uint64) {
	a.full = a.full || float64(a.staying+a.leaving+a.joining) > float64(a.seen)+next.room()
	if !a.full && !(next.yields() && a.halved()) {
		a.firstRefused, a.joining = next+1, a.joining+mass
	}
}

func (a *admission) halved() bool { return a.leaving > a.staying }

func (a *admission) verdict() verdict { return uint64(a.firstRefused)<<1 | bitOf(a.halved()) }

// total is what the next sweep is told. It counts those who mean to leave as gone, unless that is all: any that then
// remain were refused.
func (a *admission) total() uint64 {
	if total := a.staying + a.joining; total > 0 {
		return total
	}
	return a.leaving
}
