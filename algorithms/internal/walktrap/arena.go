package walktrap

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/internal/hugepage"
)

// An arena cuts vectors from slabs of one size, and reuses the room of those that are let go. Left to the garbage
// collector, evicted vectors would grow as large as the live ones, and double the memory in use.
type arena struct {
	slabWords int
	spare     [][]float64 // slabs that hold nothing
	dense     []float64   // what is left of the slab that dense vectors are cut from
	sparse    [][]float64 // the slabs of the sparse vectors, which lie one after another
	end       int         // where the last sparse vector ends, in words from the start of the first slab
	live      []*vector   // room for compact
}

// newArena returns an arena for vectors over n nodes, which will take about limit bytes.
func newArena(n int, limit int64) arena {
	const largestSlab, fewestSlabs = 32 << 20, 32
	bytes := largestSlab // a power of two, so that a large slab fills whole huge pages
	for bytes > 0 && int64(bytes) > limit/fewestSlabs {
		bytes /= 2
	}
	vectors := min(bytes/(8*n), n)
	return arena{slabWords: n * max(vectors, 2)} // the longest sparse vector is longer than one dense one
}

func (a *arena) takeSlab() []float64 {
	last := len(a.spare) - 1
	if last < 0 {
		return hugepage.Reserve[float64](a.slabWords)
	}
	slab := a.spare[last]
	a.spare = a.spare[:last]
	return slab
}

// cutDense returns a vector of n values, which may be left over from another. Its room is never taken back.
func (a *arena) cutDense(n int) vector {
	if len(a.dense) == 0 {
		a.dense = a.takeSlab()
	}
	values := a.dense[:n:n]
	a.dense = a.dense[n:]
	return vector{values: values}
}

// cutSparse returns a vector of count entries, which may be left over from another, with room for capacity.
func (a *arena) cutSparse(count, capacity int) vector {
	words := capacity + capacity/2 + 1 // a word for each value, then half a word for each node
	if left := a.slabWords - a.end%a.slabWords; left < words {
		a.end += left
	}
	slab := a.end / a.slabWords
	if slab == len(a.sparse) {
		a.sparse = append(a.sparse, a.takeSlab())
	}
	room := a.sparse[slab][a.end%a.slabWords:][:words]
	nodes := unsafe.Slice((*uint32)(unsafe.Pointer(&room[capacity])), capacity)
	x := vector{nodes: nodes[:count], values: room[:count:capacity], offset: a.end}
	a.end += words
	return x
}

// compact slides the sparse ones of the given vectors together, and takes back the room of all other sparse vectors.
func (a *arena) compact(vectors []vector) {
	live := a.live[:0]
	for i := range vectors {
		if vectors[i].nodes != nil {
			live = append(live, &vectors[i])
		}
	}
	slices.SortFunc(live, func(x, y *vector) int { return cmp.Compare(x.offset, y.offset) })
	a.live = live
	a.end = 0
	for _, x := range live {
		moved := a.cutSparse(len(x.values), cap(x.values))
		if moved.offset != x.offset {
			copy(moved.values, x.values) // first, as the nodes may move to where the values were
			copy(moved.nodes, x.nodes)
			*x = moved
		}
	}
	used := (a.end + a.slabWords - 1) / a.slabWords
	a.spare = append(a.spare, a.sparse[used:]...)
	a.sparse = a.sparse[:used]
}
