package update

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
)

// region is some communities as a graph of their own. Its nodes are their members and then the supernodes, each of
// which stands for a whole community next to them. It lacks only the edges among supernodes, so any gain here is at
// least as great in the whole graph.
type region struct {
	graph               *graph.Graph
	members, supernodes []uint32 // their numbers in the whole graph, in increasing order; their communities
	start               cluster.Partition
	communities         []uint32 // the community behind each of start's
	// The objective is the sum over communities of their inner weight, less penalty × out × in.
	// Weights are shares of the whole graph's, so that their products cannot overflow.
	out, in, strengths []float64
	penalty            float64
	negative           []float64 // the negative part of each strength
	sizes              []int     // how many nodes of the whole graph each node stands for
}

func (u louvainUpdater) readRegion(ctx context.Context, step *incremental.Step, communities []uint32) (*region, error) {
	var members []uint32
	for _, community := range communities {
		members = append(members, step.Partition.Members(community)...)
	}
	signs, total := signsOf(step.Partition)
	unit := cmp.Or(total, 1)
	// With a limit on sizes, the labels are finer than the objective would have them, and every supernode would attract.
	r, err := newRegion(ctx, step, members, unit, u.MaxCommunitySize == 0)
	if err != nil {
		return nil, err
	}
	r.penalty = u.Resolution
	if u.isHostile(step.Partition) {
		r.applySigns(signs)
	}
	if u.Objective == algorithms.CPM {
		r.penalty = u.Resolution / 2 / unit
		for v, size := range r.sizes {
			r.out[v] = float64(size)
		}
	}
	if u.Objective == algorithms.CPM || slices.Equal(r.out, r.in) {
		r.in = nil
	}
	return r, nil
}

// newRegion reads the members of some whole communities, with their weights in a unit. It sets no objective.
func newRegion(ctx context.Context, step *incremental.Step, members []uint32, unit float64, withSupernodes bool) (*region, error) {
	p, r := step.Partition, &region{members: members}
	slices.Sort(r.members)
	if err := p.ChargeRegion(r.members); err != nil {
		return nil, err
	}
	if err := r.readArcs(ctx, step, unit, withSupernodes); err != nil {
		return nil, err
	}
	numbers := map[uint32]uint32{}
	number := func(community uint32) {
		if _, met := numbers[community]; !met {
			numbers[community] = uint32(len(numbers))
			r.communities = append(r.communities, community)
		}
		r.start = append(r.start, numbers[community])
	}
	for _, v := range r.members {
		number(p.Of(v))
	}
	for _, supernode := range r.supernodes {
		number(supernode)
		c := p.Community(supernode)
		r.addNode(c.Size, c.Out/unit, c.In/unit, c.Negative/unit)
	}
	return r, nil
}

// wholeRegion returns as much of a region over all of g as [region.relabelled] needs.
func wholeRegion(g *graph.Graph, start cluster.Partition) *region {
	r, total := &region{start: start, sizes: alloc.Filled[int](g.N(), 1), strengths: alloc.Make[float64](g.N())}, 0.0
	for v := range r.strengths {
		r.strengths[v] = g.Strength(uint32(v)) + g.NegativeStrength(uint32(v))
		total += r.strengths[v] / 2
	}
	for v := range r.strengths {
		r.strengths[v] /= total
	}
	return r
}

func (r *region) addNode(size int, out, in, negative float64) {
	r.sizes, r.out, r.in = append(r.sizes, size), append(r.out, out), append(r.in, in)
	r.negative, r.strengths = append(r.negative, negative), append(r.strengths, out+in+negative)
}

