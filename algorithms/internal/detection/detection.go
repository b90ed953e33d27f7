// Package detection finds the partition for which a graph has the most evidence, as package planted measures it.
// Each connected component is scored by itself (detection.go), on the partitions that several searches propose (search.go).
// chance.go allows for there being many components, and report.go says what was found.
package detection

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/planted"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// The methods that a choice can come from.
const (
	Whole      = "components"
	Modularity = "modularity"
	Planted    = "plantedPartition"
)

// Choice is what was chosen for one component.
type Choice struct {
	Method string
	// Evidence is in nats, and is 0 for a component that stays whole. WeightEvidence is the part that the weights give.
	Evidence, WeightEvidence float64
	// Resolution is the scale of the communities, as modularity would put it for the component alone.
	Resolution float64
	// Edges counts the component's linked pairs of nodes, and Outer those between communities.
	Edges, Outer int
	// Scale and Model are what an update goes by.
	Scale planted.Scale
	Model planted.Model

	searched bool
}

// Found is the choices for a whole graph.
type Found struct {
	Partition, Components cluster.Partition
	// Choices has one for each component.
	Choices []Choice
	// LeastEvidence is what a component had to exceed.
	LeastEvidence float64

	graph *graph.Graph // as it was given, without loops
}

// Groups returns each community's sums, on the scale of its component.
func (f Found) Groups() []planted.Group {
	scaled := &graph.Graph{Offsets: f.graph.Offsets, Targets: f.graph.Targets, Weights: alloc.Clone(f.graph.Weights)}
	if scaled.Weights != nil {
		for v, component := range f.Components {
			for arc := scaled.Offsets[v]; arc < scaled.Offsets[v+1]; arc++ {
				scaled.Weights[arc] = f.Choices[component].Scale.Of(scaled.Weights[arc])
			}
		}
	}
	return planted.Groups(scaled, nil, f.Partition)
}

// Settings steer a run.
type Settings struct {
	Seed    uint64
	Workers int
	// Start, if set, holds the present communities, which are kept unless they are clearly beaten.
	Start cluster.Partition
	// LeastEvidence, for part of a graph, is what a run on all of it asked.
	LeastEvidence float64
	// Progress, if set, is told of each round of search in a large component.
	Progress func(stage string, done, total int64)
}

func (s Settings) report(round int) {
	if s.Progress != nil {
		s.Progress("comparing partitions", int64(round), 0)
	}
}

// Run finds the communities of any graph. It leaves out loops, directions and the edges that weigh nothing.
func Run(ctx context.Context, g *graph.Graph, s Settings) (Found, error) {
	given := &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights}
	s.report(0)
	unit, g := given.Unit(), given.Positive()
	components, err := engine.Components(ctx, g, s.Workers)
	if err != nil {
		return Found{}, err
	}
	if s.Start != nil {
		if s.Start, err = engine.Split(ctx, g, s.Start, s.Workers); err != nil {
			return Found{}, err
		}
	}
	cover, choices, leaders := components.Cover(), alloc.Make[Choice](components.Count()), s.Start.FirstNodes()
	labels, place := alloc.Make[uint32](g.N()), alloc.Make[uint32](g.N())
	choose := func(c int, s Settings) (err error) {
		part := subnetwork.Part{Graph: g, Nodes: cover[c]}
		best := whole(g, part.Nodes)
		if canDivide(len(part.Nodes), best.Edges, g.Weights != nil) {
			if index := subnetwork.MemberIndex(components, part.Nodes, place); len(cover) > 1 {
				part.Graph = g.Induced(part.Nodes, index)
			}
			if s.Start != nil {
				start := alloc.Make[uint32](len(part.Nodes))
				for i, v := range part.Nodes {
					start[i] = place[leaders[s.Start[v]]]
				}
				s.Start = cluster.Renumber(start)
			}
			best, err = searchComponent(ctx, part.Graph, best, s)
			best.searched = true
		}
		part.Label(labels, best.partition)
		choices[c] = best.Choice
		choices[c].Scale = best.Scale.Times(unit)
		return err
	}
	// A component with much of the graph has all the threads, and the others have one each.
	isLarge := func(c int) bool { return 2*s.Workers*len(cover[c]) > g.N() }
	for c := range cover {
		if isLarge(c) {
			if err := choose(c, s); err != nil {
				return Found{}, err
			}
		}
	}
	err = parallel.For(ctx, s.Workers, len(cover), func(_, c int) error {
		if isLarge(c) {
			return nil
		}
		return choose(c, Settings{Seed: s.Seed, Workers: 1, Start: s.Start})
	})
	if err != nil {
		return Found{}, err
	}
	least := max(s.LeastEvidence, leastEvidence(choices))
	for c, members := range cover {
		if evidence := choices[c].Evidence; evidence > 0 && evidence <= least {
			choices[c] = whole(g, members).Choice
			subnetwork.Part{Nodes: members}.Label(labels, nil)
		}
	}
	return Found{cluster.Renumber(labels), components, choices, least, given}, nil
}

// canDivide is false for the components that need no search, which in many graphs are nearly all. A group is told from
// chance by its cycles, so there must be two, and room for them apart. In a clique, only weights can tell anything.
func canDivide(nodes, edges int, weighted bool) bool {
	const twoTriangles = 6
	return nodes >= twoTriangles && edges > nodes && (weighted || int64(edges) < int64(nodes)*int64(nodes-1)/2)
}
