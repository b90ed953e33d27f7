package incremental

import (
	"context"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// The clustering's tables.
const (
	partitionTable = "partition"   // node: one more than its community's number
	coverTable     = "cover"       // node: a marker byte, then its communities' numbers
	communityTable = "communities" // number: its id and [Community]
	hubSlackTable  = "credit"      // hub: the weight that may still change around it before it is visited
	flagTable      = "updated"     // flag: 1 if it holds
)

// PathTable holds each node's groups at the other levels. It is empty while the labels are the only level.
const PathTable = "paths"

// The flags.
const (
	roughFlag     = iota // the groups of the other levels may have come apart, in an update or a run in passes
	format2Flag          // the last full run was stored in format 2
	linkersFlag          // the last full run told linkers from members
	lastPageEntry        // no flag, but the last page of linkers that was made
)

func (c *Clustering) isFormat1() bool { return c.Store.Numbers(flagTable).Get(format2Flag) == 0 }

// Clustering is the communities of a graph, with ids that last. The zero Totals and an empty Store make a new one.
type Clustering struct {
	*Totals
	Graph Graph
	Store Store
	// Labelled returns the nodes that carry an id. It may be wrong about those that the change edits or removes.
	Labelled func(id int64) []uint32
	// IsLinker, if set, tells the nodes of Graph that carry no label.
	IsLinker func(v uint32) bool
	// Budget, if above 0, is the number of arcs past which an update of a partition gives way to a full run.
	Budget int
	// Room, if above 0, is the same for the bytes of a region that it clusters again.
	Room int64
}

// Outcome is what a new version changed.
type Outcome struct {
	// Moves yields the moves in node order, as often as it is asked. A full run may move most nodes, so its moves are not
	// kept, and the lists of each last only until the next. Moved counts them.
	Moves  iter.Seq[cluster.Move]
	Moved  int
	Events []cluster.Event
	// Tallies has each community whose members changed, by id.
	Tallies map[int64]cluster.Tally
}

// NewOutcome tells what some moves did to communities that had the given sizes.
func NewOutcome(moves iter.Seq[cluster.Move], oldSizes map[int64]int) Outcome {
	o := Outcome{Moves: moves}
	counted := func(yield func(cluster.Move) bool) {
		moves(func(move cluster.Move) bool {
			o.Moved++
			return yield(move)
		})
	}
	o.Events, o.Tallies = cluster.EventsAndTallies(counted, func(id int64) int { return oldSizes[id] })
	return o
}

// NoOutcome is that of a version that changes no label.
func NoOutcome() Outcome { return Outcome{Moves: slices.Values([]cluster.Move(nil))} }

// Update makes a new version, by letting an algorithm with the given store answer a change.
// After [ErrNeedsFullRun] the clustering is fit only for [Clustering.Replace].
func (c *Clustering) Update(
	ctx context.Context, change Change, store Store, update func(context.Context, *Step) error,
) (Outcome, error) {
	d := newDraft(c)
	for _, edit := range change.Edits {
		d.remember(edit.Node)
	}
	for _, v := range slices.Concat(change.Removed, change.Recast) {
		d.remember(v)
	}
	step := &Step{Change: change, Graph: c.Graph, Store: store}
	if c.Overlapping {
		step.Cover = &Cover{d}
	} else {
		step.Partition = newPartition(d)
		if err := step.Partition.absorb(ctx, change); err != nil {
			return Outcome{}, err
		}
	}
	if err := update(ctx, step); err != nil {
		return Outcome{}, err
	}
	if c.Overlapping {
		step.Cover.finish(change)
	} else {
		c.Modularity = step.Partition.modularity()
		step.Partition.saveNegative()
		if flags := c.Store.Numbers(flagTable); flags.Get(roughFlag) == 0 {
			flags.Set(roughFlag, 1)
		}
	}
	d.countLinkers(change.Recast)
	return d.save(), nil
}

// Label returns the ids of v's communities in the latest version, or nil if that gives the node no label.
func (c *Clustering) Label(v uint32) []int64 {
	d := newDraft(c)
	return d.label(d.stored(v), c.wasLinker(v))
}

// Members returns the members that the latest version gives a community, as far as they still carry its id, and
// whether that is all of them. They are in increasing order.
func (c *Clustering) Members(id int64) (members []uint32, complete bool) {
	d := newDraft(c)
	number := d.find(id)
	if number == None {
		return nil, false
	}
	members = slices.DeleteFunc(d.members(number), c.wasLinker)
	return members, len(members) == d.record(number).members()
}

// Nodes returns a function that reports whether the latest version has a node. It only reads the store.
func (c *Clustering) Nodes() func(v uint32) bool {
	if c.Overlapping {
		cover := c.Store.Texts(coverTable)
		return func(v uint32) bool { return cover.Get(v) != "" }
	}
	partition := c.Store.Numbers(partitionTable)
	return func(v uint32) bool { return partition.Get(v) != 0 }
}

// inherit gives an id to each listed community that has members: an old one by overlap, or else one never used before.
func (c *Clustering) inherit(overlaps []cluster.Overlap, oldSizes map[int64]int, numbers []uint32, size func(uint32) int) []int64 {
	candidates := overlaps[:0]
	for _, overlap := range overlaps {
		if c.Overlapping {
			// Unrelated communities of a cover share nodes too, so a successor must share half of the smaller.
			before := oldSizes[overlap.Old]
			after := size(overlap.New)
			overlap.Apart = before + after - 2*overlap.Shared
			if 2*overlap.Shared < min(before, after) {
				continue
			}
		}
		if overlap.Shared > 0 {
			candidates = append(candidates, overlap)
		}
	}
	successors := cluster.Match(candidates)
	ids := alloc.Make[int64](len(numbers))
	for i, number := range numbers {
		id, inherited := successors[number]
		switch {
		case inherited:
			ids[i] = id
		case size(number) == 0:
			ids[i] = NoID
		default:
			ids[i] = c.NextID
			c.NextID++
		}
	}
	return ids
}

func changesNothing(move cluster.Move) bool {
	return slices.Equal(move.Before, move.After) && (move.Before == nil) == (move.After == nil)
}
