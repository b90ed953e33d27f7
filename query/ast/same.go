package ast

import (
	"reflect"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// Same reports whether two expressions are written alike, apart from position, spacing, grouping brackets and the
// letter case of keywords and functions.
func Same(a, b Expr) bool { return same(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()) }

func same(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface, reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		return a.Elem().Type() == b.Elem().Type() && same(a.Elem(), b.Elem())
	case reflect.Slice:
		if a.Len() != b.Len() {
			return false
		}
		for i := range a.Len() {
			if !same(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Struct:
		return sameNode(a, b)
	default:
		return a.Type() == reflect.TypeFor[Offset]() || a.Equal(b)
	}
}

func sameNode(a, b reflect.Value) bool {
	switch x := a.Addr().Interface().(type) {
	case *Literal:
		y, _ := reflect.TypeAssert[*Literal](b.Addr())
		return value.Identical(x.Value, y.Value)
	case *Function:
		y, _ := reflect.TypeAssert[*Function](b.Addr())
		return strings.EqualFold(x.Name, y.Name) && x.Distinct == y.Distinct && x.Star == y.Star &&
			same(reflect.ValueOf(x.Args), reflect.ValueOf(y.Args))
	}
	for i := range a.NumField() {
		if !same(a.Field(i), b.Field(i)) {
			return false
		}
	}
	return true
}
