package generate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// A graph is drawn again if its mixing is further than this from that wanted, or it lacks this share of its edges.
const mixingTolerance, edgeTolerance = 0.01, 0.05

// LFROptions are the options of [LFR].
type LFROptions struct {
	Common
	Nodes int
	// Degrees follow a power law, whose least value is solved for.
	AverageDegree  float64
	MaxDegree      int
	DegreeExponent float64
	Sizes
	// Mixing is the share of each node's edges that leave its communities.
	Mixing float64
	// OverlappingNodes of the nodes are each in Memberships communities.
	OverlappingNodes, Memberships int
}

// LFR makes a graph whose degrees and community sizes follow power laws (Lancichinetti, Fortunato and Radicchi, 2008),
// with overlaps if asked (Lancichinetti and Fortunato, 2009). Its mixing is within 0.01, or one edge, of that wanted.
func LFR(ctx context.Context, o LFROptions) (*Planted, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	l := &lfr{LFROptions: o, ctx: ctx, random: o.random()}
	// Only a small graph is likely to fail by bad luck, and it is cheap to draw again.
	for attempts := min(2+int(1e7/(float64(o.Nodes)*o.AverageDegree)), 200); ; attempts-- {
		if p, err := l.attempt(); attempts == 1 || !errors.Is(err, diag.Argument) {
			return p, err
		}
	}
}

func (o LFROptions) degreeLaw() powerLaw { return powerLaw{1, float64(o.MaxDegree), o.DegreeExponent} }

func (o LFROptions) seats() int { return o.Nodes + o.OverlappingNodes*(o.Memberships-1) }

func (o LFROptions) check() error {
	if err := cmp.Or(
		require(o.MaxDegree >= 1 && o.MaxDegree < o.Nodes, "maxDegree must be at least 1 and below nodes (%d), not %d", o.Nodes, o.MaxDegree),
		require(o.AverageDegree <= float64(o.MaxDegree), "averageDegree (%v) cannot exceed maxDegree (%d)", o.AverageDegree, o.MaxDegree),
		require(o.DegreeExponent >= 0 && o.DegreeExponent <= steepestExponent,
			"degreeExponent must be from 0 to %d, not %v", steepestExponent, o.DegreeExponent),
		o.Sizes.check(o.Nodes),
		checkShare("mixing", o.Mixing),
		require(o.OverlappingNodes >= 0 && o.OverlappingNodes <= o.Nodes, "overlappingNodes must be from 0 to nodes (%d), not %d", o.Nodes, o.OverlappingNodes),
		require(o.OverlappingNodes == 0 || o.Memberships >= 2 && o.Memberships <= 1000, "memberships must be from 2 to 1000, not %d", o.Memberships),
	); err != nil {
		return err
	}
	leastMean := o.degreeLaw().moment(1)
	inner := (1 - o.Mixing) * float64(o.MaxDegree)
	if o.OverlappingNodes == o.Nodes {
		inner /= float64(o.Memberships)
	}
	return cmp.Or(
		require(o.AverageDegree >= leastMean, "with this maxDegree and degreeExponent, averageDegree must be at least %.2f", math.Ceil(100*leastMean)/100),
		require(inner <= float64(o.MaxCommunity-1),
			"a node of maxDegree has %.4g neighbours in its community, so maxCommunity must be at least %.0f", inner, math.Ceil(inner)+1),
		require(o.seats()/o.MinCommunity*o.MaxCommunity >= o.seats(),
			"no sizes from minCommunity (%d) to maxCommunity (%d) add up to %d", o.MinCommunity, o.MaxCommunity, o.seats()),
		o.admit(o.Nodes, float64(o.seats()), float64(o.Nodes)*o.AverageDegree/2),
	)
}

// demand is a number of edges, above the node that wants them. Sorting demands sorts them by that number.
type demand uint64

func demandOf(node uint32, edges int) demand { return demand(edges)<<32 | demand(node) }
func (d demand) node() uint32                { return uint32(d) }
func (d demand) edges() int                  { return int(d >> 32) }

type lfr struct {
	LFROptions
	ctx    context.Context
	random *rand.Rand
}

