package cluster

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/sorted"
)

// Move is a change in the ids of a node's communities, which are in increasing order.
// A nil list means that the node is not in the graph.
type Move struct {
	Node          uint32
	Before, After []int64
}

// EventKind says what happened to a community.
type EventKind uint8

// The kinds of event.
const (
	Born EventKind = iota
	Died
	Merged
	Split
	Grew
	Shrank
	Changed // it has new members, but the same size
)

func (k EventKind) String() string {
	return [...]string{"birth", "death", "merge", "split", "grow", "shrink", "change"}[k]
}

// Event is one thing that happened to a community between two versions of a clustering.
type Event struct {
	Kind      EventKind
	Community int64
	// Others holds the communities that merged into it or split from it.
	Others []int64
	// Size is its size afterwards or, for a death, before.
	Size int
	Tally
}

// Tally counts a community's members before some moves, and those that the moves added and took away.
type Tally struct{ SizeBefore, Joined, Left int }

// fate is what the moves did to one community.
type fate struct {
	before, after int     // sizes
	lost, deleted int     // the members that left it, and those of them that left the graph
	feeders       []int64 // the other communities that gave it at least half of their survivors
	offshoots     []int64 // the other communities that took at least half of their members from it
	partner       bool    // it is among the others of some merge or split
}

// flow counts the nodes of one community that are afterwards in another. The three are equal in a partition.
type flow struct {
	left    int // no longer in the first
	joined  int // new to the second
	crossed int // both
}

// Events tells the story of some moves, after Greene, Doyle and Cunningham (2010). sizes gives each community's size
// before them, or 0 if it is new.
//
// A community feeds another if at least half of its surviving members go there, and stems from another if at least
// half of its members come from there; it can feed and stem from itself. Two feeders make a merge and two offshoots a
// split. Any other beginning or end is a birth or a death, and any other change in size is growth or shrinkage.
// What is left is a change of members. A hub of over 100 communities makes no merge or split by itself.
func Events(moves []Move, sizes func(id int64) int) []Event {
	events, _ := EventsAndTallies(slices.Values(moves), sizes)
	return events
}

// EventsAndTallies is [Events] with a tally for each community whose members changed. That includes those which are
// only among the others of a merge or split. It reads the moves once, and keeps only those of hubs.
func EventsAndTallies(moves iter.Seq[Move], sizes func(id int64) int) ([]Event, map[int64]Tally) {
	fates, flows := trace(moves, sizes)
	for ends, f := range flows {
		if f.crossed == 0 {
			continue
		}
		from, to := fates[ends[0]], fates[ends[1]]
		if 2*f.left >= from.before-from.deleted {
			to.feeders = append(to.feeders, ends[0])
		}
		if 2*f.joined >= to.after {
			from.offshoots = append(from.offshoots, ends[1])
		}
	}
	var events []Event
	for id, f := range fates {
		if f.merged() {
			events = append(events, Event{Merged, id, f.feeders, f.after, f.tally()})
		}
		if f.split() {
			events = append(events, Event{Split, id, f.offshoots, f.after, f.tally()})
		}
	}
	for _, event := range events {
		slices.Sort(event.Others)
		for _, other := range event.Others {
			fates[other].partner = true
		}
	}
	tallies := make(map[int64]Tally, len(fates))
	for id, f := range fates {
		tallies[id] = f.tally()
		if kind, happened := f.alone(); happened {
			events = append(events, Event{Kind: kind, Community: id, Size: cmp.Or(f.after, f.before), Tally: f.tally()})
		}
	}
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Community, b.Community), cmp.Compare(a.Kind, b.Kind))
	})
	return events, tallies
}

func trace(moves iter.Seq[Move], sizes func(id int64) int) (map[int64]*fate, map[[2]int64]flow) {
	fates, flows := map[int64]*fate{}, map[[2]int64]flow{}
	fateOf := func(id int64) *fate {
		if fates[id] == nil {
			size := sizes(id)
			fates[id] = &fate{before: size, after: size}
		}
		return fates[id]
	}
	add := func(from, to int64, left, joined int) {
		sum := flows[[2]int64{from, to}]
		flows[[2]int64{from, to}] = flow{sum.left + left, sum.joined + joined, sum.crossed + left*joined}
	}
	// A hub may be in very many communities, of which a move changes few, so no pair of unchanged ones is looked at.
	var joined []int64
	var ofHubs []Move
	for move := range moves {
		isHub := min(len(move.Before), len(move.After)) > HubCommunities
		if isHub {
			ofHubs = append(ofHubs, Move{Before: slices.Clone(move.Before), After: slices.Clone(move.After)})
		}
		joined = joined[:0]
		for _, to := range move.After {
			if !sorted.Contains(move.Before, to) {
				fateOf(to).after++
				joined = append(joined, to)
			}
		}
		arrivals := move.After
		if isHub {
			joined, arrivals = joined[:0], nil
		}
		for _, from := range move.Before {
			if sorted.Contains(move.After, from) {
				for _, to := range joined {
					add(from, to, 0, 1)
				}
				continue
			}
			f := fateOf(from)
			f.after, f.lost, f.deleted = f.after-1, f.lost+1, f.deleted+bit.Of(move.After == nil)
			for _, to := range arrivals {
				add(from, to, 1, bit.Of(sorted.Contains(joined, to)))
			}
		}
	}
	addHubs(flows, ofHubs)
	return fates, flows
}

// addHubs counts the moves of hubs in the flows that other nodes have crossed.
func addHubs(flows map[[2]int64]flow, moves []Move) {
	if len(moves) == 0 {
		return
	}
	crossedTo := map[int64][]int64{}
	for ends, f := range flows {
		if f.crossed > 0 {
			crossedTo[ends[0]] = append(crossedTo[ends[0]], ends[1])
		}
	}
	for _, move := range moves {
		for _, from := range move.Before {
			for _, to := range crossedTo[from] {
				if sorted.Contains(move.After, to) {
					f := flows[[2]int64{from, to}]
					f.left += bit.Of(!sorted.Contains(move.After, from))
					f.joined += bit.Of(!sorted.Contains(move.Before, to))
					flows[[2]int64{from, to}] = f
				}
			}
		}
	}
}

func (f *fate) tally() Tally {
	return Tally{SizeBefore: f.before, Joined: f.after - f.before + f.lost, Left: f.lost}
}

func (f *fate) merged() bool {
	stayed := f.before - f.lost
	return len(f.feeders)+bit.Of(stayed > 0 && 2*stayed >= f.before-f.deleted) >= 2
}

func (f *fate) split() bool {
	stayed := f.before - f.lost
	return len(f.offshoots)+bit.Of(stayed > 0 && 2*stayed >= f.after) >= 2
}

// alone returns the part of a community's fate that no merge or split tells.
func (f *fate) alone() (kind EventKind, happened bool) {
	switch {
	case f.before == 0:
		return Born, !f.partner && !f.merged()
	case f.after == 0:
		return Died, !f.partner && !f.split()
	case f.after > f.before:
		return Grew, !f.merged()
	case f.after < f.before:
		return Shrank, !f.split()
	}
	return Changed, !f.merged() && !f.split()
}
