package sizelimit

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// A leaf has the rank 0. A community of several leaves has the rank 1 if it has up to growth times MaxSize nodes, and
// one more for each further such factor. A community always outranks its children, so the depth of the tree follows the
// size of the largest, however little each split has taken off it.
const growth = 4

// tree is the graph between leaves.
type tree struct {
	*graph.Graph
	Splitter
	sizes []int
	inner []float64 // the strength that each leaf has inside itself
}

func (s Splitter) newTree(g *graph.Graph, leaves cluster.Partition) (*tree, error) {
	count := leaves.Count()
	between, err := g.Contracted(leaves, count)
	if err != nil {
		return nil, err
	}
	t := &tree{Graph: between, Splitter: s, sizes: alloc.Make[int](count), inner: alloc.Make[float64](count)}
	for v, leaf := range leaves {
		t.sizes[leaf]++
		t.inner[leaf] += g.Strength(uint32(v))
	}
	for leaf := range t.inner {
		t.inner[leaf] = max(t.inner[leaf]-between.Strength(uint32(leaf)), 0)
	}
	return t, nil
}

// level is a partition of the leaves.
type level struct {
	of           cluster.Partition
	sizes, ranks []int
}

func (t *tree) levelOf(p cluster.Partition) level {
	l := level{of: p, sizes: alloc.Make[int](p.Count()), ranks: alloc.Make[int](p.Count())}
	for leaf, c := range p {
		l.sizes[c] += t.sizes[leaf]
	}
	for leaf, c := range p {
		if l.sizes[c] > t.sizes[leaf] {
			l.ranks[c] = t.rank(l.sizes[c])
		}
	}
	return l
}

// rank returns that of a community of several leaves.
func (t *tree) rank(size int) int {
	rank := 1
	for size = (size - 1) / t.MaxSize; size >= growth; size /= growth {
		rank++
	}
	return rank
}

func (l level) rankAt(leaf int) int { return l.ranks[l.of[leaf]] }

// nest returns the levels from the first hint down to the leaves. The children of a community are the largest
// connected groups in the hints that it outranks, so the same hints give the same tree.
func (t *tree) nest(ctx context.Context, hints []cluster.Partition) (levels []cluster.Partition, err error) {
	groups := []level{t.levelOf(Pieces(t.Graph, hints[0]))}
	for _, hint := range hints[1:] {
		groups = append(groups, t.levelOf(Pieces(t.Graph, hint, groups[len(groups)-1].of)))
	}
	parents := groups[0]
	for len(parents.sizes) < t.N() && err == nil {
		levels = append(levels, parents.of)
		children := cluster.Identity(t.N())
		for _, group := range slices.Backward(groups) {
			first := group.of.FirstNodes()
			for leaf, c := range group.of {
				if group.ranks[c] < parents.rankAt(leaf) {
					children[leaf] = first[c]
				}
			}
		}
		parents, err = t.gather(ctx, parents, t.levelOf(cluster.Renumber(children)))
	}
	return append(levels, parents.of), err
}

// gather groups the stray children, which are more than one rank below their parents, where that raises the modularity
// within the parent. The other children stay as they are.
func (t *tree) gather(ctx context.Context, parents, children level) (level, error) {
	count := len(children.sizes)
	parentOf := parents.of.Of(children.of.FirstNodes())
	strengths, _ := t.weigh(parents.of, children.of)
	totals := parentOf.Sums(strengths)
	isStray := func(leaf uint32) bool { return children.rankAt(int(leaf))+1 < parents.rankAt(int(leaf)) }
	var links []graph.Edge
	for v := range uint32(t.N()) {
		for arc := t.Offsets[v]; arc < t.Offsets[v+1] && t.Targets[arc] < v && isStray(v); arc++ {
			if u := t.Targets[arc]; parents.of[u] == parents.of[v] && isStray(u) {
				links = append(links, graph.Edge{Source: children.of[u], Target: children.of[v], Weight: t.Weight(arc)})
			}
		}
	}
	sets, sizes := cluster.NewUnionFind(count), slices.Clone(children.sizes)
	// gain is of merging the sets at the ends of a link, or 0 if their parent would not outrank the result.
	gain := func(link graph.Edge) float64 {
		a, b := sets.Find(link.Source), sets.Find(link.Target)
		if parent := parentOf[a]; a != b && t.rank(sizes[a]+sizes[b]) < parents.ranks[parent] {
			return link.Weight - float64(t.innerResolution()*strengths[a]*(strengths[b]/totals[parent]))
		}
		return 0
	}
	for len(links) > 0 {
		merged, err := graph.New(count, links)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return level{}, err
		}
		links = merged.Pairs()
		best := slices.DeleteFunc(slices.Clone(links), func(link graph.Edge) bool { return !(gain(link) > 0) })
		if len(best) == 0 {
			break
		}
		slices.SortStableFunc(best, func(a, b graph.Edge) int { return cmp.Compare(gain(b), gain(a)) })
		// Two sets that have both grown wait for the next round, which adds up the links between them.
		grown := alloc.Make[bool](count)
		for _, link := range best {
			if a, b := sets.Find(link.Source), sets.Find(link.Target); !(grown[a] && grown[b]) && gain(link) > 0 {
				sets.Union(a, b)
				root := sets.Find(a)
				sizes[root], strengths[root], grown[root] = sizes[a]+sizes[b], strengths[a]+strengths[b], true
			}
		}
		for i, link := range links {
			links[i].Source, links[i].Target = sets.Find(link.Source), sets.Find(link.Target)
		}
	}
	return t.levelOf(t.keepCommunities(parents.of, children.of, sets.Partition().Of(children.of))), nil
}

// keepCommunities returns the groups that hold more weight than chance would give them, and elsewhere the children.
// Any share of a star's points gains by joining its centre, and yet is no community.
func (t *tree) keepCommunities(parents, children, groups cluster.Partition) cluster.Partition {
	strengths, inner := t.weigh(parents, groups)
	firstOfGroup, firstOfChild := groups.FirstNodes(), children.FirstNodes()
	totals := parents.Of(firstOfGroup).Sums(strengths)
	labels := alloc.Make[uint32](t.N())
	for leaf, group := range groups {
		labels[leaf] = firstOfChild[children[leaf]]
		if inner[group] > strengths[group]*(strengths[group]/totals[parents[leaf]]) {
			labels[leaf] = firstOfGroup[group]
		}
	}
	return cluster.Renumber(labels)
}

// weigh returns the strength that each child has inside its parent, and inside itself.
func (t *tree) weigh(parents, children cluster.Partition) (strengths, inner []float64) {
	strengths = children.Sums(t.inner)
	inner = slices.Clone(strengths)
	for v, child := range children {
		for arc := t.Offsets[v]; arc < t.Offsets[v+1]; arc++ {
			if u := t.Targets[arc]; parents[u] == parents[v] {
				strengths[child] += t.Weight(arc)
				if children[u] == child {
					inner[child] += t.Weight(arc)
				}
			}
		}
	}
	return strengths, inner
}
