package pagerank

import (
	"iter"
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
)

// strongComponents yields the strongly connected components by Tarjan's method, each after all those that its rows lead
// to. A component's nodes are in the order in which the search left them, so most come after those that they lead to.
func (m *rows) strongComponents() iter.Seq[[]uint32] {
	const yielded = math.MaxUint32
	type frame struct{ node, entry, number, waiting uint32 }
	return func(yield func([]uint32) bool) {
		var (
			low     = alloc.Make[uint32](len(m.offsets) - 1) // the least number of an open node that each is known to reach
			path    []frame
			waiting []uint32 // left, but not yet yielded
			count   uint32
		)
		enter := func(v uint32) {
			count++
			low[v], path = count, append(path, frame{v, m.offsets[v], count, uint32(len(waiting))})
		}
		for root := range low {
			if low[root] == 0 {
				enter(uint32(root))
			}
			for len(path) > 0 {
				f := &path[len(path)-1]
				v, end := f.node, m.offsets[f.node+1]
				for ; f.entry < end && low[m.columns[f.entry]] != 0; f.entry++ {
					low[v] = min(low[v], low[m.columns[f.entry]])
				}
				if f.entry < end {
					enter(m.columns[f.entry])
					continue
				}
				path, waiting = path[:len(path)-1], append(waiting, v)
				if low[v] < f.number {
					continue
				}
				for _, u := range waiting[f.waiting:] {
					low[u] = yielded
				}
				if !yield(waiting[f.waiting:]) {
					return
				}
				waiting = waiting[:f.waiting]
			}
		}
	}
}
