package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// batchFilter applies the leading conditions that are vectors to whole batches. byRow is the filter of single rows.
func (m *machine) batchFilter(conditions []*sema.Expr, l layout, byRow sink, next stage) batchSink {
	var tests []func(*batch) bool
	for ; len(conditions) > 0; conditions = conditions[1:] {
		test := m.batchTest(conditions[0], l)
		if test == nil {
			break
		}
		tests = append(tests, test)
	}
	if len(tests) == 0 {
		return nil
	}
	if len(conditions) > 0 {
		next = stage{push: m.filter(&sema.Filter{Conditions: conditions}, next).push}
	}
	rest, oneByOne := m.feed(next, l), m.feed(stage{push: byRow}, l)
	return func(b *batch) bool {
		for _, test := range tests {
			if !test(b) {
				return oneByOne(b)
			} else if len(b.Nodes) == 0 {
				return true
			}
		}
		return rest(b)
	}
}

// batchTest compiles a condition to what drops the rows that fail it, or reports that it cannot. It may return nil.
func (m *machine) batchTest(e *sema.Expr, l layout) func(*batch) bool {
	condition := m.vector(e, l)
	if condition == nil {
		return nil
	}
	var scratch value.Column
	settle := m.byBounds(e, l)
	return func(b *batch) bool {
		if settle != nil && settle(b) {
			return true
		}
		kept := truths(condition(b), &scratch)
		if kept != nil {
			b.keep(kept)
		}
		return kept != nil
	}
}

// truths returns a word for each row of a condition, 1 where it is true, or nil unless it gave booleans and nulls.
func truths(condition, scratch *value.Column) []uint64 {
	if condition == nil {
		return nil
	}
	if condition.Kind == value.KindBool {
		return condition.Words
	}
	words := scratch.SetWords(value.KindBool, condition.Len())
	for row := range words {
		v := condition.At(row)
		words[row] = v.Bits()
		if !value.TypeBool.Accepts(v.Kind()) {
			return nil
		}
	}
	return words
}

// byBounds compiles a condition such as n.id > 5 to what keeps or drops a whole batch from the least and greatest
// values that its chunk can hold. That often works where a property rises with the nodes' numbers, as ids and times
// do. For any other condition it returns nil.
func (m *machine) byBounds(e *sema.Expr, l layout) func(*batch) (settled bool) {
	if !slices.Contains([]ast.Op{ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual}, e.Op) {
		return nil
	}
	for side, property := range e.Args {
		other := e.Args[1-side]
		if property.Kind != sema.Property || !property.Args[0].Is(l.node) || other.Reads(l.node, l.rel, l.neighbor) {
			continue
		}
		key := &m.names.keys.of(property.Name)[0]
		var limit value.Value
		compute := m.oncePerRun(other, m.expr(other))
		attempt := func() { limit = compute() }
		m.resets = append(m.resets, func() { limit = value.Null })
		c := function.NewComparer(e.Op)
		holds := func(bound value.Value) bool {
			pair := [2]value.Value{bound, limit}
			return c.Holds(pair[side], pair[1-side])
		}
		return func(b *batch) bool {
			low, high, known := m.tx.NodePropertyBounds(b.Nodes[0], b.Nodes[len(b.Nodes)-1], *key)
			if !known || abort.Catch(attempt) != nil || holds(low) != holds(high) {
				return false
			}
			m.Notices.ReadEach(b.Nodes, *key)
			if !holds(low) {
				b.Reset()
			}
			return true
		}
	}
	return nil
}
