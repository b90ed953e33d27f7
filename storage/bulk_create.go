package storage

import (
	"context"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// RelBatch is many new relationships, one a row.
type RelBatch struct {
	Sources, Targets []NodeID
	// Type is the type of every row, unless Types gives one for each.
	Type       TypeID
	Types      []TypeID
	Properties []RelColumn
}

// RelColumn is one property of a batch. At returns null for a row without it. It is called from several goroutines,
// and perhaps again for the same row.
type RelColumn struct {
	Key KeyID
	At  func(row int) value.Value
}

// TypeOf returns the type of a row.
func (b *RelBatch) TypeOf(row uint32) TypeID {
	if b.Types == nil {
		return b.Type
	}
	return b.Types[row]
}

// CreateRels adds a batch at a cost set by its size. It numbers the rows in order of source and target,
// so that the numbers pack into nothing and a node's properties lie together.
func (tx *Tx) CreateRels(ctx context.Context, batch RelBatch) error {
	if err := tx.writeError(); err != nil || len(batch.Sources) == 0 {
		return err
	}
	l := arcLoader{tx: tx}
	if err := l.createAtSources(ctx, &batch); err != nil {
		return err
	}
	return l.load(ctx, In, batch.Targets, batch.Sources)
}

// CreateRelsInParts is [Tx.CreateRels] for a batch that need not fit in memory. It comes in parts, whose sources rise from
// each to the next, and byTarget cuts all of its rows by their targets. The arcs wait in the room for their targets' turn.
func (tx *Tx) CreateRelsInParts(ctx context.Context, room *spill.Room, byTarget *spill.Parts, parts iter.Seq[RelBatch]) error {
	if err := tx.writeError(); err != nil {
		return err
	}
	l, waiting := arcLoader{tx: tx}, waitingArcs{room: room, parts: byTarget}
	createParts := func() error {
		for batch := range parts {
			if err := l.createAtSources(ctx, &batch); err != nil {
				return err
			}
			waiting.add(&batch, l.rels)
		}
		return nil
	}
	var err error
	room.Scatter(func() { err = tx.WriteInParts(ctx, createParts) })
	for part := 0; part < len(waiting.rels) && err == nil; part++ {
		l.batch, l.rels = waiting.batch(part), waiting.rels[part]
		err = l.load(ctx, In, l.batch.Targets, l.batch.Sources)
		waiting.free(part)
	}
	return err
}

// waitingArcs is new relationships that their targets do not list yet, with an array for each part of the targets.
type waitingArcs struct {
	room                   *spill.Room
	parts                  *spill.Parts
	sources, targets, rels [][]uint32
	types                  [][]TypeID // nil if all are of onlyType
	onlyType               TypeID
}

func (w *waitingArcs) add(batch *RelBatch, rels []uint32) {
	if w.rels == nil {
		reserve := func() [][]uint32 { return spill.ReserveParts[uint32](w.room, w.parts) }
		w.sources, w.targets, w.rels, w.onlyType = reserve(), reserve(), reserve(), batch.Type
		if batch.Types != nil {
			w.types = spill.ReserveParts[TypeID](w.room, w.parts)
		}
	}
	spill.AppendParts(w.sources, w.parts, batch.Targets, batch.Sources)
	spill.AppendParts(w.targets, w.parts, batch.Targets, batch.Targets)
	spill.AppendParts(w.rels, w.parts, batch.Targets, rels)
	spill.AppendParts(w.types, w.parts, batch.Targets, batch.Types)
}

func (w *waitingArcs) batch(part int) *RelBatch {
	batch := &RelBatch{Sources: w.sources[part], Targets: w.targets[part], Type: w.onlyType}
	if w.types != nil {
		batch.Types = w.types[part]
	}
	return batch
}

func (w *waitingArcs) free(part int) {
	for _, arrays := range [][][]uint32{w.sources, w.targets, w.rels} {
		spill.Drop(w.room, &arrays[part])
	}
	if w.types != nil {
		spill.Drop(w.room, &w.types[part])
	}
}

// createAtSources does all for a batch but list it at its targets.
func (l *arcLoader) createAtSources(ctx context.Context, batch *RelBatch) (err error) {
	tx, count := l.tx, len(batch.Sources)
	if max(slices.Max(batch.Sources), slices.Max(batch.Targets)) >= tx.nodeLimit {
		return tx.deleted("node")
	}
	if l.numbers, err = tx.numberRels(ctx, count); err != nil {
		return err
	}
	l.batch, l.rels = batch, resized(l.rels, count)
	if err := l.load(ctx, Out, batch.Sources, batch.Targets); err != nil {
		return err
	}
	for _, property := range batch.Properties {
		at := func(i int) value.Value { return property.At(int(uint32(l.ends[i]))) }
		if _, err := tx.relProps.setEach(ctx, tx, property.Key, count, l.numbers.at, at); err != nil {
			return err
		}
	}
	for row := range count {
		tx.typeCounts = addAt(tx.typeCounts, int(batch.TypeOf(uint32(row))), 1)
		if tx.tracking() { // in order of number, which does not depend on the parts
			tx.noteRel(l.rel(int(uint32(l.ends[row]))))
		}
	}
	return tx.reindexRels(ctx, count, l.rel, func(ix *index, r Rel) (old, now value.Value) {
		return value.Null, ix.keyOf(tx, r.ID)
	})
}

// resized reuses an array if it can. One that is made anew has some room to spare, since parts differ a little in size.
func resized[T any](items []T, size int) []T {
	switch {
	case items == nil:
		return make([]T, size)
	case size > cap(items):
		return make([]T, size, size+size/16)
	}
	return items[:size]
}

// arcLoader sorts a batch by one end and adds it to that direction's adjacency.
type arcLoader struct {
	tx      *Tx
	batch   *RelBatch
	numbers *newNumbers
	ends    []uint64 // for each arc in sorted order: the neighbour, above the row of the batch
	rows    []uint16 // for each arc, its node within the segment
	rels    []uint32 // for each row of the batch, its relationship
}

// rel returns the relationship that a row of the batch has become.
func (l *arcLoader) rel(row int) Rel {
	return Rel{ID: l.rels[row], Source: l.batch.Sources[row], Target: l.batch.Targets[row], Type: l.batch.TypeOf(uint32(row))}
}

func (l *arcLoader) load(ctx context.Context, d Direction, nodes, neighbors []NodeID) error {
	l.ends, l.rows = resized(l.ends, len(nodes)), resized(l.rows, len(nodes))
	segments, starts := l.groupBySegment(nodes, neighbors)
	scratch := make([][]uint64, parallel.Workers(0))
	arcs := &l.tx.arcs[d]
	arcs.count += len(nodes)
	return arcs.applyEach(ctx, l.tx, segments, func(worker, i int, edits []edit[arc]) ([]edit[arc], error) {
		from, to := starts[i], starts[i+1]
		scratch[worker] = append(scratch[worker][:0], l.ends[from:to]...)
		edits = slices.Grow(edits, to-from)
		for row, end := range sortByRow(l.ends[from:to], scratch[worker], l.rows[from:to]) {
			run := l.ends[from+len(edits) : from+end]
			if len(run) == 0 {
				continue
			}
			if err := l.tx.requireNode(segments[i]*ChunkNodes + uint32(row)); err != nil {
				return nil, err
			}
			slices.Sort(run)
			for _, packed := range run {
				edits = append(edits, edit[arc]{entry: arc{row: uint32(row), neighbor: uint32(packed >> 32)}})
			}
		}
		// A loop of its own lets the random accesses overlap.
		for j, packed := range l.ends[from:to] {
			batchRow := uint32(packed)
			if d == Out {
				edits[j].entry.rel = l.numbers.at(from + j)
				l.rels[batchRow] = edits[j].entry.rel
			} else {
				edits[j].entry.rel = l.rels[batchRow]
			}
			edits[j].entry.relType = uint32(l.batch.TypeOf(batchRow))
		}
		return edits, nil
	})
}

// groupBySegment fills ends and rows a segment at a time, and returns the segments that have arcs and where they start.
func (l *arcLoader) groupBySegment(nodes, neighbors []NodeID) (segments []uint32, starts []int) {
	order := l.tx.OrderBySegment(nodes)
	for batchRow, node := range nodes {
		at := order.Next(node)
		l.ends[at], l.rows[at] = pair(neighbors[batchRow], uint32(batchRow)), uint16(node%ChunkNodes)
	}
	return order.segments, order.Starts
}

// SegmentOrder gives each of some nodes a place, such that those whose relationships are stored together are adjacent.
type SegmentOrder struct {
	// Starts has the first place of each segment that has any, and then the number of places.
	Starts   []int
	segments []uint32
	next     []int
}

// OrderBySegment counts the nodes in each segment. They may repeat.
func (tx *Tx) OrderBySegment(nodes []NodeID) SegmentOrder {
	order := SegmentOrder{next: make([]int, tx.nodeLimit/ChunkNodes+1)}
	for _, node := range nodes {
		order.next[node/ChunkNodes]++
	}
	total := 0
	for segment, size := range order.next {
		if size > 0 {
			order.segments, order.Starts = append(order.segments, uint32(segment)), append(order.Starts, total)
		}
		order.next[segment] = total
		total += size
	}
	order.Starts = append(order.Starts, total)
	return order
}

// Next returns the place of the next of the nodes.
func (o *SegmentOrder) Next(node NodeID) int {
	place := o.next[node/ChunkNodes]
	o.next[node/ChunkNodes]++
	return place
}

// sortByRow copies items into sorted, grouped by their rows, and returns where each row ends.
func sortByRow(sorted, items []uint64, rows []uint16) (ends [ChunkNodes]int) {
	for _, row := range rows {
		ends[row]++
	}
	countsToStarts(ends[:])
	for i, row := range rows {
		sorted[ends[row]] = items[i]
		ends[row]++
	}
	return ends
}
