package passes

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// merging is the part of a round in which groups merge.
type merging struct {
	*search
	groups
	level   *contraction
	figures Figures           // of the level's groups, as is start
	start   cluster.Partition // nil in a round from scratch
}

// mergeGroups returns the communities of the source's nodes that their groups merge into. It takes over group, and start,
// which has the community of each group or is nil. The first levels merge at the given resolutions or more.
func (s *search) mergeGroups(group, start cluster.Partition, resolutions []float64) (labels cluster.Partition, g groups, err error) {
	s.release()
	m := &merging{search: s, figures: s.nodes.sums(group, 0), start: start}
	if !s.options.SkipLevels {
		m.finest = slices.Clone(group)
	}
	if m.level, err = s.contract(group); err != nil {
		return nil, g, err
	}
	var communities cluster.Partition
	for level := 0; communities == nil; level++ {
		penalty := s.penalty
		if level < len(resolutions) {
			penalty = s.penaltyAt(resolutions[level])
		}
		if communities, err = m.mergeLevel(penalty); err != nil {
			return nil, g, err
		}
	}
	m.level.regroup(communities)
	return group, m.groups, nil
}

// mergeLevel returns the communities of the level's groups, if the engine has room to find them or the groups hardly
// merge. Otherwise it merges them, a slice at a time, and returns nil.
func (m *merging) mergeLevel(penalty float64) (cluster.Partition, error) {
	c, free := m.level, m.free()
	mostArcs := int(min(free/arcBytes, math.MaxInt32))
	b, err := m.slice(0, mostArcs)
	if err != nil {
		return nil, err
	}
	size, room := arcBytes*int64(len(b.Rows.Targets)), arcBytes*int64(cap(c.room.Targets))
	if working := engineBytes(int64(c.count()), size); len(b.Nodes) == c.count() && size+max(working, room) <= free {
		if room+working > free {
			b.Rows.Targets, b.Rows.Weights = slices.Clone(b.Rows.Targets), slices.Clone(b.Rows.Weights)
		}
		c.room = graph.Graph{}
		m.release()
		return m.finish(b.Rows)
	}

	merger := newMover(m.reader, m.random, m.figures, alone(c.count()))
	merger.Penalty, merger.Part = penalty, m.start
	var mover *mover // between the communities
	if m.start != nil {
		mover = newMover(m.reader, m.random, m.figures, m.start)
		mover.Penalty = m.penalty
	}
	total := 0.0
	for {
		if mover != nil {
			if _, err := mover.settle(b); err != nil {
				return nil, err
			}
		}
		gain, err := merger.settle(b)
		if err != nil {
			return nil, err
		}
		total += gain
		next := int(b.Nodes[0]) + len(b.Nodes)
		if next == c.count() {
			break
		}
		if b, err = m.slice(next, mostArcs); err != nil {
			return nil, err
		}
	}

	merged := merger.partition()
	communities := merged
	if mover != nil {
		communities = mover.partition()
		merged = within(merged, merged.Count(), communities)
		m.start = communities.Of(merged.FirstNodes())
	}
	if penalty == m.penalty && float64(merged.Count()) > LeastShrinkage*float64(len(merged)) && total <= PromisingGain*m.total {
		return communities, nil
	}
	m.figures = m.figures.sums(merged, 0)
	m.add(merged)
	c.merge(merged)
	return nil, nil
}

// slice is [contraction.slice] after the garbage of the last pass has gone, as memory is at its fullest here.
func (m *merging) slice(first, mostArcs int) (Block, error) {
	m.release()
	return m.level.slice(first, mostArcs)
}

// free returns the bytes that are left for the level's arcs.
func (m *merging) free() int64 {
	const groupBytes = 24 // for its bounds, its row's room and its labels
	figureBytes, movers := int64(8), int64(1)
	if m.nodes.Skew != nil {
		figureBytes = 16
	}
	if m.start != nil {
		movers = 2
	}
	taken := (labelBytes+figureBytes)*int64(m.N()) + (groupBytes+(1+movers)*figureBytes)*int64(m.level.count()) + m.bytes()
	// A quarter is left for garbage. With much less than the least, the passes would hardly end.
	return max((m.memory-taken)/4*3, m.memory/8)
}

// finish clusters the whole level in memory.
func (m *merging) finish(g *graph.Graph) (cluster.Partition, error) {
	out, in := m.figures.Mass, m.figures.Skew
	for v, skew := range in {
		out[v], in[v] = out[v]+skew, out[v]-skew
	}
	settings := engine.Settings{
		Seed: m.random.Uint64(), Workers: m.workers, Refine: true, Fast: m.options.Fast, Levels: !m.options.SkipLevels, Start: m.start,
	}
	if m.Progress != nil {
		settings.Progress = func(levels int) { m.Progress("moving groups", int64(levels), 0) }
	}
	levels, err := engine.Maximize(m.ctx, g, out, in, m.penalty, settings)
	if err != nil {
		return nil, err
	}
	for i, level := range levels[:len(levels)-1] {
		if i > 0 {
			level = level.Of(levels[i-1].FirstNodes())
		}
		m.add(level)
	}
	return levels[len(levels)-1], nil
}
