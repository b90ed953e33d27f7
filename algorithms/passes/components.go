package passes

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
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
	threads := make([]linker, r.workers)
	err := r.pass("connecting", Request{}, func(b Block) error {
		return r.eachRange(b, func(worker int, from, to uint32) {
			t := &threads[worker]
			t.list(b, from, to, skipZeros)
			if labels != nil {
				t.keepInner(labels)
			}
			forest.UnionAll(t.later, t.earlier)
		})
	})
	return forest.Partition(), err
}

// linker is one thread's list of edges, by their two ends. Which edges count is as good as random, so nothing branches on it.
type linker struct {
	later, earlier, labels []uint32
	_                      [64]byte // keeps the threads off each other's cache lines
}

// list takes the edges from some rows to earlier nodes.
func (t *linker) list(b Block, from, to uint32, skipZeros bool) {
	g, count := b.Rows, 0
	arcs := int(g.Offsets[to] - g.Offsets[from])
	later, earlier := alloc.Resized(t.later, arcs), alloc.Resized(t.earlier, arcs)
	for row := from; row < to; row++ {
		v := b.Nodes[row]
		for i, u := range g.Neighbors(row) {
			if !skipZeros || g.Weight(g.Offsets[row]+uint32(i)) > 0 {
				later[count], earlier[count] = v, u
				count += bit.Of(u < v)
			}
		}
	}
	t.later, t.earlier = later[:count], earlier[:count]
}

// keepInner drops the edges between communities.
func (t *linker) keepInner(labels []uint32) {
	t.labels = appendLabels(t.labels[:0], labels, t.earlier)
	later, earlier, count := t.later, t.earlier, 0
	for i, label := range t.labels {
		v := later[i]
		later[count], earlier[count] = v, earlier[i]
		count += bit.Of(label == labels[v])
	}
	t.later, t.earlier = later[:count], earlier[:count]
}
