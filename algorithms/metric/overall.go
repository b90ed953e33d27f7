package metric

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
)

// Quality holds the measures of all the communities together. A figure is NaN where it is undefined.
type Quality struct {
	// Modularity counts a node in no community as alone. It is NaN if any node is in two.
	Modularity float64
	// OverlappingModularity is as given by [OverlappingModularity].
	OverlappingModularity float64
	// Coverage is the share of the weight whose ends have a community in common.
	Coverage float64
	// RatioCut is Σ cut/size, and NormalizedCut is Σ cut/volume.
	RatioCut, NormalizedCut float64
	// Disconnected counts the communities that are in pieces, and Unassigned the nodes in none.
	Disconnected, Unassigned int
}

// Overall measures a cover or a partition on up to concurrency threads; 0 means all cores.
func Overall(ctx context.Context, g *graph.Graph, cover cluster.Cover, resolution float64, concurrency int) (Quality, error) {
	communities, err := Communities(ctx, g, cover, concurrency)
	if err != nil {
		return Quality{}, err
	}
	whole, partition := complete(cover, g.N())
	q := Quality{Unassigned: len(whole) - len(cover)}
	internal := 0.0
	for _, c := range communities {
		internal += c.Internal
		if c.Cut > 0 {
			q.RatioCut += c.Cut / float64(c.Size)
			q.NormalizedCut += c.Cut / c.Volume
		}
		if !c.Connected {
			q.Disconnected++
		}
	}
	if partition != nil {
		q.Modularity = Modularity(g, partition, resolution, concurrency)
		q.OverlappingModularity = q.Modularity
	} else {
		q.Modularity, q.OverlappingModularity = math.NaN(), OverlappingModularity(g, cover, resolution)
		internal = coveredWeight(g, cover.Memberships(g.N()))
	}
	q.Coverage = ratio(2*internal, Volume(g))
	return q, ctx.Err()
}

const noCommunity = math.MaxUint32

// complete returns the cover followed by a community for each of n nodes that has none. If no node has two, it also
// returns that as a partition.
func complete(cover cluster.Cover, n int) (whole cluster.Cover, partition cluster.Partition) {
	whole = slices.Clip(cover)
	partition = cluster.Partition(alloc.Make[uint32](n))
	for v := range partition {
		partition[v] = noCommunity
	}
	overlaps := false
	for c, members := range cover {
		for _, v := range members {
			overlaps = overlaps || partition[v] != noCommunity
			partition[v] = uint32(c)
		}
	}
	for v, c := range partition {
		if c == noCommunity {
			partition[v] = uint32(len(whole))
			whole = append(whole, []uint32{uint32(v)})
		}
	}
	if overlaps {
		return whole, nil
	}
	return whole, partition
}

// OverlappingModularity is [Modularity] with each node divided evenly among its communities (Shen, Cheng, Cai and Hu,
// 2009). A node in none is alone.
func OverlappingModularity(g *graph.Graph, cover cluster.Cover, resolution float64) float64 {
	whole, _ := complete(cover, g.N())
	homes := whole.Memberships(g.N())
	total := Volume(g) / 2
	if total == 0 {
		return math.NaN()
	}
	leaving, reaching := alloc.Make[float64](g.N()), alloc.Make[float64](g.N())
	for v := range uint32(g.N()) {
		leaving[v] = g.Loop(v)
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			leaving[v] += forward(g, arc)
		}
		reaching[v] = g.Strength(v) - leaving[v]
	}
	score, shares := 0.0, alloc.Make[float64](g.N()) // of each node, in the community at hand
	for _, members := range whole {
		for _, v := range members {
			shares[v] = 1 / float64(len(homes[v]))
		}
		var inside, out, in float64
		for _, v := range members {
			own := g.Loop(v) * shares[v]
			for arc := range arcsToward(g, v, members) {
				own += forward(g, arc) * shares[g.Targets[arc]]
			}
			inside += own * shares[v]
			out += leaving[v] * shares[v]
			in += reaching[v] * shares[v]
		}
		score += inside/total - resolution*(out/total)*(in/total)
		for _, v := range members {
			shares[v] = 0
		}
	}
	return score
}

// forward returns the weight that leaves by an arc. An undirected edge counts half in each direction.
func forward(g *graph.Graph, arc uint32) float64 {
	if g.Directed() {
		return g.Forward[arc]
	}
	return g.Weight(arc) / 2
}

// coveredWeight returns the weight of the edges whose ends have a community in common.
func coveredWeight(g *graph.Graph, homes [][]uint32) (weight float64) {
	for v := range uint32(g.N()) {
		if len(homes[v]) > 0 {
			weight += g.Loop(v)
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && g.Targets[arc] < v; arc++ {
			if meet(homes[v], homes[g.Targets[arc]]) {
				weight += g.Weight(arc)
			}
		}
	}
	return weight
}

// meet reports whether two sorted lists have an item in common.
func meet(a, b []uint32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) == 1 {
		return len(a) == 1 && a[0] == b[0]
	}
	return slices.ContainsFunc(a, func(item uint32) bool { return sorted.Contains(b, item) })
}
