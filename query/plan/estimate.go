package plan

import (
	"math"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// nodes estimates how many nodes have all the labels. It assumes a graph of some size, since a plan made for an empty
// one may go on to fill it.
func (p *planner) nodes(labels ...string) float64 {
	const fewest = 10
	count := p.stats.Nodes("")
	for _, label := range labels {
		count = min(count, p.stats.Nodes(label))
	}
	return float64(max(count, fewest))
}

// degree estimates how many relationships a hop finds from a node that has the labels.
func (p *planner) degree(hop Hop, labels []string) float64 {
	count := 0
	for _, relType := range hop.Types {
		count += p.stats.Rels(relType)
	}
	if len(hop.Types) == 0 {
		count = p.stats.Rels("")
	}
	if hop.Direction == ast.Either {
		count *= 2
	}
	return max(float64(count)/p.nodes(labels...), 0.1)
}

// nodesPerValue estimates how many of count nodes have one value of a property that is not unique.
func nodesPerValue(count float64) float64 { return math.Sqrt(count) }

// selectivity estimates the share of rows that meet all the conditions.
func (p *planner) selectivity(conditions ...*sema.Expr) float64 {
	share := 1.0
	for _, e := range conditions {
		switch {
		case e.Kind == sema.Present:
		case e.Kind == sema.HasLabels:
			share *= p.nodes(e.Names...) / p.nodes()
		case e.Op == ast.Equal, e.Op == ast.In, e.Op == ast.StartsWith:
			share *= 0.1
		case e.Op == ast.NotEqual, e.Op == ast.IsNotNull:
			share *= 0.9
		default:
			share *= 0.5
		}
	}
	return share
}
