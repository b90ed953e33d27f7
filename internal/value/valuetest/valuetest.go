// Package valuetest gives sample values of every kind. Each package that treats the kinds one by one has a test that
// runs over them, and so fails until it handles a new kind.
package valuetest

import (
	"math"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// Samples returns different values of a kind, in ascending order. Two calls share no memory.
func Samples(kind value.Kind) []value.Value {
	text := func(s string) value.Value { return value.String(strings.Clone(s)) }
	list := func(items ...value.Value) value.Value { return value.List(items) }
	field := func(key string, v value.Value) value.Value { return value.Map([]value.Field{{Key: key, Value: v}}) }
	rel := func(id value.RelID) value.Value { return value.Relationship(value.Rel{ID: id, Target: 1}) }
	parsed := func(texts ...string) (samples []value.Value) {
		for _, text := range texts {
			v, err := value.ParseTemporal(kind, text)
			if err != nil {
				panic(err)
			}
			samples = append(samples, v)
		}
		return samples
	}
	switch kind {
	case value.KindDate:
		return parsed("-999999999-01-01", "1969-12-31", "2024-02-29", "+999999999-12-31")
	case value.KindLocalTime:
		return parsed("00:00", "09:30:15.25", "23:59:59.999999999")
	case value.KindTime:
		return parsed("00:00+18:00", "12:00+02:00", "06:00-05:00", "11:00Z", "23:59:59.999999999-18:00")
	case value.KindLocalDateTime:
		return parsed("-999999999-01-01T00:00", "0001-01-01T00:00", "1969-12-31T23:59:59.5", "2024-02-29T12:00", "9999-12-31T23:59:59.999999999")
	case value.KindDateTime:
		return parsed("0001-01-01T00:00Z", "1969-12-31T23:59:59.5Z", "2024-10-27T02:30+02:00[Europe/Paris]", "2024-10-27T01:30Z",
			"2024-10-27T02:30+01:00", "2024-10-27T02:30+01:00[Europe/Paris]", "+999999999-12-31T23:59:59.999999999-18:00")
	case value.KindDuration:
		return parsed("P-1999999998Y", "PT-0.5S", "PT0S", "PT24H", "P1D", "P1Y2M3DT4H5M6.7S")
	case value.KindNull:
		return []value.Value{value.Null}
	case value.KindBool:
		return []value.Value{value.Bool(false), value.Bool(true)}
	case value.KindInt:
		return []value.Value{value.Int(math.MinInt64), value.Int(-3), value.Int(7)}
	case value.KindFloat:
		return []value.Value{value.Float(-1e300), value.Float(-0.5), value.Float(2.5)}
	case value.KindString:
		return []value.Value{text(`a "b", <c>`), text("long prefix 1"), text("long prefix 2")}
	case value.KindList:
		return []value.Value{list(text("a")), list(text("a"), value.Int(1)), list(text("b"))}
	case value.KindMap:
		return []value.Value{field("a", value.Int(1)), field("a", value.Int(2)), field("b", value.Int(1))}
	case value.KindNode:
		return []value.Value{value.Node(0), value.Node(1)}
	case value.KindRel:
		return []value.Value{rel(0), rel(1)}
	case value.KindPath:
		path := func(via value.Value) value.Value { return value.Path([]value.Value{value.Node(0), via, value.Node(1)}) }
		return []value.Value{path(rel(0)), path(rel(1))}
	}
	panic("valuetest: no samples of the kind " + kind.String())
}

// All returns the samples of every kind that passes a test, such as [value.Kind.IsStorable].
func All(wanted func(value.Kind) bool) []value.Value {
	var all []value.Value
	for kind := range value.Kinds() {
		if wanted(kind) {
			all = append(all, Samples(kind)...)
		}
	}
	return all
}
