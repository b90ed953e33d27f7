package incremental

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/sorted"
)

// draft is the next version: changes held in memory over the stored one.
type draft struct {
	*Clustering
	partition          Table[int64]
	cover, communities Table[string]
	records            map[uint32]*record
	changed            map[uint32][]uint32 // node: its communities now, or nil if it is gone
	remembered         map[int64]uint32    // id: the community of a node that no longer carries its label
}

func newDraft(c *Clustering) *draft {
	d := &draft{
		Clustering: c, communities: c.Store.Texts(communityTable),
		records: map[uint32]*record{}, changed: map[uint32][]uint32{}, remembered: map[int64]uint32{},
	}
	if c.Overlapping {
		d.cover = c.Store.Texts(coverTable)
	} else {
		d.partition = c.Store.Numbers(partitionTable)
	}
	return d
}

// appendStored appends v's communities in the stored version, and reports whether that has the node.
func (d *draft) appendStored(dst []uint32, v uint32) ([]uint32, bool) {
	if d.Overlapping {
		text := d.cover.Get(v)
		_, dst = decodeList(dst, text)
		return dst, text != ""
	}
	if number := d.partition.Get(v); number != 0 {
		return append(dst, uint32(number-1)), true
	}
	return dst, false
}

func (d *draft) stored(v uint32) []uint32 {
	if numbers, found := d.appendStored([]uint32{}, v); found {
		return numbers
	}
	return nil
}

func (d *draft) current(v uint32) []uint32 {
	if numbers, changed := d.changed[v]; changed {
		return numbers
	}
	return d.stored(v)
}

func (d *draft) record(number uint32) *record {
	r := d.records[number]
	if r == nil {
		r = decodeRecord(d.communities.Get(number))
		if d.IsLinker != nil {
			r.list = decodeLinkerList(d.Store.Texts(linkerListTable).Get(number))
			r.linkers = r.list.count
		}
		d.records[number] = r
	}
	return r
}

func (d *draft) edit(number uint32) *record {
	r := d.record(number)
	r.dirty = true
	return r
}

func (d *draft) ids(numbers []uint32) []int64 {
	if numbers == nil {
		return nil
	}
	ids := alloc.Make[int64](len(numbers))
	for i, number := range numbers {
		ids[i] = d.record(number).id
	}
	slices.Sort(ids)
	return ids
}

// newCommunity returns the number of a community with no members.
func (d *draft) newCommunity() uint32 {
	d.NextNumber++
	return d.NextNumber - 1
}

// assign gives v its communities, in increasing order, and takes over the list.
func (d *draft) assign(v uint32, numbers []uint32) {
	before := d.current(v)
	for _, number := range before {
		if !sorted.Contains(numbers, number) {
			r := d.edit(number)
			r.Size--
			r.membersChanged = true
		}
	}
	for _, number := range numbers {
		if !sorted.Contains(before, number) {
			r := d.edit(number)
			r.Size++
			r.membersChanged = true
			r.joined = append(r.joined, v)
		}
	}
	d.changed[v] = numbers
}

func (d *draft) members(number uint32) []uint32 {
	r := d.record(number)
	members := slices.Clone(r.joined)
	if r.oldMembers() > 0 {
		members = append(members, d.Labelled(r.id)...)
	}
	members = append(members, d.listedLinkers(r)...)
	slices.Sort(members)
	var numbers []uint32
	return slices.DeleteFunc(slices.Compact(members), func(v uint32) bool {
		if now, changed := d.changed[v]; changed {
			return !slices.Contains(now, number)
		}
		numbers, _ = d.appendStored(numbers[:0], v)
		return !slices.Contains(numbers, number)
	})
}

// remember lists v among the members of its stored communities, though it no longer carries their labels.
func (d *draft) remember(v uint32) {
	for _, number := range d.stored(v) {
		r := d.record(number)
		r.joined = append(r.joined, v)
		d.remembered[r.id] = number
	}
}

