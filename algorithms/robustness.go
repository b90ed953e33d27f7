package algorithms

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/rewire"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// RobustnessOptions are the options of [Robustness].
type RobustnessOptions struct {
	Common
	// Search is the method that found the communities. It is required.
	Search func(context.Context, *graph.Graph, Common) (Result, error)
	// Share is the share of the edges to rewire, from 0 to 1. With 0, only the seed of the search changes.
	Share float64
	// Rewirings is the number of graphs to search; 0 means [DefaultRewirings].
	Rewirings int
	// Ignored, if set, marks the nodes that do not count in what a search finds. No given community may hold one.
	Ignored []bool
	// Force runs it even where it would return a [TooLargeError].
	Force bool
}

// Survival says how one community fared, as means over the rewirings. Its match in one is the community found there
// that is most like it by Jaccard's index.
type Survival struct {
	// Similarity is that index, and Retained the share of its members that the match holds.
	Similarity, Retained float64
	// Dissolved is the share of the rewirings in which the index is below 1/2.
	Dissolved float64
	// Rewired is the share of its members' edges that moved.
	Rewired float64
}

// Robustness rewires a share of g's edges, searches again, and says how much of each community is still found.
// The rewirings keep what those of [Significance] do, so some edges cannot move, as in a component that is a clique.
// No community may be empty. The time is that of the searches, and for a partition near linear besides.
func Robustness(ctx context.Context, g *graph.Graph, found cluster.Cover, o RobustnessOptions) ([]Survival, error) {
	if g.Negative != nil {
		return nil, diag.BadOption("robustness cannot be tested on a graph with negative weights")
	}
	o.Rewirings = cmp.Or(o.Rewirings, DefaultRewirings)
	if o.Rewirings < 1 || o.Search == nil || !(o.Share >= 0 && o.Share <= 1) {
		return nil, diag.BadOption("robustness needs a method, at least 1 rewiring, and a share from 0 to 1")
	}
	if len(found) == 0 {
		return nil, ctx.Err()
	}
	const stepsPerPair = 10 // of communities that share a node
	steps := stepsPerPair * float64(o.Rewirings) * adjacency.PairsWithin(found.Memberships(g.N()))
	if err := refuseIfTooSlow(o.Force, steps, "matching the communities", "fewer rewirings, or maxDegree"); err != nil {
		return nil, err
	}
	perturber := rewire.NewPerturber(g, rand.New(rand.NewPCG(o.Seed, 0)))
	survivals := alloc.Make[Survival](len(found))
	for i := range o.Rewirings {
		o.report("rewirings", i, o.Rewirings)
		rewired, moved, err := perturber.Next(ctx, o.Share)
		if err != nil {
			return nil, err
		}
		result, err := o.Search(ctx, rewired, o.trial(i+1))
		if err != nil {
			return nil, err
		}
		matches := newMatcher(o.counted(result), g.N())
		for c, members := range found {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			similarity, shared := matches.closest(members)
			s := &survivals[c]
			s.Similarity += similarity
			s.Retained += float64(shared) / float64(len(members))
			s.Rewired += movedShare(g, members, moved)
			if similarity < 0.5 {
				s.Dissolved++
			}
		}
	}
	count := float64(o.Rewirings)
	for c, s := range survivals {
		survivals[c] = Survival{s.Similarity / count, s.Retained / count, s.Dissolved / count, s.Rewired / count}
	}
	return survivals, nil
}

// counted returns the communities of a result without the ignored nodes.
func (o RobustnessOptions) counted(result Result) cluster.Cover {
	cover := result.communities()
	if o.Ignored == nil {
		return cover
	}
	kept := make(cluster.Cover, len(cover))
	for c, members := range cover {
		kept[c] = slices.DeleteFunc(slices.Clone(members), func(v uint32) bool { return o.Ignored[v] })
	}
	return kept
}

func movedShare(g *graph.Graph, members []uint32, moved []int) float64 {
	some, all := 0, 0
	for _, v := range members {
		some += moved[v]
		all += g.Degree(v)
	}
	return float64(some) / float64(max(all, 1))
}

// A matcher finds which community of a cover is most like each of many sets of nodes. Unlike [cluster.Cover.Overlaps]
// it keeps no pairs, of which a node in many communities makes very many.
type matcher struct {
	cover  cluster.Cover
	homes  [][]uint32
	shared []int // by community; 0 between calls
	met    []uint32
}

func newMatcher(c cluster.Cover, n int) *matcher {
	return &matcher{cover: c, homes: c.Memberships(n), shared: alloc.Make[int](len(c))}
}

// closest returns the highest Jaccard index of some nodes with any community, and the most that they share with a
// community that reaches it.
func (m *matcher) closest(nodes []uint32) (index float64, shared int) {
	m.met = m.met[:0]
	for _, v := range nodes {
		for _, c := range m.homes[v] {
			if m.shared[c] == 0 {
				m.met = append(m.met, c)
			}
			m.shared[c]++
		}
	}
	for _, c := range m.met {
		both := m.shared[c]
		m.shared[c] = 0
		if jaccard := float64(both) / float64(len(nodes)+len(m.cover[c])-both); jaccard > index || jaccard == index && both > shared {
			index, shared = jaccard, both
		}
	}
	return index, shared
}
