package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/metric"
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
	measurer metric.Measurer
	isMember []bool
	ties     []tie // by the other community
	met      []int // the others that have one
}

func newSurveyors(a *Atlas, count int) (surveyors []surveyor) {
	for _, measurer := range metric.NewMeasurer(a.graph, a.subject.Linkers).Copies(count) {
		surveyors = append(surveyors, surveyor{atlas: a, measurer: measurer})
	}
	return surveyors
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
		s.isMember = make([]bool, a.graph.N())
		s.ties = make([]tie, len(a.clustering.Members)+len(a.clustering.Branches))
	}
	members := a.members(community)
	measures, ranked := s.measurer.Rank(members)
	found := &survey{
		community: community, conductance: measures.Conductance, members: make([]uint32, len(ranked)), weights: make([]float64, len(ranked)),
	}
	for i, member := range ranked {
		found.members[i], found.weights[i] = member.Node, member.Internal
		s.isMember[member.Node] = true
	}
	for _, v := range members {
		s.follow(v, found)
	}
	found.inside /= 2
	for _, v := range members {
		s.isMember[v] = false
	}
	strongest := best[tie]{most: mostTies, order: stronger}
	for _, other := range s.met {
		strongest.offer(s.ties[other])
		s.ties[other] = tie{}
	}
	found.ties, found.tied = slices.Clone(strongest.sorted()), len(s.met)
	s.met = s.met[:0]
	return found
}

// follow counts a member's edges, and adds those that leave to the ties.
func (s *surveyor) follow(v uint32, found *survey) {
	a, g := s.atlas, s.atlas.graph
	own, labelled := a.homes.of(v), a.branch(found.community) == nil
	for _, other := range own {
		if labelled && int(other) != found.community {
			s.tieTo(int(other)).shared++
		}
	}
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		u, weight := g.Targets[arc], g.Weight(arc)
		if s.isMember[u] {
			found.inside++
			continue
		}
		found.outside++
		others := a.homes.of(u)
		switch {
		case weight == 0:
		case !labelled:
			if other := a.smallestOf(u); other != none {
				s.tieTo(int(a.climb(other, a.levels[found.community]))).add(weight)
			}
		case len(own) == 1 || !meet(own, others):
			for _, other := range others {
				s.tieTo(int(other)).add(weight)
			}
		}
	}
}

// smallestOf returns a node's smallest community or, for a linker, which the hierarchy lacks, that of its label.
func (a *Atlas) smallestOf(v uint32) int32 {
	if labelled := a.homes.of(v); a.subject.isLinker(v) && len(labelled) > 0 {
		return int32(labelled[0])
	}
	return a.leaves[v]
}

func (s *surveyor) tieTo(other int) *tie {
	t := &s.ties[other]
	if t.edges+t.shared == 0 {
		t.other, s.met = other, append(s.met, other)
	}
	return t
}

func (t *tie) add(weight float64) { t.weight, t.edges = t.weight+weight, t.edges+1 }

// meet reports whether two increasing lists have an item in common.
func meet(a, b []uint32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slices.ContainsFunc(a, func(item uint32) bool { return sorted.Contains(b, item) })
}
