package value

import (
	"cmp"
	"math"
	"testing"
)

func list(items ...Value) Value { return List(items) }

func TestOrderIsTotal(t *testing.T) {
	ascending := []Value{
		Map(nil), Map([]Field{{"a", Int(1)}}), Node(0), Node(1), Relationship(Rel{ID: 1, Source: 9}), Relationship(Rel{ID: 2}),
		list(), list(String("a")), list(Int(1)), list(Int(1), Null), list(Null), Path([]Value{Node(0)}),
		String(""), String("a"), Bool(false), Bool(true),
		Float(math.Inf(-1)), Int(math.MinInt64), Float(-0.5), Int(0), Float(1 << 53), Int(1<<53 + 1), Int(math.MaxInt64),
		Float(1 << 63), Float(math.NaN()), Null,
	}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Order(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Order(%v, %v) = %d", a, b, got)
			}
		}
	}
}

func TestRelations(t *testing.T) {
	yes, no, nan := Bool(true), Bool(false), Float(math.NaN())
	for _, c := range []struct {
		a, b, equal, less     Value
		equivalent, identical bool
	}{
		{Int(1), Float(1), yes, no, true, false},
		{Null, Null, Null, Null, true, true},
		{nan, nan, no, no, true, true},
		{Int(1), String("1"), no, Null, false, false},
		{list(Int(1), Null), list(Int(2), Null), no, yes, false, false},
		{list(Int(1), Null), list(Int(1), Int(2)), Null, Null, false, false},
		{list(Int(1)), list(Int(1), Null), no, yes, false, false},
		{list(Int(1)), list(Float(1)), yes, no, true, false},
		{Map([]Field{{"a", Int(0)}, {"a", Null}}), Map([]Field{{"a", Int(0)}}), Null, Null, false, false},
	} {
		equal, less := Equal(c.a, c.b), Less(c.a, c.b, false)
		if !Identical(equal, c.equal) || !Identical(less, c.less) || Equivalent(c.a, c.b) != c.equivalent || Identical(c.a, c.b) != c.identical {
			t.Errorf("%v and %v: equal %v, less %v, equivalent %v, identical %v", c.a, c.b, equal, less, Equivalent(c.a, c.b), Identical(c.a, c.b))
		}
	}
}

func TestString(t *testing.T) {
	got := Map([]Field{{"b", list(Float(2), Float(1e21), Null)}, {"a", String("it's\n")}}).String()
	if want := `{a: 'it\'s\n', b: [2.0, 1e+21, null]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
