package spill

// Parts divides rows by ranges of a key, such as a node's number, so that each part can be worked on in memory.
type Parts struct {
	// Sizes has the number of rows in each part, in order of key.
	Sizes []int
	// Bytes is what the largest part takes.
	Bytes int
	// Densest is the most rows that any granule has, or 0 if all the rows fit one share. A granule is never divided.
	Densest int

	room      *Room
	ofGranule []uint32
}

// Granule is how many consecutive keys are always in one part.
const Granule = 1024

// Cut makes parts that fit a share of the room, given about how many bytes a row takes while its part is worked on.
func (r *Room) Cut(keys []uint32, rowBytes int) *Parts {
	if bytes := len(keys) * rowBytes; int64(bytes) <= r.Share() {
		return &Parts{Sizes: []int{len(keys)}, Bytes: bytes}
	}
	var counts []int
	for _, key := range keys {
		granule := int(key / Granule)
		if granule >= len(counts) {
			counts = append(counts, make([]int, granule+1-len(counts))...)
		}
		counts[granule]++
	}
	p, most := &Parts{room: r, ofGranule: make([]uint32, len(counts))}, r.Share()/int64(rowBytes)
	for granule, count := range counts {
		if count == 0 {
			continue
		}
		if len(p.Sizes) == 0 || int64(p.Sizes[len(p.Sizes)-1]+count) > most {
			p.Sizes = append(p.Sizes, 0)
		}
		p.Sizes[len(p.Sizes)-1] += count
		p.ofGranule[granule], p.Densest = uint32(len(p.Sizes)-1), max(p.Densest, count)
		p.Bytes = max(p.Bytes, rowBytes*p.Sizes[len(p.Sizes)-1])
	}
	return p
}

// Of returns the part that has a key.
func (p *Parts) Of(key uint32) int {
	if p.ofGranule == nil {
		return 0
	}
	return int(p.ofGranule[key/Granule])
}

// ReserveParts returns an empty array for each part, with room for its rows.
func ReserveParts[T any](r *Room, p *Parts) [][]T {
	arrays := make([][]T, len(p.Sizes))
	for i, size := range p.Sizes {
		arrays[i] = Reserve[T](r, size)
	}
	return arrays
}

// AppendParts appends each item to the array of the part that has its row's key.
func AppendParts[T any](arrays [][]T, p *Parts, keys []uint32, items []T) {
	for row, item := range items {
		into := &arrays[p.Of(keys[row])]
		*into = append(*into, item)
		if row%strideItems == 0 {
			p.room.keepUp()
		}
	}
}

// Split copies the items into an array for each part, where they keep their order.
func Split[T any](r *Room, p *Parts, keys []uint32, items []T) (arrays [][]T) {
	r.Scatter(func() {
		arrays = ReserveParts[T](r, p)
		AppendParts(arrays, p, keys, items)
	})
	return arrays
}
