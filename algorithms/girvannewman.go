package algorithms

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/betweenness"
	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

// GirvanNewmanOptions holds the options of [GirvanNewman].
type GirvanNewmanOptions struct {
	HierarchyOptions
	// Samples, if set, estimates betweenness from that many random sources, drawn afresh after each removal.
	Samples int
}

// GirvanNewman removes the edge of highest betweenness, works out betweenness again, and repeats until no edge is left
// (Girvan and Newman, "Community structure in social and biological networks", 2002). The dendrogram undoes the splits,
// last first. The time is O(m²n), or O(m²·Samples); where that is hopeless it returns a [TooLargeError].
//
// Edges rank by their [EdgeBetweenness] divided by their weight, so strong ties go last (Newman, 2004); of edges that
// tie, the one with the lowest ends goes first. An edge of weight 0 counts as absent. Directions are ignored.
func GirvanNewman(ctx context.Context, g *graph.Graph, o GirvanNewmanOptions) (Result, error) {
	g, err := o.prepare(ctx, g)
	if err != nil {
		return Result{}, err
	}
	d := division{edges: g.Pairs(), waiting: map[uint32]candidate{}}
	if d.scorer, err = o.scorer(o.Samples); err != nil {
		return Result{}, err
	}
	parts := betweenness.Parts(g.N(), d.edges)
	if err := refuseIfTooSlow(o.Force, divisionWork(g, parts, d.scorer), "girvanNewman", "fastGreedy or leiden"); err != nil {
		return Result{}, err
	}
	removed := alloc.Make[uint32](len(d.edges))[:0]
	for len(removed) < len(d.edges) {
		o.report("removing edges", len(removed), len(d.edges))
		for _, part := range parts {
			if err := d.rank(ctx, part); err != nil {
				return Result{}, err
			}
		}
		id := d.queue.Pop().ID
		next := d.waiting[id]
		delete(d.waiting, id)
		removed, parts = append(removed, id), next.part.Without(next.edge)
	}
	dendrogram := cluster.NewLinker(g.N())
	for _, id := range slices.Backward(removed) {
		dendrogram.Link(d.edges[id].Source, d.edges[id].Target)
	}
	return o.cut(g, dendrogram.Merges, nil)
}

// A division keeps the top edge of each connected part, since a removal changes nothing in the other parts.
type division struct {
	edges   []graph.Edge
	scorer  *betweenness.Scorer
	queue   heap.Min // the top edges, by minus their scores
	waiting map[uint32]candidate
}

type candidate struct {
	part betweenness.Part
	edge int
}

func (d *division) rank(ctx context.Context, part betweenness.Part) error {
	scores, err := d.scorer.Score(ctx, part)
	if err != nil {
		return err
	}
	for i, e := range part.Edges {
		scores[i] /= d.edges[e.ID].Weight
	}
	const rounding = 1e-11
	highest := floats.Max(scores)
	top := slices.IndexFunc(scores, func(score float64) bool { return score >= highest*(1-rounding) })
	d.queue.Push(heap.Item{Key: -highest, ID: part.Edges[top].ID})
	d.waiting[part.Edges[top].ID] = candidate{part, top}
	return nil
}

// divisionWork estimates the nanoseconds of a whole run. A part shrinks as it loses edges, and splits well before it
// has lost all its cycles. Even a tree is gone over once for each branch of its busiest node.
func divisionWork(g *graph.Graph, parts []betweenness.Part, scorer *betweenness.Scorer) (work float64) {
	const averageShare, perBranchAndEdge = 0.25, 20
	for _, part := range parts {
		work += averageShare * float64(len(part.Edges)-part.N+1) * scoringWork(part, scorer)
	}
	return work + perBranchAndEdge*adjacency.Wedges(g)
}