// attempt draws one graph. An error of class [diag.Argument] may be bad luck.
func (l *lfr) attempt() (*Planted, error) {
	inner, outer, err := l.drawDemands()
	if err != nil {
		return nil, err
	}
	seated, err := l.seat(inner, l.drawTotal(l.random, l.seats()))
	if err != nil {
		return nil, err
	}
	wanted := 0
	truth := make(cluster.Cover, len(seated))
	w := &wiring{ctx: l.ctx, random: l.random, edges: alloc.Make[pair](int(float64(l.Nodes) * l.AverageDegree * 0.501))[:0]}
	for c, members := range seated {
		for _, d := range members {
			truth[c], wanted = append(truth[c], d.node()), wanted+d.edges()
		}
		if err := w.connect(members, nil); err != nil {
			return nil, err
		}
	}
	if l.OverlappingNodes > 0 {
		w.edges = distinct(w.edges)
	}
	inside := len(w.edges)
	if wanted > 0 { // some inner edges did not fit, so the outer ones shrink in step
		rescale(outer, 2*float64(inside)*l.Mixing/(1-l.Mixing))
	}
	if err := w.connect(outer, truth.Memberships(l.Nodes)); err != nil {
		return nil, err
	}
	p := planted(l.Nodes, truth, w.edges, inside)
	edges := float64(len(w.edges))
	if err := cmp.Or(
		require(math.Abs(p.Mixing-l.Mixing) <= max(mixingTolerance, 1/edges),
			"the mixing reached only %.3f, as too few nodes lie outside some community: lower maxCommunity or raise nodes", p.Mixing),
		require(edges+1 >= (1-edgeTolerance)*float64(l.Nodes)*l.AverageDegree/2,
			"the communities have room for an average degree of only %.3g: raise minCommunity, or lower averageDegree or maxDegree", 2*edges/float64(l.Nodes)),
	); err != nil {
		return nil, err
	}
	return p, nil
}

// drawDemands returns the edges that each node wants in each of its communities, and outside them, fewest first.
func (l *lfr) drawDemands() (inner, outer []demand, err error) {
	law := l.degreeLaw().withMean(l.AverageDegree)
	overlapping := l.OverlappingNodes
	inner, outer = alloc.Make[demand](l.seats())[:0], alloc.Make[demand](l.Nodes)
	for i, v := range shuffled(l.random, l.Nodes) {
		if err := poll(l.ctx, i); err != nil {
			return nil, nil, err
		}
		// One draw from each slice of the law keeps even a small graph's mean close.
		degree := round(l.random, law.quantile((float64(i)+l.random.Float64())/float64(l.Nodes)))
		within := round(l.random, (1-l.Mixing)*float64(degree))
		homes := 1
		if l.random.IntN(l.Nodes-i) < overlapping {
			homes = l.Memberships
			overlapping--
		}
		for home := range homes {
			inner = append(inner, demandOf(v, (within+home)/homes))
		}
		outer[i] = demandOf(v, degree-within)
	}
	slices.Sort(inner)
	slices.Sort(outer)
	return inner, outer, l.ctx.Err()
}

// rescale lowers the demands in proportion, if they add up to more than total.
func rescale(demands []demand, total float64) {
	sum, carried := 0.0, 0.5
	for _, d := range demands {
		sum += float64(d.edges())
	}
	for i := 0; i < len(demands) && sum > total; i++ {
		carried += float64(demands[i].edges()) * total / sum
		demands[i] = demandOf(demands[i].node(), int(carried))
		carried -= math.Floor(carried)
	}
}

// seat gives each demand, the largest first, a random free seat in a community that is large enough for it.
func (l *lfr) seat(demands []demand, sizes []int) ([][]demand, error) {
	slices.Sort(sizes)
	homes := alloc.Make[uint32](len(demands))
	var free []uint32 // a community for each seat
	unopened := len(sizes)
	for i, d := range slices.Backward(demands) {
		for ; unopened > 0 && sizes[unopened-1] > d.edges(); unopened-- {
			free = append(free, alloc.Filled[uint32](sizes[unopened-1], uint32(unopened-1))...)
		}
		if len(free) == 0 {
			return nil, require(false, "too few communities can hold a node with %d neighbours inside: raise minCommunity or maxCommunity, or lower the degrees", d.edges())
		}
		pick := l.random.IntN(len(free))
		last := len(free) - 1
		homes[i], free[pick] = free[pick], free[last]
		free = free[:last]
	}
	if err := l.separate(demands, homes, sizes); err != nil {
		return nil, err
	}
	seated := alloc.Make[[]demand](len(sizes))
	for i, d := range demands {
		seated[homes[i]] = append(seated[homes[i]], d)
	}
	return seated, nil
}

// separate trades seats until no node has two in one community.
func (l *lfr) separate(demands []demand, homes []uint32, sizes []int) error {
	if l.OverlappingNodes == 0 {
		return nil
	}
	held := alloc.Make[[]uint32](l.Nodes) // each node's demands
	for i, d := range demands {
		held[d.node()] = append(held[d.node()], uint32(i))
	}
	fits := func(i int, home uint32) bool {
		return sizes[home] > demands[i].edges() &&
			!slices.ContainsFunc(held[demands[i].node()], func(other uint32) bool { return int(other) != i && homes[other] == home })
	}
	for i := range demands {
		if err := poll(l.ctx, i); err != nil {
			return err
		}
		for tries := 0; !fits(i, homes[i]); tries++ {
			if tries == 10_000 {
				return require(false, "there are too few communities for a node to be in %d: lower memberships or maxCommunity", l.Memberships)
			}
			if j := l.random.IntN(len(demands)); fits(i, homes[j]) && fits(j, homes[i]) {
				homes[i], homes[j] = homes[j], homes[i]
			}
		}
	}
	return nil
}
