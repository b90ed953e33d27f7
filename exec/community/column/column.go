// Package column declares the columns of the community procedures, and converts figures to the values that fill them.
//
// It is not stable API, and may change in any release.
package column

import (
	"math"
	"reflect"
	"time"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// Of declares some columns of one type.
func Of(kinds value.Type, names ...string) []proc.Column {
	columns := make([]proc.Column, len(names))
	for i, name := range names {
		columns[i] = proc.Column{Name: name, Type: kinds}
	}
	return columns
}

// Int gives a count.
func Int(i int) value.Value { return value.Int(int64(i)) }

// Float gives null for a figure that is undefined.
func Float(f float64) value.Value {
	if math.IsNaN(f) {
		return value.Null
	}
	return value.Float(f)
}

// Millis gives a duration in milliseconds.
func Millis(d time.Duration) value.Value { return value.Float(float64(d.Microseconds()) / 1000) }

// Any converts a Go value, such as an algorithm's own figures. It gives null for a type that the language lacks.
func Any(v any) value.Value { return convert(reflect.ValueOf(v)) }

func convert(v reflect.Value) value.Value {
	switch {
	case v.Kind() == reflect.Interface:
		return convert(v.Elem())
	case v.Kind() == reflect.Bool:
		return value.Bool(v.Bool())
	case v.Kind() == reflect.String:
		return value.String(v.String())
	case v.CanInt():
		return value.Int(v.Int())
	case v.CanUint():
		return value.Int(int64(v.Uint()))
	case v.CanFloat():
		return Float(v.Float())
	case v.Kind() == reflect.Slice:
		items := make([]value.Value, v.Len())
		for i := range items {
			items[i] = convert(v.Index(i))
		}
		return value.List(items)
	case v.Kind() == reflect.Map:
		var fields []value.Field
		for key, item := range v.Seq2() {
			fields = append(fields, value.Field{Key: key.String(), Value: convert(item)})
		}
		return value.Map(fields)
	}
	return value.Null
}
