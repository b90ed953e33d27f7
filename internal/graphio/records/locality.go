package records

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/parallel"
)

// GroupRows is the size from which a set's columns outgrow the processor's cache.
const GroupRows = 1 << 18

// groupBySource brings together the rows whose sources are near, keeping their order otherwise. Properties are
// stored in order of source, and fetching each from anywhere in a large column costs several times this pass.
func (e *Edges) groupBySource(ctx context.Context, nodes int) error {
	columns := slices.Clone(e.Columns)
	if e.Types != nil {
		columns = append(columns, e.Types)
	}
	if len(e.Sources) < GroupRows || len(e.Columns) == 0 || slices.IsSorted(e.Sources) ||
		slices.ContainsFunc(columns, func(c *Column) bool { return c.rows != nil }) {
		return nil
	}
	const groups = 256
	shift := 0
	for nodes>>shift >= groups {
		shift++
	}
	var next [groups + 1]uint32
	for _, source := range e.Sources {
		next[source>>shift+1]++
	}
	for group := range groups {
		next[group+1] += next[group]
	}
	places := make([]uint32, len(e.Sources))
	for row, source := range e.Sources {
		places[row] = next[source>>shift]
		next[source>>shift]++
	}
	moves := []func(){func() { e.Sources = moved(e.Sources, places) }, func() { e.Targets = moved(e.Targets, places) }}
	for _, c := range columns {
		moves = append(moves, func() {
			c.bits = moved(c.bits, places)
			if c.only == 0 || len(c.kinds) < len(places) {
				c.kinds, c.only = moved(c.kinds, places), 0
			}
			if c.shapes != nil {
				c.shapes = moved(c.shapes, places)
			}
		})
	}
	return parallel.For(ctx, parallel.Workers(0), len(moves), func(_, i int) error {
		moves[len(moves)-1-i]() // the longest first
		return nil
	})
}

func moved[T any](items []T, places []uint32) []T {
	out := make([]T, len(places))
	for row, item := range items {
		out[places[row]] = item
	}
	return out
}
