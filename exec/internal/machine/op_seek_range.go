package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// rangeNodes is the nodes that a scan can limit itself to.
type rangeNodes struct {
	nodes []storage.NodeID
	found bool // otherwise there are too many to be worth listing
}

// rangeLister compiles the listing of a range or a prefix, which may be nil.
func (m *machine) rangeLister(op *plan.Seek) func() rangeNodes {
	const scannedForOneSought = 40
	if op == nil {
		return func() rangeNodes { return rangeNodes{} }
	}
	var nodes []storage.NodeID
	ranges := m.ranges(op)
	return func() rangeNodes {
		nodes = nodes[:0]
		most := m.tx.NodeCount()/scannedForOneSought + 4
		for _, r := range ranges() {
			m.noteSeek(op, r.Leading, r.From)
			m.noteSeek(op, r.Leading, r.To)
			if m.tx.EstimateRange(op.Index.Name, r) > most {
				return rangeNodes{}
			}
			for _, node := range m.tx.SeekNodes(op.Index.Name, r) {
				m.Poll()
				nodes = append(nodes, node)
				if len(nodes) > most {
					return rangeNodes{}
				}
			}
		}
		return rangeNodes{sortedSet(nodes), true}
	}
}

// ranges compiles a seek's question to the parts of its index that hold the answers. They are in order and apart.
func (m *machine) ranges(op *plan.Seek) func() []storage.Range {
	lower, upper := m.optionalExpr(op.Value), m.optionalExpr(op.Upper)
	leading := m.leadingValues(op)
	var ranges []storage.Range
	return func() []storage.Range {
		fixed, possible := leading()
		from, to := lower(), upper()
		ranges = ranges[:0]
		switch {
		case !possible, op.Value != nil && from.IsNull(), op.Upper != nil && to.IsNull():
		case op.Kind == plan.Range:
			ranges = append(ranges, storage.Range{Leading: fixed, From: from, To: to, Closed: op.IncludesUpper})
		case op.Kind == plan.Prefix:
			if from.Kind() == value.KindString {
				ranges = append(ranges, storage.Range{Leading: fixed, From: from, To: pastPrefix(from.Text())})
			}
		default:
			for _, v := range m.soughtValues(op, from) {
				ranges = append(ranges, storage.Range{Leading: fixed, From: v, To: v, Closed: true})
			}
		}
		return ranges
	}
}

// optionalExpr compiles an expression that gives null if it is absent.
func (m *machine) optionalExpr(e *sema.Expr) expr {
	if e == nil {
		return func() value.Value { return value.Null }
	}
	return m.expr(e)
}

// soughtValues returns, in order and once each, the values that can satisfy = or IN.
func (m *machine) soughtValues(op *plan.Seek, given value.Value) []value.Value {
	values := []value.Value{given}
	if op.Kind == plan.AnyOf {
		values = slices.SortedFunc(slices.Values(m.choices(op, given)), value.Order)
	}
	return slices.CompactFunc(slices.DeleteFunc(values, equalsNothing), value.Equivalent)
}

// pastPrefix returns the first string after all those that start with prefix, or null if there is none.
func pastPrefix(prefix string) value.Value {
	for last, b := range slices.Backward([]byte(prefix)) {
		if b < 0xff {
			return value.String(string(append([]byte(prefix[:last]), b+1)))
		}
	}
	return value.Null
}
