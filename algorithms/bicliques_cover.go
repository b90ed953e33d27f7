package algorithms

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/bicover"
	"github.com/cgdb/cgdb/internal/diag"
)

// MinBicliqueDensity is the least [BicliqueCoverOptions.Density]. Below it, a near-biclique could be unrelated pieces.
const MinBicliqueDensity = 0.5

// BicliqueCoverOptions are the options of [BicliqueCover].
type BicliqueCoverOptions struct {
	BicliquesOptions
	// Density is the least share of the other side that each node is linked to; 0 means 1, for true bicliques.
	Density float64
	// Force runs it even where it would return a [TooLargeError].
	Force bool
}

// Biclique is one group of a [BicliqueCover].
type Biclique struct {
	// Left and Right are its sides, each in increasing order.
	Left, Right []uint32
	// Edges counts the edges between them, and NewEdges those that no earlier group has.
	Edges, NewEdges int
}

// BicliqueCover calls visit with bicliques, or near-bicliques, until every edge between the two sides is in one, and
// stops at its first error. Those that cover the most new edges tend to come first. With MinLeft or MinRight above 1, the
// edges for which it finds no group that large are left out. Weights and loops are ignored. If Left is nil, an
// undirected edge is covered each way.
//
// Finding the fewest is NP-hard, and the search is greedy. The time grows with the sum of the squared degrees of the
// side for which that is less, and the memory with g alone. Where that is hopeless it returns a [TooLargeError].
func BicliqueCover(ctx context.Context, g *graph.Graph, o BicliqueCoverOptions, visit func(Biclique) error) error {
	density := cmp.Or(o.Density, 1)
	if !(density >= MinBicliqueDensity && density <= 1) {
		return diag.BadOption("density must be from %v to 1, not %v", MinBicliqueDensity, density)
	}
	rights, lefts, err := adjacency.Sides(g, o.Left)
	if err != nil {
		return err
	}
	rows := bicover.Side{Links: rights, Fewest: max(o.MinLeft, 1)}
	items := bicover.Side{Links: lefts, Fewest: max(o.MinRight, 1)}
	swapped := adjacency.PairsWithin(rights) > adjacency.PairsWithin(lefts)
	if swapped {
		rows, items = items, rows
	}
	const stepsPerPair = 200
	if err := refuseIfTooSlow(o.Force, stepsPerPair*adjacency.PairsWithin(rows.Links), "the cover by bicliques", "maxDegree"); err != nil {
		return err
	}
	return bicover.Cover(ctx, rows, items, density, o.report, func(b bicover.Block) error {
		if swapped {
			b.Rows, b.Items = b.Items, b.Rows
		}
		return visit(Biclique{Left: b.Rows, Right: b.Items, Edges: b.Links, NewEdges: b.Gain})
	})
}
