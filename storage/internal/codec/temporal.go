package codec

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

func appendSigned(dst []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		dst = binary.AppendVarint(dst, number)
	}
	return dst
}

func readSigned(r *varint.Reader) int64 {
	zigzag := r.Uint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

func appendMoment(dst []byte, m temporal.Moment) []byte {
	dst = appendSigned(dst, m.Day)
	if m.Kind.HasClock() {
		dst = varint.Append(dst, m.Clock/temporal.NanosPerSecond, m.Clock%temporal.NanosPerSecond)
	}
	if m.Kind.HasZone() {
		dst = appendSigned(dst, int64(m.Zone.Offset))
		dst = varint.AppendText(dst, m.Zone.Name.String())
	}
	return dst
}

func readMoment(r *varint.Reader, kind temporal.Kind) value.Value {
	m := temporal.Moment{Kind: kind, Day: readSigned(r)}
	if kind.HasClock() {
		m.Clock = int64(r.Below(temporal.SecondsPerDay)) * temporal.NanosPerSecond
		m.Clock += int64(r.Below(temporal.NanosPerSecond))
	}
	if kind.HasZone() {
		zone, err := temporal.FixedZone(readSigned(r))
		r.Require(err == nil)
		zone.Name = temporal.FindZoneName(r.Text()) // a name that only a later release knows leaves just the offset
		m.Zone = zone
	}
	return value.Moment(m)
}

func appendDuration(dst []byte, d temporal.Duration) []byte {
	return appendSigned(dst, d.Months, d.Days, d.Seconds, d.Nanos)
}

func readDuration(r *varint.Reader) value.Value {
	d, err := temporal.NewDuration(readSigned(r), readSigned(r), readSigned(r), readSigned(r))
	r.Require(err == nil)
	return value.Duration(d)
}

// scale is what a vector of moments or durations has beside its words. An item has one of a few shapes, and its bits are
// its word times the unit. So times in whole seconds take no more room than their seconds would as integers.
type scale struct {
	shapes []value.Shape
	which  Ints // each item's place in shapes
	unit   uint64
}

// appendScale writes the scale of some flat items, whose bits are in words, and divides those by the unit.
// A null takes the first shape.
func appendScale(dst []byte, items []value.Value, words []uint64) []byte {
	loan := spareWords.Borrow(len(items))
	defer loan.Return()
	var origins []value.Value // each shape is stored as its value with no bits set
	places := map[value.Shape]uint64{}
	var latest value.Shape
	var place uint64
	for i, item := range items {
		if shape := item.Shape(); shape != latest && !item.IsNull() {
			var known bool
			place, known = places[shape]
			if !known {
				place = uint64(len(origins))
				places[shape] = place
				origins = append(origins, shape.With(0))
			}
			latest = shape
		}
		loan.Items[i] = place
	}
	dst = varint.AppendList(dst, origins, AppendValue)
	dst = AppendInts(dst, loan.Items)
	return varint.AppendUint(dst, divideByUnit(words))
}

// divideByUnit divides signed words by their greatest common divisor, and returns it.
func divideByUnit(words []uint64) int64 {
	var unit int64
	for _, word := range words {
		divisor := int64(word)
		for unit != 0 { // Euclid's algorithm
			divisor, unit = unit, divisor%unit
		}
		unit = max(divisor, -divisor)
		if unit == 1 {
			return 1
		}
	}
	if unit <= 0 { // all are 0, or the least integer
		return 1
	}
	for i, word := range words {
		words[i] = uint64(int64(word) / unit)
	}
	return unit
}

func readScale(r *varint.Reader, kind value.Kind, count int) *scale {
	s := &scale{}
	s.shapes = varint.ReadList(r, func() value.Shape {
		origin := ReadValue(r)
		r.Require(origin.Kind() == kind && origin.IsFlat())
		return origin.Shape()
	})
	s.which, s.unit = ReadInts(r, count), r.Uint()
	checked := count
	if _, constant := s.which.Constant(); constant {
		checked = 1
	}
	for i := range checked {
		r.Require(s.which.At(i) < uint64(len(s.shapes)))
	}
	return s
}

func (s *scale) at(i int, word uint64) value.Value {
	return s.shapes[s.which.At(i)].With(word * s.unit)
}

func (s *scale) gatherShapes(dst []value.Shape, places []uint32, first uint32) {
	dst = dst[:len(places)]
	if only, constant := s.which.Constant(); constant && len(dst) > 0 {
		dst[0] = s.shapes[only]
		for filled := 1; filled < len(dst); filled *= 2 {
			copy(dst[filled:], dst[:filled])
		}
		return
	}
	which, shapes := s.which, s.shapes
	for i, place := range places {
		dst[i] = shapes[which.At(int(place-first))]
	}
}

// bounds returns moments before and after all those whose words are from least to most, whatever their zones.
func (s *scale) bounds(least, most int64) (low, high value.Value, known bool) {
	unit := int64(s.unit)
	if unit <= 0 || least <= math.MinInt64/unit || most >= math.MaxInt64/unit {
		return low, high, false
	}
	known = !slices.ContainsFunc(s.shapes, func(shape value.Shape) bool { return shape.Era() != 0 })
	return s.shapes[0].With(uint64(least*unit - 1)), s.shapes[0].With(uint64(most*unit + 1)), known
}
