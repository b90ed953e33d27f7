package transfer

import (
	"context"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage"
)

// edgeRows is rows of edges whose ends and types are stored ones. There may be more than fit in memory, so they are only
// read in order until they are cut into parts.
type edgeRows struct {
	sources, targets []storage.NodeID
	onlyType         storage.TypeID
	types            []storage.TypeID // nil if all are of onlyType
	records.Properties
}

func (r *edgeRows) typeOf(row int) storage.TypeID {
	if r.types == nil {
		return r.onlyType
	}
	return r.types[row]
}

// batch gives the rows to the store, and so names their properties there.
func (r *edgeRows) batch(tx *storage.Tx) storage.RelBatch {
	return storage.RelBatch{Sources: r.sources, Targets: r.targets, Type: r.onlyType, Types: r.types, Properties: relColumns(tx, r.Columns)}
}

func relColumns(tx *storage.Tx, columns []*records.Column) (properties []storage.RelColumn) {
	for _, column := range columns {
		properties = append(properties, storage.RelColumn{Key: tx.MakeKey(column.Name), At: column.At})
	}
	return properties
}

// add appends a row, whose properties the caller sets.
func (r *edgeRows) add(source, target storage.NodeID, t storage.TypeID) {
	if len(r.sources) == 0 {
		r.onlyType = t
	}
	if r.types == nil && t != r.onlyType {
		for range r.sources {
			r.types = spill.Push(r.Room, r.types, r.onlyType)
		}
	}
	r.sources, r.targets = spill.Push(r.Room, r.sources, source), spill.Push(r.Room, r.targets, target)
	if r.types != nil {
		r.types = spill.Push(r.Room, r.types, t)
	}
}

// reserve makes room for more rows.
func (r *edgeRows) reserve(rows int) {
	r.sources, r.targets = spill.Grow(r.Room, r.sources, rows), spill.Grow(r.Room, r.targets, rows)
}

// take moves the rows of later to the end.
func (r *edgeRows) take(later *edgeRows) {
	first := len(r.sources)
	for row, source := range later.sources {
		r.add(source, later.targets[row], later.typeOf(row))
	}
	for _, column := range later.Columns {
		into := r.Column(column.Name)
		for row, v := range column.All() {
			into.Set(first+row, v)
		}
	}
	later.free()
}

func (r *edgeRows) free() {
	spill.Drop(r.Room, &r.sources)
	spill.Drop(r.Room, &r.targets)
	spill.Drop(r.Room, &r.types)
	for _, column := range r.Columns {
		column.Free()
	}
}

// rowBytes is about what a row takes while its part is worked on, given what the work itself needs for each.
func (r *edgeRows) rowBytes(work int) int {
	bytes := 4 * (len(r.sources) + len(r.targets) + len(r.types))
	for _, column := range r.Columns {
		bytes += column.Bytes()
	}
	return work + bytes/len(r.sources)
}

// split copies the rows to parts, by a key for each.
func (r *edgeRows) split(ctx context.Context, parts *spill.Parts, keys []uint32) ([]*edgeRows, error) {
	all := make([]*edgeRows, len(parts.Sizes))
	for i := range all {
		all[i] = &edgeRows{onlyType: r.onlyType, Properties: records.Properties{Room: r.Room, Columns: make([]*records.Column, len(r.Columns))}}
	}
	steps := []func(){
		func() {
			deal(all, spill.Split(r.Room, parts, keys, r.sources), func(p *edgeRows) *[]uint32 { return &p.sources })
		},
		func() {
			deal(all, spill.Split(r.Room, parts, keys, r.targets), func(p *edgeRows) *[]uint32 { return &p.targets })
		},
	}
	if r.types != nil {
		steps = append(steps, func() {
			deal(all, spill.Split(r.Room, parts, keys, r.types), func(p *edgeRows) *[]storage.TypeID { return &p.types })
		})
	}
	for i, column := range r.Columns {
		steps = append(steps, func() {
			deal(all, column.Split(parts, keys), func(p *edgeRows) **records.Column { return &p.Columns[i] })
		})
	}
	return all, runAll(ctx, steps)
}

// deal gives each part its piece.
func deal[T any](parts []*edgeRows, pieces []T, field func(*edgeRows) *T) {
	for i, part := range parts {
		*field(part) = pieces[i]
	}
}

// runAll starts with the last steps, which are the longest.
func runAll(ctx context.Context, steps []func()) error {
	return parallel.For(ctx, parallel.Workers(0), len(steps), func(_, i int) error {
		steps[len(steps)-1-i]()
		return nil
	})
}

// inParts yields the rows in parts that fit in memory, by rising key and otherwise in order.
// Unless the rows are to be kept, it frees them as soon as it can.
func (r *edgeRows) inParts(ctx context.Context, parts *spill.Parts, keys []uint32, keep bool) (iter.Seq[*edgeRows], error) {
	all := []*edgeRows{r}
	if len(parts.Sizes) > 1 {
		var err error
		if all, err = r.split(ctx, parts, keys); err != nil {
			return nil, err
		}
		if !keep {
			r.free()
		}
	}
	return func(yield func(*edgeRows) bool) {
		for _, part := range all {
			if !yield(part) {
				return
			}
			if part != r || !keep {
				part.free()
			}
		}
	}, nil
}

// groupRows is the size from which a part's columns outgrow the processor's cache.
const groupRows = 1 << 18

// grouped returns a part with the rows whose keys are near brought together, and otherwise in order. Properties are
// read in order of key, and fetching each from anywhere in a large column costs several times this pass.
func (r *edgeRows) grouped(keys []uint32) *edgeRows {
	if len(keys) < groupRows || len(r.Columns) == 0 || slices.IsSorted(keys) || slices.ContainsFunc(r.Columns, (*records.Column).IsSparse) {
		return r
	}
	const groups = 256
	least, shift := slices.Min(keys), 0
	for span := slices.Max(keys) - least; span>>shift >= groups; {
		shift++
	}
	var next [groups + 1]uint32
	for _, key := range keys {
		next[(key-least)>>shift+1]++
	}
	for group := range groups {
		next[group+1] += next[group]
	}
	places := make([]uint32, len(keys))
	for row, key := range keys {
		places[row] = next[(key-least)>>shift]
		next[(key-least)>>shift]++
	}
	g := &edgeRows{onlyType: r.onlyType, Properties: records.Properties{Columns: make([]*records.Column, len(r.Columns))}}
	steps := []func(){
		func() { g.sources = records.Moved(r.sources, places) },
		func() { g.targets, g.types = records.Moved(r.targets, places), records.Moved(r.types, places) },
	}
	for i, column := range r.Columns {
		steps = append(steps, func() { g.Columns[i] = column.Moved(places) })
	}
	_ = runAll(context.Background(), steps)
	return g
}

// typesIn lists the types that the rows have.
func (r *edgeRows) typesIn() (types []storage.TypeID) {
	if r.types == nil {
		return []storage.TypeID{r.onlyType}
	}
	used := make([]bool, slices.Max(r.types)+1)
	for _, t := range r.types {
		used[t] = true
	}
	for t := range used {
		if used[t] {
			types = append(types, storage.TypeID(t))
		}
	}
	return types
}
