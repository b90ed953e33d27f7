package update

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/detection"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/planted"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Detect returns the incremental form of [algorithms.Detect]. It works at the same three scales as [Louvain], by the
// model that was chosen for each connected component. Once enough of a component's edges have changed, it reads that
// component whole and chooses again, so communities appear when there is evidence for them, and go when there is none.
func Detect(o algorithms.Common) Updater { return detectUpdater{o} }

type detectUpdater struct{ algorithms.Common }

func (u detectUpdater) FullRun(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (algorithms.Result, error) {
	return u.WarmStart(ctx, g, Previous{Nodes: nodes, Store: store})
}

// WarmStart keeps a component's present labels unless others are clearly better.
func (u detectUpdater) WarmStart(ctx context.Context, g *graph.Graph, previous Previous) (algorithms.Result, error) {
	found, err := u.detect(ctx, g, previous.Labels, 0)
	if err != nil {
		return algorithms.Result{}, err
	}
	details, notice := found.Report()
	return algorithms.Result{Partition: found.Partition, Details: details, Notice: notice}, openChoices(previous.Store).fill(ctx, found, previous.Nodes)
}

func (u detectUpdater) detect(ctx context.Context, g *graph.Graph, start cluster.Partition, leastEvidence float64) (detection.Found, error) {
	return detection.Run(ctx, g, detection.Settings{
		Seed: u.Seed, Workers: parallel.Workers(u.Concurrency), Start: start, LeastEvidence: leastEvidence, Progress: u.Progress,
	})
}

// detectStep is one update.
type detectStep struct {
	detectUpdater
	*incremental.Step
	choices *choiceTables
	groups  map[uint32]*planted.Scored // by community: those that the moves of single nodes have looked at
}

func (u detectUpdater) Update(ctx context.Context, step *incremental.Step) error {
	d, p := &detectStep{u, step, openChoices(step.Store), map[uint32]*planted.Scored{}}, step.Partition
	due, joined, err := d.choices.absorb(ctx, step)
	if err != nil {
		return err
	}
	if err := p.MoveNodes(ctx, d.move); err != nil {
		return err
	}
	if err := p.Reconnect(ctx, false); err != nil {
		return err
	}
	if err := d.chooseAgain(ctx, due); err != nil {
		return err
	}
	return d.reoptimizeChanged(ctx, joined)
}

// reoptimizeChanged reoptimizes the communities in which much has changed, and those of the nodes that have joined
// another component.
func (d *detectStep) reoptimizeChanged(ctx context.Context, joined []uint32) error {
	p := d.Partition
	communities := p.Churned(mostChurn)
	for _, v := range joined {
		communities = append(communities, p.Of(v))
	}
	slices.Sort(communities)
	changed := map[uint32][]uint32{} // the members, by their component's number
	for _, community := range slices.Compact(communities) {
		members := p.Members(community)
		number := d.choices.numberOf(members[0])
		changed[number] = append(changed[number], members...)
	}
	for _, number := range slices.Sorted(maps.Keys(changed)) {
		if c := d.choices.get(number); !c.isDue() {
			if err := d.reoptimize(ctx, c, changed[number]); err != nil {
				return err
			}
		}
	}
	return nil
}

// move returns the community in which a node shortens the description most.
func (d *detectStep) move(v *incremental.Visit) uint32 {
	c := d.choices.get(d.choices.numberOf(v.Node))
	if c.isDue() {
		return v.Community
	}
	ties, volume := make(map[uint32]float64, len(v.Ties)), 0.0
	for _, arc := range v.Arcs {
		tie := c.Scale.Of(arc.Weight)
		ties[d.Partition.Of(arc.Target)] += tie
		volume += tie
	}
	var target *planted.Scored
	node, best, most := c.Model.Scored(planted.Group{Size: 1, Volume: volume}), v.Community, math.Inf(-1)
	for _, tie := range v.Ties {
		if tie.Community != v.Community && ties[tie.Community] > planted.LeastTie*ties[v.Community] {
			other := d.scored(c, tie.Community)
			if estimate := planted.Estimate(&node, other, ties[tie.Community]); estimate > most {
				best, most, target = tie.Community, estimate, other
			}
		}
	}
	if target == nil {
		return v.Community
	}
	own := d.scored(c, v.Community)
	if gain, alone := c.Model.Move(&node, own, ties[v.Community], target, ties[best]); alone || gain <= relabelPenalty*volume {
		return v.Community // whether it is better off alone is settled when its community is reoptimized
	}
	*own, *target = c.Model.Scored(own.Without(node.Group, ties[v.Community])), c.Model.Scored(target.With(node.Group, ties[best]))
	return best
}

// scored returns a community's figures, for [detectStep.move] to keep true.
func (d *detectStep) scored(c *choice, community uint32) *planted.Scored {
	if d.groups[community] == nil {
		scored := c.Model.Scored(d.choices.group(d.Step, c.Scale, community))
		d.groups[community] = &scored
	}
	return d.groups[community]
}

// chooseAgain runs the algorithm in full on some whole components.
func (d *detectStep) chooseAgain(ctx context.Context, members []uint32) error {
	if len(members) == 0 {
		return nil
	}
	r, err := newRegion(ctx, d.Step, members, 1, false)
	if err != nil {
		return err
	}
	found, err := d.detect(ctx, r.graph, r.start, d.choices.leastEvidence())
	if err != nil {
		return err
	}
	d.choices.forget(r.communities)
	r.apply(d.Partition, found.Partition)
	return d.choices.replace(found, r.members, d.Partition)
}

// reoptimize clusters some communities of one component again, once from where they are and once from scratch, and takes
// the best of the three answers after the penalty for relabelling.
func (d *detectStep) reoptimize(ctx context.Context, c *choice, members []uint32) error {
	p, scaled := d.Partition, *d.Step
	scaled.Graph = scaledGraph{d.Graph, c.Scale}
	r, err := newRegion(ctx, &scaled, members, 1, true)
	if err != nil {
		return err
	}
	nodes := alloc.Make[planted.Group](len(r.start))
	for v := range r.members {
		nodes[v] = planted.Group{Size: 1, Volume: r.strengths[v]}
	}
	for i, supernode := range r.supernodes {
		v := len(r.members) + i
		nodes[v] = d.choices.group(d.Step, c.Scale, supernode)
		r.strengths[v] = nodes[v].Volume
	}
	best, bestGroups := r.start, planted.Groups(r.graph, nodes, r.start)
	most := c.Model.Total(bestGroups)
	for _, start := range []cluster.Partition{r.start, nil} {
		found, err := engine.Planted(ctx, r.graph, nodes, c.Model, searchSettings(d.Common, p, start))
		if err != nil {
			return err
		}
		groups := planted.Groups(r.graph, nodes, found)
		if worth := c.Model.Total(groups) - relabelPenalty*r.relabelled(found); worth > most {
			best, bestGroups, most = found, groups, worth
		}
	}
	d.choices.forget(r.communities[:r.start[:len(r.members)].Count()])
	r.apply(p, best)
	for community, v := range best[:len(r.members)].FirstNodes() {
		d.choices.setGroup(p.Of(r.members[v]), bestGroups[community])
	}
	return nil
}

// scaledGraph is a graph as a model reads it: with its weights on a scale, and without loops or directions.
type scaledGraph struct {
	incremental.Graph
	scale planted.Scale
}

func (g scaledGraph) Row(dst []graph.Arc, v uint32) ([]graph.Arc, float64) {
	arcs, _ := g.Graph.Row(dst, v)
	for i := len(dst); i < len(arcs); i++ {
		arcs[i].Weight = g.scale.Of(arcs[i].Weight)
		arcs[i].Forward = arcs[i].Weight / 2
	}
	return arcs, 0
}
