package passes

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/bit"
)

// ties adds up the weights of one row by label. It is a hash table, so that its size follows the row and not the graph.
type ties struct {
	labels  []uint32 // in the order in which they were met
	weights []float64
	slots   []slot // empty between calls
}

type slot struct {
	key    uint32 // one above a label, or 0
	weight float64
}

// sum replaces the ties with those of some arcs, given their labels and their weights, which are nil if all are 1.
func (t *ties) sum(labels []uint32, weights []float64) {
	const (
		spread     = 0x9e3779b1 // 2³² over the golden ratio
		leastWidth = 10         // a table that fits the fastest cache is best left mostly empty
	)
	width := min(max(bits.Len(uint(len(labels)))+1, leastWidth), 31)
	if len(t.slots) < 1<<width {
		t.slots, t.labels, t.weights = make([]slot, 1<<width), make([]uint32, 1<<(width-1)), make([]float64, 1<<(width-1))
	}
	slots, met := t.slots[:1<<width], t.labels[:len(labels)]
	shift, mask, count := (32-width)&31, uint32(len(slots)-1), 0
	for i, label := range labels {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		// Whether a label is new is as good as random, so only a collision branches.
		at, key := label*spread>>shift, label+1
		for uint64(slots[at].key)*uint64(slots[at].key^key) != 0 {
			at = (at + 1) & mask
		}
		s := &slots[at]
		met[count] = at
		count += bit.Of(s.key == 0)
		s.key, s.weight = key, s.weight+weight
	}
	t.labels, t.weights = met[:count], t.weights[:count]
	for i, at := range t.labels {
		t.labels[i], t.weights[i], slots[at] = slots[at].key-1, slots[at].weight, slot{}
	}
}
