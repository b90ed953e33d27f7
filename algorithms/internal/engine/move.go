package engine

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/hostile"
)

// quadraticObjective moves nodes by the gains of package quadratic, in sweeps that threads share.
type quadraticObjective[W weight] struct {
	*engine[W]
	openingPenalty float64 // for the next sweep, if it is the search's first
	leads          []uint32
	order          []uint32 // the block of each turn of a sweep
	log            []block  // by turn
}

// view is one worker's idea of where the nodes are. The masses that go with it are in the worker's slots.
type view struct {
	label   []uint32
	applied int     // how many blocks of the sweep it includes
	gain    float64 // of those blocks
	stopped bool    // whether the first of them gained too little for the sweep to go on
}

// sweep describes the visits to the nodes of one level.
type sweep[W weight] struct {
	*level[W]
	penalty float64
	active  []uint32
	effort  int // the work of visiting them
	// leads has, for each node, how far its community was ahead of the next best when it last chose, less what its
	// neighbours' moves may since have cost it. A node needs no visit until that runs out.
	leads []uint32
	units float64 // of a lead, in one of weight
	// wakes says that moves are to lower the leads. While nearly all nodes move, it is cheaper to visit all again.
	wakes bool
	// shared says that blocks see each other's moves late, so that several threads can work at once.
	shared bool
	// scattered says that labels are worth reading ahead. near says that a block's nodes must see each other's moves.
	scattered, near bool
	// mostHostile lists the communities that a hostile node tries besides its neighbours'. It is empty if none is hostile.
	mostHostile []uint32
}

// unitsPerArc is how finely leads are measured. They are whole numbers, so that threads can add to them in any order.
const unitsPerArc = 4

func (s *sweep[W]) inUnits(weight float64) uint32 {
	const most = 1 << 20 // far from overflow, even as a sum over many neighbours
	units := weight * s.units
	if units > most {
		return most
	}
	return uint32(max(int64(units), 0))
}

func (q *quadraticObjective[W]) moveNodes(l *level[W], active []uint32, alone bool) (total float64, err error) {
	if len(active) == 0 {
		return 0, nil
	}
	team := q.team(l.work())
	q.leads = resized(q.leads, l.n())
	if len(active) < l.n() {
		clear(q.leads)
	}
	s := &sweep[W]{
		level: l, active: active, effort: int(int64(l.work()) * int64(len(active)) / int64(l.n())),
		leads: q.leads, units: unitsPerArc / l.meanWeight(), wakes: !alone, scattered: l.isScattered(),
	}
	s.near = !s.scattered || l.hasNearNeighbors()
	err = q.each(l.work(), len(team), func(_ *worker[W], i int) { team[i].look(l, i == 0) })
	if alone && l.work() < cachedWork {
		q.random.shuffle(s.active)
	}
	least := 0.0 // that the next sweep must gain
	if !alone {
		least = q.leastGain(s.effort)
	}
	for i := 0; err == nil && i < maxSweeps && len(s.active) > 0; i++ {
		s.penalty = q.penalty
		opening := alone && s.near && q.openingPenalty > q.penalty
		if opening {
			s.penalty = q.openingPenalty
		}
		q.openingPenalty = 0
		if q.Hostile && alone && i == 0 && q.done == 0 {
			opening = true // friends gather first, or the first hostile communities would swallow nodes of every faction
		} else if q.Hostile && l.skew != nil {
			s.mostHostile = hostile.Most(s.mostHostile, l.n(), func(c int) float64 { return team[0].skew[c] })
		}
		var gain float64
		var moved int
		gain, moved, err = q.sweep(s, team, least)
		total += gain
		if err == nil && s.wakes {
			err = q.activate(s, team)
		} else {
			s.active = l.linkedNodes(q.active)
			s.wakes = s.worthWaking(moved)
		}
		least = q.leastGain(s.effort)
		if alone {
			least = max(least, q.leastToPutOffContracting(l, total))
		}
		// That the opening gained little does not mean that the true resolution will.
		if team[0].stopped || gain <= least && (!opening || math.IsInf(least, 1)) {
			break
		}
	}
	return total, err
}

// worthWaking judges from how many of the active nodes moved. To lower a neighbour's lead costs little, unless it misses the cache.
func (s *sweep[W]) worthWaking(moved int) bool {
	const nearlyAll, most = 0.85, 0.5
	if s.scattered {
		return float64(moved) < most*float64(len(s.active))
	}
	return float64(moved) < nearlyAll*float64(len(s.active))
}

// activate lists the nodes whose leads have run out.
func (q *quadraticObjective[W]) activate(s *sweep[W], team []*worker[W]) (err error) {
	var arcs atomic.Int64
	s.active, err = q.selectNodes(s.effort+s.n(), s.n(), func(picked []uint32, from, to int) []uint32 {
		picked = picked[:to-from]
		count, sum := 0, uint32(0)
		for i := from / 64; i < words(to); i++ {
			var word uint64
			for _, w := range team {
				word |= w.marks[i]
				w.marks[i] = 0
			}
			for ; word != 0; word &= word - 1 {
				v, loss := uint32(64*i+bits.TrailingZeros64(word)), uint32(0)
				for _, w := range team {
					loss += w.notes[v]
					w.notes[v] = 0
				}
				due := one(loss > s.leads[v])
				s.leads[v] -= loss * (1 - due)
				picked[count] = v
				count += int(due)
				sum += due * (s.end[v] - s.start[v])
			}
		}
		arcs.Add(int64(sum))
		return picked[:count]
	})
	s.effort = int(arcs.Load()) + arcsPerVisit*len(s.active)
	return err
}

// look sets up the worker's view. One worker works on the labels themselves.
func (w *worker[W]) look(l *level[W], inPlace bool) {
	label := l.label
	if inPlace {
		w.label = label
	} else {
		w.label = resized(w.label, len(label))
		copy(w.label, label)
	}
	clear(w.marks[:words(l.n())])
	w.resetSlots(l.n())
	slots := w.slots
	for v, c := range label {
		slots[c].mass += l.mass[v]
	}
	if l.skew != nil {
		for v, c := range label {
			w.skew[c] += l.skew[v]
		}
	}
}
