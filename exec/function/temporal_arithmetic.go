package function

import (
	"math/big"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// temporalArithmetic applies an operator to values of which one at least is a moment or a duration, and neither is null.
func temporalArithmetic(op ast.Op, a, b value.Value) (value.Value, error) {
	isDuration := func(v value.Value) bool { return v.Kind() == value.KindDuration }
	switch {
	case op == ast.Add && isDuration(b) && a.Kind().IsTemporal():
		return plusDuration(a, b.Duration())
	case op == ast.Add && isDuration(a) && b.Kind().IsTemporal():
		return plusDuration(b, a.Duration())
	case op == ast.Subtract && isDuration(b) && a.Kind().IsTemporal():
		return plusDuration(a, b.Duration().Negated())
	case op == ast.Multiply && isDuration(a) && b.IsNumber():
		return multiplyDuration(a.Duration(), b)
	case op == ast.Multiply && isDuration(b) && a.IsNumber():
		return multiplyDuration(b.Duration(), a)
	case op == ast.Divide && isDuration(a) && b.IsNumber():
		return divideDuration(a.Duration(), b)
	}
	err := badOperands(op, a, b)
	if op == ast.Subtract && a.Kind().IsMoment() && b.Kind().IsMoment() {
		return value.Null, err.WithHint("write duration.between(from, to), or duration.inDays or duration.inSeconds")
	}
	if (op == ast.Add || op == ast.Subtract) && b.IsNumber() {
		return value.Null, err.WithHint("give the number a unit, as in duration({days: %s})", b)
	}
	return value.Null, err
}

func asDuration(d temporal.Duration, err error) (value.Value, error) {
	if err != nil {
		return value.Null, err
	}
	return value.Duration(d), nil
}

func plusDuration(v value.Value, d temporal.Duration) (value.Value, error) {
	if v.Kind() == value.KindDuration {
		return asDuration(v.Duration().Plus(d))
	}
	return asMoment(v.Moment().Plus(d))
}

func ratioOf(number value.Value) (*big.Rat, error) {
	if number.Kind() == value.KindInt {
		return new(big.Rat).SetInt64(number.Int()), nil
	}
	return temporal.Ratio(number.Float())
}

func addMultiple(total *temporal.Total, d temporal.Duration, times value.Value) error {
	if times.Kind() == value.KindInt {
		total.Add(d, times.Int())
		return nil
	}
	ratio, err := ratioOf(times)
	if err == nil {
		total.AddRatio(d, ratio)
	}
	return err
}

func multiplyDuration(d temporal.Duration, times value.Value) (value.Value, error) {
	var total temporal.Total
	if err := addMultiple(&total, d, times); err != nil {
		return value.Null, err
	}
	return asDuration(total.Duration())
}

func divideDuration(d temporal.Duration, divisor value.Value) (value.Value, error) {
	ratio, err := ratioOf(divisor)
	if err != nil {
		return value.Null, err
	}
	if ratio.Sign() == 0 {
		return value.Null, diag.New(diag.Arithmetic, "DivisionByZero", "division of a duration by zero")
	}
	return scaled(d, ratio.Inv(ratio))
}

func scaled(d temporal.Duration, ratio *big.Rat) (value.Value, error) {
	var total temporal.Total
	total.AddRatio(d, ratio)
	return asDuration(total.Duration())
}
