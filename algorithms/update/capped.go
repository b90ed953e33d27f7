package update

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

// cappedUpdater is Louvain or Leiden under MaxCommunitySize. The labels are then the leaves of a tree, and users pay for
// each community of it that changes, so it holds the tree still: an update moves a few nodes between leaves, and splits
// the leaves that overflow. Only a rebuild, now and then, takes a leaf from its parent.
type cappedUpdater struct{ louvainUpdater }

const (
	// movesPerChange bounds the nodes that leave a leaf in which they could have stayed.
	movesPerChange = 3
	// leastPull is how many times its tie to its own leaf a node must have to another of the same top community, to move.
	leastPull = 2
	// rebuildShare is the share of the total weight that may change between rebuilds.
	rebuildShare = 1.0 / 32
)

func (u cappedUpdater) splitter() sizelimit.Splitter {
	return sizelimit.Splitter{
		MaxSize: u.MaxCommunitySize, Resolution: u.Resolution, Potts: u.isPotts(),
		Leiden: u.leiden, Fast: u.Fast, Seed: u.Seed, Workers: parallel.Workers(u.Concurrency), Progress: reporter(u.Common),
	}
}

func (u cappedUpdater) Update(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	if p.IsFormat1() || dueForRebuild(step) {
		return incremental.ErrNeedsFullRun
	}
	moves := movesPerChange * (len(step.Edges) + len(step.Edits))
	err := p.MoveNodes(ctx, func(v *incremental.Visit) uint32 {
		if p.Community(v.Community).Size == 1 {
			return u.chooseLeaf(p, v, 1, math.MaxInt)
		}
		if moves == 0 {
			return v.Community
		}
		leaf := u.chooseLeaf(p, v, 1, math.MaxInt)
		if leaf == v.Community || p.WouldCut(v) {
			return v.Community
		}
		moves--
		return leaf
	})
	if err != nil {
		return err
	}
	if err := p.Reconnect(ctx, false); err != nil {
		return err
	}
	for _, leaf := range p.Touched() {
		u.adopt(p, leaf)
	}
	if err := u.splitLarge(ctx, step); err != nil {
		return err
	}
	return u.pack(ctx, step)
}

// dueForRebuild adds up the weight that has changed since the last full run, and reports whether that is too much.
func dueForRebuild(step *incremental.Step) bool {
	table := step.Store.Numbers("changed")
	changed := math.Float64frombits(uint64(table.Get(0)))
	for _, edge := range step.Edges {
		changed += math.Abs(edge.After.Weight - edge.Before.Weight)
	}
	table.Set(0, int64(math.Float64bits(changed)))
	return changed > rebuildShare*step.Partition.Totals().Weight
}

// topTie is a node's tie to a top community, and the leaf that it would join there.
type topTie struct {
	weight float64
	leaf   incremental.Tie
}

// chooseLeaf picks the top community for a node, or a leaf of some size, by the objective, and there the leaf of fewer
// than room nodes to which it has the most weight. The sums of a top community are as of the last rebuild.
func (u cappedUpdater) chooseLeaf(p *incremental.Partition, v *incremental.Visit, size, room int) uint32 {
	own := p.Top(v.Node)
	stay := incremental.Tie{Community: v.Community, Weight: leastPull * v.WeightTo(v.Community)}
	tops, ties := []uint32{own}, map[uint32]*topTie{own: {leaf: stay}}
	for _, tie := range v.Ties {
		top := p.Top(tie.Neighbor)
		if ties[top] == nil {
			tops, ties[top] = append(tops, top), &topTie{}
		}
		t := ties[top]
		t.weight += tie.Weight
		limit := room
		if top == own && stay.Weight > 0 { // it has a place, which is not worth splitting another leaf for
			limit = u.MaxCommunitySize
		}
		if tie.Weight > t.leaf.Weight && p.Community(tie.Community).Size < limit {
			t.leaf = tie
		}
	}
	score := u.scorer(p, v, size, own)
	best, most := own, score(own, ties[own].weight)+float64(relabelPenalty*(v.Out+v.In))
	for _, top := range tops[1:] {
		if t := ties[top]; t.leaf.Weight > 0 && score(top, t.weight) > most {
			best, most = top, score(top, t.weight)
		}
	}
	return ties[best].leaf.Community
}

// adopt lets a leaf that has no parent join a neighbouring top community as a whole, if that gains. It merges with the
// closest leaf there if both fit the limit, and otherwise becomes its sibling.
func (u cappedUpdater) adopt(p *incremental.Partition, leaf uint32) {
	sums := p.Community(leaf)
	if sums.Size < 2 || sums.Out+sums.In <= 2*sums.Inner {
		return
	}
	members := p.Members(leaf)
	if p.Top(members[0]) != leaf {
		return
	}
	whole := &incremental.Visit{Node: members[0], Community: leaf, Out: sums.Out, In: sums.In}
	places := map[uint32]int{}
	for _, v := range members {
		for _, tie := range p.Visit(v).Ties {
			if place, met := places[tie.Community]; met {
				whole.Ties[place].Weight += tie.Weight
			} else if tie.Community != leaf {
				places[tie.Community], whole.Ties = len(whole.Ties), append(whole.Ties, tie)
			}
		}
	}
	host := u.chooseLeaf(p, whole, sums.Size, math.MaxInt)
	if host == leaf {
		return
	}
	path := p.Path(whole.Ties[places[host]].Neighbor)
	if sums.Size+p.Community(host).Size <= u.MaxCommunitySize {
		p.Merge(host, leaf)
	} else if len(path.Coarser) == 0 {
		path.Coarser = []uint32{p.NewParent(host, leaf)}
		members = append(members, p.Members(host)...)
	}
	for _, v := range members {
		p.SetPath(v, path)
	}
}

// splitLarge splits the leaves that have outgrown the limit as a full run would. The parts have the leaf's parent, or
// a new one if it had none.
func (u cappedUpdater) splitLarge(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	for _, leaf := range p.Touched() {
		if p.Community(leaf).Size <= u.MaxCommunitySize {
			continue
		}
		r, err := u.readRegion(ctx, step, []uint32{leaf})
		if err != nil {
			return err
		}
		levels, err := u.splitter().Split(ctx, r.graph, r.start)
		if err != nil {
			return err
		}
		path := p.Path(r.members[0])
		if len(path.Coarser) == 0 {
			path.Coarser = []uint32{p.NewParent(leaf)}
		}
		r.apply(p, levels[0])
		for _, v := range r.members {
			p.SetPath(v, path)
		}
	}
	return nil
}

// pack lets the nodes that are alone in or beside a changed leaf join a leaf that has room.
func (u cappedUpdater) pack(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	isAlone := func(v uint32) bool { return p.Community(p.Of(v)).Size == 1 }
	var near []uint32
	for _, leaf := range p.Touched() {
		size := p.Community(leaf).Size
		if size == 1 {
			near = append(near, p.Members(leaf)...)
		} else if size < u.MaxCommunitySize && p.MembersChanged(leaf) {
			for _, v := range p.Members(leaf) {
				near = step.Graph.Neighbors(near, v)
			}
		}
	}
	slices.Sort(near)
	for _, v := range slices.Compact(near) {
		if isAlone(v) {
			p.Enqueue(v, math.Inf(1))
		}
	}
	return p.MoveNodes(ctx, func(v *incremental.Visit) uint32 {
		if !isAlone(v.Node) {
			return v.Community
		}
		return u.chooseLeaf(p, v, 1, u.MaxCommunitySize)
	})
}
