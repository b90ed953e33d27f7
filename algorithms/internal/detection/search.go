package detection

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/planted"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	// roundGain is the share of the evidence that a round of search must gain for there to be another.
	roundGain = 0.02
	// relabelGain is the share by which new labels must beat the present ones.
	relabelGain = 0.005
	// mostRounds bounds how often the model is fitted to the best partition, and searched from there.
	mostRounds = 4
)

// candidate is a partition of one component.
type candidate struct {
	Choice
	partition cluster.Partition // nil for the whole
	groups    []planted.Group   // without weights
	settled   bool              // whether the last search from it gained little
}

// whole returns the candidate that leaves a component of g undivided.
func whole(g *graph.Graph, members []uint32) candidate {
	arcs := 0
	for _, v := range members {
		arcs += g.Degree(v)
	}
	c := candidate{Choice: Choice{Method: Whole, Edges: arcs / 2}}
	if arcs > 0 {
		c.Model = planted.Fit([]planted.Group{{Size: float64(len(members)), Volume: float64(arcs), Inner: float64(c.Edges)}})
	}
	return c
}

// search is the work on one component.
type search struct {
	ctx   context.Context
	links *graph.Graph   // the component without its weights
	ranks *planted.Ranks // nil if its weights are all alike
	seed  uint64
}

// searchComponent returns the best partition of a connected graph whose weights are above 0.
func searchComponent(ctx context.Context, g *graph.Graph, undivided candidate, settings Settings) (candidate, error) {
	s := search{ctx, &graph.Graph{Offsets: g.Offsets, Targets: g.Targets}, planted.Rank(g), settings.Seed}
	best, err := s.propose(settings.Workers)
	if err != nil {
		return candidate{}, err
	}
	for round := 1; round <= mostRounds && best.Evidence > 0 && !best.settled; round++ {
		settings.report(round)
		if best, err = s.improve(best, settings.Workers, round); err != nil {
			return candidate{}, err
		}
	}
	if settings.Start != nil {
		if best, err = s.keepUnlessBeaten(settings.Start, best); err != nil {
			return candidate{}, err
		}
	}
	if best.Evidence <= 0 {
		return undivided, nil
	}
	_, groups := s.scaled(best)
	best.Model, best.Resolution = planted.Fit(groups), planted.Resolution(groups)
	return best, nil
}

// noCandidate is worse than any.
var noCandidate = candidate{Choice: Choice{Evidence: math.Inf(-1)}}

// better returns the first unless the second has more evidence.
func better(a, b candidate) candidate {
	if b.Evidence > a.Evidence {
		return b
	}
	return a
}

// propose searches from the fine end and from the coarse, side by side. Each does so without the weights, which may be
// noise, and with them, since they may be all there is.
func (s search) propose(workers int) (candidate, error) {
	graphs := []*graph.Graph{s.links}
	if s.ranks != nil {
		graphs = append(graphs, s.ranks.Graph(s.ranks.Exponential()))
	}
	searches := []func([]*graph.Graph, int) (candidate, error){s.fromNodes, s.fromModularity}
	proposals := alloc.Make[candidate](len(searches))
	err := parallel.For(s.ctx, workers, len(searches), func(_, i int) (err error) {
		proposals[i], err = searches[i](graphs, max(workers/len(searches), 1))
		return err
	})
	return better(proposals[0], proposals[1]), err
}

// fromNodes builds communities up from single nodes. The model has no resolution limit, so this finds the small ones.
func (s search) fromNodes(graphs []*graph.Graph, workers int) (candidate, error) {
	best, model := noCandidate, planted.Fine(float64(s.links.N()), float64(len(s.links.Targets)))
	for _, g := range graphs {
		p, err := engine.Planted(s.ctx, g, nil, model, engine.Settings{Seed: s.seed, Workers: workers, Fast: true})
		if err != nil {
			return best, err
		}
		found := s.judge(p, Planted)
		pooled, err := s.poolBackground(found, workers)
		if err != nil {
			return best, err
		}
		best = better(best, better(found, pooled))
	}
	return s.improve(best, workers, 0)
}

