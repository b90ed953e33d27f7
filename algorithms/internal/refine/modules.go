package refine

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
)

// The ways in which a module's children are linked.
const (
	Parallel = "parallel"
	Series   = "series"
	Prime    = "prime"
)

// Tree is a modular decomposition. A module comes after its parent, and -1 stands for no module.
type Tree struct {
	Kinds   []string
	Parents []int
	// Smallest gives the smallest module of each node.
	Smallest []int
}

// Decompose finds the strong modules in O(n + m log n) steps of refinement (Ehrenfeucht, Gabow, McConnell and
// Sullivan, 1994). It picks a pivot in a module, splits the rest into the largest modules that avoid the pivot, arranges
// those in layers around it, and goes on inside each.
func Decompose(ctx context.Context, g *graph.Graph) (*Tree, error) {
	n := g.N()
	d := &decomposer{classes: newClasses(n), g: g, latest: alloc.Make[uint32](n), quotient: quotient{g: g, number: alloc.Make[uint32](n)}}
	tree := &Tree{Smallest: alloc.Make[int](n)}
	type task struct {
		pivot  uint32 // stands for its class, which is a module
		parent int
	}
	tasks := []task{{0, -1}}[:min(n, 1)]
	for len(tasks) > 0 {
		pivot, parent := tasks[len(tasks)-1].pivot, tasks[len(tasks)-1].parent
		tasks = tasks[:len(tasks)-1]
		if len(d.members(d.of[pivot])) > 1 {
			parts, err := d.splitAround(ctx, pivot)
			if err != nil {
				return nil, err
			}
			for _, layer := range slices.Backward(d.quotient.layers(pivot, parts)) {
				parent = tree.add(kindOf(g, pivot, layer), parent)
				for _, part := range layer {
					tasks = append(tasks, task{part, parent})
				}
			}
		}
		tree.Smallest[pivot] = parent
	}
	return tree, nil
}

func kindOf(g *graph.Graph, pivot uint32, layer []uint32) string {
	switch {
	case len(layer) > 1:
		return Prime
	case sorted.Contains(g.Neighbors(pivot), layer[0]):
		return Series
	}
	return Parallel
}

// add returns a new module under parent, or parent itself where the two are one series or parallel module.
func (t *Tree) add(kind string, parent int) int {
	if parent >= 0 && kind != Prime && t.Kinds[parent] == kind {
		return parent
	}
	t.Kinds, t.Parents = append(t.Kinds, kind), append(t.Parents, parent)
	return len(t.Kinds) - 1
}

type decomposer struct {
	*classes
	g        *graph.Graph
	quotient quotient

	// The arcs that leave a class are chained by the outsider that they reach.
	chains              []chainLink
	latest              []uint32 // one above each outsider's last link
	insiders, outsiders []uint32
}

type chainLink struct{ insider, previous uint32 }

// splitAround splits the pivot's class until no outside node can tell two nodes of a part apart. It returns one node
// of each part but the pivot's own.
func (d *decomposer) splitAround(ctx context.Context, pivot uint32) (parts []uint32, err error) {
	whole := d.of[pivot]
	first := uint32(len(d.spans))
	d.mark(pivot, 1)
	d.split()
	for class := first; int(class) < len(d.spans); class++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.separate(class)
	}
	parts = append(parts, d.members(whole)[0])
	for class := first; int(class) < len(d.spans); class++ {
		parts = append(parts, d.members(class)[0])
	}
	return slices.DeleteFunc(parts, func(v uint32) bool { return v == pivot }), nil
}

// separate splits the other classes by each node of this one, and then this one by each of their nodes.
func (d *decomposer) separate(class uint32) {
	d.insiders = append(d.insiders[:0], d.members(class)...)
	d.chains, d.outsiders = d.chains[:0], d.outsiders[:0]
	for _, u := range d.insiders {
		for _, v := range d.g.Neighbors(u) {
			if d.of[v] == class {
				continue
			}
			d.mark(v, 1)
			if len(d.insiders) == 1 {
				continue
			}
			if d.latest[v] == 0 {
				d.outsiders = append(d.outsiders, v)
			}
			d.chains = append(d.chains, chainLink{u, d.latest[v]})
			d.latest[v] = uint32(len(d.chains))
		}
		d.split()
	}
	for _, v := range d.outsiders {
		for link := d.latest[v]; link != 0; link = d.chains[link-1].previous {
			d.mark(d.chains[link-1].insider, 1)
		}
		d.latest[v] = 0
		d.split()
	}
}
