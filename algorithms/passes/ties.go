package passes

import "math/bits"

// ties adds up the weights of one row by label. It is a hash table, so that its size follows the row and not the graph.
type ties struct {
	labels  []uint32 // in the order in which they were met
	weights []float64
	slots   []uint32 // one above a label's place, or 0
}

// sum replaces the ties with those of some arcs, given their labels and their weights, which are nil if all are 1.
func (t *ties) sum(labels []uint32, weights []float64) {
	const spread = 0x9e3779b1 // 2³² over the golden ratio
	width := min(bits.Len(uint(len(labels)))+1, 31)
	if cap(t.slots) < 1<<width {
		t.slots, t.labels, t.weights = make([]uint32, 1<<width), make([]uint32, 1<<(width-1)), make([]float64, 1<<(width-1))
	}
	slots, met, sums := t.slots[:1<<width], t.labels[:len(labels)], t.weights[:len(labels)]
	clear(slots)
	shift, mask, count := (32-width)&31, uint32(len(slots)-1), uint32(0)
	for i, label := range labels {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		at := label * spread >> shift
		for slots[at] != 0 && met[slots[at]-1] != label {
			at = (at + 1) & mask
		}
		if place := slots[at]; place != 0 {
			sums[place-1] += weight
			continue
		}
		met[count], sums[count] = label, weight
		count++
		slots[at] = count
	}
	t.labels, t.weights = met[:count], sums[:count]
}
