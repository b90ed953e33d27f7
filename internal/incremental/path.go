package incremental

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// A node's path names its groups at the levels other than the labels' own, finest first; its tag counts those that
// are finer than the labels. Those are named after their first nodes, and the others by their numbers as parents.
// Updates keep paths only roughly, which costs one write for a move:
// [Clustering.Hierarchy] makes the levels nest and their communities connected.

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

// FinerGroups returns a function that appends the groups of a node of a graph at those of the levels that are finer than
// its partition. It is safe for concurrent use. Node v has the lasting number nodes[v].
func FinerGroups(nodes []uint32, partition cluster.Partition, levels []cluster.Partition) func(groups []uint32, v int) []uint32 {
	var (
		kept   []cluster.Partition
		firsts [][]uint32
	)
	own := partition.Count()
	for _, level := range levels {
		if level.Count() > own {
			kept, firsts = append(kept, level), append(firsts, level.FirstNodes())
		}
	}
	return func(groups []uint32, v int) []uint32 {
		for i, level := range kept {
			groups = append(groups, nodes[firsts[i][level[v]]])
		}
		return groups
	}
}

// startPaths stores the paths of a full run, given the parents of each community if there are any.
func (c *Clustering) startPaths(ctx context.Context, f Found, parents [][]uint32) error {
	if f.Overlapping || len(f.Levels) == 0 {
		return nil
	}
	finerOf := FinerGroups(f.Nodes, f.Partition, f.Levels)
	// Nodes of one finest group share a path, so it is spelt once.
	finest := f.Levels[0]
	if finest.Count() < f.Partition.Count() {
		finest = f.Partition
	}
	texts := make([]string, finest.Count())
	var path Path
	for group, v := range finest.FirstNodes() {
		path.Finer = finerOf(path.Finer[:0], int(v))
		if parents != nil {
			path.Coarser = parents[f.Partition[v]]
		}
		texts[group] = path.encode()
	}
	return FillByNode(ctx, c.Store.Texts(PathTable), f.Nodes, func(v int) string { return texts[finest[v]] })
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
