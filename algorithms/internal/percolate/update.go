package percolate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
)

// ErrTooWide says that an update ran out of budget. It leaves the cover half updated.
var ErrTooWide = errors.New("the change reaches too much of the graph")

// runCost is the fixed cost of a patch, in arcs.
const runCost = 400

// Cover is the communities that [Update] keeps exact. Nothing else needs to be stored.
type Cover interface {
	// Of returns v's communities in increasing order.
	Of(v uint32) []uint32
	// Set replaces v's communities, which may come in any order and with repeats.
	Set(v uint32, communities []uint32)
	Size(community uint32) int
	Members(community uint32) []uint32
	// New returns an unused number.
	New() uint32
}

// Edge joins two different nodes.
type Edge struct{ U, V uint32 }

// Change is a graph and how it differs from the one that a [Cover] was made for.
type Change struct {
	// Neighbors returns a new list of v's neighbours after the change, in increasing order.
	Neighbors         func(v uint32) []uint32
	Inserted, Deleted []Edge
	// Budget is how many arcs may be read before giving up.
	Budget int
}

// updater takes the edges a star at a time. For each it percolates the region around the star, with and without it, and
// widens the region only while the difference cannot be told for the whole graph.
type updater struct {
	settings Settings
	cover    Cover
	read     func(v uint32) []uint32
	lists    map[uint32][]uint32 // the neighbours that were read, as of the star in hand
	budget   int
}

// Update brings a cover up to date with a change.
func Update(ctx context.Context, cover Cover, change Change, settings Settings) error {
	settings.Workers, settings.keepFaces, settings.patience = 1, true, change.Budget
	u := &updater{settings, cover, change.Neighbors, map[uint32][]uint32{}, change.Budget}
	for i, edge := range slices.Concat(change.Inserted, change.Deleted) {
		u.setEdge(edge, i >= len(change.Inserted))
		if u.budget < 0 {
			return ErrTooWide
		}
	}
	// Inserting first keeps communities whole that would otherwise split only to merge again.
	for _, s := range stars(change.Inserted) {
		u.setStar(s, true)
		if err := u.applyStar(ctx, s, u.insert); err != nil {
			return err
		}
	}
	for _, s := range stars(change.Deleted) {
		if err := u.applyStar(ctx, s, u.delete); err != nil {
			return err
		}
		u.setStar(s, false)
	}
	return nil
}

// A star is the changed edges at one node. They have much of their surroundings in common, so one patch takes them all.
type star struct {
	center uint32
	tips   []uint32 // increasing
}

// stars gives each edge to the end that has more of them.
func stars(edges []Edge) (all []star) {
	counts, tips := map[uint32]int{}, map[uint32][]uint32{}
	for _, e := range edges {
		counts[e.U]++
		counts[e.V]++
	}
	for _, e := range edges {
		if counts[e.V] > counts[e.U] {
			e.U, e.V = e.V, e.U
		}
		tips[e.U] = append(tips[e.U], e.V)
	}
	for _, center := range slices.Sorted(maps.Keys(tips)) {
		all = append(all, star{center, sorted.Set(tips[center])})
	}
	return all
}

func (s star) has(u, v uint32) bool {
	return u == s.center && sorted.Contains(s.tips, v) || v == s.center && sorted.Contains(s.tips, u)
}

func (u *updater) setStar(s star, present bool) {
	for _, tip := range s.tips {
		u.setEdge(Edge{s.center, tip}, present)
	}
}

func (u *updater) neighbors(v uint32) []uint32 {
	list, known := u.lists[v]
	if !known {
		list = u.read(v)
		u.lists[v] = list
		u.budget -= len(list)
	}
	u.budget--
	return list
}

func (u *updater) setEdge(edge Edge, present bool) {
	for _, arc := range [...]Edge{edge, {edge.V, edge.U}} {
		list := u.neighbors(arc.U)
		u.budget -= len(list) / 16 // for the move
		if at, found := slices.BinarySearch(list, arc.V); present && !found {
			u.lists[arc.U] = slices.Insert(list, at, arc.V)
		} else if found && !present {
			u.lists[arc.U] = slices.Delete(list, at, at+1)
		}
	}
}

// applyStar offers apply wider and wider patches around a star, until it wants no more nodes.
func (u *updater) applyStar(ctx context.Context, s star, apply func(*patch)) error {
	var region []uint32
	for i := 0; i < len(s.tips) && u.budget >= 0; i++ {
		region = append(region, u.surroundings(Edge{s.center, s.tips[i]})...)
	}
	for region = sorted.Set(region); len(region) > 0; {
		p, err := u.newPatch(ctx, region, s)
		if err != nil {
			return err
		}
		apply(p)
		if len(p.wanted) == 0 {
			break
		}
		region = sorted.Set(append(p.wanted, region...))
	}
	if u.budget < 0 {
		return ErrTooWide
	}
	return ctx.Err()
}

