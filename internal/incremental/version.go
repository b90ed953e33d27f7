package incremental

import "slices"

// version is all the memberships of the latest version, in memory.
type version struct {
	has     []bool
	offsets []int    // node: where its communities start in numbers
	numbers []uint32 // in increasing order for each node
	ids     []int64  // by community number, as sizes is
	sizes   []int
}

func (c *Clustering) readVersion() *version {
	d := newDraft(c)
	limit := c.Graph.Limit()
	v := &version{
		has: make([]bool, limit), offsets: make([]int, limit+1), numbers: make([]uint32, 0, limit),
		ids: make([]int64, c.NextNumber), sizes: make([]int, c.NextNumber),
	}
	for node := range limit {
		v.numbers, v.has[node] = d.appendStored(v.numbers, node)
		v.offsets[node+1] = len(v.numbers)
	}
	for _, number := range v.numbers {
		v.sizes[number]++
	}
	for number, size := range v.sizes {
		if size > 0 {
			v.ids[number] = decodeRecord(d.communities.Get(uint32(number))).id
		}
	}
	return v
}

func (v *version) nodes(yield func(node uint32) bool) {
	for node, has := range v.has {
		if has && !yield(uint32(node)) {
			return
		}
	}
}

func (v *version) of(node uint32) []uint32 { return v.numbers[v.offsets[node]:v.offsets[node+1]] }

// appendIDs appends the ids of some communities, and sorts the result.
func appendIDs(dst []int64, numbers []uint32, ids []int64) []int64 {
	for _, number := range numbers {
		dst = append(dst, ids[number])
	}
	if len(dst) > 1 {
		slices.Sort(dst)
	}
	return dst
}

// Labels yields each node of the latest version, with the ids of its communities in increasing order.
func (c *Clustering) Labels(yield func(node uint32, ids []int64) bool) {
	v := c.readVersion()
	room := make([]int64, len(v.numbers))
	for node := range v.nodes {
		if !yield(node, appendIDs(room[v.offsets[node]:v.offsets[node]:v.offsets[node+1]], v.of(node), v.ids)) {
			return
		}
	}
}
