// Package stored keeps clusterings in the database. All of it lives in the transaction's private arrays (tables.go), so
// it commits and rolls back with the graph, and nothing is held in memory between transactions.
//
// The [Set] of clusterings (set.go) records how each was made (definition.go), and each owns its property on the nodes
// of its subgraph (ownership.go, label.go). A commit finds what it changed in each subgraph (changes.go) and logs that
// as pending (log.go); reading such labels raises a notice (stale.go). An update or a full run makes a new version
// (version.go), with its levels (hierarchy.go). check.go verifies all this against the graph.
//
// Each version leaves a record of what it changed (history_record.go) in a bounded history (history.go), from which the
// past is read (history_read.go) and followed (watch.go). Beside it are each community's age (lifetime.go), the ids of
// deleted nodes (history_deleted.go), where dropped clusterings stopped (history_dropped.go), and what format 1 kept
// (history_format1.go). history_check.go verifies it.
//
// Changes also come from a window that moves (window.go), and from nodes that become hubs or stop being so (hubs.go).
//
// tree.go gives the levels of any algorithm one shape. What users store on a community is its annotation
// (annotation.go), kept as a note (notes.go). A [Directory] (directory.go) finds communities and their annotations, at
// any level (outline.go), and by name (name.go), and lists them with their parents (nesting.go).
//
// It is not stable API, and may change in any release.
package stored

import (
	"strconv"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// The register is the array that lists the clusterings. It has a slot of three entries for each clustering.
// The other arrays are named after the slot.
const (
	register = "clusterings"

	propertyEntry   = 0
	definitionEntry = 1
	statusEntry     = 2
	slotEntries     = 3
)

// Status is the part of a clustering that changes with each version or pending change.
type Status struct {
	incremental.Totals
	// Version counts from 1, or from where a dropped clustering of the same name stopped. It is 0 until the first run.
	Version int64
	// Pending counts the relationships, nodes and labels that have changed since.
	Pending int64
	// Logged counts the items in the log. LogLost means that they were too many to keep, so the next update is a full run.
	Logged  int64
	LogLost bool
	// The rest describes the history that format 1 kept, and no longer changes. Its events are those from FirstEvent up
	// to NextEvent, which are all that came after version Forgotten.
	FirstEvent, NextEvent uint32
	Forgotten             int64
	// MovedAt is the last version that changed a label.
	MovedAt int64
}

// Clustering is one stored clustering, within one transaction.
type Clustering struct {
	Property string
	Definition
	Status
	tx       *storage.Tx
	slot     uint32
	history  history
	unlogged logItems // the changes that are counted in Status, but not yet in the log
	// labelled is the subgraph of the latest version, which a write may be about to replace with that of Definition.
	labelled subgraph.Selection
	// labelledBy is the algorithm of the latest version, likewise.
	labelledBy string
	// departed holds the nodes that the transaction has taken out of the subgraph, with their labels still on them.
	departed []storage.NodeID
	// written counts the labels that the clustering itself has changed, which the transaction does not track.
	written int
}

// Define stores a new definition.
func (c *Clustering) Define(definition Definition) {
	c.Definition = definition
	c.setEntry(definitionEntry, definition.encode())
}

func (c *Clustering) setEntry(entry uint32, v value.Value) {
	c.tx.Array(register).Set(c.slot*slotEntries+entry, v)
}

func (c *Clustering) prefix() string { return "clustering/" + strconv.Itoa(int(c.slot)) + "/" }

func (c *Clustering) array(name string) storage.Array { return c.tx.Array(c.prefix() + name) }

func (c *Clustering) indexName() string { return storage.ClusteringIndexPrefix + c.Property }

func (c *Clustering) key() storage.KeyID {
	key, _ := c.tx.Key(c.Property) // Claim made it
	return key
}

// AlgorithmStore returns the tables in which the algorithm keeps what its updates need.
func (c *Clustering) AlgorithmStore() incremental.Store {
	return store{c.tx, c.prefix() + "algorithm/"}
}

// labelsStore starts the names of the arrays that hold the latest version.
const labelsStore = "labels/"

// open returns the latest version, and the view through which it reads the graph.
func (c *Clustering) open() (*incremental.Clustering, *subgraph.View) {
	view := subgraph.Open(c.tx, c.Selection)
	var isLinker func(uint32) bool
	if c.Selection.MemberLabels != nil {
		isLinker = view.IsLinker
	}
	return &incremental.Clustering{
		IsLinker: isLinker,
		Totals:   &c.Totals, Graph: view, Store: store{c.tx, c.prefix() + labelsStore},
		Labelled: func(id int64) []uint32 { return c.tx.Seek(nil, c.indexName(), value.Int(id)) },
		Budget:   arcBudget(c.tx),
	}, view
}
