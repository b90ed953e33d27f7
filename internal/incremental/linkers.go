package incremental

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/sorted"
	"github.com/cgdb/cgdb/internal/varint"
)

// A linker is a node that algorithms put in communities like any other, but that carries no label. It counts in no move,
// event or match of ids, and a community of linkers alone has no id. Since the label index cannot find linkers, each
// community lists its own.

// The tables of linkers.
const (
	linkerTable     = "linkers"     // node: 1 if it is a linker
	linkerListTable = "linkerLists" // number: its [linkerList]
	linkerPageTable = "linkerPages" // page, from 1: a full [linkerList]
)

// pageNodes bounds what is rewritten when a linker joins a community.
const pageNodes = 64

// linkerList is the newest part of a community's list. The list may hold repeats, and nodes that have left.
type linkerList struct {
	count  int    // the community's linkers
	listed int    // the entries of the whole list
	page   uint32 // where the list goes on, or 0
	nodes  []uint32
}

func (l linkerList) encode() string {
	if l.count == 0 {
		return ""
	}
	return string(varint.Append(varint.Append(nil, uint32(l.count), uint32(l.listed), l.page), l.nodes...))
}

func decodeLinkerList(text string) (l linkerList) {
	if text == "" {
		return l
	}
	r := varint.NewReader([]byte(text))
	l = linkerList{count: int(r.Int()), listed: int(r.Int()), page: r.Uint32()}
	for r.More() {
		l.nodes = append(l.nodes, r.Uint32())
	}
	return l
}

// extend adds nodes to a list, and stores each page that fills.
func (c *Clustering) extend(l *linkerList, nodes []uint32) {
	for _, v := range nodes {
		if len(l.nodes) == pageNodes {
			flags := c.Store.Numbers(flagTable)
			page := flags.Get(lastPageEntry) + 1
			flags.Set(lastPageEntry, page)
			c.Store.Texts(linkerPageTable).Set(uint32(page), l.encode())
			l.page, l.nodes = uint32(page), nil
		}
		l.nodes = append(l.nodes, v)
		l.listed++
	}
}

// pages yields the parts of a list, newest first.
func (c *Clustering) pages(l linkerList) func(yield func(linkerList) bool) {
	return func(yield func(linkerList) bool) {
		for yield(l) && l.page != 0 {
			l = decodeLinkerList(c.Store.Texts(linkerPageTable).Get(l.page))
		}
	}
}

// wasLinker reports whether the latest version has v as a linker.
func (c *Clustering) wasLinker(v uint32) bool {
	return c.IsLinker != nil && c.Store.Numbers(linkerTable).Get(v) != 0
}

// isLinker reports whether v is a linker of the draft.
func (d *draft) isLinker(v uint32) bool {
	return d.IsLinker != nil && d.current(v) != nil && d.IsLinker(v)
}

// label returns the ids that a node of some communities carries.
func (d *draft) label(numbers []uint32, isLinker bool) []int64 {
	if isLinker {
		return nil
	}
	return d.ids(numbers)
}

// oldMembers counts the nodes that carried the community's id, and members those that are to.
func (r *record) oldMembers() int { return r.oldSize - r.list.count }
func (r *record) members() int    { return r.Size - r.linkers }

// countLinkers brings each record's linkers up to date with the nodes that have moved or been recast.
func (d *draft) countLinkers(recast []uint32) {
	if d.IsLinker == nil {
		return
	}
	for _, v := range recast {
		d.changed[v] = d.current(v)
		for _, number := range d.changed[v] {
			d.edit(number).membersChanged = true
		}
	}
	for v, now := range d.changed {
		var listedIn []uint32
		if d.wasLinker(v) {
			listedIn = d.stored(v)
		}
		for _, number := range listedIn {
			d.record(number).linkers--
		}
		if !d.isLinker(v) {
			continue
		}
		for _, number := range now {
			r := d.record(number)
			r.linkers++
			if !sorted.Contains(listedIn, number) {
				r.unlisted = append(r.unlisted, v)
			}
		}
	}
}

// saveLinkers stores which nodes are linkers, and the lists of some communities.
func (d *draft) saveLinkers(numbers []uint32) {
	if d.IsLinker == nil {
		return
	}
	for v := range d.changed {
		if is := d.isLinker(v); is != d.wasLinker(v) {
			d.Store.Numbers(linkerTable).Set(v, int64(bit.Of(is)))
		}
	}
	for _, number := range numbers {
		r := d.records[number]
		if r.linkers == r.list.count && r.unlisted == nil {
			continue
		}
		list, added := r.list, r.unlisted
		if list.listed > 2*r.linkers { // most of it is out of date
			added = d.linkersAmong(number, append(added, d.listedLinkers(r)...))
			for _, part := range slices.Collect(d.pages(list)) {
				if part.page != 0 {
					d.Store.Texts(linkerPageTable).Set(part.page, "")
				}
			}
			list = linkerList{}
		}
		slices.Sort(added)
		list.count = r.linkers
		d.extend(&list, slices.Compact(added))
		d.Store.Texts(linkerListTable).Set(number, list.encode())
	}
}

