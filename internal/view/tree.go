package view

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// Tree is a hierarchy. Its first branches are its leaves, and each branch comes before its parent.
type Tree struct {
	// Leaves holds the graph's node at each leaf, or -1 if that is gone.
	Leaves  []int32
	parents []int32
	heights []int32
	byLevel bool
}

// MergeTree returns the tree of a dendrogram. The height of a branch is its place in the order of the merges.
func MergeTree(d *cluster.Dendrogram, leaves []int32) *Tree {
	t := newTree(leaves)
	for i, merge := range d.Merges {
		branch := t.add(i + 1)
		t.parents[merge.A], t.parents[merge.B] = branch, branch
	}
	return t
}

// LevelTree returns the tree of nested partitions, finest first, each of which gives every leaf a label.
func LevelTree(levels [][]int64, leaves []int32) *Tree {
	t := newTree(leaves)
	t.byLevel = true
	tops := make([]int32, len(leaves))
	for leaf := range tops {
		tops[leaf] = int32(leaf)
	}
	for level, labels := range levels {
		branches := map[int64]int32{}
		for leaf, label := range labels {
			branch, known := branches[label]
			if !known {
				branch = t.add(level + 1)
				branches[label] = branch
			}
			t.parents[tops[leaf]], tops[leaf] = branch, branch
		}
	}
	return t
}

func newTree(leaves []int32) *Tree {
	return &Tree{Leaves: leaves, parents: slices.Repeat([]int32{none}, len(leaves)), heights: make([]int32, len(leaves))}
}

func (t *Tree) add(height int) int32 {
	t.parents, t.heights = append(t.parents, none), append(t.heights, int32(height))
	return int32(len(t.parents) - 1)
}
