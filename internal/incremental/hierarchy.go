package incremental

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Hierarchy is the nested levels of a partition's latest version.
type Hierarchy struct {
	Nodes []uint32
	// Levels divides Nodes, finest first. No two levels are the same.
	Levels []cluster.Partition
	// Own is the level of the labels.
	Own int
	// ids holds those of each level's communities, or nil where they have none.
	ids [][]int64
	// parentAt returns the number of a node's parent at some depth below the top, or None.
	parentAt func(depth int, node uint32) uint32
}

// HasIDs reports whether a level's communities are named by lasting ids.
func (h Hierarchy) HasIDs(level int) bool { return h.ids[level] != nil }

// Names returns the name of each community of a level: its lasting id, or below the labels its first node.
func (h Hierarchy) Names(level int) []int64 {
	if h.ids[level] != nil {
		return h.ids[level]
	}
	names := make([]int64, h.Levels[level].Count())
	for community, i := range h.Levels[level].FirstNodes() {
		names[community] = int64(h.Nodes[i])
	}
	return names
}

// Cut returns the name of each node's community at a level.
func (h Hierarchy) Cut(level int) []int64 {
	names := h.Names(level)
	communities := alloc.Make[int64](len(h.Nodes))
	for i, community := range h.Levels[level] {
		communities[i] = names[community]
	}
	return communities
}

// Hierarchy reads all the levels. After an update or a run in passes it also reads the graph, to split the groups that have come apart.
func (c *Clustering) Hierarchy(ctx context.Context) (Hierarchy, error) {
	h := c.roughHierarchy()
	if len(h.Levels) > 1 && c.Store.Numbers(flagTable).Get(roughFlag) != 0 {
		if err := h.connect(ctx, c.Graph); err != nil {
			return Hierarchy{}, err
		}
	}
	if c.IsLinker != nil {
		h = h.withoutLinkers(c.wasLinker)
	}
	if !c.isFormat1() {
		h.identifyParents(newDraft(c))
	}
	// Nested levels with as many communities are the same.
	for level := len(h.Levels) - 1; level > 0; level-- {
		if h.Levels[level].Count() == h.Levels[level-1].Count() {
			copied := level // of the two, the one further from the labels
			if level <= h.Own {
				copied = level - 1
				h.Own--
			}
			h.Levels, h.ids = slices.Delete(h.Levels, copied, copied+1), slices.Delete(h.ids, copied, copied+1)
		}
	}
	return h, nil
}

// identifyParents gives ids to the levels above the labels. A parent that has come apart leaves its id to its largest
// piece. Any other piece, like a community with no parent at that depth, has the id of its first node's community.
// A piece with only one child is that child, so the same members never have two ids.
func (h Hierarchy) identifyParents(d *draft) {
	for level := h.Own + 1; level < len(h.Levels); level++ {
		pieces := h.Levels[level].Cover()
		h.ids[level] = alloc.Make[int64](len(pieces))
		largest := map[uint32]int{}
		for i, piece := range pieces {
			h.ids[level][i] = h.ids[h.Own][h.Levels[h.Own][piece[0]]]
			parent := h.parentAt(len(h.Levels)-1-level, piece[0])
			if other, met := largest[parent]; !met || len(piece) > len(pieces[other]) {
				largest[parent] = i
			}
		}
		delete(largest, None)
		for parent, i := range largest {
			h.ids[level][i] = d.record(parent).id
		}
		below := h.Levels[level-1]
		for i, piece := range pieces {
			if !slices.ContainsFunc(piece, func(v uint32) bool { return below[v] != below[piece[0]] }) {
				h.ids[level][i] = h.ids[level-1][below[piece[0]]]
			}
		}
	}
}

// Parents returns the levels above the labels, coarsest first, as partitions of the given nodes, which must increase.
// A node that the latest version lacks is alone.
func (c *Clustering) Parents(nodes []uint32) (parents []cluster.Partition) {
	h := c.roughHierarchy()
	for _, level := range slices.Backward(h.Levels[h.Own+1:]) {
		labels := alloc.Make[uint32](len(nodes))
		first := alloc.Filled[uint32](level.Count(), None)
		at := 0
		for i, node := range nodes {
			for at < len(h.Nodes) && h.Nodes[at] < node {
				at++
			}
			labels[i] = uint32(i)
			if at < len(h.Nodes) && h.Nodes[at] == node {
				first[level[at]] = min(first[level[at]], uint32(i))
				labels[i] = first[level[at]]
			}
		}
		parents = append(parents, cluster.Renumber(labels))
	}
	return parents
}

