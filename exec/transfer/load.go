// Package transfer moves graphs between storage and the records of package graphio:
// [Load] adds what files hold to a transaction, and [Extract] prepares a stored graph for writing.
//
// A load works out who each node is (identity.go), finds or creates it (nodes.go), and then adds the relationships
// (load.go) and counts those that repeat others (repeats.go). On the way it stops files that name nodes in different
// ways (mismatch.go) or change a type (drift*.go). A merge instead joins the rows of all files (join.go), finds the
// relationship that each stands for (merge_keys.go, merge_match.go), and writes only what differs (merge.go, merge_nodes.go).
//
// The rows may be more than fit in memory. So each step reads them in order, or else cuts them into parts (rows.go).
//
// It is not stable API, and may change in any release.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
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
	room  *spill.Room
	names Names

	choseIDProperty bool

	nodes   []storage.NodeID // by place
	indexes []string         // of the ids, by class; empty where no node is stored
	identities

	firstNew storage.NodeID // the nodes below it were stored before
	updated  nodeSet        // those of them that a merge has changed

	keyNames  []string // the properties on which relationships are merged
	edgeFiles []rowsOfFile
}

// Load adds a graph to tx, at a cost set by the size of that graph. It uses the graph up.
// After an error, tx must be rolled back.
func Load(ctx context.Context, tx *storage.Tx, graph *records.Graph, names Names) (_ Loaded, err error) {
	defer spill.Catch(&err)
	if tx.Dir() != "" && graph.Room != nil {
		// One share is for the chunks that are changed, and for sorting an index.
		graph.Room.Hold(graph.Room.Share(), "the import")
		tx.StagePast(graph.Room.Share() / 2)
	}
	l := &loader{ctx: ctx, tx: tx, graph: graph, room: graph.Room, names: names, choseIDProperty: names.IDProperty != ""}
	l.names.Type = cmp.Or(names.Type, records.DefaultType)
	l.names.IDProperty = cmp.Or(names.IDProperty, records.DefaultIDProperty)
	l.recallIDProperty()
	setNodeProperties := func() error {
		err := l.locateNode(tx.WriteTogether(l.setNodeProperties), graph.Nodes)
		for _, set := range graph.Nodes {
			set.Free()
		}
		graph.Nodes = nil
		return err
	}
	steps := []func() error{
		l.checkIDProperty, l.identify, l.findIndexes, l.conformIDs, l.findNodes, l.checkNodeKeys, l.checkEdgeKeys, l.checkFilesAgree,
		l.createNodes, setNodeProperties, l.constrainIDs, l.createRelationships,
	}
	if graph.Merge {
		steps = []func() error{
			l.checkIDProperty, l.identify, l.requireIDs, l.findIndexes, l.conformIDs, l.findNodes, l.checkNodeKeys, l.checkEdgeKeys,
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
	isSource := newNodeSet(l.room, l.tx.NodeLimit())
	for sets := l.edgeSets(); len(sets) > 0; {
		// Each write reaches all over the graph, so the parts of one table are joined.
		alike := 1
		for alike < len(sets) && areAlike(sets[0], sets[alike]) {
			alike++
		}
		rows, err := l.joinEdges(sets[:alike])
		if err != nil {
			return err
		}
		for _, source := range rows.sources {
			isSource.add(source)
		}
		if err := l.create(rows, l.hasUniqueRels()); err != nil {
			return hintAtMerging(l.locateEdge(err, rows))
		}
		rows.free()
		sets = sets[alike:]
	}
	return l.countRepeats(isSource, before, undirected)
}

// edgeSets returns those that have rows.
func (l *loader) edgeSets() []*records.Edges {
	return slices.DeleteFunc(l.graph.Edges, func(e *records.Edges) bool { return len(e.Sources) == 0 })
}

func areAlike(a, b *records.Edges) bool {
	return slices.EqualFunc(a.Columns, b.Columns, func(a, b *records.Column) bool { return a.Name == b.Name })
}

// The bytes that storing relationships takes for each row of a part, and for each in the chunk that is being packed.
const (
	createBytes = 16
	packBytes   = 64
)

// heldForHubs is the subject of an error for a part that cannot be made small enough.
const heldForHubs = "the import, with the relationships of its busiest nodes,"

// create stores some rows as new relationships. Unless it is to keep them, it may free them.
func (l *loader) create(rows *edgeRows, keep bool) error {
	if len(rows.sources) == 0 {
		return nil
	}
	l.Relationships += len(rows.sources)
	for row, source := range rows.sources {
		l.Loops += bit.Of(source == rows.targets[row])
	}
	rowBytes := rows.rowBytes(createBytes)
	var bySource, byTarget *spill.Parts
	err := runAll(l.ctx, []func(){
		func() { bySource = l.room.Cut(rows.sources, rowBytes) },
		func() { byTarget = l.room.Cut(rows.targets, 2*createBytes) },
	})
	if err != nil {
		return err
	}
	held := int64(max(bySource.Bytes, byTarget.Bytes) + packBytes*max(bySource.Densest, byTarget.Densest))
	l.room.Hold(held, heldForHubs)
	defer l.room.Release(held)
	parts, err := rows.inParts(l.ctx, bySource, rows.sources, keep)
	if err != nil {
		return err
	}
	if len(bySource.Sizes) == 1 {
		return l.tx.CreateRels(l.ctx, rows.grouped(rows.sources).batch(l.tx))
	}
	return l.tx.CreateRelsInParts(l.ctx, l.room, byTarget, func(yield func(storage.RelBatch) bool) {
		parts(func(part *edgeRows) bool { return yield(part.grouped(part.sources).batch(l.tx)) })
	})
}

func hintAtMerging(err error) error {
	if refusal, known := errors.AsType[*diag.Error](err); known && refusal.Class == diag.Unique {
		refusal.Hint = "if such rows stand for one relationship, name the constraint's columns with --merge-on"
	}
	return err
}

// prepare gives a set's rows the stored nodes as their ends, and its columns the stored types.
func (l *loader) prepare(edges *records.Edges) (*edgeRows, error) {
	if err := cmp.Or(l.toNodes(edges.Sources), l.toNodes(edges.Targets)); err != nil {
		return nil, err
	}
	rows := &edgeRows{sources: edges.Sources, targets: edges.Targets, Properties: edges.Properties}
	edges.Sources, edges.Targets = nil, nil
	for _, column := range edges.Columns {
		l.tx.MakeKey(column.Name)
	}
	if edges.Types == nil {
		rows.onlyType = l.tx.MakeType(l.names.Type)
	} else {
		rows.types = spill.Make[storage.TypeID](l.room, len(rows.sources))
		for row := range rows.types {
			rows.types[row] = l.tx.MakeType(cmp.Or(spell(edges.Types.At(row)), l.names.Type))
		}
		edges.Types.Free()
	}
	if err := l.nameKeys(edges, rows); err != nil {
		return nil, err
	}
	return rows, l.conformEdges(edges, rows)
}

// toNodes turns places into nodes.
func (l *loader) toNodes(places []uint32) error {
	if l.ExistingNodes == 0 && l.firstNew == 0 {
		return nil
	}
	return parallel.Ranges(l.ctx, parallel.Workers(0), len(places), 1<<16, func(_, from, to int) error {
		for i, place := range places[from:to] {
			places[from+i] = l.node(place)
		}
		return nil
	})
}

// node returns the node of a place, once all are stored.
func (l *loader) node(place uint32) storage.NodeID {
	if l.ExistingNodes == 0 {
		return l.firstNew + place
	}
	return l.nodes[place]
}
