// Package transfer moves graphs between storage and the records of package graphio:
// [Load] adds what files hold to a transaction, and [Extract] prepares a stored graph for writing.
//
// A load works out who each node is (identity.go), finds or creates it (nodes.go), and then adds the relationships
// (load.go). On the way it stops files that name nodes in different ways (mismatch.go) or change a type (drift.go).
//
// It is not stable API, and may change in any release.
package transfer

import (
	"cmp"
	"context"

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
	Nodes, ExistingNodes          int
	Relationships, Loops, Repeats int
	Notes                         []string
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
}

// Load adds a graph to tx, at a cost set by the size of that graph. It uses the graph up.
// After an error, tx must be rolled back.
func Load(ctx context.Context, tx *storage.Tx, graph *records.Graph, names Names) (Loaded, error) {
	l := &loader{ctx: ctx, tx: tx, graph: graph, names: names, choseIDProperty: names.IDProperty != ""}
	l.names.Type = cmp.Or(names.Type, records.DefaultType)
	l.names.IDProperty = cmp.Or(names.IDProperty, records.DefaultIDProperty)
	steps := []func() error{
		l.identify, l.findIndexes, l.conformIDs, l.findNodes, l.checkNodeKeys, l.checkEdgeKeys, l.checkFilesAgree,
		l.createNodes, l.setNodeProperties, l.constrainIDs, l.createRelationships,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return Loaded{}, err
		}
	}
	return l.Loaded, tx.Err()
}

func (l *loader) createRelationships() error {
	firstNew := l.tx.RelLimit()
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
		if err := cmp.Or(l.toNodes(edges.Sources), l.toNodes(edges.Targets)); err != nil {
			return err
		}
		batch := l.batch(edges)
		if err := l.conformEdges(edges, batch); err != nil {
			return err
		}
		if err := l.tx.CreateRels(l.ctx, batch); err != nil {
			return err
		}
		l.graph.Edges[i] = nil
	}
	return l.countRepeats(isSource, firstNew)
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
	batch := storage.RelBatch{Sources: edges.Sources, Targets: edges.Targets}
	for _, column := range edges.Columns {
		batch.Properties = append(batch.Properties, storage.RelColumn{Key: l.tx.MakeKey(column.Name), At: column.At})
	}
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

// countRepeats counts the new relationships that have the ends and type of an earlier one, new or not.
// The stored lists are sorted, which saves sorting the rows again.
func (l *loader) countRepeats(isSource []bool, firstNew uint32) error {
	counts := make([]int, parallel.Workers(0))
	err := parallel.Ranges(l.ctx, len(counts), len(isSource), storage.ChunkNodes, func(worker, from, to int) error {
		var neighbors []storage.NodeID
		var rels []storage.Rel
		repeats, seen := 0, map[storage.TypeID]storage.NodeID{} // the last target of each type
		for place := from; place < to; place++ {
			if !isSource[place] {
				continue
			}
			neighbors = l.tx.AppendNeighbors(neighbors[:0], l.nodes[place], storage.Out, nil)
			if !hasRepeat(neighbors) {
				continue
			}
			clear(seen)
			rels = l.tx.AppendRels(rels[:0], l.nodes[place], storage.Out, nil)
			for i, rel := range rels {
				if (i == 0 || neighbors[i-1] != rel.Target) && (i+1 == len(rels) || neighbors[i+1] != rel.Target) {
					continue
				}
				if last, found := seen[rel.Type]; found && last == rel.Target && rel.ID >= firstNew {
					repeats++
				}
				seen[rel.Type] = rel.Target
			}
		}
		counts[worker] += repeats
		return nil
	})
	for _, count := range counts {
		l.Repeats += count
	}
	return err
}

func hasRepeat(sorted []storage.NodeID) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return true
		}
	}
	return false
}
