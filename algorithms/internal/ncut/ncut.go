// Package ncut lowers the normalised cut of a partition, Σ_c cut_c/volume_c, by moves and merges.
// bisect.go finds a split in two to start from.
package ncut

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Lower improves a partition of k or more communities in place, leaves it with k, and returns its cut.
// Every node's volume and every arc's weight must be above 0.
func Lower(ctx context.Context, g *graph.Graph, volumes []float64, labels cluster.Partition, k int) (float64, error) {
	for {
		p := measure(g, volumes, labels)
		if err := p.moveNodes(ctx); err != nil {
			return 0, err
		}
		if len(p.sides) == k {
			return Value(g, volumes, labels), nil // afresh, without the rounding of the moves
		}
		p.merge(k)
	}
}

// Value returns the cut of a partition.
func Value(g *graph.Graph, volumes []float64, labels cluster.Partition) float64 {
	return measure(g, volumes, labels).value()
}

// partition holds the sums that the cut of a partition is made of.
type partition struct {
	g       *graph.Graph
	volumes []float64
	labels  []uint32
	sides   []side
}

type side struct {
	cut, volume float64
	size        int
}

func (s side) ratio() float64 { return s.cut / s.volume }

func measure(g *graph.Graph, volumes []float64, labels cluster.Partition) partition {
	sides := alloc.Make[side](labels.Count())
	for v, c := range labels {
		sides[c].volume += volumes[v]
		sides[c].size++
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if labels[g.Targets[arc]] != c {
				sides[c].cut += g.Weight(arc)
			}
		}
	}
	return partition{g, volumes, labels, sides}
}

func (p partition) value() (sum float64) {
	for _, s := range p.sides {
		sum += s.ratio()
	}
	return sum
}

// moveNodes moves nodes to their neighbours' communities while that lowers the cut. It empties none.
func (p partition) moveNodes(ctx context.Context) error {
	const maxSweeps = 30
	links := alloc.Make[float64](len(p.sides))
	for sweep, before := 0, math.Inf(1); sweep < maxSweeps && p.value() < before*(1-1e-5); sweep++ {
		before = p.value()
		for v := range uint32(p.g.N()) {
			if v%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			if p.sides[p.labels[v]].size > 1 {
				p.move(v, links)
			}
		}
	}
	return nil
}

// move puts v where the cut is lowest. links is room for its weight to each community, and is all 0 between calls.
func (p partition) move(v uint32, links []float64) {
	g := p.g
	home := p.labels[v]
	all := 0.0
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		links[p.labels[g.Targets[arc]]] += g.Weight(arc)
		all += g.Weight(arc)
	}
	changed := func(c uint32, sign int) side {
		s := p.sides[c]
		return side{s.cut + float64(sign)*(all-2*links[c]), s.volume + float64(sign)*p.volumes[v], s.size + sign}
	}
	left := changed(home, -1)
	best := home
	joined := side{}
	least := p.sides[home].ratio()*(1-1e-12) - left.ratio() // what joining another community may cost
	links[home] = 0
	for _, u := range g.Neighbors(v) {
		if c := p.labels[u]; links[c] > 0 {
			if s := changed(c, 1); s.ratio()-p.sides[c].ratio() < least {
				best, joined, least = c, s, s.ratio()-p.sides[c].ratio()
			}
			links[c] = 0
		}
	}
	if best != home {
		p.labels[v], p.sides[home], p.sides[best] = best, left, joined
	}
}

// merge joins the two communities that lower the cut most, until k are left. It changes the labels and spoils the sums.
func (p partition) merge(k int) {
	count := len(p.sides)
	between := alloc.Make[float64](count * count)
	for v, c := range p.labels {
		for arc := p.g.Offsets[v]; arc < p.g.Offsets[v+1]; arc++ {
			between[int(c)*count+int(p.labels[p.g.Targets[arc]])] += p.g.Weight(arc)
		}
	}
	sets := cluster.NewUnionFind(count)
	live := cluster.Identity(count)
	for len(live) > k {
		var kept, gone int
		var joined side
		least := math.Inf(1)
		for i, b := range live {
			for _, a := range live[:i] {
				s, t := p.sides[a], p.sides[b]
				both := side{cut: s.cut + t.cut - 2*between[int(b)*count+int(a)], volume: s.volume + t.volume}
				if change := both.ratio() - s.ratio() - t.ratio(); change < least {
					kept = int(a)
					gone = int(b)
					joined = both
					least = change
				}
			}
		}
		for c := range count {
			between[kept*count+c] += between[gone*count+c]
			between[c*count+kept] = between[kept*count+c]
		}
		p.sides[kept], live = joined, slices.DeleteFunc(live, func(c uint32) bool { return int(c) == gone })
		sets.Union(uint32(kept), uint32(gone))
	}
	merged := sets.Partition()
	for v, c := range p.labels {
		p.labels[v] = merged[c]
	}
}
