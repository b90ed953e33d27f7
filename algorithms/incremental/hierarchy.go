package incremental

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// A node's path names its groups at the levels other than the labels' own, finest first; its tag counts those that
// are finer than the labels. A group is named after its first node. Updates keep paths only roughly, which costs one
// write for a move: [Clustering.Hierarchy] makes them nest.

// Path is a node's groups at the levels finer and coarser than its community, finest first.
type Path struct{ Finer, Coarser []uint32 }

func (p Path) encode() string {
	if len(p.Finer)+len(p.Coarser) == 0 {
		return ""
	}
	return encodeList(byte(len(p.Finer)), append(p.Finer[:len(p.Finer):len(p.Finer)], p.Coarser...))
}

func decodePath(buffer []uint32, text string) Path {
	finer, groups := decodeList(buffer[:0], text)
	return Path{groups[:finer], groups[finer:]}
}

// Path returns a node's place in the hierarchy.
func (p *Partition) Path(v uint32) Path { return decodePath(nil, p.paths.Get(v)) }

// SetPath records a node's place in the hierarchy.
func (p *Partition) SetPath(v uint32, path Path) { p.setPath(v, path.encode()) }

func (p *Partition) setPath(v uint32, text string) {
	if p.paths.Get(v) != text {
		p.paths.Set(v, text)
	}
}

// Paths returns a function that gives the path of each node of a graph, from levels that nest with its partition.
// It is safe for concurrent use. Node v has the lasting number nodes[v].
func Paths(nodes []uint32, partition cluster.Partition, levels []cluster.Partition) func(buffer []uint32, v int) Path {
	var (
		kept  []cluster.Partition
		names [][]uint32
		finer int
	)
	own := partition.Count()
	for _, level := range levels {
		count := level.Count()
		if count == own {
			continue
		}
		first := make([]uint32, count)
		for v := len(nodes) - 1; v >= 0; v-- {
			first[level[v]] = nodes[v]
		}
		if kept, names = append(kept, level), append(names, first); count > own {
			finer++
		}
	}
	return func(buffer []uint32, v int) Path {
		groups := buffer[:0]
		for i, level := range kept {
			groups = append(groups, names[i][level[v]])
		}
		return Path{groups[:finer], groups[finer:]}
	}
}

func (c *Clustering) startPaths(ctx context.Context, f Found) error {
	if len(f.Levels) == 0 {
		return nil
	}
	pathOf := Paths(f.Nodes, f.Partition, f.Levels)
	// Nodes of one finest group share a path, so it is spelt once.
	finest := f.Levels[0]
	if finest.Count() < f.Partition.Count() {
		finest = f.Partition
	}
	texts, spelt, buffer := make([]string, finest.Count()), make([]bool, finest.Count()), make([]uint32, len(f.Levels))
	for v, group := range finest {
		if !spelt[group] {
			texts[group], spelt[group] = pathOf(buffer, v).encode(), true
		}
	}
	return Spread(ctx, c.Store.Texts(pathTable), f.Nodes, func(v int) string { return texts[finest[v]] })
}

// Hierarchy is the nested levels of a partition's latest version.
type Hierarchy struct {
	Nodes []uint32
	// Levels gives each node's community at each level, finest first. No two levels are the same.
	Levels [][]int64
	// Own is the level of the labels, where communities have their ids. Elsewhere each is named after its first node.
	Own int
}

// Hierarchy reads all the levels.
func (c *Clustering) Hierarchy() Hierarchy {
	var (
		h              Hierarchy
		own            []int64
		paths          []Path
		finer, coarser int
	)
	table, decoded := c.Store.Texts(pathTable), map[string]Path{}
	for v, ids := range c.Labels {
		text := table.Get(v)
		path, met := decoded[text]
		if !met {
			path = decodePath(nil, text)
			decoded[text] = path
		}
		h.Nodes, own, paths = append(h.Nodes, v), append(own, ids[0]), append(paths, path)
		finer, coarser = max(finer, len(path.Finer)), max(coarser, len(path.Coarser))
	}
	h.Levels = [][]int64{own}
	for level := finer - 1; level >= 0; level-- {
		if next := h.refine(h.Levels[0], func(i int) uint32 { return paths[i].finer(level) }); next != nil {
			h.Levels, h.Own = slices.Insert(h.Levels, 0, next), h.Own+1
		}
	}
	for level := range coarser {
		if next := h.coarsen(h.Levels[len(h.Levels)-1], func(i int) uint32 { return paths[i].belowTop(coarser - 1 - level) }); next != nil {
			h.Levels = append(h.Levels, next)
		}
	}
	return h
}

// finer returns the group at a level counted from the finest. A short path's last group stands for those that it lacks.
func (p Path) finer(level int) uint32 {
	if len(p.Finer) == 0 {
		return None
	}
	return p.Finer[min(level, len(p.Finer)-1)]
}

// belowTop returns the group at a level counted from the coarsest, or None.
func (p Path) belowTop(level int) uint32 {
	if level >= len(p.Coarser) {
		return None
	}
	return p.Coarser[len(p.Coarser)-1-level]
}

// refine divides each community by its nodes' groups. It returns nil if that divides nothing.
func (h Hierarchy) refine(level []int64, group func(i int) uint32) []int64 {
	names, parents, next := map[cluster.Pair]int64{}, map[int64]bool{}, make([]int64, len(level))
	for i, community := range level {
		key := cluster.Pair{Old: community, New: group(i)}
		name, met := names[key]
		if !met {
			name = int64(h.Nodes[i])
			names[key], parents[community] = name, true
		}
		next[i] = name
	}
	if len(names) == len(parents) {
		return nil
	}
	return next
}

// coarsen joins the communities whose first nodes are in one group. It returns nil if that joins nothing.
func (h Hierarchy) coarsen(level []int64, group func(i int) uint32) []int64 {
	names, parents, next := map[uint32]int64{}, map[int64]int64{}, make([]int64, len(level))
	joined := false
	for i, community := range level {
		parent, met := parents[community]
		if !met {
			if parent, met = names[group(i)]; met && group(i) != None {
				joined = true
			} else {
				parent = int64(h.Nodes[i])
				names[group(i)] = parent
			}
			parents[community] = parent
		}
		next[i] = parent
	}
	if !joined {
		return nil
	}
	return next
}
