package function

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func listFunctions() []*Function {
	return []*Function{
		simple("size", integer, size, list|text),
		simple("isEmpty", boolean, func(v value.Value) value.Value {
			return value.Bool(len(v.List())+len(v.Text())+len(v.Fields()) == 0)
		}, list|text|value.TypeMap),
		simple("head", anything, func(v value.Value) value.Value { return item(v.List(), 0) }, list),
		simple("last", anything, func(v value.Value) value.Value { return item(v.List(), -1) }, list),
		simple("tail", list, func(v value.Value) value.Value { return value.List(v.List()[min(1, len(v.List())):]) }, list),
		scalar("reverse", list|text, reverse, list|text),
		// openCypher has range() check its arguments at run time.
		scalar("range", list, rangeList, anything, anything, anything).withOptional(1),
		{Name: "coalesce", Params: []value.Type{anything}, Variadic: true, Result: anything, seesNull: true, body: coalesce},
		{Name: "nullIf", Params: []value.Type{anything, anything}, Result: anything, seesNull: true, body: nullIf},
		{Name: "exists", Params: []value.Type{anything}, Result: boolean, seesNull: true, body: exists},
	}
}

func size(v value.Value) value.Value {
	return value.Int(int64(len(v.List()) + utf8.RuneCountInString(v.Text())))
}

func reverse(_ *Env, args []value.Value) (value.Value, error) {
	v := args[0]
	if v.Kind() == value.KindString {
		var reversed strings.Builder
		reversed.Grow(len(v.Text()))
		for rest := v.Text(); rest != ""; {
			last, width := utf8.DecodeLastRuneInString(rest)
			reversed.WriteRune(last)
			rest = rest[:len(rest)-width]
		}
		return value.String(reversed.String()), nil
	}
	items := slices.Clone(v.List())
	slices.Reverse(items)
	return value.List(items), nil
}

func coalesce(_ *Env, args []value.Value) (value.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() {
			return arg, nil
		}
	}
	return value.Null, nil
}

func nullIf(_ *Env, args []value.Value) (value.Value, error) {
	if value.Equal(args[0], args[1]).Bool() {
		return value.Null, nil
	}
	return args[0], nil
}

func exists(_ *Env, args []value.Value) (value.Value, error) {
	return value.Bool(!args[0].IsNull()), nil
}

// Range returns the integers of range(args...) without making the list, so that a loop over them can stream.
// A null argument gives none.
func Range(args []value.Value) (start, step int64, count uint64, err error) {
	for _, arg := range args {
		if arg.IsNull() {
			return 0, 0, 0, nil
		}
		if arg.Kind() != value.KindInt {
			return 0, 0, 0, diag.New(diag.Argument, "InvalidArgumentType", "range() expects integers, but got %s", arg.Kind())
		}
	}
	start, end, step := args[0].Int(), args[1].Int(), 1
	if len(args) > 2 {
		step = args[2].Int()
	}
	switch {
	case step == 0:
		err = outOfRange("the step of range() cannot be 0")
	case step > 0 && start <= end:
		count = min(uint64(end-start)/uint64(step), math.MaxUint64-1) + 1
	case step < 0 && start >= end:
		count = min(uint64(start-end)/uint64(-step), math.MaxUint64-1) + 1
	}
	return start, step, count, err
}

func rangeList(env *Env, args []value.Value) (value.Value, error) {
	start, step, count, err := Range(args)
	if err == nil {
		err = env.reserve(count, valueBytes)
	}
	if err != nil {
		return value.Null, err
	}
	items := make([]value.Value, count)
	for i := range items {
		items[i] = value.Int(start + int64(i)*step)
	}
	return value.List(items), nil
}

func in(_ *Env, wanted, items value.Value) (value.Value, error) {
	if items.IsNull() {
		return value.Null, nil
	}
	if items.Kind() != value.KindList {
		return value.Null, badOperands(ast.In, wanted, items)
	}
	answer := value.Bool(false)
	for _, candidate := range items.List() {
		if same := value.Equal(wanted, candidate); same.IsNull() {
			answer = value.Null
		} else if same.Bool() {
			return same, nil
		}
	}
	return answer, nil
}

// item counts a negative position from the end, and gives null outside the list.
func item(items []value.Value, position int64) value.Value {
	if position < 0 {
		position += int64(len(items))
	}
	if position < 0 || position >= int64(len(items)) {
		return value.Null
	}
	return items[position]
}

func index(env *Env, subject, key value.Value) (value.Value, error) {
	switch {
	case subject.IsNull() || key.IsNull():
		return value.Null, nil
	case subject.Kind() == value.KindList && key.Kind() == value.KindInt:
		return item(subject.List(), key.Int()), nil
	case subject.Kind() == value.KindList:
		return value.Null, diag.New(diag.Type, "ListElementAccessByNonInteger", "a list is indexed by integer, not by %s", key.Kind())
	case !keyed.Accepts(subject.Kind()):
		return value.Null, diag.New(diag.Type, "InvalidArgumentType", "cannot index %s", subject.Kind())
	case key.Kind() != value.KindString:
		return value.Null, diag.New(diag.Type, "MapElementAccessByNonString", "a %s is indexed by string, not by %s", subject.Kind(), key.Kind())
	}
	return env.Property(subject, key.Text())
}

// Slice is subject[from..to]. Pass 0 for an absent from, and the largest integer for an absent to.
func Slice(subject, from, to value.Value) (value.Value, error) {
	switch {
	case !list.Accepts(subject.Kind()):
		return value.Null, diag.New(diag.Type, "InvalidArgumentType", "cannot take a slice of %s", subject.Kind())
	case subject.IsNull() || from.IsNull() || to.IsNull():
		return value.Null, nil
	case !bothIntegers(from, to):
		return value.Null, diag.New(diag.Type, "InvalidArgumentType", "the bounds of a slice are integers, not %s and %s", from.Kind(), to.Kind())
	}
	items := subject.List()
	clamp := func(position int64) int64 {
		if position < 0 {
			return max(position+int64(len(items)), 0)
		}
		return min(position, int64(len(items)))
	}
	start := clamp(from.Int())
	return value.List(items[start:max(start, clamp(to.Int()))]), nil
}
