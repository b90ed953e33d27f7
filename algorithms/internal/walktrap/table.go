package walktrap

import (
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/cgdb/cgdb/internal/alloc"
)

// A table is a sparse vector held by linear probing, so that a sum or a product costs what the shorter vector does.
// Unlike a Go map, it is read in the same order every time, which keeps rounding the same.
type table struct {
	slots  []slot
	dense  []float32 // by node, in place of slots once it has many entries
	count  int
	square float64 // its squared length
}

// A slot is empty if its value is 0.
type slot struct {
	node  uint32
	value float32
}

// bytesPerWalk bounds the memory of tables, the garbage of their growth included, for each entry put in them.
const bytesPerWalk = 32

// find returns the slot of a node, or the empty one where it would go.
func (t *table) find(node uint32) *slot {
	const goldenRatio = 0x9e3779b9
	i := int(uint64(node*goldenRatio) * uint64(len(t.slots)) >> 32)
	for t.slots[i].node != node && t.slots[i].value != 0 {
		i++
		if i == len(t.slots) {
			i = 0
		}
	}
	return &t.slots[i]
}

// reserve makes room for more entries. It leaves a table half full, and lets it get two thirds full.
// One that would have an entry for one in denseFrom of the n nodes turns dense.
func (t *table) reserve(more, n int) {
	if t.dense != nil || 3*(t.count+more) < 2*len(t.slots) {
		return
	}
	var grown table
	if denseFrom*(t.count+more) > n {
		grown.dense = alloc.Make[float32](n)
	} else {
		grown.slots = alloc.Make[slot](2*(t.count+more) + 1)
	}
	grown.addAll(t)
	*t = grown
}

// add adds a value above 0 to an entry, for which there must be room.
func (t *table) add(node uint32, value float32) {
	entry := t.entry(node)
	before := float64(*entry)
	if before == 0 {
		t.count++
	}
	*entry += value
	t.square += float64(*entry)*float64(*entry) - before*before
}

func (t *table) entry(node uint32) *float32 {
	if t.dense != nil {
		return &t.dense[node]
	}
	s := t.find(node)
	s.node = node
	return &s.value
}

// addAll adds another table, for which there must be room.
func (t *table) addAll(other *table) {
	for node, value := range other.dense {
		if value != 0 {
			t.add(uint32(node), value)
		}
	}
	for _, s := range other.slots {
		if s.value != 0 {
			t.add(s.node, s.value)
		}
	}
}

func (t *table) dot(other *table) (sum float64) {
	if t.dense != nil || other.dense == nil && other.count < t.count {
		t, other = other, t
	}
	switch {
	case t.dense != nil:
		return blas32.Implementation().Dsdot(len(t.dense), t.dense, 1, other.dense, 1)
	case other.dense != nil:
		for _, s := range t.slots {
			sum += float64(s.value) * float64(other.dense[s.node])
		}
	default:
		for _, s := range t.slots {
			if s.value != 0 {
				sum += float64(s.value) * float64(other.find(s.node).value)
			}
		}
	}
	return sum
}
