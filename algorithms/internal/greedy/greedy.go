// Package greedy merges, again and again, the two adjacent communities whose union gains the most modularity.
//
// The gain of A and B is proportional to w_AB − K_A·K_B/2m, so when A grows, the gains of all its pairs fall. Going
// over them all at each merge (scan.go) is quickest while they are few, but takes quadratic time once a community
// snowballs. If one does, a search that touches only the smaller side of each merge takes over (lines.go).
package greedy

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// ScansPerArc is the budget for [Merges] at which scanning has cost about as much as the other search would.
const ScansPerArc = 20

// Merges returns the dendrogram of a graph whose weights are all positive. It scans until it has read scansPerArc
// links for each arc of the graph.
func Merges(ctx context.Context, g *graph.Graph, scansPerArc int, report func(merges int)) ([]cluster.Merge, error) {
	dendrogram := cluster.NewLinker(g.N())
	pause := func() error {
		report(len(dendrogram.Merges))
		return ctx.Err()
	}
	finished, err := scan(g, scansPerArc*len(g.Targets), dendrogram, pause)
	if err != nil || finished {
		return dendrogram.Merges, err
	}
	rest, err := contract(g, dendrogram)
	if err != nil {
		return nil, err
	}
	err = followLines(rest, dendrogram, pause)
	return dendrogram.Merges, err
}

// turnsPerPause is how often a search stops to report and to see whether it is cancelled.
const turnsPerPause = 1024

// contract moves all the edges of each cluster to one of its nodes.
func contract(g *graph.Graph, dendrogram *cluster.Linker) (*graph.Graph, error) {
	edges := g.Pairs()
	for v, weight := range g.Loops {
		edges = append(edges, graph.Edge{Source: uint32(v), Target: uint32(v), Weight: weight})
	}
	for i, e := range edges {
		edges[i].Source, edges[i].Target = dendrogram.Leader(e.Source), dendrogram.Leader(e.Target)
	}
	return graph.New(g.N(), edges)
}
