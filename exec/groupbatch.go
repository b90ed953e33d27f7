package exec

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// batchGrouping gives whole batches to a grouping whose keys and arguments are all vectors.
type batchGrouping struct {
	*grouping
	keys, args []vector // an aggregate that counts rows has no argument
	columns    [][]value.Value
	numbers    []int32 // the group of each row
}

// smallKeys bounds the integers, such as the labels of communities, whose groups are found without hashing.
const smallKeys = 1 << 16

func (g *grouping) batched(l layout) batchSink {
	b := &batchGrouping{grouping: g, args: make([]vector, len(g.adders)), columns: make([][]value.Value, len(g.key))}
	b.keys = collect(g.op.Keys, func(key sema.Binding) vector { return g.vector(key.Expr, l) })
	for i, aggregate := range g.op.Aggregates {
		if e := aggregate.Expr; !g.op.CountsRows(e) {
			if b.args[i] = g.vector(e.Args[0], l); b.args[i] == nil || len(e.Args) > 1 {
				return nil
			}
		}
	}
	if slices.ContainsFunc(b.keys, func(key vector) bool { return key == nil }) {
		return nil
	}
	return b.take
}

func (b *batchGrouping) take(rows *batch) bool {
	b.numbers = slices.Grow(b.numbers[:0], len(rows.Nodes))[:len(rows.Nodes)]
	for i, key := range b.keys {
		b.columns[i] = key(rows)
	}
	if len(b.keys) > 0 {
		b.findGroups()
	}
	for i, arg := range b.args {
		switch counter := b.aggregates[i].counter; {
		case arg != nil:
			b.addAll(i, arg(rows))
		case len(b.keys) == 0:
			counter.AddRows(0, int64(len(b.numbers)))
		default:
			counter.AddEach(b.numbers)
		}
	}
	return true
}

func (b *batchGrouping) addAll(i int, values []value.Value) {
	mask, state, source := spread(values), &b.aggregates[i], b.op.Aggregates[i].Expr
	plain := !source.Flag && !b.functions[i].Retains
	for row, group := range b.numbers {
		switch v := values[row&mask]; {
		case plain:
			if err := state.Add(int(group), v, value.Null); err != nil {
				b.fail(source.Source, err)
			}
		case !source.Flag || len(b.keys) > 0 || !state.metBefore(v):
			b.add(i, int(group), v, value.Null)
		}
	}
}

func (s *aggregateState) metBefore(v value.Value) (met bool) {
	if v.Kind() == value.KindInt && v.Bits() < smallKeys {
		if missing := int(v.Bits()) + 1 - len(s.met); missing > 0 {
			s.met = append(s.met, make([]bool, missing)...)
		}
		met, s.met[v.Bits()] = s.met[v.Bits()], true
	}
	return met
}

func (b *batchGrouping) findGroups() {
	numbers, first, small := b.numbers, b.columns[0], b.small
	mask := spread(first)
	for row := range numbers {
		v := &first[row&mask]
		if v.Kind() == value.KindInt && v.Bits() < uint64(len(small)) && small[v.Bits()] != 0 {
			numbers[row] = small[v.Bits()] - 1
			continue
		}
		if row > 0 && b.repeats(row) {
			numbers[row] = numbers[row-1]
			continue
		}
		for i, column := range b.columns {
			b.key[i] = column[row&spread(column)]
		}
		numbers[row] = int32(b.number(b.key))
		if len(b.key) == 1 && v.Kind() == value.KindInt && v.Bits() < smallKeys {
			small = append(small, make([]int32, max(int(v.Bits())+1-len(small), 0))...)
			small[v.Bits()] = numbers[row] + 1
		}
	}
	b.small = small
}

// repeats reports whether a row plainly has the key of the row before, as the rows of one node often do.
func (b *batchGrouping) repeats(row int) bool {
	for _, column := range b.columns {
		if len(column) > 1 && !value.Aliased(column[row], column[row-1]) {
			return false
		}
	}
	return true
}
