package main

import (
	"math"
	"math/bits"
)

// Nodes are cut into spans, and each span into communities of one size: a power of two from 32 to 1,024.
const (
	spanSize = 1024
	smallest = 32
	sizes    = 6
)

const golden = 0x9e3779b97f4a7c15

// A graph computes each of its edges from the row's number alone.
type graph struct {
	nodes, seed     uint64
	mixing          float64
	ids, rows, hubs shuffle
}

func newGraph(nodes, edges uint64, mixing float64, seed uint64) *graph {
	seed = mix(seed)
	return &graph{nodes, seed, mixing, newShuffle(nodes, mix(seed+1)), newShuffle(edges, mix(seed+2)), newShuffle(nodes, mix(seed+3))}
}

// community returns the first node and the size of a node's community.
func (g *graph) community(node uint64) (first, size uint64) {
	size = smallest << (mix(g.seed+node/spanSize) % sizes)
	first = node &^ (size - 1)
	return first, min(size, g.nodes-first)
}

// edge draws a row's ends. Squaring a uniform number favours the low ranks, which gives degrees a power law.
func (g *graph) edge(row uint64) (source, target uint64) {
	state := mix(g.seed + row*golden)
	uniform := func() float64 {
		state += golden
		return float64(mix(state)>>11) / (1 << 53)
	}
	if source = g.rows.at(row); source >= g.nodes {
		source = uint64(uniform() * float64(g.nodes))
	}
	first, size := g.community(source)
	for target = source; target == source; {
		u := uniform()
		if size == 1 || uniform() < g.mixing {
			target = g.hubs.at(uint64(u * u * float64(g.nodes)))
		} else {
			target = first + uint64(u*u*float64(size))
		}
	}
	return source, target
}

// A shuffle is a permutation of the numbers below n that takes no memory.
type shuffle struct {
	n, mask, key uint64
	half         int
}

func newShuffle(n, key uint64) shuffle {
	width := bits.Len64(n - 1)
	return shuffle{n, math.MaxUint64 >> (64 - width), key, (width + 1) / 2}
}

// at permutes the numbers up to a power of two, again and again until the result is below n.
func (s shuffle) at(x uint64) uint64 {
	for {
		for range 3 {
			x = (x*golden + s.key) & s.mask
			x ^= x >> s.half
		}
		if x < s.n {
			return x
		}
	}
}

// mix is the finishing step of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
