package function

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// CallKernel applies a function to whole columns of arguments, or reports false if the rows must go one by one.
// It is for use by one goroutine.
type CallKernel = func(dst *value.Column, args []*value.Column) bool

// Kernel returns the function's kernel, or nil if it has none.
func (f *Function) Kernel() CallKernel {
	if f.kernel == nil {
		return nil
	}
	return f.kernel()
}

// memo applies a function to columns of moments, if it gives the same for all moments of a day, say. There are far fewer
// days than rows, so it remembers each day's result, and then costs little more than a division.
type memo struct {
	apply  func(value.Value) (value.Value, error) // gives flat values of one kind
	period temporal.Period                        // the days, or whatever else has one result
	// zoned is set if the result also depends on the zone.
	zoned   bool
	periods []int64
	results *[memoSlots]remembered
}

// memoSlots is enough for the days of ten years.
const memoSlots = 1 << 12

type remembered struct {
	period int64
	given  value.Shape // of the moment, or just its kind if the zone does not matter
	shape  value.Shape
	bits   uint64
}

func (m *memo) columns(dst, moments *value.Column) bool {
	if !moments.Kind.IsMoment() {
		return false
	}
	m.periods = slices.Grow(m.periods[:0], moments.Len())[:moments.Len()]
	first, err := m.apply(moments.At(0))
	if err != nil || !moments.WallTimes(m.periods) {
		return false
	}
	m.period(m.periods)
	if m.results == nil {
		m.results = new([memoSlots]remembered)
	}
	dst.SetWords(first.Kind(), len(m.periods))
	results, given, byShape := m.results, moments.Kind.Shape(), m.zoned && len(moments.Shapes) > 0
	for row, period := range m.periods {
		place := uint64(period)
		if byShape {
			given = moments.Shapes[row]
			place += value.MixHash(0, uint64(given)) >> 32
		}
		slot := &results[place%memoSlots]
		if slot.period != period || slot.given != given {
			result, err := m.apply(moments.At(row))
			if err != nil {
				return false
			}
			*slot = remembered{period, given, result.Shape(), result.Bits()}
		}
		dst.SetFlat(row, slot.shape.With(slot.bits))
	}
	return true
}

// dateKernel is that of date().
func dateKernel() CallKernel {
	m := memo{period: temporal.Days, apply: func(v value.Value) (value.Value, error) {
		return momentMaker{temporal.Date}.convert(v.Moment())
	}}
	return func(dst *value.Column, args []*value.Column) bool { return m.columns(dst, args[0]) }
}

// truncateKernel takes a unit that is the same for all rows, and no changes.
func (k momentMaker) truncateKernel() CallKernel {
	var unit string
	var m memo
	return func(dst *value.Column, args []*value.Column) bool {
		if len(args) > 2 || !args[0].Repeats {
			return false
		}
		if given := args[0].At(0).Text(); given != unit {
			unit = strings.Clone(given)
			m = memo{period: temporal.PeriodOf(unit), zoned: k.kind.HasZone(), apply: func(v value.Value) (value.Value, error) {
				return asMoment(v.Moment().Truncate(k.kind, unit, nil, temporal.Moment{}))
			}}
		}
		return m.period != nil && m.columns(dst, args[1])
	}
}

// Kernel returns the accessor's kernel, or nil if it has none.
func (a *Accessor) Kernel() CallKernel {
	if a.ofMoment == nil || a.ofMoment.Period() == nil {
		return nil
	}
	m := memo{period: a.ofMoment.Period(), apply: a.Of}
	return func(dst *value.Column, args []*value.Column) bool { return m.columns(dst, args[0]) }
}
