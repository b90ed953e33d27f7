package subgraph

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// A hub is a node that has more than MaxDegree neighbours before any hub is cut off. It keeps no edge, nor its loops.

// Hub is a hub with the number of neighbours that it would have.
type Hub struct {
	Node      uint32
	Neighbors int
}

// KnowHubs tells the view which nodes are hubs, and so spares it counting their neighbours.
func (v *View) KnowHubs(isHub func(node uint32) bool) { v.isHub = isHub }

// WithHubs returns the same view before any hub is cut off.
func (v *View) WithHubs() *View {
	if v.selection.MaxDegree == 0 {
		return v
	}
	if v.uncut == nil {
		v.uncut = Open(v.tx, v.selection.WithHubs())
		v.uncut.skimmer = v.skimmer
	}
	return v.uncut
}

// CountNeighbors counts a node's neighbours.
func (v *View) CountNeighbors(node uint32) int {
	v.counted = v.Neighbors(v.counted[:0], node)
	return len(v.counted)
}

// IsHub reports whether a node is cut off.
func (v *View) IsHub(node uint32) bool {
	if v.selection.MaxDegree == 0 {
		return false
	}
	if v.isHub != nil {
		return v.isHub(node)
	}
	if v.Degree(node) <= v.selection.MaxDegree {
		return false
	}
	isHub, counted := v.hubs[node]
	if !counted {
		isHub = v.Has(node) && v.WithHubs().CountNeighbors(node) > v.selection.MaxDegree
		if v.hubs == nil {
			v.hubs = map[uint32]bool{}
		}
		v.hubs[node] = isHub
	}
	return isHub
}

// findHubs lists the hubs before any row is written, and tells the views. Offsets[v+1] must hold v's degree.
func (l *loader) findHubs(ctx context.Context, maxDegree int, eachBlock func(context.Context, func(*View, *block) error) error) error {
	if maxDegree == 0 {
		return nil
	}
	err := eachBlock(ctx, func(view *View, b *block) error {
		for v := b.from; v < b.to; v++ {
			if int(l.g.Offsets[v+1]) <= maxDegree {
				continue
			}
			if count := view.CountNeighbors(l.nodes[v]); count > maxDegree {
				b.hubs = append(b.hubs, Hub{l.nodes[v], count})
			}
		}
		return view.Err()
	})
	isHub := alloc.Make[bool](l.views[0].Limit())
	for _, b := range l.blocks {
		l.hubs = append(l.hubs, b.hubs...)
		for _, hub := range b.hubs {
			isHub[hub.Node] = true
		}
	}
	for _, view := range l.views {
		view.selection.MaxDegree = maxDegree
		view.KnowHubs(func(node uint32) bool { return isHub[node] })
	}
	return err
}

// withoutHubs returns the nodes that are not hubs, so that no hub's relationships are read.
func (v *View) withoutHubs(nodes []uint32) []uint32 {
	if v.selection.MaxDegree == 0 || !slices.ContainsFunc(nodes, v.IsHub) {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), v.IsHub)
}
