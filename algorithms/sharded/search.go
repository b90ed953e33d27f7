package sharded

import (
	"cmp"
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/internal/bit"
)

// ShardEdges is how many edges keep a task within a few hundred megabytes.
const ShardEdges = 2_000_000

const (
	// hubDegree is the degree past which one row would be a large part of a shard.
	hubDegree = 1 << 20
	// Louvain makes up to so many searches, and Leiden one more. They go on while the last moves of one gain enough.
	mostSearches = 2
	// floods is how far labels spread before their pieces are contracted.
	floods = 3
)

// schedule steers the sweeps at a level.
type schedule struct {
	// opening is how many times the resolution the first sweep has. It halves in each, down to the true one.
	opening float64
	// The sweeps end after so many, or when one gains less than this share of the total weight.
	sweeps    int
	leastGain float64
}

var (
	// Groups that grew at the true resolution would swallow nodes that belong apart, and no later move of one node gets those out.
	grouping = schedule{opening: 16, sweeps: 8, leastGain: 0.002}
	// regrouping ends above the true resolution, or the groups would just be the communities again.
	regrouping = schedule{opening: 8, sweeps: 3}
	refining   = schedule{opening: 1, sweeps: 10, leastGain: 0.00005}
)

// Options steer [Run].
type Options struct {
	// Leiden allows one more search, from groups inside the communities.
	Leiden bool
	// Objective and Resolution are as in [algorithms.LouvainOptions].
	Objective  algorithms.Objective
	Resolution float64
	Seed       uint64
	// FinishEdges is the size at which a level is clustered on one machine.
	FinishEdges int64
	// Shards is their number. If it is 0, there are enough for the edges, and at least LeastShards.
	Shards, LeastShards int
	// HubDegree, if set, is the degree past which a node's arcs are held by its neighbours alone.
	HubDegree uint64
}

// Run clusters the edges that were packed in round 0. Nodes move into groups, and groups into larger ones, until the
// graph between them fits one machine. That is clustered, and the nodes of each level below move again. Last, the
// communities are split into their connected pieces. [ReadAnswer] reads the messages of the last round.
func Run(c Cluster, o Options) error {
	s := &search{driver: driver{cluster: c}, options: o}
	s.shared = Step{Seed: mix(o.Seed), Potts: o.Objective == algorithms.CPM, HubDegree: cmp.Or(o.HubDegree, hubDegree)}
	base := s.read()
	s.weigh(base)
	if s.fits(base) {
		s.finish(base, s.penalty)
	} else {
		s.search(base)
		s.connect(base)
	}
	s.do(base, Step{Name: "answer"}, base.nodes)
	s.drop(base)
	s.run("labelling", base)
	return s.err
}

// search is one call of [Run].
type search struct {
	driver
	options Options
	penalty float64 // as in package quadratic, for the weights as the shards hold them
}

// read builds the first level.
func (s *search) read() *level {
	const packed = 0
	var all Report
	for _, r := range s.run("reading", &level{}) {
		all.Rows += r.Rows
		all.Scale.merge(r.Scale)
	}
	s.shards = cmp.Or(s.options.Shards, max(s.options.LeastShards, int((all.Rows+ShardEdges-1)/ShardEdges), 1))
	s.shared.Exponent = all.Scale.unit()
	s.do(&level{}, Step{Name: "deal"}, packed)
	s.release(packed)
	return s.number(0)
}

// weigh finds the total weight and the penalty.
func (s *search) weigh(base *level) {
	const extreme = 1e200 // past which all nodes are alone, or none that are linked
	penalty := quadratic.ModularityPenalty(cmp.Or(s.options.Resolution, 1), max(float64(base.Mass)/2, 1))
	s.shared.Total = float64(base.Mass) / 2
	if s.shared.Potts {
		density := float64(base.Strength) / max(float64(base.Linked)*float64(base.Linked), 1)
		penalty, s.shared.Total = quadratic.PottsPenalty(density), float64(base.Strength)/2
		if s.options.Resolution != 0 {
			penalty = quadratic.PottsPenalty(math.Ldexp(s.options.Resolution, -s.shared.Exponent))
		}
	}
	s.penalty = min(max(penalty, 1/extreme), extreme)
}

func (s *search) fits(l *level) bool { return s.err != nil || l.Arcs/2 <= s.options.FinishEdges }

// search labels the first level. Later searches form the groups afresh, each inside one community.
func (s *search) search(base *level) {
	s.start(base, Step{})
	s.move(base, grouping)
	gain := s.merge(base)
	for done := 1; done < mostSearches+bit.Of(s.options.Leiden) && gain >= passes.PromisingGain; done++ {
		communities := s.start(base, Step{Remember: true})
		s.move(base, regrouping, communities)
		s.release(communities)
		gain = s.merge(base)
	}
}

// solve labels the level that another has contracted into. Communities that are nearly all linked to each other may never
// fit one machine, so it stops once their merges take away few edges and gain little.
func (s *search) solve(l, below *level) {
	if s.fits(l) {
		s.finish(l, s.penalty)
		return
	}
	s.start(l, Step{})
	stalled := float64(l.Arcs) > passes.LeastShrinkage*float64(below.Arcs)
	if gain := s.move(l, grouping); gain >= passes.PromisingGain || gain > 0 && !stalled {
		s.merge(l)
	}
}

// merge contracts a level's groups, clusters those, and lets its nodes move again. It returns the gain of those moves.
func (s *search) merge(l *level) float64 {
	above, parents := s.contract(l)
	s.solve(above, l)
	s.inherit(l, above, parents, l.audience)
	return s.move(l, refining)
}

// move sweeps a level, and returns the gain as a share of the total weight.
func (s *search) move(l *level, plan schedule, earlier ...int) (total float64) {
	fresh := s.fresh
	s.fresh += uint64(l.Nodes)
	for sweep, times := 0, plan.opening; sweep < plan.sweeps; sweep, times = sweep+1, max(times/2, 1) {
		s.do(l, Step{Name: "choose", Penalty: times * s.penalty, Fresh: fresh, Sweep: uint64(sweep)}, append(earlier, l.rows)...)
		s.do(l, Step{Name: "judge"})
		s.do(l, Step{Name: "admit"}, l.audience)
		var parts int64
		for _, r := range s.run("moving", l) {
			parts += r.Gain
		}
		gain := float64(parts) / gainParts
		total += gain
		if sweep > 0 && times == 1 && gain < plan.leastGain { // some nodes sat out the first sweep
			break
		}
	}
	return total
}

// connect splits the communities of the first level into their connected pieces.
func (s *search) connect(base *level) {
	s.shared.Connecting = true
	communities := s.start(base, Step{Remember: true})
	s.flood(base, communities)
	s.release(communities)
}

// flood labels the connected pieces of a level whose nodes are alone.
func (s *search) flood(l *level, earlier ...int) {
	for range floods {
		s.do(l, Step{Name: "flood"}, append(earlier, l.rows, l.audience)...)
	}
	above, parents := s.contract(l, earlier...)
	if s.fits(above) {
		s.finish(above, 0)
	} else {
		s.start(above, Step{})
		s.flood(above)
	}
	s.inherit(l, above, parents)
}
