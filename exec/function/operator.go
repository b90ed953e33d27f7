package function

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// BinaryFunc applies an operator to two values.
type BinaryFunc = func(env *Env, a, b value.Value) (value.Value, error)

// BinaryOperator declares an operator of two operands.
type BinaryOperator struct {
	// Left and Right are the operands' types. An operand that cannot have its type is a compile-time error.
	Left, Right value.Type
	// Result is the widest type of the result; [ResultType] is more exact.
	Result value.Type
	Apply  BinaryFunc
}

// UnaryOperator declares an operator of one operand.
type UnaryOperator struct {
	Operand, Result value.Type
	Apply           func(value.Value) (value.Value, error)
}

const (
	anything = value.TypeAny
	boolean  = value.TypeBool
	integer  = value.TypeInt
	float    = value.TypeFloat
	number   = value.TypeNumber
	text     = value.TypeString
	list     = value.TypeList
	entity   = value.TypeEntity
	keyed    = value.TypeKeyed
	moment   = value.TypeMoment
	duration = value.TypeDuration
	// quantity is what can be scaled and summed.
	quantity = number | duration
)

// Binary returns the declaration of a binary operator. A caller may skip the right operand of AND and OR when the
// left settles the answer.
func Binary(op ast.Op) BinaryOperator {
	switch op {
	case ast.And:
		return BinaryOperator{boolean, boolean, boolean, connective(op, false)}
	case ast.Or:
		return BinaryOperator{boolean, boolean, boolean, connective(op, true)}
	case ast.Xor:
		return BinaryOperator{boolean, boolean, boolean, xor}
	case ast.In:
		return BinaryOperator{anything, list, boolean, in}
	case ast.Matches:
		return BinaryOperator{anything, anything, boolean, matches}
	case ast.Index:
		return BinaryOperator{anything, anything, anything, index}
	case ast.Add:
		return BinaryOperator{anything, anything, quantity | moment | text | list, add}
	case ast.Subtract:
		return BinaryOperator{quantity | moment, quantity | moment, quantity | moment, subtract}
	case ast.Multiply:
		return BinaryOperator{quantity, quantity, quantity, multiply}
	case ast.Divide:
		return BinaryOperator{quantity, number, quantity, divide}
	case ast.Modulo:
		return BinaryOperator{number, number, number, modulo}
	case ast.Power:
		return BinaryOperator{number, number, float, power}
	default:
		compare := Comparison(op)
		return BinaryOperator{anything, anything, boolean, func(_ *Env, a, b value.Value) (value.Value, error) { return compare(a, b), nil }}
	}
}

// Comparison returns the meaning of a binary operator that takes anything and cannot fail: =, <>, <, <=, >, >=,
// STARTS WITH, ENDS WITH or CONTAINS. It returns nil for the others.
func Comparison(op ast.Op) func(a, b value.Value) value.Value {
	switch op {
	case ast.Equal:
		return value.Equal
	case ast.NotEqual:
		return func(a, b value.Value) value.Value { return invert(value.Equal(a, b)) }
	case ast.Less:
		return func(a, b value.Value) value.Value { return value.Less(a, b, false) }
	case ast.LessEqual:
		return func(a, b value.Value) value.Value { return value.Less(a, b, true) }
	case ast.Greater:
		return func(a, b value.Value) value.Value { return value.Less(b, a, false) }
	case ast.GreaterEqual:
		return func(a, b value.Value) value.Value { return value.Less(b, a, true) }
	case ast.StartsWith:
		return stringTest(strings.HasPrefix)
	case ast.EndsWith:
		return stringTest(strings.HasSuffix)
	case ast.Contains:
		return stringTest(strings.Contains)
	default:
		return nil
	}
}

// Unary returns the declaration of a unary operator.
func Unary(op ast.Op) UnaryOperator {
	switch op {
	case ast.Not:
		return UnaryOperator{boolean, boolean, not}
	case ast.Negate:
		return UnaryOperator{quantity, quantity, negate}
	case ast.Plus:
		return UnaryOperator{quantity, quantity, func(v value.Value) (value.Value, error) { return multiply(nil, value.Int(1), v) }}
	default:
		return UnaryOperator{anything, boolean, func(v value.Value) (value.Value, error) {
			return value.Bool(v.IsNull() == (op == ast.IsNull)), nil
		}}
	}
}

// ResultType returns what a binary operator may give for operands of the given types.
func ResultType(op ast.Op, left, right value.Type) value.Type {
	result := Binary(op).Result
	if op == ast.Index || result&number != number {
		return result
	}
	possible := (left | right) & (text | list)
	if left&number != 0 && right&number != 0 {
		possible |= left&right&integer | (left|right)&float
	}
	if op == ast.Add || op == ast.Subtract {
		possible |= temporalSum(left, right) | temporalSum(right, left)
	} else {
		possible |= (left | right) & duration
	}
	if left == list || right == list {
		possible = list
	}
	return result & possible
}

// temporalSum is what may come of adding the second operand, as a duration, to the first.
func temporalSum(first, second value.Type) value.Type {
	if second&duration == 0 {
		return 0
	}
	return first & value.TypeTemporal
}

func badOperands(op ast.Op, a, b value.Value) *diag.Error {
	return diag.New(diag.Type, "InvalidArgumentType", "cannot apply %s to %s and %s", op, a.Kind(), b.Kind())
}

// connective is AND or OR, which differ in the operand that settles the answer.
func connective(op ast.Op, settles bool) BinaryFunc {
	return func(_ *Env, a, b value.Value) (value.Value, error) {
		switch {
		case !boolean.Accepts(a.Kind()) || !boolean.Accepts(b.Kind()):
			return value.Null, badOperands(op, a, b)
		case !a.IsNull() && a.Bool() == settles, !b.IsNull() && b.Bool() == settles:
			return value.Bool(settles), nil
		case a.IsNull() || b.IsNull():
			return value.Null, nil
		}
		return value.Bool(!settles), nil
	}
}

func xor(_ *Env, a, b value.Value) (value.Value, error) {
	if !boolean.Accepts(a.Kind()) || !boolean.Accepts(b.Kind()) {
		return value.Null, badOperands(ast.Xor, a, b)
	}
	return invert(value.Equal(a, b)), nil
}

func not(v value.Value) (value.Value, error) {
	if !boolean.Accepts(v.Kind()) {
		return value.Null, diag.New(diag.Type, "InvalidArgumentType", "cannot apply NOT to %s", v.Kind())
	}
	return invert(v), nil
}

func invert(truth value.Value) value.Value {
	if truth.IsNull() {
		return truth
	}
	return value.Bool(!truth.Bool())
}

func stringTest(test func(s, part string) bool) func(a, b value.Value) value.Value {
	return func(a, b value.Value) value.Value {
		if a.Kind() != value.KindString || b.Kind() != value.KindString {
			return value.Null
		}
		return value.Bool(test(a.Text(), b.Text()))
	}
}
