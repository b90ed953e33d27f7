package value

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
	case a.Kind() != KindString && a.Kind() != KindBool:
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

// rank places the kinds in the order of ORDER BY.
var rank = [kindCount]int8{
	KindMap: 0, KindNode: 1, KindRel: 2, KindList: 3, KindPath: 4,
	KindString: 5, KindBool: 6, KindInt: 7, KindFloat: 7, KindNull: 8,
}

// Order is the total order of ORDER BY and of indexes, as -1, 0 or 1. NaN follows the other numbers, and null comes last.
func Order(a, b Value) int {
	if a.Kind() == KindInt && b.Kind() == KindInt {
		return cmp.Compare(a.Int(), b.Int())
	}
	if a.Kind() == KindFloat && b.Kind() == KindFloat && (a.Float() < b.Float() || a.Float() > b.Float()) {
		return cmp.Compare(a.Float(), b.Float())
	}
	if byKind := cmp.Compare(rank[a.Kind()], rank[b.Kind()]); byKind != 0 {
		return byKind
	}
	switch a.Kind() {
	case KindInt, KindFloat:
		return orderNumbers(a, b)
	case KindString:
		return strings.Compare(a.Text(), b.Text())
	case KindList, KindPath:
		return slices.CompareFunc(a.List(), b.List(), Order)
	case KindMap:
		return slices.CompareFunc(a.Fields(), b.Fields(), func(x, y Field) int {
			return cmp.Or(strings.Compare(x.Key, y.Key), Order(x.Value, y.Value))
		})
	case KindRel:
		return cmp.Compare(a.Rel().ID, b.Rel().ID)
	default:
		return cmp.Compare(a.bits, b.bits)
	}
}

// orderNumbers compares two numbers, at least one a float, without rounding the integer.
func orderNumbers(a, b Value) int {
	if a.isNaN() || b.isNaN() {
		return -cmp.Compare(a.Float(), b.Float()) // cmp puts NaN first
	}
	if order := cmp.Compare(a.Float(), b.Float()); order != 0 || a.Kind() == b.Kind() {
		return order
	}
	if a.Kind() == KindFloat {
		return -orderNumbers(b, a)
	}
	if b.Float() >= 1<<63 {
		return -1
	}
	return cmp.Compare(a.Int(), int64(b.Float()))
}

func (v Value) isNaN() bool { return v.Kind() == KindFloat && math.IsNaN(v.Float()) }
