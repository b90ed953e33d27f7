package subgraph

import (
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/storage"
)

// Skim is [Open] for reading a few scattered nodes, once each.
func Skim(tx *storage.Tx, s Selection) *View {
	v := Open(tx, s)
	v.skimmer = tx.Skimmer()
	return v
}

// Volume returns twice the subgraph's total weight. Storage counts relationships but keeps no sum by weight or by
// label, so for a large subgraph that has either it is estimated from a fixed sample.
func (v *View) Volume() float64 {
	const sampleSize, runLength = 50_000, 64
	count := v.tx.RelCount()
	if v.types != nil {
		count = 0
		for t := range storage.TypeID(len(v.tx.TypeNames())) {
			if slices.Contains(v.types, t) {
				count += v.tx.TypeCount(t)
			}
		}
	}
	if !v.weighted && v.labels == nil {
		return 2 * float64(count)
	}
	nodes := v.Nodes()
	weight, nodesRead, relsRead := 0.0, 0, 0
	for _, run := range rand.New(rand.NewPCG(0, 0)).Perm((len(nodes) + runLength - 1) / runLength) {
		for _, node := range nodes[run*runLength : min((run+1)*runLength, len(nodes))] {
			v.rels = v.AppendRels(v.rels[:0], node, storage.Out)
			for _, r := range v.rels {
				weight += v.Weight(r)
			}
			nodesRead, relsRead = nodesRead+1, relsRead+len(v.rels)
		}
		switch {
		case relsRead < sampleSize:
		case v.labels == nil:
			return 2 * weight * (float64(count) / float64(relsRead))
		default:
			return 2 * weight * (float64(len(nodes)) / float64(nodesRead))
		}
	}
	return 2 * weight
}