// poolBackground joins the communities that do not stand out by themselves. A few real groups in a random graph are
// otherwise outweighed by the cost of all the chance ones.
func (s search) poolBackground(c candidate, workers int) (candidate, error) {
	all, labels := planted.Sum(c.groups), cluster.Partition(alloc.Make[uint32](len(c.groups)))
	background, pooled := -1, 0.0
	for i, group := range c.groups {
		labels[i] = uint32(i)
		if !planted.StandsOut(group, all) {
			if background < 0 {
				background = i
			}
			labels[i], pooled = uint32(background), pooled+group.Volume
		}
	}
	if pooled == 0 || pooled == all.Volume {
		return c, nil
	}
	p, err := engine.Split(s.ctx, s.links, labels.Of(c.partition), workers)
	if err != nil {
		return c, err
	}
	return s.judge(p, Planted), nil
}

// fromModularity finds the large communities, which may be too faint to build up from their nodes. Half the usual
// resolution gives the coarsest, which are the cheapest to describe.
func (s search) fromModularity(graphs []*graph.Graph, workers int) (candidate, error) {
	usual, err := s.modularity(graphs, 1, engine.Settings{Seed: s.seed, Workers: workers, Refine: true})
	if err != nil {
		return usual, err
	}
	coarse, err := s.modularity(graphs, 0.5, engine.Settings{Seed: s.seed, Workers: workers, Fast: true})
	if err != nil {
		return coarse, err
	}
	improved, err := s.improve(usual, workers, 0)
	return better(improved, coarse), err
}

// modularity returns the best of the graphs' partitions at a resolution.
func (s search) modularity(graphs []*graph.Graph, resolution float64, settings engine.Settings) (candidate, error) {
	best := noCandidate
	for _, g := range graphs {
		levels, err := engine.Modularity(s.ctx, g, resolution, settings)
		if err != nil {
			return best, err
		}
		best = better(best, s.judge(levels[0], Modularity))
	}
	return best, nil
}

// improve fits the model to a partition, and searches from there. It returns the better of the two.
func (s search) improve(c candidate, workers, round int) (candidate, error) {
	if len(c.groups) == 1 {
		return c, nil
	}
	g, groups := s.scaled(c)
	p, err := engine.Planted(s.ctx, g, nil, planted.Fit(groups), engine.Settings{Seed: s.seed + uint64(round), Workers: workers, Start: c.partition})
	if err != nil {
		return c, err
	}
	best := better(c, s.judge(p, Planted))
	best.settled = best.Evidence <= c.Evidence+roundGain*math.Abs(c.Evidence)
	return best, nil
}

// scaled returns the graph on a candidate's scale, and its communities' sums there.
func (s search) scaled(c candidate) (*graph.Graph, []planted.Group) {
	if c.Scale.Values == nil {
		return s.links, c.groups
	}
	g := s.ranks.Graph(c.Scale)
	return g, planted.Groups(g, nil, c.partition)
}

// keepUnlessBeaten returns the start, as it is or improved, unless found is clearly better.
// Many partitions score almost alike, and stored labels should not wander among them.
func (s search) keepUnlessBeaten(start cluster.Partition, found candidate) (candidate, error) {
	isGood := func(c candidate) bool { return c.Evidence >= (1-relabelGain)*max(found.Evidence, 0) }
	kept := s.judge(start, Planted)
	if isGood(kept) {
		return kept, nil
	}
	improved, err := s.improve(kept, 1, 0)
	if isGood(improved) {
		return improved, err
	}
	return found, err
}

// judge measures the evidence for a partition.
func (s search) judge(p cluster.Partition, method string) candidate {
	c := candidate{partition: p, groups: planted.Groups(s.links, nil, p)}
	c.Method, c.Edges = method, len(s.links.Targets)/2
	c.Outer = c.Edges - int(planted.Sum(c.groups).Inner)
	if s.ranks != nil {
		c.WeightEvidence, c.Scale = s.ranks.Evidence(p)
	}
	c.Evidence = planted.Evidence(c.groups) + c.WeightEvidence
	return c
}
