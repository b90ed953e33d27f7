// Package graphtest makes graphs for the tests of the algorithms.
package graphtest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Bridge is two triangles joined by one edge. Its best partition is 012|345, of modularity 5/14.
const Bridge = "0-1 1-2 0-2 3-4 4-5 3-5 2-3"

// Karate is Zachary's karate club (1977), without weights.
const Karate = `
	0-1 0-2 0-3 0-4 0-5 0-6 0-7 0-8 0-10 0-11 0-12 0-13 0-17 0-19 0-21 0-31 1-2 1-3 1-7 1-13 1-17 1-19 1-21 1-30
	2-3 2-7 2-8 2-9 2-13 2-27 2-28 2-32 3-7 3-12 3-13 4-6 4-10 5-6 5-10 5-16 6-16 8-30 8-32 8-33 9-33 13-33 14-32
	14-33 15-32 15-33 18-32 18-33 19-33 20-32 20-33 22-32 22-33 23-25 23-27 23-29 23-32 23-33 24-25 24-27 24-31
	25-31 26-29 26-33 27-33 28-31 28-33 29-32 29-33 30-32 30-33 31-32 31-33 32-33`

// Parse builds a graph from words such as "0-1" (an edge), "0-1:2.5" (with a weight), "0>1" (which makes the whole
// graph directed) and "7" (a node that may have no edges).
func Parse(t testing.TB, text string) *graph.Graph {
	t.Helper()
	var edges []graph.Edge
	n := 0
	node := func(name string) uint32 {
		v, err := strconv.ParseUint(name, 10, 32)
		check(t, err)
		n = max(n, int(v)+1)
		return uint32(v)
	}
	for word := range strings.FieldsSeq(text) {
		ends, weightText, weighted := strings.Cut(word, ":")
		source, target, linked := strings.Cut(strings.ReplaceAll(ends, ">", "-"), "-")
		edge := graph.Edge{Source: node(source), Weight: 1}
		if weighted {
			var err error
			edge.Weight, err = strconv.ParseFloat(weightText, 64)
			check(t, err)
		}
		if linked {
			edge.Target = node(target)
			edges = append(edges, edge)
		}
	}
	return Build(t, n, edges, strings.Contains(text, ">"))
}

// Weighted gives every edge of a text for [Parse] the same weight.
func Weighted(text string, weight float64) string {
	suffix := fmt.Sprintf(":%g ", weight)
	return strings.Join(strings.Fields(text), suffix) + suffix
}

// Build builds a graph, or fails the test.
func Build(t testing.TB, n int, edges []graph.Edge, directed bool) *graph.Graph {
	t.Helper()
	build := graph.New
	if directed {
		build = graph.NewDirected
	}
	g, err := build(n, edges)
	check(t, err)
	return g
}

// RandomEdges draws m edges on n nodes, loops and repeats among them. They weigh 1 or, if weighted, from 0.1 to 10.
func RandomEdges(seed uint64, n, m int, weighted bool) []graph.Edge {
	random := rand.New(rand.NewPCG(seed, 0))
	edges := make([]graph.Edge, m)
	for i := range edges {
		edges[i] = graph.Edge{Source: random.Uint32N(uint32(n)), Target: random.Uint32N(uint32(n)), Weight: 1}
		if weighted {
			edges[i].Weight = 0.1 + 9.9*random.Float64()
		}
	}
	return edges
}

// Random builds an undirected graph from [RandomEdges].
func Random(t testing.TB, seed uint64, n, m int, weighted bool) *graph.Graph {
	t.Helper()
	return Build(t, n, RandomEdges(seed, n, m, weighted), false)
}

// Planted returns an unweighted graph and its groups; node v is in group v % groups. Each node draws inside partners
// from its group and outside partners from all nodes, so its degree is near 2·(inside + outside).
func Planted(t testing.TB, seed uint64, groups, size, inside, outside int) (*graph.Graph, cluster.Partition) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	n := groups * size
	truth := make(cluster.Partition, n)
	var edges []graph.Edge
	for v := range n {
		truth[v] = uint32(v % groups)
		for i := range inside + outside {
			u := random.IntN(n)
			if i < inside {
				u += v%groups - u%groups
			}
			edges = append(edges, graph.Edge{Source: uint32(v), Target: uint32(u), Weight: 1})
		}
	}
	g := Build(t, n, edges, false)
	g.Weights, g.Loops = nil, nil
	return g, truth
}

// Format writes communities as "012|345". With more than ten nodes, it puts spaces between them.
func Format(communities cluster.Cover) string {
	separator := ""
	groups := make([]string, len(communities))
	for i, members := range communities {
		groups[i] = strings.Trim(fmt.Sprint(members), "[]")
		if len(members) > 0 && members[len(members)-1] > 9 {
			separator = " "
		}
	}
	return strings.ReplaceAll(strings.Join(groups, "|"), " ", separator)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Where builds the graph on n nodes that has an edge wherever linked says so. It asks only about u > v.
func Where(t testing.TB, n int, linked func(u, v uint32) bool) *graph.Graph {
	var edges []graph.Edge
	for u := range uint32(n) {
		for v := range u {
			if linked(u, v) {
				edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 1})
			}
		}
	}
	return Build(t, n, edges, false)
}

// Factions returns the edges of a signed graph and its factions; node v is in faction v % factions. Each node draws so
// many friends from its own faction and enemies from the others, and the share noise of the signs is then flipped.
func Factions(seed uint64, factions, size, friends, enemies int, noise float64) ([]graph.Edge, cluster.Partition) {
	random := rand.New(rand.NewPCG(seed, 0))
	truth := make(cluster.Partition, factions*size)
	var edges []graph.Edge
	for v := range truth {
		truth[v] = uint32(v % factions)
		for i := range friends + enemies {
			faction, weight := v%factions, 1.0
			if i >= friends {
				faction, weight = (v+1+random.IntN(factions-1))%factions, -1
			}
			if random.Float64() < noise {
				weight = -weight
			}
			if u := random.IntN(size)*factions + faction; u != v {
				edges = append(edges, graph.Edge{Source: uint32(v), Target: uint32(u), Weight: weight})
			}
		}
	}
	return edges, truth
}

// Signed builds a graph whose weights may be negative, or fails the test.
func Signed(t testing.TB, n int, edges []graph.Edge) *graph.Graph {
	t.Helper()
	g, err := graph.NewSigned(n, edges)
	check(t, err)
	return g
}
