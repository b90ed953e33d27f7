package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/sorted"
)

const mostTies = 10

// survey is what one reading of a community's edges tells. It agrees with community.list, community.members and
// community.graph.
type survey struct {
	community   int
	conductance float64
	members     []uint32  // best connected first, and linkers last
	weights     []float64 // what each has inside
	// inside and outside count the edges with both ends in it, and with one.
	inside, outside int
	ties            []tie // the strongest
	tied            int   // how many there are in all
}

// tie is what joins a community to another of its level: the nodes that are in both, and the edges whose ends have no
// community in common.
type tie struct {
	other         int
	weight        float64
	edges, shared int
}

func stronger(a, b tie) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), b.shared-a.shared, a.other-b.other)
}

// surveyAll surveys distinct communities on all cores.
func (a *Atlas) surveyAll(ctx context.Context, communities []int) ([]*survey, error) {
	surveys := make([]*survey, len(communities))
	err := parallel.For(ctx, len(a.surveyors), len(communities), func(worker, i int) error {
		surveys[i] = a.surveyors[worker].recall(communities[i])
		return nil
	})
	return surveys, err
}

func (a *Atlas) survey(community int) *survey {
	s := a.surveyors[0].recall(community)
	if a.branch(community) != nil {
		a.recent = s
	}
	return s
}

// surveyor holds the room that one thread needs.
type surveyor struct {
	atlas    *Atlas
	isMember []bool
	ties     tieSums
	hubs     map[uint32]*hubTies
	sink     uint32 // keeps the compiler from dropping what prefetch reads
}

// recall makes a survey unless the atlas has kept it. A dendrogram has too many members in all to keep those of its branches.
func (s *surveyor) recall(community int) *survey {
	a := s.atlas
	switch {
	case a.recent != nil && a.recent.community == community:
		return a.recent
	case a.branch(community) != nil:
		return s.survey(community)
	case a.surveys[community] == nil:
		a.surveys[community] = s.survey(community)
	}
	return a.surveys[community]
}

func (s *surveyor) survey(community int) *survey {
	a := s.atlas
	if s.isMember == nil {
		s.isMember, s.hubs = make([]bool, a.graph.N()), map[uint32]*hubTies{}
	}
	members := a.members(community)
	for _, v := range members {
		s.isMember[v] = true
	}
	found := &survey{community: community, members: make([]uint32, len(members)), weights: make([]float64, len(members))}
	ranked := make([]metric.Member, len(members))
	var cut, volume float64
	for i, v := range members {
		if i%prefetched == 0 {
			s.prefetch(firstOf(members[i:], prefetched))
		}
		ranked[i] = s.follow(v, members, found)
		cut, volume = cut+ranked[i].External, volume+ranked[i].Internal+ranked[i].External
	}
	found.inside /= 2
	found.conductance = metric.Conductance(cut, volume, a.volume)
	slices.SortFunc(ranked, metric.BetterConnected)
	for i, member := range ranked {
		found.members[i], found.weights[i] = member.Node, member.Internal
		s.isMember[member.Node] = false
	}
	strongest := best[tie]{most: mostTies, order: stronger}
	for t := range s.ties.take {
		strongest.offer(t)
		found.tied++
	}
	found.ties = slices.Clone(strongest.sorted())
	return found
}

// prefetched is how many members' edges are asked of the memory at once.
const prefetched = 32

// prefetch reads what follow will, in a loop whose cache misses overlap.
func (s *surveyor) prefetch(members []uint32) {
	g, homes, sink := s.atlas.graph, s.atlas.homes.only, s.sink
	if homes == nil {
		return
	}
	for _, v := range members {
		if g.Degree(v) > 0 {
			sink += g.Targets[g.Offsets[v]] + g.Targets[g.Offsets[v+1]-1]
		}
	}
	for _, v := range members {
		for _, u := range g.Neighbors(v) {
			sink += homes[u] + uint32(bit.Of(s.isMember[u]))
		}
	}
	s.sink = sink
}

