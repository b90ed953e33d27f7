package engine

// The rules that trade time for quality. Gains are shares of the total weight, so for modularity they are differences
// in modularity. The figures were set on social, web, citation, road and planted graphs.
const (
	// serialArcs is the amount of work below which a second thread costs more than it saves.
	serialArcs = 1 << 16
	// smallArcs is the size below which a level is cheap enough to be searched thoroughly.
	smallArcs = 1 << 19
	// denseDegree is the mean degree from which merging nodes in twos and threes removes few arcs.
	denseDegree = 12
	// maxSweeps ends a level whose moves chase each other.
	maxSweeps = 50

	// negligible is a gain that calls for neither another level of a large graph nor another pass over a small one.
	negligible = 1e-4
	// unsettled is the gain from moving pieces on the way down that calls for a second pass over a large graph.
	unsettled = 0.002
)

// passes returns the most times that a search may go up and down.
func (e *engine[W]) passes(base *level[W]) int {
	switch refines := e.Refine || e.Start != nil; {
	case e.coder != nil:
		return 8
	case refines && base.arcs < smallArcs:
		return 3
	case refines || base.arcs < serialArcs:
		return 2
	}
	return 1
}

// worthAnotherPass judges from what the last pass gained on its way up, and on its way down above the lowest level.
func (e *engine[W]) worthAnotherPass(base *level[W], up, down float64) bool {
	return down > unsettled*e.total || (base.arcs < smallArcs || e.Start != nil || e.coder != nil) && up > negligible*e.total
}

// leastGain returns what the next sweep of a level must gain to be worth its cost, given what the earlier ones gained.
// It returns false if no sweep would be.
func (e *engine[W]) leastGain(l *level[W], gained float64) (float64, bool) {
	size := float64(l.arcs) / (1 << 21)
	most := 0.005
	if e.Refine {
		most = 0.003
	}
	least := min(0.0003*size*max(1, size*size), most) * e.total
	if l.arcs < smallArcs || e.penaltyPaid(l) > max(gained/16, 0.01*e.total) {
		return least, true
	}
	// Contracting large communities early locks in mistakes. But while they are small, and so pay little penalty, the
	// next level and the way down do the same work for less.
	return max(least, min(size, 1)*max(0.15*gained, 0.0015*e.total)), gained < 0.35*e.total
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

// worthRefining is false where pieces have left a large, dense graph with much of its arcs: refining again would cost as much
// and change little. A start that the caller gave may be far off, and is refined all the way up.
func (e *engine[W]) worthRefining(l, base *level[W]) bool {
	return l == base || l.arcs < max(smallArcs, denseDegree*l.n()) || 20*int64(l.arcs) < 9*int64(base.arcs) || e.Start != nil || e.coder != nil
}
