package pagerank

// rows is a sparse matrix. Its weights are nil if they are all 1.
type rows struct {
	offsets, columns []uint32
	weights          []float64
}

func (m *rows) weight(entry uint32) float64 {
	if m.weights == nil {
		return 1
	}
	return m.weights[entry]
}

// dot multiplies row v by x. The conversions in this package forbid fused multiplication, so that every processor gives
// the same answer.
func (m *rows) dot(v uint32, x []float64) (sum float64) {
	from, to := m.offsets[v], m.offsets[v+1]
	if m.weights == nil {
		for _, u := range m.columns[from:to] {
			sum += x[u]
		}
		return sum
	}
	for i, weight := range m.weights[from:to] {
		sum += float64(weight * x[m.columns[from+uint32(i)]])
	}
	return sum
}

// byLength fills order with the rows from first on, each few hundred sorted by length. The processor can then predict
// where a row ends, which on a sparse graph costs more than the row itself.
func (m *rows) byLength(order []uint32, first uint32) {
	const window, longest = 512, 30
	length := func(v uint32) uint32 { return min(m.offsets[v+1]-m.offsets[v], longest) }
	for ; len(order) > 0; first += window {
		var places [longest + 2]uint32
		count := uint32(min(len(order), window))
		for v := first; v < first+count; v++ {
			places[length(v)+1]++
		}
		for i := range longest {
			places[i+1] += places[i]
		}
		for v := first; v < first+count; v++ {
			order[places[length(v)]] = v
			places[length(v)]++
		}
		order = order[count:]
	}
}

// cut divides rows into at most so many blocks of equal work, and returns the first row of each, and the end.
func cut(offsets []uint32, most int) []uint32 {
	n := len(offsets) - 1
	work := func(v int) int { return v + int(offsets[v]) }
	size := max(work(n)/most+1, taskWork)
	cuts := []uint32{0}
	for v, next := 1, size; v < n; v++ {
		if work(v) >= next {
			cuts, next = append(cuts, uint32(v)), work(v)+size
		}
	}
	return append(cuts, uint32(n))
}