// readArcs builds the graph, and the members' masses.
func (r *region) readArcs(ctx context.Context, step *incremental.Step, unit float64, withSupernodes bool) error {
	type tie struct {
		node   uint32
		weight float64
	}
	var (
		arcs    []graph.Arc
		outside []tie   // of one member, to supernodes
		toward  [][]tie // of each supernode, to members
		numbers = map[uint32]uint32{}
		places  = incremental.NewNodeMap(len(r.members), step.Graph.Limit())
		g       = &graph.Graph{Offsets: alloc.Make[uint32](len(r.members) + 1)[:1], Weights: []float64{}}
	)
	for i, v := range r.members {
		places.Set(v, uint32(i))
	}
	add := func(t tie) { g.Targets, g.Weights = append(g.Targets, t.node), append(g.Weights, t.weight) }
	for i, v := range r.members {
		if err := ctx.Err(); err != nil {
			return err
		}
		var out float64
		arcs, out = step.Graph.Row(arcs[:0], v)
		outside = outside[:0]
		in, negative := out, 0.0
		for _, arc := range arcs {
			out, in, negative = out+arc.Forward, in+(arc.Weight-arc.Forward), negative+arc.Negative
			weight := arc.Weight - arc.Negative
			if node, member := places.Get(arc.Target); member && weight != 0 {
				add(tie{node, weight / unit})
			} else if withSupernodes && weight != 0 {
				community := step.Partition.Of(arc.Target)
				supernode, met := numbers[community]
				if !met {
					supernode, numbers[community] = uint32(len(toward)), uint32(len(toward))
					r.supernodes, toward = append(r.supernodes, community), append(toward, nil)
				}
				if last := len(toward[supernode]) - 1; last < 0 || toward[supernode][last].node != uint32(i) {
					toward[supernode], outside = append(toward[supernode], tie{node: uint32(i)}), append(outside, tie{node: supernode})
				}
				toward[supernode][len(toward[supernode])-1].weight += weight / unit
			}
		}
		slices.SortFunc(outside, func(a, b tie) int { return cmp.Compare(a.node, b.node) })
		for _, t := range outside {
			add(tie{uint32(len(r.members)) + t.node, toward[t.node][len(toward[t.node])-1].weight})
		}
		g.Offsets = append(g.Offsets, uint32(len(g.Targets)))
		r.addNode(1, out/unit, in/unit, negative/unit)
	}
	for _, ties := range toward {
		for _, t := range ties {
			add(t)
		}
		g.Offsets = append(g.Offsets, uint32(len(g.Targets)))
	}
	r.graph = g
	return nil
}

// quality returns the objective, but for a constant.
func (r *region) quality(p cluster.Partition) float64 {
	g, inner, expected := r.graph, 0.0, 0.0
	out, in := alloc.Make[float64](p.Count()), alloc.Make[float64](p.Count())
	masses := r.in
	if masses == nil {
		masses = r.out
	}
	for v, community := range p {
		out[community] += r.out[v]
		in[community] += masses[v]
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if p[g.Targets[arc]] == community {
				inner += g.Weights[arc]
			}
		}
	}
	for community := range out {
		expected += float64(out[community] * in[community])
	}
	return inner/2 - float64(r.penalty*expected)
}

// matches gives each community of p the one of the start that it succeeds, if any.
func (r *region) matches(p cluster.Partition) map[uint32]int64 {
	return cluster.Match(p.Cover().Overlaps(r.start.Count(), func(v uint32) ([]uint32, int) { return r.start[v : v+1], r.sizes[v] }))
}

// relabelled returns the strength of the nodes that p would move.
func (r *region) relabelled(p cluster.Partition) (strength float64) {
	matches := alloc.Filled[uint32](p.Count(), incremental.None)
	for community, old := range r.matches(p) {
		matches[community] = uint32(old)
	}
	for v, community := range p {
		if matches[community] != r.start[v] {
			strength += r.strengths[v]
		}
	}
	return strength
}

// apply makes the moves that turn the start into found, and clears the churn of the communities that it covers whole.
func (r *region) apply(p *incremental.Partition, found cluster.Partition) {
	targets := alloc.Make[uint32](found.Count())
	matches := r.matches(found)
	for community := range targets {
		if old, inherited := matches[uint32(community)]; inherited {
			targets[community] = r.communities[old]
		} else {
			targets[community] = p.New()
		}
	}
	hasSupernode := alloc.Make[bool](len(targets))
	for i, supernode := range r.supernodes {
		community := found[len(r.members)+i]
		targets[community] = p.Merge(targets[community], supernode)
		hasSupernode[community] = true
	}
	for i, v := range r.members {
		p.Move(v, targets[found[i]])
	}
	for community, target := range targets {
		if !hasSupernode[community] {
			p.ResetChurn(target)
		}
	}
}