// follow weighs a member's edges, counts them, and adds those that leave to the ties.
func (s *surveyor) follow(v uint32, members []uint32, found *survey) metric.Member {
	a, g := s.atlas, s.atlas.graph
	member := metric.Member{Node: v, Internal: 2 * g.Loop(v), Linker: a.subject.isLinker(v)}
	own, labelled := a.homes.of(v), a.branch(found.community) == nil
	if labelled && len(own) > 1 {
		for _, other := range own {
			if int(other) != found.community {
				s.ties.add(tie{other: int(other), shared: 1})
			}
		}
		if g.Degree(v) > hubFactor*len(members) {
			return s.followHub(member, members, found)
		}
	}
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		u, weight := g.Targets[arc], g.Weight(arc)
		if s.isMember[u] {
			member.Internal += weight
			found.inside++
			continue
		}
		member.External += weight
		found.outside++
		if labelled {
			a.addEdge(&s.ties, own, u, weight)
		} else if other := a.smallestOf(u); other != none && weight > 0 {
			s.ties.add(tie{other: int(a.climb(other, a.levels[found.community])), weight: weight, edges: 1})
		}
	}
	return member
}

// addEdge adds an edge that leaves one of a node's own communities, unless it stays within another.
func (a *Atlas) addEdge(to *tieSums, own []uint32, target uint32, weight float64) {
	if others := a.homes.of(target); weight > 0 && (len(own) == 1 || !meet(own, others)) {
		for _, other := range others {
			to.add(tie{other: int(other), weight: weight, edges: 1})
		}
	}
}

// A node with hubFactor times as many neighbours as a community has members is better not read whole for it.
const hubFactor = 32

// hubTies is what a node adds to the ties of each of its communities. It may be in thousands.
type hubTies struct {
	strength float64
	ties     []tie
}

func (s *surveyor) followHub(member metric.Member, members []uint32, found *survey) metric.Member {
	a, g, v := s.atlas, s.atlas.graph, member.Node
	if s.hubs[v] == nil {
		var sums tieSums
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			a.addEdge(&sums, a.homes.of(v), g.Targets[arc], g.Weight(arc))
		}
		s.hubs[v] = &hubTies{g.Strength(v), slices.Collect(sums.take)}
	}
	for _, t := range s.hubs[v].ties {
		s.ties.add(t)
	}
	found.outside += g.Degree(v)
	for _, u := range members {
		if place, joined := slices.BinarySearch(g.Neighbors(v), u); joined {
			member.Internal += g.Weight(g.Offsets[v] + uint32(place))
			found.inside, found.outside = found.inside+1, found.outside-1
		}
	}
	member.External = max(s.hubs[v].strength-member.Internal, 0)
	return member
}

// smallestOf returns a node's smallest community or, for a linker, which the hierarchy lacks, that of its label.
func (a *Atlas) smallestOf(v uint32) int32 {
	if labelled := a.homes.of(v); a.subject.isLinker(v) && len(labelled) > 0 {
		return int32(labelled[0])
	}
	return a.leaves[v]
}

// tieSums adds up ties by their other community.
type tieSums struct {
	byOther []tie
	met     []int
}

func (s *tieSums) add(t tie) {
	if t.other >= len(s.byOther) {
		s.byOther = append(s.byOther, make([]tie, t.other+1-len(s.byOther))...)
	}
	sum := &s.byOther[t.other]
	if sum.edges+sum.shared == 0 {
		s.met = append(s.met, t.other)
	}
	*sum = tie{t.other, sum.weight + t.weight, sum.edges + t.edges, sum.shared + t.shared}
}

// take yields all the sums, and starts afresh.
func (s *tieSums) take(yield func(tie) bool) {
	for _, other := range s.met {
		yield(s.byOther[other])
		s.byOther[other] = tie{}
	}
	s.met = s.met[:0]
}

// meet reports whether two increasing lists have an item in common.
func meet(a, b []uint32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slices.ContainsFunc(a, func(item uint32) bool { return sorted.Contains(b, item) })
}
