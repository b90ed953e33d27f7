package function

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func bothIntegers(a, b value.Value) bool {
	return a.Kind() == value.KindInt && b.Kind() == value.KindInt
}

func bothNumbers(a, b value.Value) bool { return a.IsNumber() && b.IsNumber() }

// notNumbers is the outcome of arithmetic on anything but two numbers.
func notNumbers(op ast.Op, a, b value.Value) (value.Value, error) {
	if a.IsNull() || b.IsNull() {
		return value.Null, nil
	}
	if a.Kind().IsTemporal() || b.Kind().IsTemporal() {
		return temporalArithmetic(op, a, b)
	}
	return value.Null, badOperands(op, a, b)
}

func overflow(op ast.Op, a, b value.Value) (value.Value, error) {
	return value.Null, diag.New(diag.Arithmetic, "IntegerOverflow", "%s %s %s does not fit in a 64-bit integer", a, op, b)
}

func divisionByZero() (value.Value, error) {
	return value.Null, diag.New(diag.Arithmetic, "DivisionByZero", "division of an integer by zero")
}

func add(env *Env, a, b value.Value) (value.Value, error) {
	switch {
	case bothIntegers(a, b):
		sum := a.Int() + b.Int()
		if (sum^a.Int())&(sum^b.Int()) < 0 {
			return overflow(ast.Add, a, b)
		}
		return value.Int(sum), nil
	case bothNumbers(a, b):
		return value.Float(a.Float() + b.Float()), nil
	case a.IsNull() || b.IsNull():
		return value.Null, nil
	case a.Kind() == value.KindList || b.Kind() == value.KindList:
		return concatenate(env, asList(a), asList(b))
	case (a.Kind() == value.KindString || b.Kind() == value.KindString) && printable.Accepts(a.Kind()) && printable.Accepts(b.Kind()):
		left, right := a.Plain(), b.Plain()
		if err := env.reserve(uint64(len(left)+len(right)), 1); err != nil {
			return value.Null, err
		}
		return value.String(left + right), nil
	}
	return notNumbers(ast.Add, a, b)
}

func asList(v value.Value) []value.Value {
	if v.Kind() == value.KindList {
		return v.List()
	}
	return []value.Value{v}
}

func concatenate(env *Env, a, b []value.Value) (value.Value, error) {
	if err := env.reserve(uint64(len(a)+len(b)), valueBytes); err != nil {
		return value.Null, err
	}
	joined := value.List(slices.Concat(a, b))
	_, err := env.Admit(joined)
	return joined, err
}

func subtract(_ *Env, a, b value.Value) (value.Value, error) {
	switch {
	case bothIntegers(a, b):
		difference := a.Int() - b.Int()
		if (a.Int()^b.Int())&(a.Int()^difference) < 0 {
			return overflow(ast.Subtract, a, b)
		}
		return value.Int(difference), nil
	case bothNumbers(a, b):
		return value.Float(a.Float() - b.Float()), nil
	}
	return notNumbers(ast.Subtract, a, b)
}

func multiply(_ *Env, a, b value.Value) (value.Value, error) {
	switch {
	case bothIntegers(a, b):
		x, y := a.Int(), b.Int()
		small := x == int64(int32(x)) && y == int64(int32(y)) // spares the division
		if !small && x != 0 && (x*y/x != y || x == -1 && y == math.MinInt64) {
			return overflow(ast.Multiply, a, b)
		}
		return value.Int(x * y), nil
	case bothNumbers(a, b):
		return value.Float(a.Float() * b.Float()), nil
	}
	return notNumbers(ast.Multiply, a, b)
}

func divide(_ *Env, a, b value.Value) (value.Value, error) {
	switch {
	case !bothNumbers(a, b):
		return notNumbers(ast.Divide, a, b)
	case !bothIntegers(a, b):
		return value.Float(a.Float() / b.Float()), nil
	case b.Int() == 0:
		return divisionByZero()
	case b.Int() == -1 && a.Int() == math.MinInt64:
		return overflow(ast.Divide, a, b)
	}
	return value.Int(a.Int() / b.Int()), nil
}

func modulo(_ *Env, a, b value.Value) (value.Value, error) {
	switch {
	case !bothNumbers(a, b):
		return notNumbers(ast.Modulo, a, b)
	case !bothIntegers(a, b):
		return value.Float(math.Mod(a.Float(), b.Float())), nil
	case b.Int() == 0:
		return divisionByZero()
	}
	return value.Int(a.Int() % b.Int()), nil
}

func power(_ *Env, a, b value.Value) (value.Value, error) {
	if !bothNumbers(a, b) {
		return notNumbers(ast.Power, a, b)
	}
	return value.Float(math.Pow(a.Float(), b.Float())), nil
}

func negate(v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.KindNull:
		return v, nil
	case value.KindInt:
		return subtract(nil, value.Int(0), v)
	case value.KindFloat:
		return value.Float(-v.Float()), nil
	case value.KindDuration:
		return value.Duration(v.Duration().Negated()), nil
	default:
		return value.Null, diag.New(diag.Type, "InvalidArgumentType", "cannot apply - to %s", v.Kind())
	}
}
