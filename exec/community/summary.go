package community

import (
	"math"
	"reflect"
	"time"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

var summaryColumns = []proc.Column{
	{Name: "communityCount", Type: value.TypeInt}, {Name: "modularity", Type: value.TypeFloat},
	{Name: "nodeCount", Type: value.TypeInt}, {Name: "relationshipCount", Type: value.TypeInt},
	{Name: "loadMillis", Type: value.TypeFloat}, {Name: "computeMillis", Type: value.TypeFloat},
	{Name: "writeMillis", Type: value.TypeFloat}, {Name: "details", Type: value.TypeMap},
}

func (r *run) summary(found incremental.Found) []value.Value {
	return []value.Value{
		integer(found.Count()), measure(found.Modularity), integer(len(r.Nodes)), integer(r.Relationships),
		millis(r.load), millis(r.compute), millis(r.write), detail(reflect.ValueOf(r.Details)),
	}
}

func integer(i int) value.Value { return value.Int(int64(i)) }

// measure gives null for a figure that is undefined.
func measure(f float64) value.Value {
	if math.IsNaN(f) {
		return value.Null
	}
	return value.Float(f)
}

func millis(d time.Duration) value.Value { return value.Float(float64(d.Microseconds()) / 1000) }

// detail converts one of an algorithm's own figures. It gives null for a type that the language lacks.
func detail(v reflect.Value) value.Value {
	switch {
	case v.Kind() == reflect.Interface:
		return detail(v.Elem())
	case v.Kind() == reflect.Bool:
		return value.Bool(v.Bool())
	case v.Kind() == reflect.String:
		return value.String(v.String())
	case v.CanInt():
		return value.Int(v.Int())
	case v.CanUint():
		return value.Int(int64(v.Uint()))
	case v.CanFloat():
		return measure(v.Float())
	case v.Kind() == reflect.Slice:
		items := make([]value.Value, v.Len())
		for i := range items {
			items[i] = detail(v.Index(i))
		}
		return value.List(items)
	case v.Kind() == reflect.Map:
		var fields []value.Field
		for key, item := range v.Seq2() {
			fields = append(fields, value.Field{Key: key.String(), Value: detail(item)})
		}
		return value.Map(fields)
	}
	return value.Null
}