// save gives the communities their ids and stores the version.
func (d *draft) save() Outcome {
	numbers := slices.Sorted(maps.Keys(d.records))
	altered := slices.DeleteFunc(slices.Clone(numbers), func(number uint32) bool { return !d.records[number].membersChanged })
	oldSizes := map[int64]int{}
	for _, number := range altered {
		oldSizes[d.records[number].id] = d.records[number].oldMembers()
	}
	outcome := d.relabel(altered, oldSizes)
	d.saveLinkers(altered)
	for _, number := range numbers {
		if r := d.records[number]; r.dirty && r.Size+r.oldSize > 0 {
			d.communities.Set(number, encodeRecord(r.id, r.Community))
			d.Communities += int64(min(r.members(), 1) - min(r.oldMembers(), 1))
		}
	}
	for v, now := range d.changed {
		switch {
		case d.Overlapping && now == nil:
			d.cover.Set(v, "")
		case d.Overlapping:
			d.cover.Set(v, encodeList(0, now))
		case now == nil:
			d.partition.Set(v, 0)
		default:
			d.partition.Set(v, int64(now[0])+1)
		}
	}
	return outcome
}

// relabel hands the ids of the communities whose members changed to their successors.
func (d *draft) relabel(altered []uint32, oldSizes map[int64]int) Outcome {
	ids := d.inherit(d.overlaps(altered), oldSizes, altered, func(number uint32) int { return d.records[number].members() })
	nodes := slices.Collect(maps.Keys(d.changed))
	for i, number := range altered {
		if r := d.records[number]; r.oldMembers() > 0 && r.members() > 0 && r.id != ids[i] {
			nodes = append(nodes, d.members(number)...)
		}
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	moves := alloc.Make[cluster.Move](len(nodes))
	for i, v := range nodes {
		moves[i] = cluster.Move{Node: v, Before: d.label(d.stored(v), d.wasLinker(v))}
	}
	for i, number := range altered {
		d.records[number].id = ids[i]
	}
	for i, v := range nodes {
		moves[i].After = d.label(d.current(v), d.isLinker(v))
	}
	moves = slices.DeleteFunc(moves, changesNothing)
	return NewOutcome(slices.Values(moves), oldSizes)
}

// overlaps counts what the old and new forms of some communities share, from the changed nodes alone.
func (d *draft) overlaps(altered []uint32) (overlaps []cluster.Overlap) {
	shared := map[cluster.Pair]int{}
	for _, number := range altered {
		shared[cluster.Pair{Old: d.records[number].id, New: number}] = d.records[number].oldMembers()
	}
	isUnaltered := func(number uint32) bool { return !d.record(number).membersChanged }
	for v, now := range d.changed {
		if d.wasLinker(v) {
			continue
		}
		if d.isLinker(v) {
			now = nil
		}
		was := slices.DeleteFunc(d.stored(v), isUnaltered)
		now = slices.DeleteFunc(slices.Clone(now), isUnaltered)
		for _, before := range was {
			id, paired := d.record(before).id, now
			shared[cluster.Pair{Old: id, New: before}]--
			if len(was) > cluster.HubCommunities { // a hub counts only where it stays, as it would pair them all
				at, stays := slices.BinarySearch(now, before)
				paired = now[at : at+bit.Of(stays)]
			}
			for _, after := range paired {
				shared[cluster.Pair{Old: id, New: after}]++
			}
		}
	}
	for pair, count := range shared {
		overlaps = append(overlaps, cluster.Overlap{Pair: pair, Shared: count})
	}
	return overlaps
}

// find returns the community that has an id, or None.
func (d *draft) find(id int64) uint32 {
	if number, found := d.remembered[id]; found { // the only way to one whose members were all edited
		return number
	}
	for _, v := range d.Labelled(id) {
		for _, number := range d.stored(v) {
			if d.record(number).id == id {
				return number
			}
		}
	}
	return None
}
