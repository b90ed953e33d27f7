package generate

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// GirvanNewmanOptions are the options of [GirvanNewman]. The classic graph has 4 communities of 32 and a degree of 16.
type GirvanNewmanOptions struct {
	Common
	Communities, Size int
	// AverageDegree is a node's expected degree, and Mixing the share of it that leaves the node's community.
	AverageDegree, Mixing float64
}

// GirvanNewman makes equal communities, linking each pair of nodes independently with one probability inside them and
// another between them (Girvan and Newman, 2002). Node v is in community v / Size.
func GirvanNewman(ctx context.Context, o GirvanNewmanOptions) (*Planted, error) {
	n := o.Communities * o.Size
	inner := (1 - o.Mixing) * o.AverageDegree
	outer := o.Mixing * o.AverageDegree
	if err := cmp.Or(
		require(min(o.Communities, o.Size) >= 1, "communities and size must be at least 1"),
		require(o.AverageDegree >= 0, "averageDegree must be at least 0, not %v", o.AverageDegree),
		checkShare("mixing", o.Mixing),
		o.admit(n, float64(o.Communities)*float64(o.Size), float64(n)*o.AverageDegree/2),
		require(inner <= float64(o.Size-1), "a node cannot have %.4g neighbours in a community of %d: lower averageDegree or raise size", inner, o.Size),
		require(outer <= float64(n-o.Size), "a node cannot have %.4g neighbours among the %d nodes of other communities: lower mixing or averageDegree", outer, n-o.Size),
	); err != nil {
		return nil, err
	}
	random, inside := o.random(), 0
	labels := cluster.Partition(alloc.Make[uint32](n))
	var edges []pair
	for u := range n {
		if err := poll(ctx, u); err != nil {
			return nil, err
		}
		labels[u] = uint32(u / o.Size)
		end := (u/o.Size + 1) * o.Size
		before := len(edges)
		link := func(v int) { edges = append(edges, pairOf(uint32(u), uint32(v))) }
		sample(random, u+1, end, inner/float64(o.Size-1), link)
		inside += len(edges) - before
		sample(random, end, n, outer/float64(n-o.Size), link)
	}
	return planted(n, labels.Cover(), edges, inside), nil
}

// AffiliationOptions are the options of [Affiliation].
type AffiliationOptions struct {
	Common
	Nodes, Communities int
	Sizes
	// Probability is the chance that a community links two of its members.
	Probability float64
	// BackgroundDegree is the number of edges that a node expects from chance alone.
	BackgroundDegree float64
}

// Affiliation makes overlapping communities that each link their members independently, so that overlaps are denser
// than the rest (Yang and Leskovec, 2012). Members are dealt as from a deck, so all nodes have about as many communities.
func Affiliation(ctx context.Context, o AffiliationOptions) (*Planted, error) {
	count := float64(o.Communities)
	sizes := o.law()
	if err := cmp.Or(
		require(o.Communities >= 1, "communities must be at least 1, not %d", o.Communities),
		o.check(o.Nodes),
		checkShare("probability", o.Probability),
		require(o.BackgroundDegree >= 0 && o.BackgroundDegree <= float64(o.Nodes-1),
			"backgroundDegree must be from 0 to nodes - 1, not %v", o.BackgroundDegree),
		o.admit(o.Nodes, count*sizes.moment(1), (count*sizes.moment(2)*o.Probability+float64(o.Nodes)*o.BackgroundDegree)/2),
	); err != nil {
		return nil, err
	}
	random := o.random()
	truth := make(cluster.Cover, o.Communities)
	deck := shuffled(random, o.Nodes)
	dealt := 0
	var edges []pair
	var err error
	for c := range truth {
		size := o.draw(random)
		if dealt+size > len(deck) { // the undealt go first, then the others anew
			slices.Reverse(deck)
			used := deck[len(deck)-dealt:]
			random.Shuffle(dealt, func(i, j int) { used[i], used[j] = used[j], used[i] })
			dealt = 0
		}
		truth[c] = slices.Clone(deck[dealt : dealt+size])
		dealt += size
		if edges, err = linkAtRandom(ctx, random, edges, truth[c], o.Probability); err != nil {
			return nil, err
		}
	}
	if edges, err = linkAtRandom(ctx, random, edges, deck, o.BackgroundDegree/float64(o.Nodes-1)); err != nil {
		return nil, err
	}
	edges = distinct(edges)
	homes := truth.Memberships(o.Nodes)
	inside := 0
	for i, edge := range edges {
		if err := poll(ctx, i); err != nil {
			return nil, err
		}
		if shareCommunity(homes[edge>>32], homes[uint32(edge)]) {
			inside++
		}
	}
	return planted(o.Nodes, truth, edges, inside), nil
}

func checkShare(name string, share float64) error {
	return require(share >= 0 && share <= 1, "%s must be from 0 to 1, not %v", name, share)
}

// linkAtRandom appends each pair of the nodes with probability p.
func linkAtRandom(ctx context.Context, random *rand.Rand, edges []pair, nodes []uint32, p float64) ([]pair, error) {
	for i, u := range nodes {
		if err := poll(ctx, i); err != nil {
			return nil, err
		}
		sample(random, i+1, len(nodes), p, func(j int) { edges = append(edges, pairOf(u, nodes[j])) })
	}
	return edges, nil
}

// sample takes each number in [from, to) with probability p. It jumps from one to the next, so it pays only for those taken.
func sample(random *rand.Rand, from, to int, p float64, take func(int)) {
	rate := -math.Log1p(-p)
	for p > 0 {
		gap := random.ExpFloat64() / rate
		if !(gap < float64(to-from)) {
			return
		}
		from += int(gap) + 1
		take(from - 1)
	}
}
