package metric

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/sorted"
)

// omega returns the share of pairs of nodes that have equally many communities in common in both covers, adjusted
// for chance. Two things keep it from visiting every pair: nodes with the same memberships are one kind, and the pairs
// that meet only in a kind's largest community of each cover are counted by subtraction.
func (t table) omega(ctx context.Context, concurrency int) (float64, error) {
	k := t.kinds()
	counters := make([]pairCounter, parallel.Workers(concurrency))
	for i := range counters {
		counters[i] = pairCounter{kinds: k, common: alloc.Make[[2]uint32](len(k.sizes)), pairs: alloc.Make[[2]int64](k.mostHomes + 1)}
	}
	err := parallel.Ranges(ctx, len(counters), len(k.sizes), 64, func(worker, from, to int) error {
		for kind := from; kind < to; kind++ {
			counters[worker].count(kind)
		}
		return nil
	})
	all := float64(t.n) * float64(t.n-1)
	differing := int64(0)
	byChance := 0.0
	for _, c := range counters {
		differing += c.differing
	}
	if differing == 0 {
		return 1, err
	}
	for common := range k.mostHomes + 1 {
		var inA, inB int64
		for _, c := range counters {
			inA, inB = inA+c.pairs[common][0], inB+c.pairs[common][1]
		}
		byChance += float64(inA) * (all - float64(inB)) / all
	}
	return 1 - float64(differing)/byChance, err
}

// kinds is a table's two covers, with each group of nodes that have the same memberships as one member.
type kinds struct {
	table
	sizes     []int64
	members   [2]cluster.Cover
	homes     [2][][]uint32
	mostHomes int
	shared    map[[2]uint32]int64
}

func (t table) kinds() *kinds {
	k := &kinds{table: t, shared: make(map[[2]uint32]int64, len(t.cells))}
	for _, c := range t.cells {
		k.shared[c.of] = int64(c.shared)
	}
	// Each community moves its members out of each group into a fresh one, the group's heir.
	groups := alloc.Make[uint32](t.n)
	heirs := []uint32{0}
	for _, members := range slices.Concat(t.covers[:]...) {
		fresh := uint32(len(heirs))
		for _, v := range members {
			if heirs[groups[v]] < fresh {
				heirs[groups[v]] = uint32(len(heirs))
				heirs = append(heirs, 0)
			}
			groups[v] = heirs[groups[v]]
		}
	}
	sizes := alloc.Make[int64](len(heirs))
	for _, group := range groups {
		sizes[group]++
	}
	kindOf := alloc.Filled[uint32](t.n, noCommunity) // set for the first node of each group
	for v, group := range groups {
		if sizes[group] > 0 {
			kindOf[v], k.sizes = uint32(len(k.sizes)), append(k.sizes, sizes[group])
			sizes[group] = 0
		}
	}
	for side, cover := range t.covers {
		k.members[side] = make(cluster.Cover, len(cover))
		for c, members := range cover {
			for _, v := range members {
				if kindOf[v] != noCommunity {
					k.members[side][c] = append(k.members[side][c], kindOf[v])
				}
			}
		}
		k.homes[side] = k.members[side].Memberships(len(k.sizes))
		for _, homes := range k.homes[side] {
			k.mostHomes = max(k.mostHomes, len(homes))
		}
	}
	return k
}

// pairCounter counts ordered pairs of nodes.
type pairCounter struct {
	*kinds
	pairs     [][2]int64 // by the number of communities in common, then by cover
	differing int64
	common    [][2]uint32 // between each kind and the one at hand
	met       []uint32
}

// count adds the pairs whose first node is of one kind.
func (p *pairCounter) count(kind int) {
	largest, largestSize := [2]uint32{noCommunity, noCommunity}, [2]int64{}
	for side, members := range p.members {
		homes := p.homes[side][kind]
		if len(homes) == 0 {
			continue
		}
		largest[side] = slices.MaxFunc(homes, func(a, b uint32) int { return len(members[a]) - len(members[b]) })
		largestSize[side] = int64(len(p.covers[side][largest[side]]))
		for _, c := range homes {
			if c != largest[side] {
				p.visit(members[c], side)
			}
		}
	}
	both := p.shared[largest]
	// The nodes not yet counted, by whether they are in the largest community of each cover.
	rest := [2][2]int64{{int64(p.n) - largestSize[0] - largestSize[1] + both, largestSize[1] - both}, {largestSize[0] - both, both}}
	for _, other := range p.met {
		var in [2]int
		for side := range in {
			if sorted.Contains(p.homes[side][other], largest[side]) {
				in[side] = 1
			}
		}
		rest[in[0]][in[1]] -= p.sizes[other]
		p.add(int(p.common[other][0])+in[0], int(p.common[other][1])+in[1], p.sizes[kind]*p.sizes[other])
		p.common[other] = [2]uint32{}
	}
	p.met = p.met[:0]
	for inA := range rest {
		for inB, nodes := range rest[inA] {
			p.add(inA, inB, p.sizes[kind]*nodes)
		}
	}
	p.add(len(p.homes[0][kind]), len(p.homes[1][kind]), -p.sizes[kind]) // a node makes no pair with itself
}

func (p *pairCounter) visit(members []uint32, side int) {
	for _, other := range members {
		if p.common[other] == [2]uint32{} {
			p.met = append(p.met, other)
		}
		p.common[other][side]++
	}
}

func (p *pairCounter) add(inA, inB int, pairs int64) {
	p.pairs[inA][0] += pairs
	p.pairs[inB][1] += pairs
	if inA != inB {
		p.differing += pairs
	}
}
