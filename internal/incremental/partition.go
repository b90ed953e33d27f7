package incremental

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/sorted"
)

// Partition is disjoint communities during an update. It keeps their sums true as nodes move, and notes where a
// community may have come apart.
type Partition struct {
	d        *draft
	paths    Table[string]
	slack    Table[int64]
	queue    []uint32        // the nodes that MoveNodes must visit
	queued   map[uint32]bool // the same, as a set
	losses   losses
	negative negativeLayer
	charged  int // arcs
	visit    Visit
	tieAt    map[uint32]int // community: its place in visit.Ties
}

func newPartition(d *draft) *Partition {
	return &Partition{
		d: d, paths: d.Store.Texts(PathTable), slack: d.Store.Numbers(hubSlackTable),
		queued: map[uint32]bool{}, losses: newLosses(), tieAt: map[uint32]int{},
		negative: decodeNegative(d.Store.Texts(negativeTable).Get(0)),
	}
}

// Of returns v's community, or [None] if v is not a node.
func (p *Partition) Of(v uint32) uint32 {
	numbers, changed := p.d.changed[v]
	switch {
	case !changed:
		return uint32(p.d.partition.Get(v) - 1)
	case numbers == nil:
		return None
	}
	return numbers[0]
}

// Community returns a community's sums.
func (p *Partition) Community(community uint32) Community { return p.d.record(community).Community }

// IsFormat1 reports whether the last full run was stored in format 1, which has no [Community.Loops] and no records of
// parents. Only a full run can add them.
func (p *Partition) IsFormat1() bool { return p.d.isFormat1() }

// MembersChanged reports whether a node has joined or left a community in this update.
func (p *Partition) MembersChanged(community uint32) bool {
	return p.d.record(community).membersChanged
}

// Members returns a community's members in increasing order.
func (p *Partition) Members(community uint32) []uint32 { return p.d.members(community) }

// New returns a number that no community has had.
func (p *Partition) New() uint32 { return p.d.newCommunity() }

// Totals returns the sums over the whole graph.
func (p *Partition) Totals() Totals { return *p.d.Totals }

// Charge notes that some arcs are to be read. It returns [ErrNeedsFullRun] once a full run would be cheaper.
func (p *Partition) Charge(arcs int) error {
	p.charged += arcs
	if p.d.Budget > 0 && p.charged > p.d.Budget {
		return ErrNeedsFullRun
	}
	return nil
}

// ChargeRegion is [Partition.Charge] for nodes that are to be loaded as a graph and clustered. It also gives way if they
// would not fit in memory, since a full run can read the graph in passes.
func (p *Partition) ChargeRegion(nodes []uint32) error {
	const nodeBytes, arcBytes = 160, 40 // in slices that grow, and again in the search's levels
	bytes := int64(0)
	for _, v := range nodes {
		arcs := p.d.Graph.Degree(v)
		bytes += nodeBytes + arcBytes*int64(arcs)
		if p.Charge(arcs) != nil || p.d.Room > 0 && bytes > p.d.Room {
			return ErrNeedsFullRun
		}
	}
	return nil
}

// Move puts v in a community. It reads v's arcs.
func (p *Partition) Move(v, to uint32) {
	if p.Of(v) != to {
		visit := p.Visit(v)
		p.shift(visit, to)
		p.noteDeparture(visit)
	}
}

// Merge joins two communities by moving the members of the smaller, and returns the number that remains.
func (p *Partition) Merge(a, b uint32) uint32 {
	if a == b {
		return a
	}
	if p.Community(a).Size < p.Community(b).Size {
		a, b = b, a
	}
	for _, v := range p.Members(b) {
		p.shift(p.Visit(v), a)
	}
	return a
}

// Touched returns, in increasing order, the communities that the update has changed in any way and that remain.
func (p *Partition) Touched() []uint32 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.d.records)), func(community uint32) bool {
		return !p.d.records[community].dirty || p.d.records[community].Size == 0
	})
}

// Churned returns, in increasing order, the communities whose [Community.Churn] has reached a share of their strength.
// Clustering each afresh, and then calling [Partition.ResetChurn], costs 1/share arcs for each unit of change.
func (p *Partition) Churned(share float64) []uint32 {
	return slices.DeleteFunc(p.Touched(), func(community uint32) bool {
		r := p.d.records[community]
		return r.Churn == 0 || r.Churn < share*(r.Out+r.In+r.Negative)
	})
}

// ResetChurn clears a community's churn.
func (p *Partition) ResetChurn(community uint32) { p.d.edit(community).Churn = 0 }

