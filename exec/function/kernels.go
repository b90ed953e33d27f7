package function

import (
	"math"
	"math/bits"
	"strings"

	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Kernel applies an operator to whole columns. It reports false if it cannot be sure of giving what
// [BinaryOperator.Apply] would give for each row, as when an integer is large enough to overflow.
type Kernel = func(dst, a, b *value.Column) bool

// KernelOf returns an operator's kernel, for use by one goroutine, or nil if it has none.
func KernelOf(op ast.Op) Kernel {
	switch op {
	case ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Modulo:
		var floats floatPair
		return func(dst, a, b *value.Column) bool {
			if a.Kind == value.KindInt && b.Kind == value.KindInt {
				return integerArithmetic(op, dst.SetWords(value.KindInt, len(a.Words)), a.Words, b)
			}
			x, y, ok := floats.of(a, b)
			return ok && floatArithmetic(op, dst.SetWords(value.KindFloat, len(x)), x, y)
		}
	case ast.Equal, ast.NotEqual, ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual:
		return NewComparer(op).columns
	case ast.StartsWith:
		return stringKernel(strings.HasPrefix)
	case ast.EndsWith:
		return stringKernel(strings.HasSuffix)
	case ast.Contains:
		return stringKernel(strings.Contains)
	case ast.And, ast.Or:
		return func(dst, a, b *value.Column) bool {
			return a.Kind == value.KindBool && b.Kind == value.KindBool && logicalColumns(op, dst.SetWords(value.KindBool, len(a.Words)), a.Words, b.Words)
		}
	default:
		return nil
	}
}

// integerArithmetic takes operands of 32 bits, on which nothing overflows.
func integerArithmetic(op ast.Op, dst, a []uint64, right *value.Column) bool {
	const bias = 1 << 31
	a, b := a[:len(dst)], right.Words[:len(dst)]
	var seen uint64
	switch op {
	case ast.Add:
		for i := range dst {
			dst[i], seen = a[i]+b[i], seen|(a[i]+bias)|(b[i]+bias)
		}
	case ast.Subtract:
		for i := range dst {
			dst[i], seen = a[i]-b[i], seen|(a[i]+bias)|(b[i]+bias)
		}
	case ast.Multiply:
		for i := range dst {
			dst[i], seen = a[i]*b[i], seen|(a[i]+bias)|(b[i]+bias)
		}
	default:
		return right.Repeats && divideIntegers(op, dst, a, b[0])
	}
	return seen>>32 == 0
}

// divideIntegers multiplies by the divisor's reciprocal, 64 bits of which give exact results for operands of 32.
func divideIntegers(op ast.Op, dst, a []uint64, divisor uint64) bool {
	if divisor < 2 || divisor>>32 != 0 {
		return false
	}
	var seen uint64
	dst, reciprocal := dst[:len(a)], math.MaxUint64/divisor+1
	if op == ast.Divide {
		for i, x := range a {
			dst[i], _ = bits.Mul64(x, reciprocal)
			seen |= x
		}
	} else {
		for i, x := range a {
			dst[i], _ = bits.Mul64(x*reciprocal, divisor) // x*reciprocal is the fraction that the division leaves
			seen |= x
		}
	}
	return seen>>32 == 0
}

func floatArithmetic(op ast.Op, dst, a, b []uint64) bool {
	each := func(apply func(x, y float64) float64) {
		for i := range dst {
			dst[i] = math.Float64bits(apply(math.Float64frombits(a[i]), math.Float64frombits(b[i])))
		}
	}
	switch op {
	case ast.Add:
		each(func(x, y float64) float64 { return x + y })
	case ast.Subtract:
		each(func(x, y float64) float64 { return x - y })
	case ast.Multiply:
		each(func(x, y float64) float64 { return x * y })
	case ast.Divide:
		each(func(x, y float64) float64 { return x / y })
	default:
		each(math.Mod)
	}
	return true
}

func logicalColumns(op ast.Op, dst, a, b []uint64) bool {
	var trueAlone uint64
	if op == ast.Or {
		trueAlone = 1
	}
	for i := range dst {
		dst[i] = (a[i] + b[i] + trueAlone) / 2
	}
	return true
}

func stringKernel(test func(s, part string) bool) Kernel {
	return func(dst, a, b *value.Column) bool {
		if a.Kind != value.KindNull || b.Kind != value.KindNull {
			return false
		}
		truths := dst.SetWords(value.KindBool, len(a.Values))
		for i := range truths {
			s, part := &a.Values[i], &b.Values[i]
			if s.Kind() != value.KindString || part.Kind() != value.KindString {
				return false
			}
			truths[i] = uint64(bit.Of(test(s.Text(), part.Text())))
		}
		return true
	}
}

// floatPair views two columns of numbers, not both of integers, as floats.
type floatPair struct {
	converted value.Column
	repeats   bool // converted has only copies of the integer repeated, and so serves the next batch too
	repeated  uint64
}

// of reports false for any other columns, or if a float cannot hold one of the integers.
func (p *floatPair) of(a, b *value.Column) (x, y []uint64, ok bool) {
	switch {
	case a.Kind == value.KindInt && b.Kind == value.KindFloat:
		y, x, ok = p.of(b, a)
		return x, y, ok
	case a.Kind == value.KindFloat && b.Kind == value.KindInt:
		if known := p.converted.Words; b.Repeats && p.repeats && len(known) >= len(b.Words) && b.Words[0] == p.repeated {
			return a.Words, known[:len(b.Words)], true
		}
		y, p.repeats = p.converted.SetWords(value.KindFloat, len(b.Words)), false
		for i, word := range b.Words {
			y[i] = math.Float64bits(float64(int64(word)))
			if !fitsFloat(int64(word)) {
				return nil, nil, false
			}
		}
		if b.Repeats {
			p.repeats, p.repeated = true, b.Words[0]
		}
		return a.Words, y, true
	}
	return a.Words, b.Words, a.Kind == value.KindFloat && b.Kind == value.KindFloat
}

func fitsFloat(i int64) bool { return i == i<<11>>11 }
