package transfer

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// mixedTypes stands for the type of an edge whose relationships have several.
const mixedTypes = ^storage.TypeID(0)

// mergeParallel makes one edge of each set of parallel ones, with their weight and their number, and returns its type.
func mergeParallel(out *graphio.Output, view *subgraph.View, nodes []storage.NodeID, ids []value.RelID, types []storage.TypeID) (merged []storage.TypeID) {
	type edge struct{ source, target, row uint32 }
	sources, targets := out.Sources, out.Targets
	edges := make([]edge, len(ids))
	for row := range edges {
		edges[row] = edge{sources[row], targets[row], uint32(row)}
		if out.Undirected && sources[row] > targets[row] {
			edges[row] = edge{targets[row], sources[row], uint32(row)}
		}
	}
	slices.SortFunc(edges, func(a, b edge) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target), cmp.Compare(a.row, b.row))
	})
	out.Sources, out.Targets = nil, nil
	var tallies []tally
	for i, e := range edges {
		if i == 0 || e.source != edges[i-1].source || e.target != edges[i-1].target {
			out.Sources, out.Targets = append(out.Sources, e.source), append(out.Targets, e.target)
			tallies, merged = append(tallies, tally{}), append(merged, types[e.row])
		}
		last := len(tallies) - 1
		weight := view.Weight(storage.Rel{ID: ids[e.row], Source: nodes[sources[e.row]], Target: nodes[targets[e.row]], Type: types[e.row]})
		tallies[last] = tally{tallies[last].count + 1, view.Together(tallies[last].weight, weight)}
		if merged[last] != types[e.row] {
			merged[last] = mixedTypes
		}
	}
	out.EdgeProperties = tallyProperties(tallies)
	return merged
}

func tallyProperties(tallies []tally) []graphio.Property {
	return []graphio.Property{
		{Name: records.WeightProperty, At: func(row int) value.Value { return value.Float(tallies[row].weight) }},
		{Name: "edges", At: func(row int) value.Value { return value.Int(tallies[row].count) }},
	}
}