// ResetAllChurn notes that every community is about to be clustered again at the present total weight, and returns them in increasing order.
func (p *Partition) ResetAllChurn() []uint32 {
	p.d.WeightAtReset, p.negative.WeightAtReset = p.d.Weight, p.negative.Weight
	var all []uint32
	for v := range p.d.Graph.Limit() {
		if community := p.Of(v); community != None && (len(all) == 0 || all[len(all)-1] != community) {
			all = append(all, community)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// shift moves the visited node and its share of the sums.
func (p *Partition) shift(visit *Visit, to uint32) {
	left, joined := visit.WeightTo(visit.Community)+visit.Loop, visit.WeightTo(to)+visit.Loop
	p.d.assign(visit.Node, []uint32{to})
	p.add(visit.Community, Community{Out: -visit.Out, In: -visit.In, Inner: -left, Loops: -visit.Loop, Negative: -visit.Negative})
	p.add(to, Community{Out: visit.Out, In: visit.In, Inner: joined, Loops: visit.Loop, Negative: visit.Negative})
	if visit.Negative > 0 {
		p.negative.Inner += visit.TieTo(to).Negative - visit.TieTo(visit.Community).Negative
	}
}

// add changes a community's weights and the totals, and adds as much to the community's churn.
func (p *Partition) add(community uint32, change Community) {
	r := p.d.edit(community)
	totals := p.d.Totals
	totals.Expected -= totals.expected(r.Community)
	p.negative.Expected -= p.negative.expected(r.negativePart())
	r.addWeights(change)
	r.Churn += math.Abs(change.Out) + math.Abs(change.In) + math.Abs(change.Negative)
	if r.Size == 0 {
		r.Community = Community{}
	}
	totals.Expected += totals.expected(r.Community)
	p.negative.Expected += p.negative.expected(r.negativePart())
	totals.Inner += change.Inner
}

// modularity is signed if any pair is negative.
func (p *Partition) modularity() float64 {
	positive, negative := p.d.Totals, &p.negative.Totals
	switch {
	case negative.Weight == 0:
		return positive.modularity()
	case positive.Weight == 0:
		return -negative.modularity()
	}
	share := positive.Weight / (positive.Weight + negative.Weight)
	return float64(share*positive.modularity()) - float64((1-share)*negative.modularity())
}

// absorb brings the sums and the set of nodes up to date with a change, and queues the nodes that it affects.
func (p *Partition) absorb(ctx context.Context, change Change) error {
	for _, v := range change.Added {
		p.d.assign(v, []uint32{p.New()})
		p.Enqueue(v, math.Inf(1))
	}
	for _, edge := range change.Edges {
		p.absorbEdge(edge)
		p.absorbNegative(edge)
	}
	if !p.d.isPrecise() || !p.negative.isPrecise() {
		return ErrNeedsFullRun
	}
	for _, v := range change.Removed {
		community := p.Of(v)
		p.d.assign(v, nil)
		p.add(community, Community{})
		p.paths.Set(v, "")
		p.slack.Set(v, 0)
	}
	return p.absorbEdits(ctx, change.Edits)
}

func (p *Partition) absorbEdge(edge EdgeChange) {
	weight, forward := edge.After.Weight-edge.Before.Weight, edge.After.Forward-edge.Before.Forward
	p.d.addWeight(weight)
	from, to := p.Of(edge.U), p.Of(edge.V)
	change := Community{Out: forward, In: weight - forward}
	if from == to {
		change.Inner = weight
	}
	if edge.U == edge.V {
		change.Loops = weight
	}
	p.add(from, change)
	p.add(to, Community{Out: weight - forward, In: forward})
	if from == to && edge.U != edge.V && edge.Before.Present && edge.Before.Negative == 0 && edge.After.Weight == 0 {
		p.losses.note(edge.U, edge.V)
	}
	// More weight inside a community, or less between two, only gives its ends more reason to stay.
	if (from == to) != (weight > 0) || edge.U == edge.V {
		p.Enqueue(edge.U, math.Abs(weight))
		p.Enqueue(edge.V, math.Abs(weight))
	}
}

// absorbEdits moves the edited nodes. Those given one unknown id start a community together.
func (p *Partition) absorbEdits(ctx context.Context, edits []Edit) error {
	targets := map[int64]uint32{}
	joined := map[uint32][]uint32{}
	for _, edit := range edits {
		if err := ctx.Err(); err != nil {
			return err
		}
		to := uint32(None)
		if len(edit.IDs) > 0 {
			var known bool
			to, known = targets[edit.IDs[0]]
			if !known {
				to = p.d.find(edit.IDs[0])
			}
		}
		if to == None {
			to = p.New()
		}
		if len(edit.IDs) > 0 {
			targets[edit.IDs[0]] = to
		}
		p.Move(edit.Node, to)
		p.Enqueue(edit.Node, math.Inf(1))
		for _, neighbor := range p.d.Graph.Neighbors(nil, edit.Node) {
			p.Enqueue(neighbor, math.Inf(1))
		}
		joined[to] = append(joined[to], edit.Node)
	}
	// Nothing says that the newcomers touch the other members.
	for community, nodes := range joined {
		for _, v := range p.Members(community) {
			if !sorted.Contains(nodes, v) {
				nodes = append(nodes, v)
				break
			}
		}
		p.losses.note(nodes...)
	}
	return nil
}
