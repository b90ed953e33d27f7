package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// The ensemble search follows Guo, Singh and Bassler (2019). The groups of nodes on which several partitions agree are
// contracted, and the smaller graph is searched again. A better partition replaces the worst, and otherwise the worst
// is dropped, so the groups grow until one partition is left. Each round does that with twice as many partitions as the
// last, so that there is a good answer whenever time runs out, and then does it with the winners of all rounds.

// ensemble is one search. It keeps the best partition that any run has found.
type ensemble struct {
	Settings
	ctx            context.Context
	random         random
	penalty, total float64
	best           candidate
	bestOn         *reduction
	runs           int
}

// reduction is the graph, with some groups of its nodes contracted.
type reduction struct {
	graph      *graph.Graph // whose weights may be negative, and whose rows are in no order
	mass, skew []float64
	inside     float64  // the weight within the groups
	of         []uint32 // the node that holds each node of the whole graph
}

// candidate is a partition of a reduction, with the objective's value.
type candidate struct {
	labels cluster.Partition
	score  float64
}

// searchEnsemble returns the best partition that it finds by the deadline, which is at least as good as the start.
func searchEnsemble[W weight](ctx context.Context, base *level[W], penalty, total float64, s Settings) (cluster.Partition, error) {
	timed, cancel := context.WithDeadline(ctx, s.Deadline)
	defer cancel()
	whole := reductionOf(base)
	whole.of = identity(alloc.Make[uint32](base.n()))
	e := &ensemble{Settings: s, ctx: timed, random: random(s.Seed), penalty: penalty, total: total, bestOn: whole}
	e.best = candidate{s.Start, whole.score(s.Start, penalty)}
	if err := e.search(whole); ctx.Err() != nil || err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return e.bestOn.expand(e.best).labels, nil
}

func (e *ensemble) search(whole *reduction) error {
	const (
		fewest, most = 2, 32 // partitions in a round
		mostWinners  = 16
		patience     = 64 // rounds with no gain, after which the search ends early
	)
	winners := []candidate{e.best}
	for size, idle := fewest, 0; idle < patience; size, idle = min(2*size, most), idle+1 {
		before := e.best.score
		members, err := e.run(whole, size, nil)
		if err != nil {
			return err
		}
		winner, err := e.reduce(whole, members)
		if err != nil {
			return err
		}
		winners = e.admit(winners, winner)
		if winner, err = e.reduce(whole, winners); err != nil {
			return err
		}
		winners = e.admit(winners, winner)
		winners = winners[:min(len(winners), mostWinners)]
		if e.isAbove(e.best.score, before) {
			idle = 0
		}
	}
	return nil
}

// reduce narrows some partitions of the whole graph down to one, and lets that one's nodes move freely again.
func (e *ensemble) reduce(whole *reduction, given []candidate) (candidate, error) {
	const membersPerRun = 4 // a larger ensemble is worth more tries to better it
	var members []candidate
	for _, c := range given {
		members = e.admit(members, c)
	}
	r, size := whole, len(members)
	for len(members) > 1 {
		var err error
		if r, err = e.contract(r, members); err != nil {
			return candidate{}, err
		}
		found, err := e.run(r, max(2, size/membersPerRun), nil)
		if err != nil {
			return candidate{}, err
		}
		count := len(members)
		members = e.admit(members, found[0])
		if len(members) == count || !e.isAbove(found[0].score, members[count].score) { // nothing new, or the worst
			count--
		}
		members = members[:count]
	}
	polished, err := e.run(whole, 1, r.expand(members[0]).labels)
	if err != nil {
		return candidate{}, err
	}
	return polished[0], nil
}

// isAbove compares two scores, and allows for rounding.
func (e *ensemble) isAbove(a, b float64) bool { return a-b > rounding*e.total }

// admit adds a candidate to some that are in order, best first, unless one has the same score.
func (e *ensemble) admit(members []candidate, c candidate) []candidate {
	place := 0
	for place < len(members) && e.isAbove(members[place].score, c.score) {
		place++
	}
	if place < len(members) && !e.isAbove(c.score, members[place].score) {
		return members
	}
	return slices.Insert(members, place, c)
}

