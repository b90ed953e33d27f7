// Package transfer moves graphs between storage and the records of package graphio:
// [Load] adds what files hold to a transaction, and [Extract] prepares a stored graph for writing.
//
// A load works out who each node is (identity.go), finds or creates it (nodes.go), and then adds the relationships
// (load.go) and counts those that repeat others (repeats.go). On the way it stops files that name nodes in different
// ways (mismatch.go) or change a type (drift*.go). A merge instead joins the rows of all files (merge_rows.go), finds the
// relationship that each stands for (merge_keys.go, merge_match.go), and writes only what differs (merge.go, merge_nodes.go).
//
// It is not stable API, and may change in any release.
package transfer

import (
	"cmp"
	"context"
	"errors"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// Names is what a load calls the things that the files leave unnamed. An empty name means the default.
type Names struct {
	Type, IDProperty string
	// ChoseID is set if the user named the column of the nodes' ids, and the load is not to doubt it.
	ChoseID bool
}

// Loaded counts what a load did.
type Loaded struct {
	Nodes, ExistingNodes, UpdatedNodes           int
	Relationships, Loops, Repeats, StoredRepeats int
	UpdatedRelationships, UnchangedRelationships int
	Notes                                        []string
}

// loader holds the state of one load. A node's place is its number in the graph that is being loaded.
type loader struct {
	Loaded
	ctx   context.Context
	tx    *storage.Tx
	graph *records.Graph
	names Names

	choseIDProperty bool

	nodes   []storage.NodeID // by place
	indexes []string         // of the ids, by class; empty where no node is stored
	identities

	firstNew storage.NodeID // the nodes below it were stored before
	updated  []bool         // by place

	keyNames  []string // the properties on which relationships are merged
	edgeFiles []rowsOfFile
}

// Load adds a graph to tx, at a cost set by the size of that graph. It uses the graph up.
// After an error, tx must be rolled back.
func Load(ctx context.Context, tx *storage.Tx, graph *records.Graph, names Names) (Loaded, error) {
	l := &loader{ctx: ctx, tx: tx, graph: graph, names: names, choseIDProperty: names.IDProperty != ""}
	l.names.Type = cmp.Or(names.Type, records.DefaultType)
	l.names.IDProperty = cmp.Or(names.IDProperty, records.DefaultIDProperty)
	setNodeProperties := func() error {
		err := l.locateNode(tx.WriteTogether(l.setNodeProperties), graph.Nodes)
		graph.Nodes = nil
		return err
	}
	steps := []func() error{
		l.identify, l.findIndexes, l.conformIDs, l.findNodes, l.checkNodeKeys, l.checkEdgeKeys, l.checkFilesAgree,
		l.createNodes, setNodeProperties, l.constrainIDs, l.createRelationships,
	}
	if graph.Merge {
		steps = []func() error{
			l.identify, l.requireIDs, l.findIndexes, l.conformIDs, l.findNodes, l.checkNodeKeys, l.checkEdgeKeys,
			l.createNodes, l.keepLaterFiles, setNodeProperties, l.constrainIDs, l.mergeRelationships,
		}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return Loaded{}, err
		}
	}
	return l.Loaded, tx.Err()
}

func (l *loader) createRelationships() error {
	before, undirected := l.tx.Freeze(), l.graph.Undirected()
	isSource := make([]bool, len(l.nodes))
	for i, edges := range l.graph.Edges {
		if len(edges.Sources) == 0 {
			continue
		}
		for row, source := range edges.Sources {
			isSource[source] = true
			if source == edges.Targets[row] {
				l.Loops++
			}
		}
		l.Relationships += len(edges.Sources)
		batch, err := l.prepare(edges)
		if err != nil {
			return err
		}
		if err := l.tx.CreateRels(l.ctx, batch); err != nil {
			l.edgeFiles = []rowsOfFile{{path: edges.Path}}
			return hintAtMerging(l.locateEdge(err, batch))
		}
		l.graph.Edges[i] = nil
	}
	return l.countRepeats(isSource, before, undirected)
}

func hintAtMerging(err error) error {
	if refusal, known := errors.AsType[*diag.Error](err); known && refusal.Class == diag.Unique {
		refusal.Hint = "if such rows stand for one relationship, name the constraint's columns with --merge-on"
	}
	return err
}

// prepare gives a set's rows the stored nodes as their ends, and its columns the stored types.
func (l *loader) prepare(edges *records.Edges) (storage.RelBatch, error) {
	if err := cmp.Or(l.toNodes(edges.Sources), l.toNodes(edges.Targets)); err != nil {
		return storage.RelBatch{}, err
	}
	batch := l.batch(edges)
	return batch, l.conformEdges(edges, batch)
}

// toNodes turns places into nodes.
func (l *loader) toNodes(places []uint32) error {
	first := l.nodes[0]
	if l.ExistingNodes == 0 && first == 0 {
		return nil
	}
	return parallel.Ranges(l.ctx, parallel.Workers(0), len(places), 1<<16, func(_, from, to int) error {
		for i, place := range places[from:to] {
			places[from+i] = l.nodes[place]
		}
		return nil
	})
}

func (l *loader) batch(edges *records.Edges) storage.RelBatch {
	batch := storage.RelBatch{Sources: edges.Sources, Targets: edges.Targets, Properties: relColumns(l.tx, edges.Columns)}
	if edges.Types == nil {
		batch.Type = l.tx.MakeType(l.names.Type)
		return batch
	}
	batch.Types = make([]storage.TypeID, len(edges.Sources))
	for row := range batch.Types {
		batch.Types[row] = l.tx.MakeType(cmp.Or(spell(edges.Types.At(row)), l.names.Type))
	}
	return batch
}

func relColumns(tx *storage.Tx, columns []*records.Column) (properties []storage.RelColumn) {
	for _, column := range columns {
		properties = append(properties, storage.RelColumn{Key: tx.MakeKey(column.Name), At: column.At})
	}
	return properties
}
