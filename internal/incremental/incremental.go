// Package incremental updates communities as a graph changes, reading only the part near each change.
//
// A [Clustering] lives in a [Store] and sees the graph through [Graph], so neither need fit in memory.
// [Clustering.Replace] takes in the result of a full run. [Clustering.Update] hands a [Step] to an algorithm, which
// edits a [Partition] or a [Cover]. Either way the clustering then works out which communities are the old ones, and
// reports the moves and events under ids that last.
//
// So a community has two names. Algorithms know it by a number, which means nothing after the next full run, and need
// not care which side of a merge or split keeps it. Users know it by an id, which is never given to another.
//
// incremental.go has the interfaces, clustering.go the update and replace.go the full run. An update edits a draft
// (draft.go) through partition.go, with move.go, losses.go and reconnect.go, or through cover.go. record.go encodes what is stored,
// version.go reads all of it and check.go verifies it. path.go, hierarchy.go and pieces.go keep the other levels of a partition.
// linkers.go keeps the nodes that carry no label, signed.go the sums of negative weights, and nodemap.go numbers some of the nodes.
package incremental

import (
	"context"
	"errors"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// ErrNeedsFullRun says that a change is better met by a full run.
var ErrNeedsFullRun = errors.New("the change calls for a full run")

// None is the community of a node that has none.
const None = math.MaxUint32

// Graph is the graph as it is after the change. Node numbers may have gaps. It is not safe for concurrent use.
type Graph interface {
	// Limit is above every node's number.
	Limit() uint32
	// Has reports whether v is a node.
	Has(v uint32) bool
	// Degree is a quick upper bound on the number of v's neighbours.
	Degree(v uint32) int
	// Neighbors appends v's neighbours, in increasing order and without v.
	Neighbors(dst []uint32, v uint32) []uint32
	// Row appends the same neighbours with their weights, and gives the weight of v's loops.
	Row(dst []graph.Arc, v uint32) (arcs []graph.Arc, loop float64)
	// Pairs appends a node and a neighbour for edges of positive weight at some nodes, in the increasing order of
	// those. It may give an edge at only one of its ends, and so serves a pass over the whole graph.
	Pairs(dst [][2]uint32, nodes []uint32) [][2]uint32
	// ReadAhead says that the rows of these nodes will soon be asked for.
	ReadAhead(ctx context.Context, nodes []uint32) error
	// Link returns what joins u to v, or u's loops if they are the same.
	Link(u, v uint32) Link
}

// Link is all the edges between two nodes, added up as in an [graph.Arc]. The zero Link is no edge.
type Link struct {
	Present                   bool
	Weight, Forward, Negative float64
}

// EdgeChange says that the link from U to V differs. U is at most V.
type EdgeChange struct {
	U, V          uint32
	Before, After Link
}

// Edit is a label set by hand. IDs is empty if the label was removed.
type Edit struct {
	Node uint32
	IDs  []int64
}

// Change is the net difference since the last version. Every list is in increasing order and has no repeats.
type Change struct {
	// Edges includes those of the added and removed nodes.
	Edges          []EdgeChange
	Added, Removed []uint32
	// Edits names only nodes of the graph.
	Edits []Edit
	// Recast holds the nodes that stay in the graph, and have become linkers or stopped being so.
	Recast []uint32
}

// Len returns the number of differences.
func (c Change) Len() int {
	return len(c.Edges) + len(c.Added) + len(c.Removed) + len(c.Edits) + len(c.Recast)
}

// Table is a lasting array. An entry that was never set is zero, and a zero takes no room.
type Table[T any] interface {
	Get(i uint32) T
	Set(i uint32, v T)
	// Fill sets entries 0 to count-1, far faster than Set would. It calls at from several goroutines.
	Fill(ctx context.Context, count int, at func(i int) T) error
}

// Store holds tables by name. It is not safe for concurrent use.
type Store interface {
	Numbers(name string) Table[int64]
	// Texts holds strings of any bytes.
	Texts(name string) Table[string]
	// Clear empties every table.
	Clear()
}

// Step is one update. Exactly one of Partition and Cover is set.
type Step struct {
	Change
	Graph Graph
	// Store is the algorithm's own.
	Store Store
	// Partition has taken in the change: added nodes are alone, removed ones are gone, and edited ones have moved.
	Partition *Partition
	// Cover is as it was before the change. Removed nodes are taken out of it after the step, and edits are only advice.
	Cover *Cover
}