// cells are the sets of nodes with one community and one path, in order of their first nodes. No level parts a cell.
type cells struct {
	nodes, of []uint32          // each node, and its cell
	own       cluster.Partition // each cell's community
	paths     []Path
	ids       []int64 // of the communities
}

func (c *Clustering) readCells() (all cells) {
	type key struct {
		number uint32
		path   string
	}
	v, table := c.readVersion(), c.Store.Texts(PathTable)
	all.nodes, all.of = alloc.Make[uint32](len(v.numbers))[:0], alloc.Make[uint32](len(v.numbers))[:0]
	// Many communities are one cell, so the first of each stays out of the map.
	firsts, firstPaths := alloc.Filled[uint32](len(v.ids), None), alloc.Make[string](len(v.ids))
	others := map[key]uint32{}
	for node := range v.nodes {
		number, path, next := v.of(node)[0], table.Get(node), uint32(len(all.paths))
		cell := firsts[number]
		if cell == None {
			cell, firsts[number], firstPaths[number] = next, next, path
			all.own, all.ids = append(all.own, uint32(len(all.ids))), append(all.ids, v.ids[number])
		} else if path != firstPaths[number] {
			var met bool
			if cell, met = others[key{number, path}]; !met {
				cell, others[key{number, path}] = next, next
				all.own = append(all.own, all.own[firsts[number]])
			}
		}
		if cell == next {
			all.paths = append(all.paths, decodePath(nil, path))
		}
		all.nodes, all.of = append(all.nodes, node), append(all.of, cell)
	}
	return all
}

// roughHierarchy makes nested levels of the paths. Some may be the same, or hold groups that have come apart.
func (c *Clustering) roughHierarchy() (h Hierarchy) {
	cells := c.readCells()
	own, paths := cells.own, cells.paths
	var finer, coarser int
	for _, path := range paths {
		finer, coarser = max(finer, len(path.Finer)), max(coarser, len(path.Coarser))
	}
	levels := []cluster.Partition{own}
	for level := finer - 1; level >= 0; level-- {
		levels = slices.Insert(levels, 0, refine(levels[0], func(cell uint32) uint32 { return paths[cell].finer(level) }))
	}
	for depth := coarser - 1; depth >= 0; depth-- {
		levels = append(levels, coarsen(levels[len(levels)-1], func(cell uint32) uint32 { return paths[cell].belowTop(depth) }))
	}
	for _, level := range levels {
		h.Levels = append(h.Levels, level.Of(cells.of))
	}
	h.Nodes, h.Own = cells.nodes, finer
	h.parentAt = func(depth int, i uint32) uint32 { return paths[cells.of[i]].belowTop(depth) }
	h.ids = make([][]int64, len(h.Levels))
	h.ids[h.Own] = cells.ids
	return h
}

// refine divides each community by its nodes' groups.
func refine(level cluster.Partition, group func(i uint32) uint32) cluster.Partition {
	labels := alloc.Make[uint32](len(level))
	for _, members := range level.Cover() {
		first := map[uint32]uint32{}
		for _, i := range members {
			if _, met := first[group(i)]; !met {
				first[group(i)] = i
			}
			labels[i] = first[group(i)]
		}
	}
	return cluster.Renumber(labels)
}

// coarsen joins the communities whose first nodes are in one group.
func coarsen(level cluster.Partition, group func(i uint32) uint32) cluster.Partition {
	labels := alloc.Make[uint32](len(level))
	first := map[uint32]uint32{}
	for _, members := range level.Cover() {
		name := group(members[0])
		if _, met := first[name]; !met || name == None {
			first[name] = members[0]
		}
		for _, i := range members {
			labels[i] = first[name]
		}
	}
	return cluster.Renumber(labels)
}