// identify returns the stored community that holds one of the patch's communities from before the change.
// If its nodes are together in several, the patch must first grow: identify then adds to p.wanted and returns none.
func (u *updater) identify(p *patch, before cluster.Cover, index int) uint32 {
	if community, known := p.identities[index]; known {
		return community
	}
	members := before[index]
	candidates := slices.Clone(u.cover.Of(members[0]))
	for i := 1; i < len(members) && len(candidates) > 1; i++ {
		theirs := u.cover.Of(members[i])
		candidates = slices.DeleteFunc(candidates, func(c uint32) bool { return !sorted.Contains(theirs, c) })
	}
	if len(candidates) > 1 {
		if frontier := u.frontier(p, members); len(frontier) > 0 {
			p.wanted = append(p.wanted, frontier...)
			candidates = []uint32{none}
		} else {
			// Communities with just the same nodes can stand in for each other, as long as each is used once.
			taken := slices.Collect(maps.Values(p.identities))
			candidates = slices.DeleteFunc(candidates, func(c uint32) bool {
				return u.cover.Size(c) != len(members) || slices.Contains(taken, c)
			})
		}
	}
	if len(candidates) == 0 { // the cover was not made for this graph
		u.budget = -1
		p.wanted = append(p.wanted, members[0])
		candidates = []uint32{none}
	}
	p.identities[index] = candidates[0]
	return candidates[0]
}

// insert merges and extends communities as the star requires.
func (u *updater) insert(p *patch) {
	merging := alloc.Make[[]uint32](len(p.with))
	for whole, pieces := range p.pieces {
		if !p.unchanged(whole) {
			for _, piece := range pieces {
				merging[whole] = append(merging[whole], u.identify(p, p.without, piece))
			}
		}
	}
	if len(p.wanted) > 0 {
		return
	}
	for whole, communities := range merging {
		if p.unchanged(whole) {
			continue
		}
		survivor := u.merge(communities)
		for _, v := range p.with[whole] {
			u.move(v, none, survivor)
		}
		for _, later := range merging[whole+1:] {
			for i, community := range later {
				if slices.Contains(communities, community) {
					later[i] = survivor
				}
			}
		}
	}
}

// merge moves the members of some communities into the largest, or makes a new one if there are none.
func (u *updater) merge(communities []uint32) uint32 {
	if len(communities) == 0 {
		return u.cover.New()
	}
	survivor := slices.MaxFunc(communities, func(a, b uint32) int { return u.cover.Size(a) - u.cover.Size(b) })
	for _, community := range communities {
		if community != survivor && u.cover.Size(community) > 0 {
			for _, v := range u.cover.Members(community) {
				u.move(v, community, survivor)
			}
		}
	}
	return survivor
}

// delete splits and trims communities as the loss of the star requires.
func (u *updater) delete(p *patch) {
	remains := alloc.Make[[]uint32](len(p.with)) // what is left of each that stays in its stored community
	var changed, parted []int
	for whole, members := range p.with {
		remains[whole] = members
		if !p.unchanged(whole) {
			u.identify(p, p.with, whole)
			remains[whole], parted = u.divide(p, whole, parted)
			changed = append(changed, whole)
		}
	}
	if len(p.wanted) > 0 {
		return
	}
	var leavers [][2]uint32
	for _, whole := range changed {
		for _, v := range p.with[whole] {
			if community := p.identities[whole]; !sorted.Contains(remains[whole], v) && !u.staysIn(p, remains, v, community) {
				leavers = append(leavers, [2]uint32{v, community})
			}
		}
	}
	if len(p.wanted) > 0 {
		return
	}
	for _, leaver := range leavers {
		u.move(leaver[0], leaver[1], none)
	}
	for _, piece := range parted {
		community := u.cover.New()
		for _, v := range p.without[piece] {
			u.move(v, none, community)
		}
	}
}

// divide returns the one piece of a community that may run on beyond the patch, and adds the others to parted.
// While several may, they might meet again further out, so the patch must grow around the smaller ones.
func (u *updater) divide(p *patch, whole int, parted []int) ([]uint32, []int) {
	pieces := p.pieces[whole]
	if len(pieces) == 0 {
		return nil, parted
	}
	kept := 0
	for i := 1; i < len(pieces); i++ {
		frontier := u.frontier(p, p.without[pieces[i]])
		if len(frontier) > 0 && kept == 0 && len(u.frontier(p, p.without[pieces[0]])) == 0 {
			kept = i
		} else {
			p.wanted = append(p.wanted, frontier...)
		}
	}
	return p.without[pieces[kept]], slices.Concat(parted, pieces[:kept], pieces[kept+1:])
}

// staysIn reports whether some other clique keeps v in a stored community. The answer holds only if no node is wanted.
func (u *updater) staysIn(p *patch, remains [][]uint32, v, community uint32) bool {
	for whole, members := range remains {
		outside := func(other uint32) bool { return !sorted.Contains(u.cover.Of(other), community) }
		if sorted.Contains(members, v) && !slices.ContainsFunc(members, outside) && u.identify(p, p.with, whole) == community {
			return true
		}
	}
	for _, other := range u.neighbors(v) {
		if !sorted.Contains(p.region, other) && sorted.Contains(u.cover.Of(other), community) {
			p.wanted = append(p.wanted, other)
		}
	}
	return false
}

// move takes v out of one community and puts it in another. Either may be none.
func (u *updater) move(v, from, to uint32) {
	communities := slices.DeleteFunc(append(slices.Clone(u.cover.Of(v)), to), func(c uint32) bool { return c == from || c == none })
	u.cover.Set(v, communities)
}
