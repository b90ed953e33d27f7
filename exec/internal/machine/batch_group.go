package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// batchGrouping gives whole batches to a grouping whose keys and arguments are all vectors.
type batchGrouping struct {
	*grouping
	keys, args             []vector // an aggregate that counts rows has no argument
	keyColumns, argColumns []*value.Column
	oneByOne               batchSink

	// perNode is set if the keys depend only on a node that has many rows. They are then computed for heads, which
	// has each node once.
	perNode bool
	heads   batch

	flatKeys []value.Value
	numbers  []int32 // the group of each row
}

// smallKeys bounds the integers, such as the labels of communities, whose groups are found without hashing.
// So are those of dates from 1970 to 2149, whose bits are as small.
const smallKeys = 1 << 16

func (g *grouping) batched(l layout) batchSink {
	b := &batchGrouping{grouping: g, oneByOne: g.feed(stage{push: g.push}, l), perNode: l.rel != sema.NoSlot}
	for _, key := range g.op.Keys {
		b.keys = append(b.keys, g.vector(key.Expr, l))
		b.perNode = b.perNode && !key.Expr.Reads(l.rel, l.neighbor)
	}
	for _, aggregate := range g.op.Aggregates {
		if e := aggregate.Expr; len(e.Args) > 1 {
			return nil
		} else if !g.op.CountsRows(e) {
			b.args = append(b.args, g.vector(e.Args[0], l))
		}
	}
	if anyMissing(b.keys) || anyMissing(b.args) {
		return nil
	}
	b.keyColumns, b.argColumns = make([]*value.Column, len(b.keys)), make([]*value.Column, len(b.args))
	return b.take
}

func (b *batchGrouping) take(rows *batch) bool {
	b.numbers = slices.Grow(b.numbers[:0], len(rows.Nodes))[:len(rows.Nodes)]
	if !evaluateVectors(b.argColumns, b.args, rows) || len(b.keys) > 0 && !b.findGroups(rows) {
		return b.oneByOne(rows)
	}
	columns := b.argColumns
	for i, aggregate := range b.op.Aggregates {
		switch counter := b.aggregates[i].counter; {
		case !b.op.CountsRows(aggregate.Expr):
			b.addAll(i, columns[0])
			columns = columns[1:]
		case len(b.keys) == 0:
			counter.AddRows(0, int64(len(b.numbers)))
		default:
			counter.AddEach(b.numbers)
		}
	}
	return true
}

func (b *batchGrouping) addAll(i int, column *value.Column) {
	state, distinct := &b.aggregates[i], b.op.Aggregates[i].Expr.Distinct
	if whole, ok := state.Aggregator.(function.ColumnAdder); ok && !distinct && whole.AddColumn(b.numbers, column) {
		return
	}
	if column.Kind == value.KindNode && b.countsDistinct(i) {
		for _, node := range column.Words {
			b.countNode(i, value.NodeID(node))
		}
		return
	}
	for row, group := range b.numbers {
		if v := column.At(row); !distinct || len(b.keys) > 0 || !state.markSmall(v) {
			b.add(i, int(group), v, value.Null)
		}
	}
}

// admitsSmall reports whether a table of small keys can take a kind. The first integer or date settles which it holds.
func admitsSmall(held *value.Kind, kind value.Kind) bool {
	if *held == value.KindNull && (kind == value.KindInt || kind == value.KindDate) {
		*held = kind
	}
	return *held == kind && kind != value.KindNull
}

func (s *aggregateState) markSmall(v value.Value) (met bool) {
	if v.Bits() < smallKeys && admitsSmall(&s.smallKind, v.Kind()) {
		s.seenSmall = append(s.seenSmall, make([]bool, max(int(v.Bits())+1-len(s.seenSmall), 0))...)
		met, s.seenSmall[v.Bits()] = s.seenSmall[v.Bits()], true
	}
	return met
}

// findGroups sets the numbers, or reports that the keys could not be computed.
func (b *batchGrouping) findGroups(rows *batch) bool {
	keyed := rows
	if b.perNode {
		b.heads.Nodes = firstOfRuns(append(b.heads.Nodes[:0], rows.Nodes...))
		keyed = &b.heads
	}
	if !evaluateVectors(b.keyColumns, b.keys, keyed) {
		return false
	}
	numbers := b.numbers[:len(keyed.Nodes)]
	if len(b.keys) > 1 || !b.numberSmallKeys(numbers, b.keyColumns[0]) {
		b.numberKeys(numbers)
	}
	for row, head := len(rows.Nodes)-1, len(numbers)-1; row > head; row-- { // from the end, so that no head is lost
		b.numbers[row] = numbers[head]
		head -= bit.Of(rows.Nodes[row] != rows.Nodes[row-1])
	}
	return true
}

// firstOfRuns is [slices.Compact] without a branch, since the length of a run is hard to predict.
func firstOfRuns(nodes []uint32) []uint32 {
	last, previous := 0, nodes[0]
	for _, node := range nodes {
		last += bit.Of(node != previous)
		nodes[last], previous = node, node
	}
	return nodes[:last+1]
}

// numberSmallKeys gives up at a key that is not small.
func (b *batchGrouping) numberSmallKeys(numbers []int32, column *value.Column) bool {
	if b.op.InRuns || !admitsSmall(&b.smallKind, column.Kind) {
		return false
	}
	for row, key := range column.Words {
		if key >= uint64(len(b.small)) || b.small[key] == 0 {
			if key >= smallKeys {
				return false
			}
			b.key[0] = column.At(row)
			b.small = append(b.small, make([]int32, max(int(key)+1-len(b.small), 0))...)
			b.small[key] = int32(b.number(b.key)) + 1
		}
		numbers[row] = b.small[key] - 1
	}
	return true
}

func (b *batchGrouping) numberKeys(numbers []int32) {
	for from := 0; from < len(numbers); from += charged.ChunkRows {
		to := min(from+charged.ChunkRows, len(numbers))
		b.flatKeys = b.flatKeys[:0]
		for row := from; row < to; row++ {
			for _, column := range b.keyColumns {
				b.flatKeys = append(b.flatKeys, column.At(row))
			}
		}
		b.numberAll(numbers[from:to], b.flatKeys)
	}
}
