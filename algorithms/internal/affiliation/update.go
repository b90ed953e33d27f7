package affiliation

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/sorted"
)

const (
	// mostFits bounds how often one update fits one row.
	mostFits = 8
	// mostSeeds bounds the work of judging a new community. A larger one grows from a part.
	mostSeeds = 32
)

// updater refits the rows near a change, starting from the stored model.
type updater struct {
	*partialModel
	*incremental.Step
	solver    solver
	queue     []uint32
	queued    map[uint32]bool
	fits      map[uint32]int // has every row that must be saved
	adjacent  []uint32
	neighbors []row
}

// Update brings a stored model and its cover up to date with a step. It keeps to at most limit columns, if that is not 0.
//
// Nodes join and leave, and communities are born and die. Merges and splits need a full fit, for which it asks once
// enough edges have changed since the last.
func Update(ctx context.Context, step *incremental.Step, limit int) error {
	changed := slices.DeleteFunc(slices.Clone(step.Edges), func(e incremental.EdgeChange) bool {
		return e.U == e.V || e.Before.Present == e.After.Present
	})
	s, found := loadSummary(step.Store)
	s.Allowance -= int64(len(changed))
	if s.Allowance < 0 || !found {
		return incremental.ErrNeedsFullRun
	}
	u := &updater{partialModel: newPartialModel(step.Store, s), Step: step, queued: map[uint32]bool{}, fits: map[uint32]int{}}
	u.solver.columns = &u.columns
	for _, e := range changed {
		u.enqueue(e.U)
		u.enqueue(e.V)
	}
	for _, v := range u.queue {
		u.row(v).degree = float32(len(u.adjacentTo(v)))
	}
	for _, edit := range step.Edits {
		u.applyEdit(edit)
	}
	// The present communities get the first claim on a node, unless it is among strangers who may be forming a new one.
	for _, v := range u.queue {
		if ctx.Err() == nil && u.amongMembers(v) {
			u.refit(v)
		}
	}
	for _, e := range changed {
		if e.After.Present && (limit == 0 || u.summary.Columns < int64(limit)) && ctx.Err() == nil {
			u.tryNewColumn(e.U, e.V)
		}
	}
	for next := 0; next < len(u.queue) && ctx.Err() == nil; next++ {
		u.queued[u.queue[next]] = false
		u.refit(u.queue[next])
	}
	nodes := slices.Sorted(maps.Keys(u.fits))
	if err := u.relabel(ctx, nodes); err != nil {
		return err
	}
	u.save(nodes)
	return ctx.Err()
}

func (u *updater) enqueue(v uint32) {
	if !u.queued[v] && u.fits[v] < mostFits {
		u.queue = append(u.queue, v)
		u.queued[v] = true
		u.fits[v]++
	}
}

// adjacentTo returns v's neighbours, which are valid until the next call.
func (u *updater) adjacentTo(v uint32) []uint32 {
	u.adjacent = u.adjacent[:0]
	if u.Graph.Has(v) {
		u.adjacent = u.Graph.Neighbors(u.adjacent, v)
	}
	return u.adjacent
}

func (u *updater) gather(v uint32) []row {
	u.neighbors = u.neighbors[:0]
	for _, other := range u.adjacentTo(v) {
		u.neighbors = append(u.neighbors, *u.row(other))
	}
	return u.neighbors
}

// amongMembers reports whether most of v's neighbours have some affiliation.
func (u *updater) amongMembers(v uint32) bool {
	strangers := slices.DeleteFunc(u.gather(v), func(r row) bool { return len(r.entries) > 0 })
	return 2*len(strangers) < len(u.adjacent)
}

func (u *updater) refit(v uint32) {
	own := u.row(v)
	entries, gain := u.solver.fit(nil, *own, u.gather(v))
	u.replace(own, entries)
	if gain > significantGain {
		u.enqueue(v)
		// A hub's neighbours each feel only their share of its change.
		if gain > significantGain*float64(len(u.adjacent))/8 {
			for _, other := range u.adjacent {
				u.enqueue(other)
			}
		}
	}
}

