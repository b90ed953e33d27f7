package passes

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// Components is [algorithms.Components] in two passes, with the same answer.
func Components(o algorithms.Common) Method {
	const nodeBytes = 16
	return Method{
		InMemory:  func(nodes, _ int64) int64 { return nodeBytes * nodes },
		NodeBytes: func(bool) int64 { return nodeBytes },
		Run: func(ctx context.Context, source Source, _ int64, _ cluster.Partition) (Result, error) {
			r := newReader(ctx, source, o)
			p, err := r.pieces(nil, false)
			if err != nil {
				return Result{}, err
			}
			return r.result(p)
		},
	}
}

// pieces splits communities into their connected parts, or the whole graph if there are no labels. With skipZeros, an edge
// that weighs nothing connects nothing.
func (r *reader) pieces(labels []uint32, skipZeros bool) (cluster.Partition, error) {
	forest := engine.NewForest(r.N())
	err := r.pass("connecting", Request{}, func(b Block) error {
		return r.eachRow(b, func(row, v uint32) {
			root := v
			for arc := b.Rows.Offsets[row]; arc < b.Rows.Offsets[row+1]; arc++ {
				if u := b.Rows.Targets[arc]; u < v && (labels == nil || labels[u] == labels[v]) && (!skipZeros || b.Rows.Weight(arc) > 0) {
					root = forest.Union(root, u)
				}
			}
		})
	})
	return forest.Partition(), err
}
