package function

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"

	"github.com/cgdb/cgdb/internal/value"
)

func mathFunctions() []*Function {
	random := constant("rand", rand.Float64)
	random.Volatile = true
	return []*Function{
		scalar("abs", number, abs, number),
		simple("sign", integer, sign, number),
		scalar("round", float, round, number, integer).withOptional(1),
		ofFloat("ceil", math.Ceil), ofFloat("floor", math.Floor), ofFloat("sqrt", math.Sqrt),
		ofFloat("exp", math.Exp), ofFloat("log", math.Log), ofFloat("log2", math.Log2), ofFloat("log10", log10),
		ofFloat("sin", math.Sin), ofFloat("cos", math.Cos), ofFloat("tan", math.Tan),
		ofFloat("asin", math.Asin), ofFloat("acos", math.Acos), ofFloat("atan", math.Atan),
		ofFloat("sinh", math.Sinh), ofFloat("cosh", math.Cosh), ofFloat("tanh", math.Tanh),
		ofFloat("cot", func(x float64) float64 { return 1 / math.Tan(x) }),
		ofFloat("haversin", func(x float64) float64 { return (1 - math.Cos(x)) / 2 }),
		ofFloat("degrees", func(x float64) float64 { return x * 180 / math.Pi }),
		ofFloat("radians", func(x float64) float64 { return x * math.Pi / 180 }),
		scalar("atan2", float, func(_ *Env, args []value.Value) (value.Value, error) {
			return value.Float(math.Atan2(args[0].Float(), args[1].Float())), nil
		}, number, number),
		simple("isNaN", boolean, func(v value.Value) value.Value { return value.Bool(math.IsNaN(v.Float())) }, number),
		constant("pi", func() float64 { return math.Pi }),
		constant("e", func() float64 { return math.E }),
		random,
		scalar("timestamp", integer, func(env *Env, _ []value.Value) (value.Value, error) { return value.Int(env.Now.UnixMilli()), nil }),
	}
}

func ofFloat(name string, apply func(float64) float64) *Function {
	return simple(name, float, func(v value.Value) value.Value { return value.Float(apply(v.Float())) }, number)
}

func constant(name string, give func() float64) *Function {
	return scalar(name, float, func(*Env, []value.Value) (value.Value, error) { return value.Float(give()), nil })
}

func abs(_ *Env, args []value.Value) (value.Value, error) {
	if math.Signbit(args[0].Float()) {
		return negate(args[0])
	}
	return args[0], nil
}

func sign(v value.Value) value.Value {
	switch {
	case v.Float() > 0:
		return value.Int(1)
	case v.Float() < 0:
		return value.Int(-1)
	}
	return value.Int(0)
}

// log10 is exact at powers of ten, which math.Log10 is not: it gives 2.9999999999999996 for 1000.
func log10(x float64) float64 {
	estimate := math.Log10(x)
	if whole := math.Round(estimate); x > 0 && math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return estimate
}

// round sends a half up or, given a number of decimal places, away from zero.
func round(_ *Env, args []value.Value) (value.Value, error) {
	x := args[0].Float()
	if len(args) == 1 || args[1].Int() == 0 {
		below := math.Floor(x)
		if x-below >= 0.5 {
			below++
		}
		return value.Float(below), nil
	}
	const mostPlaces = 340 // no float has digits beyond
	places := args[1].Int()
	if places < 0 {
		return value.Null, outOfRange("round() cannot keep %d decimal places", places)
	}
	// Round the decimal that the user sees, so that 1.005 gives 1.01 although the float is a little less.
	decimal, finite := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	if !finite || places > mostPlaces {
		return value.Float(x), nil
	}
	rounded, err := strconv.ParseFloat(decimal.FloatString(int(places)), 64)
	return value.Float(rounded), err
}
