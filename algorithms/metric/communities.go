package metric

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Community holds the measures of one set of nodes. A ratio is NaN where it would divide by 0.
type Community struct {
	Size int
	// Internal is the weight of the edges with both ends in it, loops included, and Cut of those with one.
	Internal, Cut float64
	// Volume is the sum of its members' strengths.
	Volume float64
	// Density is Internal for each pair of members, and ExternalDensity is Cut for each pair of a member and another
	// node. In a directed graph a pair counts twice.
	Density, ExternalDensity float64
	// Conductance is Cut over the smaller of its volume and that of the rest.
	Conductance float64
	// Strong means that each member has more weight inside than outside, and Weak that the members together do
	// (Radicchi and others, 2004).
	Strong, Weak bool
	// Connected means that the members reach each other without leaving it, whatever the weights and directions.
	Connected bool
	// Hub is the first member by [BetterConnected].
	Hub uint32
}

// Communities measures each community on up to concurrency threads; 0 means all cores.
func Communities(ctx context.Context, g *graph.Graph, cover cluster.Cover, concurrency int) ([]Community, error) {
	return NewMeasurer(g, nil).MeasureAll(ctx, cover, concurrency)
}

// MeasureAll is [Communities] on the Measurer's graph.
func (m *Measurer) MeasureAll(ctx context.Context, cover cluster.Cover, concurrency int) ([]Community, error) {
	measures := alloc.Make[Community](len(cover))
	measurers := m.Copies(parallel.Workers(concurrency))
	err := parallel.For(ctx, len(measurers), len(cover), func(worker, i int) error {
		measures[i] = measurers[worker].Measure(cover[i])
		return nil
	})
	return measures, err
}

func (m *Measurer) measure(members []uint32, visit func(Member)) Community {
	if m.place == nil {
		m.place = alloc.Make[uint32](m.g.N())
	}
	c := m.tally(members, visit)
	size := float64(c.Size)
	directions := 1.0
	if m.g.Directed() {
		directions = 2
	}
	c.Density = ratio(c.Internal, directions*size*(size-1)/2)
	c.ExternalDensity = ratio(c.Cut, directions*size*(float64(m.g.N())-size))
	c.Conductance = Conductance(c.Cut, c.Volume, m.volume)
	return c
}

// tally reads the arcs of the members, and visits each.
func (m *Measurer) tally(members []uint32, visit func(Member)) Community {
	g, strengths, place := m.g, m.strengths, m.place
	for i, v := range members {
		place[v] = uint32(i) + 1
	}
	c := Community{Size: len(members), Strong: true}
	pieces := cluster.NewUnionFind(len(members))
	pieceCount := len(members)
	var hub Member
	for i, v := range members {
		inside := 2 * g.Loop(v)
		outside := 0.0
		for arc := range arcsToward(g, v, members) {
			other := place[g.Targets[arc]]
			if other == 0 {
				outside += g.Weight(arc)
				continue
			}
			inside += g.Weight(arc)
			if other <= uint32(i) && pieces.Union(other-1, uint32(i)) {
				pieceCount--
			}
		}
		if dwarfs(g, v, members) {
			outside = max(strengths[v]-inside, 0)
		}
		c.Internal += inside / 2
		c.Cut += outside
		c.Volume += strengths[v]
		c.Strong = c.Strong && exceeds(inside, outside)
		member := Member{Node: v, Internal: inside, External: outside, Linker: m.linkers != nil && m.linkers[v]}
		if i == 0 || BetterConnected(member, hub) < 0 {
			hub = member
		}
		visit(member)
	}
	c.Hub = hub.Node
	for _, v := range members {
		place[v] = 0
	}
	c.Weak = exceeds(2*c.Internal, c.Cut)
	c.Connected = pieceCount == 1
	return c
}

// dwarfs reports whether v has so many arcs that the members are better looked up among them. A hub may be in
// thousands of small communities.
func dwarfs(g *graph.Graph, v uint32, members []uint32) bool { return g.Degree(v) > 32*len(members) }

// arcsToward yields v's arcs or, if v dwarfs the members, only those that lead to them.
func arcsToward(g *graph.Graph, v uint32, members []uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		first := g.Offsets[v]
		count := g.Degree(v)
		search := dwarfs(g, v, members)
		if search {
			count = len(members)
		}
		for i := range count {
			place, found := i, true
			if search {
				place, found = slices.BinarySearch(g.Neighbors(v), members[i])
			}
			if found && !yield(first+uint32(place)) {
				return
			}
		}
	}
}

// exceeds reports whether one sum of weights is above another by more than rounding.
func exceeds(a, b float64) bool { return a > b*(1+1e-12) }

// Volume returns the sum of all strengths, which is twice the total weight.
func Volume(g *graph.Graph) (volume float64) {
	for v := range uint32(g.N()) {
		volume += g.Strength(v)
	}
	return volume
}

// Conductance returns a set's cut over the smaller of its volume and the rest of the total, or NaN if that is 0.
func Conductance(cut, volume, total float64) float64 {
	return ratio(cut, min(volume, max(total-volume, cut)))
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return math.NaN()
	}
	return part / whole
}
