package function

import (
	"math"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// printable is what toString() takes, and what + joins to a string.
const printable = boolean | number | text | value.TypeTemporal

// conversions declares three forms of each: toX fails on a kind that it cannot take, toXOrNull gives null, and
// toXList applies toXOrNull to each item.
func conversions() []*Function {
	var declared []*Function
	for _, c := range []struct {
		name     string
		from, to value.Type
		convert  func(value.Value) value.Value
	}{
		{"toString", printable, text, func(v value.Value) value.Value { return value.String(v.Plain()) }},
		{"toInteger", boolean | number | text, integer, toInteger},
		{"toFloat", number | text, float, toFloat},
		{"toBoolean", boolean | integer | text, boolean, toBoolean},
	} {
		orNull := func(v value.Value) value.Value {
			if v.IsNull() || !c.from.Accepts(v.Kind()) {
				return value.Null
			}
			return c.convert(v)
		}
		declared = append(declared,
			simple(c.name, c.to, c.convert, c.from),
			simple(c.name+"OrNull", c.to, orNull, anything),
			simple(c.name+"List", list, func(v value.Value) value.Value { return listOf(v.List(), orNull) }, list))
	}
	return declared
}

func listOf[T any](items []T, convert func(T) value.Value) value.Value {
	converted := make([]value.Value, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return value.List(converted)
}

func toInteger(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindInt, value.KindBool:
		return value.Int(v.Int())
	case value.KindString:
		if whole, err := strconv.ParseInt(strings.TrimSpace(v.Text()), 10, 64); err == nil {
			return value.Int(whole)
		}
	}
	if f := toFloat(v); !f.IsNull() && math.Abs(f.Float()) < 1<<63 {
		return value.Int(int64(f.Float()))
	}
	return value.Null
}

func toFloat(v value.Value) value.Value {
	if v.IsNumber() {
		return value.Float(v.Float())
	}
	spelt := strings.TrimSpace(v.Text())
	f, err := strconv.ParseFloat(spelt, 64)
	// Go also reads "nan", "inf" and "1_000", which are more likely a name or a code than a number.
	if err != nil || strings.ContainsAny(spelt, "_xX") || (math.IsNaN(f) || math.IsInf(f, 0)) && spelt != value.FormatFloat(f) {
		return value.Null
	}
	return value.Float(f)
}

func toBoolean(v value.Value) value.Value {
	switch word := strings.TrimSpace(v.Text()); {
	case v.Kind() != value.KindString:
		return value.Bool(v.Bool())
	case strings.EqualFold(word, "true"):
		return value.Bool(true)
	case strings.EqualFold(word, "false"):
		return value.Bool(false)
	}
	return value.Null
}
