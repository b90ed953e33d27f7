package function

import (
	"math"

	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Comparer tells whether a [Comparison] is true. It settles the common pairs of numbers, moments and nodes by itself.
type Comparer struct {
	general func(a, b value.Value) value.Value
	// outcomes holds 1 where the comparison is true: if either is NaN, and if a is less than, greater than or equal to b.
	outcomes [4]uint64
	floats   floatPair
}

// NewComparer returns the comparer of an operator that has a [Comparison].
func NewComparer(op ast.Op) *Comparer {
	c := &Comparer{general: Comparison(op)}
	zero, one, nan := value.Float(0), value.Float(1), value.Float(math.NaN())
	for i, pair := range [...][2]value.Value{{nan, zero}, {zero, one}, {one, zero}, {zero, zero}} {
		c.outcomes[i] = c.general(pair[0], pair[1]).Bits()
	}
	return c
}

// outcome indexes [Comparer.outcomes] without a branch, since a filter's answers are hard to predict.
func outcome[T int64 | float64](a, b T) uint64 {
	return uint64(bit.Of(a <= b)|bit.Of(a >= b)<<1) & 3
}

// byBits reports whether values of two kinds can be compared as integers. Nodes are only equal or not.
func (c *Comparer) byBits(a, b value.Kind) bool {
	return a == b && (a == value.KindInt || a == value.KindDate || a == value.KindLocalTime || a == value.KindNode && c.outcomes[1] == c.outcomes[2])
}

// Holds reports whether the comparison is true, rather than false or null.
func (c *Comparer) Holds(a, b value.Value) bool {
	switch {
	case c.byBits(a.Kind(), b.Kind()):
		return c.outcomes[outcome(a.Int(), b.Int())] != 0
	case a.Kind() == b.Kind() && a.Kind().IsMoment():
		return c.outcomes[outcome(int64(value.Order(a, b)), 0)] != 0
	case exactFloat(a) && exactFloat(b):
		return c.outcomes[outcome(a.Float(), b.Float())] != 0
	}
	return c.general(a, b).Bool()
}

func exactFloat(v value.Value) bool {
	return v.Kind() == value.KindFloat || v.Kind() == value.KindInt && fitsFloat(v.Int())
}

// columns is the comparison's [Kernel].
func (c *Comparer) columns(dst, a, b *value.Column) bool {
	if c.byBits(a.Kind, b.Kind) {
		c.integers(dst.SetWords(value.KindBool, len(a.Words)), a.Words, b.Words)
		return true
	}
	if a.Kind == b.Kind && a.Kind.IsMoment() {
		c.moments(dst.SetWords(value.KindBool, len(a.Words)), a, b)
		return true
	}
	x, y, ok := c.floats.of(a, b)
	if ok {
		c.floatingPoint(dst.SetWords(value.KindBool, len(x)), x, y)
	}
	return ok
}

// floatingPoint makes one test for each row, as integers does. It negates only equality, since NaN fails every order.
func (c *Comparer) floatingPoint(truths, x, y []uint64) {
	less, greater, equal := c.outcomes[1], c.outcomes[2], c.outcomes[3]
	if greater > less {
		x, y = y, x
	}
	x, y = x[:len(truths)], y[:len(truths)]
	switch {
	case less == greater:
		for i := range truths {
			truths[i] = uint64(bit.Of(math.Float64frombits(x[i]) == math.Float64frombits(y[i]))) ^ less
		}
	case equal == 0:
		for i := range truths {
			truths[i] = uint64(bit.Of(math.Float64frombits(x[i]) < math.Float64frombits(y[i])))
		}
	default:
		for i := range truths {
			truths[i] = uint64(bit.Of(math.Float64frombits(x[i]) <= math.Float64frombits(y[i])))
		}
	}
}

// moments compares the words, and then mends the few rows that those do not settle: one instant in two zones, and
// instants of different eras.
func (c *Comparer) moments(truths []uint64, a, b *value.Column) {
	c.integers(truths, a.Words, b.Words)
	x, y, xShapes, yShapes := a.Words[:len(truths)], b.Words[:len(truths)], a.Shapes[:len(truths)], b.Shapes[:len(truths)]
	for i := range truths {
		if x[i] == y[i] || xShapes[i].Era() != yShapes[i].Era() {
			truths[i] = uint64(bit.Of(c.Holds(a.At(i), b.At(i))))
		}
	}
}

// integers makes one test for each row: every comparison is equality or less-than, perhaps swapped or negated.
func (c *Comparer) integers(truths, x, y []uint64) {
	less, greater, equal := c.outcomes[1], c.outcomes[2], c.outcomes[3]
	if less == equal {
		x, y = y, x
	}
	x, y = x[:len(truths)], y[:len(truths)]
	if less == greater {
		for i := range truths {
			truths[i] = uint64(bit.Of(x[i] == y[i])) ^ less
		}
		return
	}
	for i := range truths {
		truths[i] = uint64(bit.Of(int64(x[i]) < int64(y[i]))) ^ equal
	}
}