func (d *draft) listedLinkers(r *record) (nodes []uint32) {
	for part := range d.pages(r.list) {
		nodes = append(nodes, part.nodes...)
	}
	return nodes
}

// linkersAmong keeps the nodes that are stored as linkers, and that are now in a community.
func (d *draft) linkersAmong(number uint32, nodes []uint32) []uint32 {
	return slices.DeleteFunc(nodes, func(v uint32) bool { return !d.wasLinker(v) || !sorted.Contains(d.current(v), number) })
}

// startLinkers stores the linkers of a full run.
func (c *Clustering) startLinkers(ctx context.Context, f Found) error {
	if f.Linkers == nil {
		return nil
	}
	c.Store.Numbers(flagTable).Set(linkersFlag, 1)
	lists, of := alloc.Make[linkerList](f.Count()), f.Memberships()
	for v, isLinker := range f.Linkers {
		for i := 0; isLinker && i < len(of(v)); i++ {
			list := &lists[of(v)[i]]
			list.count++
			c.extend(list, f.Nodes[v:v+1])
		}
	}
	if err := c.Store.Texts(linkerListTable).Fill(ctx, len(lists), func(i int) string { return lists[i].encode() }); err != nil {
		return err
	}
	return FillByNode(ctx, c.Store.Numbers(linkerTable), f.Nodes, func(v int) int64 { return int64(bit.Of(f.Linkers[v])) })
}

// checkLinkers verifies that a community lists its linkers, given how many it has.
func (d *draft) checkLinkers(number uint32, count int) error {
	r := d.record(number)
	listed := d.linkersAmong(number, d.listedLinkers(r))
	slices.Sort(listed)
	if r.linkers != count || len(slices.Compact(listed)) != count {
		return fmt.Errorf("community %d does not list its %d linkers", r.id, count)
	}
	return nil
}

// LinkerLabels reads the latest version, and returns a function that gives the ids of a linker's communities, or nil.
// It is safe for concurrent use.
func (c *Clustering) LinkerLabels() func(node uint32) []int64 {
	v := c.readVersion()
	return func(node uint32) []int64 {
		if !v.isLinker(node) {
			return nil
		}
		return slices.DeleteFunc(appendIDs(nil, v.of(node), v.ids), func(id int64) bool { return id == NoID })
	}
}

// LinkerLabel is the same for one node, and reads only that.
func (c *Clustering) LinkerLabel(node uint32) []int64 {
	if !c.wasLinker(node) {
		return nil
	}
	d := newDraft(c)
	return d.ids(slices.DeleteFunc(d.stored(node), func(number uint32) bool { return d.record(number).members() == 0 }))
}

// LinkerGroup returns a number above 0 that the linkers of one community of a partition share, even if it has no id.
// It is 0 for any other node.
func (c *Clustering) LinkerGroup(node uint32) int64 {
	if !c.wasLinker(node) {
		return 0
	}
	return c.Store.Numbers(partitionTable).Get(node)
}

func (f Found) isLinker(v int) bool { return f.Linkers != nil && f.Linkers[v] }

// Members returns the places in f.Nodes of the nodes that get a label, and those nodes.
func (f Found) Members() (places, nodes []uint32) {
	places = cluster.Identity(len(f.Nodes))
	if f.Linkers == nil {
		return places, f.Nodes
	}
	places = slices.DeleteFunc(places, func(v uint32) bool { return f.Linkers[v] })
	return places, cluster.Partition(f.Nodes).Of(places)
}

// MemberCounts returns the size of each community, without its linkers.
func (f Found) MemberCounts() []int {
	sizes := f.sizes()
	if f.Linkers == nil {
		return sizes
	}
	of := f.Memberships()
	for v, isLinker := range f.Linkers {
		for i := 0; isLinker && i < len(of(v)); i++ {
			sizes[of(v)[i]]--
		}
	}
	return sizes
}

// withoutLinkers returns the hierarchy of the members alone. It must come before the parents are identified.
func (h Hierarchy) withoutLinkers(isLinker func(node uint32) bool) Hierarchy {
	places := slices.DeleteFunc(cluster.Identity(len(h.Nodes)), func(i uint32) bool { return isLinker(h.Nodes[i]) })
	members := Hierarchy{
		Nodes: cluster.Partition(h.Nodes).Of(places), Own: h.Own, ids: make([][]int64, len(h.Levels)),
		parentAt: func(depth int, i uint32) uint32 { return h.parentAt(depth, places[i]) },
	}
	for _, level := range h.Levels {
		members.Levels = append(members.Levels, level.Among(places))
	}
	members.ids[h.Own] = []int64{}
	for _, i := range members.Levels[h.Own].FirstNodes() {
		members.ids[h.Own] = append(members.ids[h.Own], h.ids[h.Own][h.Levels[h.Own][places[i]]])
	}
	return members
}
