package passes

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// mergeGroups returns the communities of the source's nodes that the finest groups merge into.
func (s *search) mergeGroups() (cluster.Partition, error) {
	s.release()
	c, err := s.contract(slices.Clone(s.finest))
	if err != nil {
		return nil, err
	}
	p, err := s.cluster(c)
	if err != nil {
		return nil, err
	}
	c.regroup(p)
	return c.group, nil
}

// cluster returns the communities of a contraction's groups. If it does not fit the engine, they move a slice at a time,
// merge into a smaller one that is clustered in turn, and move again.
func (s *search) cluster(c *contraction) (cluster.Partition, error) {
	const leastShrinkage = 0.8
	figures, free := s.nodes.sums(c.group, 0), s.free(c.count())
	mostArcs := int(min(free/arcBytes, math.MaxInt32))
	first, err := s.slice(c, 0, mostArcs)
	if err != nil {
		return nil, err
	}
	size := arcBytes * int64(len(first.Rows.Targets))
	room := arcBytes * int64(cap(c.room.Targets))
	if working := engineBytes(int64(c.count()), size); len(first.Nodes) == c.count() && size+max(working, room) <= free {
		if room+working > free {
			first.Rows.Targets, first.Rows.Weights = slices.Clone(first.Rows.Targets), slices.Clone(first.Rows.Weights)
		}
		c.room = graph.Graph{}
		s.release()
		return s.finish(first.Rows, figures)
	}

	m := newMover(s.reader, s.random, figures, cluster.Identity(c.count()))
	m.Penalty, m.MostMass = s.penalty, s.mostMass
	gain, err := s.moveGroups(m, c, first, mostArcs)
	if err != nil {
		return nil, err
	}
	capped := s.mostMass > 0 && slices.Max(m.Communities.Mass) > s.mostMass/2
	merged := m.partition()
	// Where the cap holds the groups back it is lifted, and where they hardly merge without it the search is over.
	if float64(merged.Count()) > leastShrinkage*float64(len(merged)) {
		if !capped && gain <= leastLastGain*s.total {
			return merged, nil
		}
		s.mostMass = 0
	}
	level, bounds := len(s.merges), c.bounds
	s.merges = append(s.merges, merged)
	c.merge(merged)
	above, err := s.cluster(c)
	if err != nil {
		return nil, err
	}

	c.bounds = bounds
	copy(c.group, s.finest)
	for _, p := range s.merges[:level] {
		c.regroup(p)
	}
	if above.Count() == len(above) { // nothing has changed since these groups moved
		return merged, nil
	}
	m = newMover(s.reader, s.random, s.nodes.sums(c.group, 0), above.Of(merged))
	m.Penalty = s.penalty
	if first, err = s.slice(c, 0, mostArcs); err != nil {
		return nil, err
	}
	_, err = s.moveGroups(m, c, first, mostArcs)
	return m.partition(), err
}

// moveGroups sweeps each slice of a contraction while that pays, given the first, and returns the gain.
func (s *search) moveGroups(m *mover, c *contraction, b Block, mostArcs int) (total float64, err error) {
	for {
		before := total
		for range mostSweeps {
			gain, err := m.sweep(b)
			if err != nil {
				return 0, err
			}
			total += gain
			if gain <= leastGain*(total-before) {
				break
			}
		}
		next := int(b.Nodes[0]) + len(b.Nodes)
		if next == c.count() {
			return total, nil
		}
		if b, err = s.slice(c, next, mostArcs); err != nil {
			return 0, err
		}
	}
}

// slice is [contraction.slice] after the garbage of the last pass has gone, as memory is at its fullest here.
func (s *search) slice(c *contraction, first, mostArcs int) (Block, error) {
	s.release()
	return c.slice(first, mostArcs)
}

// free returns the bytes that are left for the arcs of a contraction into so many groups.
func (s *search) free(groups int) int64 {
	const labelBytes, groupBytes = 8, 24 // beside the figures
	figureBytes := int64(8)
	if s.nodes.Skew != nil {
		figureBytes = 16
	}
	taken := (labelBytes+figureBytes)*int64(s.N()) + (groupBytes+2*figureBytes)*int64(groups)
	for _, p := range s.merges {
		taken += groupBytes / 2 * int64(len(p))
	}
	// A quarter is left for garbage. With much less than the least, the passes would hardly end.
	return max((s.memory-taken)/4*3, s.memory/8)
}

// finish clusters a whole contraction in memory.
func (s *search) finish(g *graph.Graph, figures Figures) (cluster.Partition, error) {
	out, in := figures.Mass, figures.Skew
	for v, skew := range in {
		out[v], in[v] = out[v]+skew, out[v]-skew
	}
	settings := engine.Settings{Seed: s.Seed, Workers: s.workers, Refine: true, Fast: s.options.Fast, Levels: !s.options.SkipLevels}
	if s.Progress != nil {
		settings.Progress = func(levels int) { s.Progress("moving groups", int64(levels), 0) }
	}
	levels, err := engine.Maximize(s.ctx, g, out, in, s.penalty, settings)
	if err != nil {
		return nil, err
	}
	for i, level := range levels[:len(levels)-1] {
		if i > 0 {
			level = level.Of(levels[i-1].FirstNodes())
		}
		s.merges = append(s.merges, level)
	}
	return levels[len(levels)-1], nil
}
