package engine

import "math"

// How hard a search tries. Gains are shares of the total weight, so for modularity they are differences in modularity.
// Work is counted in arcs read, and never depends on the number of threads.
const (
	// arcsPerVisit is about how many arcs can be read in the time that it takes to start on a node.
	arcsPerVisit = 8
	// serialWork is the work below which a second thread costs more than it saves.
	serialWork = 1 << 16
	// smallWork is the work of a level that takes under a millisecond, and so is always worth searching thoroughly.
	smallWork = 160_000
	// cachedWork is the work of a level that fits the cache, so that its nodes can be visited in any order.
	cachedWork = 1 << 20
	// denseDegree is the mean degree from which a graph is dense: merging its nodes in twos and threes removes few arcs.
	denseDegree = 12
	// maxSweeps ends a level whose moves chase each other.
	maxSweeps = 50
	// usualRate and fastRate are values of [effort.leastRate].
	usualRate, fastRate = 0.002, 0.5
)

// effort trades time for quality.
type effort struct {
	// leastRate is what a sweep must be expected to gain, if it is as much work as one over the whole graph.
	leastRate float64
	// refinesBase is false if only contracted levels are cut into pieces.
	refinesBase bool
	// A cycle cuts the communities into pieces again, contracts those, and comes back down. Up to so many start from the
	// first level that is small or has at most cycleShare of the graph's work, while the last gained leastCycleGain.
	cycles                     int
	cycleShare, leastCycleGain float64
	// distrustsStart counts the first way up as a reason for a cycle, and not only the way down.
	distrustsStart bool
}

func (s Settings) effort() effort {
	switch {
	case s.thorough:
		return effort{refinesBase: true, cycles: 8, cycleShare: 1, leastCycleGain: rounding, distrustsStart: true}
	case s.Fast:
		return effort{leastRate: fastRate, refinesBase: s.Start != nil}
	case s.Start != nil: // which may be far off, in ways that only pieces of the graph itself can mend
		return effort{leastRate: usualRate, refinesBase: true, cycles: 2, cycleShare: 1, leastCycleGain: 0.0005, distrustsStart: true}
	case s.Refine:
		return effort{leastRate: usualRate, refinesBase: true, cycles: 2, cycleShare: 1.0 / 2, leastCycleGain: 0.001}
	}
	return effort{leastRate: usualRate, refinesBase: true, cycles: 1, cycleShare: 1.0 / 8, leastCycleGain: 0.001}
}

// openingPenalty returns the least penalty for a search's first sweep. Under a lower one, the first communities to form
// swallow nodes that belong elsewhere, and no later move of a single node or piece gets those out again. They grow that
// fast only where the nodes of a block see each other's moves.
func openingPenalty[W weight](base *level[W], total float64) float64 {
	const resolution = 4 // at 1, the whole graph as one community would gain nothing
	mass := 0.0
	for _, m := range base.mass {
		mass += float64(m)
	}
	if mass == 0 {
		return 0
	}
	return resolution * (total / mass) / mass
}

// worthRefining is false where pieces have left a large, dense graph with much of its arcs: refining again would cost as
// much and change little.
func (e *engine[W]) worthRefining(l *level[W], first bool) bool {
	if first {
		return e.refinesBase
	}
	return e.distrustsStart || l.arcs < max(cachedWork, denseDegree*l.n()) || 2*l.work() < e.baseWork
}

// leastGain returns what a sweep of so much work must gain. A graph that takes long asks a few times more.
func (e *engine[W]) leastGain(work int) float64 {
	const longWork, mostTimes = 1 << 22, 3
	rate := max(e.leastRate, usualRate*min(float64(e.baseWork)/longWork, mostTimes))
	return rate * e.total * float64(work) / float64(max(e.baseWork, smallWork))
}

// leastToPutOffContracting returns what the next sweep of a level whose nodes started alone must gain. Contracting
// large communities early locks in mistakes. But while they are small, and so pay little penalty, the next level and
// the way down do the same work for less, above all once they hold a good part of the level's weight.
func (e *engine[W]) leastToPutOffContracting(l *level[W], gained float64) float64 {
	const littlePenalty, goodPart, goodProgress = 1.0 / 16, 0.35, 0.15
	switch {
	case e.penaltyPaid(l) > littlePenalty*gained:
		return 0
	case gained >= goodPart*(e.total-l.inside):
		return math.Inf(1)
	case l.work() > cachedWork:
		return goodProgress * gained
	}
	return 0
}

// penaltyPaid estimates penalty·Σ_c Mass(c)² from a sample of nodes, between sweeps.
func (e *engine[W]) penaltyPaid(l *level[W]) float64 {
	const samples = 256
	sum := 0.0
	for i := range uint64(samples) {
		v := mix(i) % uint64(l.n())
		sum += float64(e.penalty * float64(l.mass[v]) * float64(e.workers[0].slots[l.label[v]].mass))
	}
	return sum / samples * float64(l.n())
}
