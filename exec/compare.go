package exec

import (
	"math"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// comparer tells whether a comparison is true. It settles the common pairs of numbers and nodes by itself.
type comparer struct {
	general func(a, b value.Value) value.Value
	// outcomes holds 1 where the comparison is true: if either is NaN, and if a is less than, greater than or equal to b.
	outcomes [4]uint8
}

func newComparer(op ast.Op) *comparer {
	c := &comparer{general: function.Comparison(op)}
	zero, one := value.Float(0), value.Float(1)
	nan := value.Float(math.NaN())
	for i, pair := range [...][2]value.Value{{nan, zero}, {zero, one}, {one, zero}, {zero, zero}} {
		c.outcomes[i] = bit(c.general(pair[0], pair[1]).Bool())
	}
	return c
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// outcome indexes [comparer.outcomes] without a branch, since a filter's answers are hard to predict.
func outcome[T int64 | float64](a, b T) uint8 { return (bit(a <= b) | bit(a >= b)<<1) & 3 }

func (c *comparer) holds(a, b value.Value) uint8 {
	switch kind := a.Kind(); {
	case kind == b.Kind() && (kind == value.KindInt || kind == value.KindNode && c.outcomes[1] == c.outcomes[2]):
		return c.outcomes[outcome(a.Int(), b.Int())]
	case exactFloat(a) && exactFloat(b):
		return c.outcomes[outcome(a.Float(), b.Float())]
	}
	return bit(c.general(a, b).Bool())
}

func exactFloat(v value.Value) bool {
	return v.Kind() == value.KindFloat || v.Kind() == value.KindInt && v.Int() == v.Int()<<11>>11
}

// choose returns the rows for which the comparison of two vectors holds. rows has a place for each.
func (c *comparer) choose(rows []uint32, left, right []value.Value) []uint32 {
	count, leftMask, rightMask, outcomes := 0, spread(left), spread(right), c.outcomes
	for row := range rows {
		a, b := &left[row&leftMask], &right[row&rightMask]
		rows[count] = uint32(row)
		switch {
		case a.Kind() == value.KindInt && b.Kind() == value.KindInt:
			count += int(outcomes[outcome(a.Int(), b.Int())])
		case a.Kind() == value.KindFloat && exactFloat(*b):
			count += int(outcomes[outcome(a.Float(), b.Float())])
		default:
			count += int(c.holds(*a, *b))
		}
	}
	return rows[:count]
}
