package stored

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// checkHistory undoes each kept version in turn, and verifies its record against the labels that this gives.
func (c *Clustering) checkHistory(ctx context.Context) error {
	h := &c.history
	if h.oldest < 1 || h.oldest > c.Version {
		return fmt.Errorf("its history starts at version %d of %d", h.oldest, c.Version)
	}
	past := rewinder{labels: c.labelsByNode(), sizes: map[int64]int{}}
	for _, ids := range past.labels {
		past.count(ids, 1)
	}
	bytes, nanos := int64(0), h.newest
	for version := c.Version; version >= h.oldest && version > h.inherited && ctx.Err() == nil; version-- {
		record := c.Record(version)
		if record.rest.Failed() || record.nanos > nanos {
			return fmt.Errorf("the record of version %d is missing or out of order", version)
		}
		if err := past.undo(record); err != nil {
			return fmt.Errorf("in the history of version %d, %w", version, err)
		}
		bytes += record.size
		nanos = record.nanos
	}
	if bytes != h.bytes {
		return fmt.Errorf("its history has %d bytes, but is recorded as %d", bytes, h.bytes)
	}
	return nil
}

// rewinder holds the labels and the communities' sizes of one version.
type rewinder struct {
	labels [][]int64
	sizes  map[int64]int
}

func (p rewinder) count(ids []int64, change int) {
	for _, id := range ids {
		p.sizes[id] += change
		if p.sizes[id] == 0 {
			delete(p.sizes, id)
		}
	}
}

// undo goes back to the version before a record's.
func (p rewinder) undo(record Record) error {
	if int64(len(p.sizes)) != record.Communities {
		return fmt.Errorf("%d communities are recorded as %d", len(p.sizes), record.Communities)
	}
	moves := slices.Collect(record.Moves)
	for _, move := range moves {
		if int(move.Node) >= len(p.labels) || !slices.Equal(p.labels[move.Node], move.After) {
			return fmt.Errorf("node %d was given the ids %v, which it did not have afterwards", move.Node, move.After)
		}
		p.count(move.After, -1)
		p.count(move.Before, 1)
		p.labels[move.Node] = move.Before
	}
	if !slices.EqualFunc(record.Events(), cluster.Events(moves, func(id int64) int { return p.sizes[id] }), sameEvent) {
		return fmt.Errorf("the events do not follow from the %d changes", len(moves))
	}
	return nil
}

func sameEvent(a, b cluster.Event) bool {
	return a.Kind == b.Kind && a.Community == b.Community && a.Size == b.Size && a.Tally == b.Tally && slices.Equal(a.Others, b.Others)
}
