package picture

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
	"github.com/cgdb/cgdb/internal/view/layout"
)

// tree returns the first clustering's hierarchy, for a dendrogram.
func (d *drawing) tree(ctx context.Context) (*view.Tree, error) {
	c, err := d.clusterings.Find(d.By[0])
	if err != nil {
		return nil, err
	}
	if c.Overlapping {
		return nil, diag.BadOption("%s overlaps, so it has no dendrogram", c.Property).WithHint("walktrap and fastGreedy store one, and louvain its levels")
	}
	leaves := func(nodes []uint32) []int32 {
		places := slices.Repeat([]int32{-1}, len(nodes))
		for i, node := range nodes {
			if place, there := d.loaded.Place(node); there {
				places[i] = int32(place)
			}
		}
		return places
	}
	if merges, nodes := c.Dendrogram(); merges != nil {
		return view.MergeTree(merges, leaves(nodes)), nil
	}
	hierarchy, err := c.Hierarchy(ctx)
	if err != nil {
		return nil, err
	}
	levels := make([][]int64, len(hierarchy.Levels))
	for level := range levels {
		levels[level] = hierarchy.Cut(level)
	}
	return view.LevelTree(levels, leaves(hierarchy.Nodes)), nil
}

// profile returns the rows of community.profile on the picture's subgraph.
func (d *drawing) profile(ctx context.Context) (best []layout.Point, err error) {
	procedure, missing := d.Procedures.Find("community.profile")
	if missing != nil {
		return nil, missing
	}
	selection := d.selection
	selection.Directed, selection.MemberLabels = false, nil
	if subgraph.Open(d.Tx, selection).LacksWeights() {
		selection.Weight = ""
	}
	argument := value.Map(selection.Settings())
	err = procedure.Run(ctx, &proc.Call{
		Tx: d.Tx, Args: []value.Value{argument}, Memory: d.Memory, Progress: d.Progress,
		Yield: func(row ...value.Value) error {
			best = append(best, layout.Point{X: float64(row[0].Int()), Y: row[1].Float()})
			return nil
		},
	})
	return best, err
}