// applyEdit starts a row afresh from a label that was set by hand.
func (u *updater) applyEdit(edit incremental.Edit) {
	own := u.row(edit.Node)
	var entries []entry
	for _, id := range slices.Compact(slices.Sorted(slices.Values(edit.IDs))) {
		if number := u.Cover.Find(id); number != incremental.None && u.column(number) != none && own.degree > 0 {
			c := u.column(number)
			entries = append(entries, entry{c, own.degree / float32(len(edit.IDs)) / float32(max(u.sums[c], 1))})
		}
	}
	u.replace(own, entries)
	u.enqueue(edit.Node)
}

// tryNewColumn starts a column on a new edge and the triangles through it, if the model has no good account of them.
func (u *updater) tryNewColumn(a, b uint32) {
	if u.rate(u.row(a), u.row(b)) > 0.5 {
		return
	}
	seeds := []uint32{a, b}
	around := slices.Clone(u.adjacentTo(a))
	for _, v := range u.adjacentTo(b) {
		if sorted.Contains(around, v) && len(seeds) < mostSeeds {
			seeds = append(seeds, v)
		}
	}
	if len(seeds) < fewestMembers {
		return
	}
	strength, gain := u.scoreSeeds(seeds)
	if gain <= math.Log(float64(u.Graph.Limit())) {
		return
	}
	c := u.addColumn(u.Cover.New(), 0, 0)
	u.summary.Columns++
	for _, v := range seeds {
		u.replace(u.row(v), append(slices.Clone(u.row(v).entries), entry{c, float32(strength)}))
		u.enqueue(v)
		for _, other := range u.adjacentTo(v) {
			u.enqueue(other)
		}
	}
}

// scoreSeeds returns a strength for some nodes in a column of their own, and what that column would gain.
func (u *updater) scoreSeeds(seeds []uint32) (strength, gain float64) {
	var rates []float64 // of the edges among them
	for i, v := range seeds {
		if len(u.row(v).entries) > 0 {
			gain -= u.chanceGain
		}
		for _, other := range seeds[:i] {
			if u.Graph.Link(v, other).Present {
				rates = append(rates, u.rate(u.row(v), u.row(other)))
			}
		}
	}
	edges, pairs := float64(len(rates)), float64(len(seeds)*(len(seeds)-1)/2)
	added := -math.Log(1 - edges/(pairs+1))
	for _, rate := range rates {
		gain += math.Log(inverseChance(rate) / inverseChance(rate+added))
	}
	return math.Sqrt(added), gain - (pairs-edges)*added
}

// relabel sets the communities of the refitted nodes, and ends those left too small or the same as another.
func (u *updater) relabel(ctx context.Context, nodes []uint32) error {
	shifted := map[uint32]bool{}
	for _, v := range nodes {
		var now []uint32
		for _, e := range u.solver.memberships(nil, *u.row(v), u.gather(v)) {
			now = append(now, u.numbers[e.column])
		}
		before := u.Cover.Of(v)
		for _, number := range slices.Concat(before, now) {
			if slices.Contains(before, number) != slices.Contains(now, number) {
				shifted[number] = true
			}
		}
		u.Cover.Set(v, now)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	for _, number := range slices.Clone(u.numbers) {
		if u.Cover.Size(number) < fewestMembers || shifted[number] && u.repeats(number) {
			u.removeCommunity(number)
		}
	}
	return nil
}

// repeats reports whether a small community has just the same members as another. Large ones never do by chance.
func (u *updater) repeats(number uint32) bool {
	if u.Cover.Size(number) > mostSeeds {
		return false
	}
	members := u.Cover.Members(number)
	return slices.ContainsFunc(u.Cover.Of(members[0]), func(other uint32) bool {
		return other != number && u.Cover.Size(other) == len(members) && slices.Equal(u.Cover.Members(other), members)
	})
}

// removeCommunity removes a community. Stored rows shed their entries in its column when they are next read.
func (u *updater) removeCommunity(number uint32) {
	for _, v := range u.Cover.Members(number) {
		u.Cover.Set(v, slices.DeleteFunc(slices.Clone(u.Cover.Of(v)), func(other uint32) bool { return other == number }))
	}
	c := u.column(number)
	u.sums[c], u.squares[c] = 0, 0
	u.summary.Columns--
}
