package transfer

import (
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// tally is the relationships between two communities, or within one.
type tally struct {
	count  int64
	weight float64
}

// communityGraph has a node for each community, and an undirected edge for each pair that relationships join.
// A relationship between nodes in several communities counts once for each pair of them.
func communityGraph(ctx context.Context, part scope) (*graphio.Output, error) {
	nodes := part.Nodes()
	ids, of := numberCommunities(part.tx, nodes, part.labelOf)
	sizes, tallies := make([]int64, len(ids)), map[uint64]tally{}
	var rels []storage.Rel
	var pairs []uint64
	for i, node := range nodes {
		if i%storage.ChunkNodes == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, community := range of[node] {
			if !part.IsLinker(node) {
				sizes[community]++
			}
		}
		rels = part.AppendLinking(rels[:0], node)
		var weight float64
		for j, rel := range rels {
			if j == 0 || rel.Target != rels[j-1].Target || part.Sums() { // otherwise parallel ones have equal shares
				var err error
				if weight, err = part.weigh(rel); err != nil {
					return nil, err
				}
			}
			pairs = appendPairs(pairs[:0], of[node], of[rel.Target])
			for _, pair := range pairs {
				sum := tallies[pair]
				tallies[pair] = tally{sum.count + 1, sum.weight + weight}
			}
		}
	}
	out := &graphio.Output{IDs: ids, IDProperty: records.DefaultIDProperty, Undirected: true}
	inner, between := make([]tally, len(ids)), []tally{}
	for _, pair := range slices.Sorted(maps.Keys(tallies)) {
		if a, b := uint32(pair>>32), uint32(pair); a == b {
			inner[a] = tallies[pair]
		} else {
			out.Sources, out.Targets, between = append(out.Sources, a), append(out.Targets, b), append(between, tallies[pair])
		}
	}
	out.NodeProperties = []graphio.Property{
		{Name: "size", At: func(row int) value.Value { return value.Int(sizes[row]) }},
		{Name: "internalEdges", At: func(row int) value.Value { return value.Int(inner[row].count) }},
		{Name: "internalWeight", At: func(row int) value.Value { return value.Float(inner[row].weight) }},
	}
	out.EdgeProperties = tallyProperties(between)
	return out, part.Err()
}

// numberCommunities returns the communities in order, and for each node the numbers of its own.
func numberCommunities(tx *storage.Tx, nodes []storage.NodeID, labelOf func(storage.NodeID) value.Value) (ids []value.Value, of [][]uint32) {
	for _, node := range nodes {
		ids = append(ids, memberships(labelOf(node))...)
	}
	ids = slices.DeleteFunc(ids, value.Value.IsNull)
	slices.SortFunc(ids, value.Order)
	ids = slices.Clone(slices.CompactFunc(ids, value.Equivalent))
	of = make([][]uint32, tx.NodeLimit())
	for _, node := range nodes {
		for _, community := range memberships(labelOf(node)) {
			if i, found := slices.BinarySearchFunc(ids, community, value.Order); found {
				of[node] = append(of[node], uint32(i))
			}
		}
		slices.Sort(of[node])
		of[node] = slices.Compact(of[node])
	}
	return ids, of
}

// appendPairs appends each unordered pair of one community from each list, once.
func appendPairs(pairs []uint64, first, second []uint32) []uint64 {
	for _, a := range first {
		for _, b := range second {
			pairs = append(pairs, uint64(min(a, b))<<32|uint64(max(a, b)))
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}
