package incremental

import (
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// version is all the memberships of the latest version, in memory.
type version struct {
	has     []bool
	offsets []int    // node: where its communities start in numbers
	numbers []uint32 // in increasing order for each node
	ids     []int64  // by community number, as sizes is
	sizes   []int    // without the linkers
	linkers []bool   // by node; nil if there are none
}

func (c *Clustering) readVersion() *version {
	d := newDraft(c)
	limit := c.Graph.Limit()
	v := &version{
		has: alloc.Make[bool](limit), offsets: alloc.Make[int](limit + 1), numbers: alloc.Make[uint32](limit)[:0],
		ids: alloc.Make[int64](c.NextNumber), sizes: alloc.Make[int](c.NextNumber),
	}
	for node := range limit {
		v.numbers, v.has[node] = d.appendStored(v.numbers, node)
		v.offsets[node+1] = len(v.numbers)
	}
	if c.Store.Numbers(flagTable).Get(linkersFlag) != 0 {
		v.linkers = alloc.Make[bool](limit)
		table := c.Store.Numbers(linkerTable)
		for node := range v.nodes {
			v.linkers[node] = table.Get(node) != 0
		}
	}
	for node := range v.members {
		for _, number := range v.of(node) {
			v.sizes[number]++
		}
	}
	for number, size := range v.sizes {
		v.ids[number] = NoID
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

func (v *version) isLinker(node uint32) bool { return v.linkers != nil && v.linkers[node] }

// members yields the nodes that have a label.
func (v *version) members(yield func(node uint32) bool) {
	for node := range v.nodes {
		if !v.isLinker(node) && !yield(node) {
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

// Labels yields each member of the latest version, with the ids of its communities in increasing order.
func (c *Clustering) Labels(yield func(node uint32, ids []int64) bool) {
	v := c.readVersion()
	room := alloc.Make[int64](len(v.numbers))
	for node := range v.members {
		if !yield(node, appendIDs(room[v.offsets[node]:v.offsets[node]:v.offsets[node+1]], v.of(node), v.ids)) {
			return
		}
	}
}
