package incremental

import (
	"context"
	"fmt"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Check recounts the latest version from its labels and the graph, which differs from that version's by pending.
// It reads the whole graph, and describes the first disagreement.
func (c *Clustering) Check(ctx context.Context, pending []EdgeChange) error {
	d := newDraft(c)
	found := map[uint32]*Community{}
	linkers := map[uint32]int{}
	for v := range c.Graph.Limit() {
		for _, number := range d.stored(v) {
			if found[number] == nil {
				found[number] = &Community{}
			}
			found[number].Size++
			if c.wasLinker(v) {
				linkers[number]++
			}
		}
	}
	withMembers := int64(0)
	for number, community := range found {
		if err := d.checkLinkers(number, linkers[number]); err != nil {
			return err
		}
		withMembers += int64(min(community.Size-linkers[number], 1))
	}
	if withMembers != c.Communities {
		return fmt.Errorf("it has %d communities, but counts %d", withMembers, c.Communities)
	}
	if !c.Overlapping {
		if err := recountWeights(ctx, newPartition(d), pending, found); err != nil {
			return err
		}
	}
	const rounding = 1e-6
	negative := decodeNegative(c.Store.Texts(negativeTable).Get(0))
	differ := func(a, b float64) bool { return math.Abs(a-b) > rounding*(c.Peak+negative.Peak) }
	var weight, inner, negativeWeight float64
	ids := map[int64]bool{}
	for number, want := range found {
		r := d.record(number)
		if r.members() > 0 && (ids[r.id] || r.id < 0 || r.id >= c.NextID) {
			return fmt.Errorf("the id %d is not one community's own", r.id)
		}
		loopsDiffer := differ(r.Loops, want.Loops) && !c.isFormat1()
		if r.Size != want.Size || differ(r.Out, want.Out) || differ(r.In, want.In) || differ(r.Inner, want.Inner) || loopsDiffer ||
			differ(r.Negative, want.Negative) {
			return fmt.Errorf("community %d is recorded as %+v, but is %+v", r.id, r.Community, *want)
		}
		ids[r.id] = true
		weight += want.Out
		inner += want.Inner
		negativeWeight += want.Negative / 2
	}
	if differ(negativeWeight, negative.Weight) {
		return fmt.Errorf("it records %v of negative weight, but has %v", negative.Weight, negativeWeight)
	}
	if differ(weight, c.Weight) || differ(inner, c.Inner) {
		return fmt.Errorf("it records %v of %v as inner weight, but has %v of %v", c.Inner, c.Weight, inner, weight)
	}
	return nil
}

func recountWeights(ctx context.Context, p *Partition, pending []EdgeChange, found map[uint32]*Community) (err error) {
	add := func(u, v uint32, link Link) {
		from, to := found[p.Of(u)], found[p.Of(v)]
		if from == nil || to == nil {
			err = fmt.Errorf("the edge between nodes %d and %d has an end with no community", u, v)
			return
		}
		from.Out, from.In = from.Out+link.Forward, from.In+link.Weight-link.Forward
		to.Out, to.In = to.Out+link.Weight-link.Forward, to.In+link.Forward
		from.Negative += link.Negative
		to.Negative += link.Negative
		if from == to {
			from.Inner += link.Weight
		}
		if u == v {
			from.Loops += link.Weight
		}
	}
	changed := map[[2]uint32]bool{}
	for _, edge := range pending {
		changed[[2]uint32{edge.U, edge.V}] = true
		if edge.Before.Present {
			add(edge.U, edge.V, edge.Before)
		}
	}
	var arcs []graph.Arc
	for g, u := p.d.Graph, uint32(0); u < g.Limit() && err == nil; u++ {
		err = ctx.Err()
		if !g.Has(u) {
			continue
		}
		arcs, _ = g.Row(arcs[:0], u)
		if g.Link(u, u).Present {
			arcs = append(arcs, graph.Arc{Target: u, Weight: g.Link(u, u).Weight, Forward: g.Link(u, u).Forward})
		}
		for _, arc := range arcs {
			if u <= arc.Target && !changed[[2]uint32{u, arc.Target}] {
				add(u, arc.Target, Link{true, arc.Weight, arc.Forward, arc.Negative})
			}
		}
	}
	return err
}
