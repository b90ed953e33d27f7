package value

import (
	"math"
	"slices"
)

// Equal is the = operator: true, false, or null where a null leaves the answer open.
func Equal(a, b Value) Value {
	switch {
	case a.IsNull() || b.IsNull():
		return Null
	case a.Kind() == KindInt && b.Kind() == KindInt:
		return Bool(a.bits == b.bits)
	case a.isNaN() || b.isNaN():
		return Bool(false)
	case a.Kind() == KindList && b.Kind() == KindList:
		return allEqual(a.List(), b.List(), Equal)
	case a.Kind() == KindMap && b.Kind() == KindMap:
		return allEqual(a.Fields(), b.Fields(), func(x, y Field) Value {
			if x.Key != y.Key {
				return Bool(false)
			}
			return Equal(x.Value, y.Value)
		})
	}
	return Bool(Order(a, b) == 0)
}

func allEqual[T any](a, b []T, equal func(x, y T) Value) Value {
	if len(a) != len(b) {
		return Bool(false)
	}
	answer := Bool(true)
	for i := range a {
		if same := equal(a[i], b[i]); same.IsNull() {
			answer = Null
		} else if !same.Bool() {
			return same
		}
	}
	return answer
}

// Less is the < operator, or <= with orEqual: true, false, or null for values that cannot be compared.
func Less(a, b Value, orEqual bool) Value {
	switch {
	case a.IsNumber() && b.IsNumber():
		if a.isNaN() || b.isNaN() {
			return Bool(false)
		}
	case a.Kind() != b.Kind():
		return Null
	case a.Kind() == KindList:
		return listLess(a.List(), b.List(), orEqual)
	case !a.Kind().IsOrdered():
		return Null
	}
	order := Order(a, b)
	return Bool(order < 0 || orEqual && order == 0)
}

func listLess(a, b []Value, orEqual bool) Value {
	for i := range min(len(a), len(b)) {
		if same := Equal(a[i], b[i]); same.IsNull() || !same.Bool() {
			return Less(a[i], b[i], orEqual)
		}
	}
	return Bool(len(a) < len(b) || orEqual && len(a) == len(b))
}

// Equivalent is the sameness of DISTINCT and grouping: like [Equal], but null matches null and NaN matches NaN.
func Equivalent(a, b Value) bool { return Order(a, b) == 0 }

// Identical is [Equivalent] without conversion: 1 and 1.0 differ. It tells whether a write changes a property.
func Identical(a, b Value) bool {
	switch {
	case a.tag != b.tag || a.bits != b.bits:
		return false
	case a.Kind() == KindList:
		return slices.EqualFunc(a.List(), b.List(), Identical)
	}
	return a.ptr == b.ptr || Equivalent(a, b)
}

// Aliased reports whether a is a copy of b that refers to the very same memory. It implies [Identical], and takes
// constant time.
func Aliased(a, b Value) bool { return a.bits == b.bits && a.ptr == b.ptr && a.tag == b.tag }

func (v Value) isNaN() bool { return v.Kind() == KindFloat && math.IsNaN(v.Float()) }