// run searches a reduction so many times, and returns the results, best first. A search from a start is thorough.
func (e *ensemble) run(r *reduction, count int, start []uint32) ([]candidate, error) {
	s := Settings{Refine: true, Hostile: e.Hostile, Workers: e.Workers, Start: start, thorough: start != nil}
	atOnce := 1
	if r.level().work() < cachedWork { // a small graph makes poor use of a team, and several take little memory
		atOnce, s.Workers = e.Workers, 1
	}
	found, seed := alloc.Make[candidate](count), e.random.next()
	err := parallel.For(e.ctx, atOnce, count, func(_, i int) error {
		s := s
		s.Seed = seed + uint64(i)
		levels, err := maximize(e.ctx, r.graph, r.level(), e.penalty, e.total, s)
		if err == nil {
			found[i] = candidate{levels[0], r.score(levels[0], e.penalty)}
		}
		return err
	})
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.labels == nil }) // those that time cut short
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	if len(found) > 0 && e.isAbove(found[0].score, e.best.score) {
		e.best, e.bestOn = found[0], r
	}
	if e.runs += count; e.Progress != nil {
		e.Progress(e.runs)
	}
	return found, err
}

// contract merges the connected groups of nodes that are together in all the members, and rewrites those to match.
func (e *ensemble) contract(r *reduction, members []candidate) (*reduction, error) {
	g := r.graph
	together := g.Filtered(func(v, arc uint32) bool {
		u := g.Targets[arc]
		return u < v && g.Weight(arc) > 0 && !slices.ContainsFunc(members, func(c candidate) bool { return c.labels[u] != c.labels[v] })
	})
	sets := forest(identity(alloc.Make[uint32](g.N())))
	for v := range uint32(g.N()) {
		for _, u := range together.Neighbors(v) {
			sets.union(u, v)
		}
	}
	first := sets.number()
	if len(first) == g.N() {
		return r, e.ctx.Err()
	}
	base := r.level()
	contractor := newEngine(e.ctx, base, Settings{Workers: e.Workers})
	defer contractor.threads.Close()
	base.parent = sets
	l, err := contractor.contract(base, len(first))
	if err != nil {
		return nil, err
	}
	next := reductionOf(l)
	next.inside, next.of = r.inside+r.inner(cluster.Partition(sets)), alloc.Make[uint32](len(r.of))
	lookUp(next.of, r.of, sets)
	for i, c := range members {
		members[i].labels = alloc.Make[uint32](len(first))
		lookUp(members[i].labels, first, c.labels)
	}
	return next, nil
}

func reductionOf[W weight](l *level[W]) *reduction {
	g := &graph.Graph{Offsets: alloc.Make[uint32](l.n() + 1), Targets: alloc.Make[uint32](l.arcs)[:0]}
	r := &reduction{graph: g, mass: alloc.Make[float64](l.n()), skew: l.skew}
	for v := range uint32(l.n()) {
		g.Targets = append(g.Targets, l.neighbors(v)...)
		for _, weight := range l.arcWeights(v) {
			g.Weights = append(g.Weights, float64(weight))
		}
		g.Offsets[v+1], r.mass[v] = uint32(len(g.Targets)), float64(l.mass[v])
	}
	return r
}

// level returns a base level for one search.
func (r *reduction) level() *level[float64] {
	l := baseLevel(r.graph, r.graph.Weights)
	l.mass, l.skew = r.mass, r.skew
	return l
}

// inner returns the weight of the arcs within communities.
func (r *reduction) inner(p cluster.Partition) (weight float64) {
	g := r.graph
	for v, own := range p {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			weight += g.Weight(arc) * float64(one(p[g.Targets[arc]] == own))
		}
	}
	return weight / 2
}

// score returns the objective of package quadratic, but for the loops.
func (r *reduction) score(p cluster.Partition, penalty float64) float64 {
	score := r.inside + r.inner(p)
	for _, mass := range p.Sums(r.mass) {
		score -= float64(penalty * mass * mass)
	}
	for _, skew := range p.Sums(r.skew) {
		score += float64(penalty * skew * skew)
	}
	return score
}

// expand returns a candidate on the nodes of the whole graph.
func (r *reduction) expand(c candidate) candidate {
	labels := alloc.Make[uint32](len(r.of))
	lookUp(labels, r.of, c.labels)
	return candidate{cluster.Renumber(labels), c.score}
}
