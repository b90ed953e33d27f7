package value

import (
	"cmp"
	"math"
	"math/bits"
	"unsafe"

	"github.com/cgdb/cgdb/internal/temporal"
)

// A date's bits are its days since 1970. Any other moment's are its nanoseconds since 1970, or since midnight, in UTC
// if it has a zone. So moments of one kind are in the order of their bits, as integers are. A word holds the years from
// 1678 to 2261, which are era 0; the era counts how often the nanoseconds have wrapped round. Above the kind, a moment's
// tag has the zone's name, the zone's offset and the era.
//
// A duration's bits are the nanoseconds of its seconds, and its tag has its months and days. One that is too long for
// that, with more than 292 years of seconds, is kept behind the pointer.
const (
	nameShift   = 8
	offsetShift = 20
	eraShift    = 38

	monthsShift = 8
	daysShift   = 32
)

// signedField returns the bits of a tag from one place up to another.
func signedField(tag uint64, from, to int) int64 { return int64(tag<<(64-to)) >> (64 - to + from) }

// asField is the inverse of signedField, if n fits.
func asField(n int64, from, to int) uint64 { return uint64(n) << (64 - to + from) >> (64 - to) }

var (
	kindsOfMoments = [...]Kind{
		temporal.Date: KindDate, temporal.LocalTime: KindLocalTime, temporal.Time: KindTime,
		temporal.LocalDateTime: KindLocalDateTime, temporal.DateTime: KindDateTime,
	}
	momentKinds = [kindCount]temporal.Kind{
		KindDate: temporal.Date, KindLocalTime: temporal.LocalTime, KindTime: temporal.Time,
		KindLocalDateTime: temporal.LocalDateTime, KindDateTime: temporal.DateTime,
	}
)

// KindOfMoment returns the kind of the values that [Moment] makes from moments of a kind.
func KindOfMoment(kind temporal.Kind) Kind { return kindsOfMoments[kind] }

// Moment is the inverse of [KindOfMoment], and 0 for any other kind.
func (k Kind) Moment() temporal.Kind { return momentKinds[k] }

// IsMoment reports whether the kind is one of the five of dates and times.
func (k Kind) IsMoment() bool { return TypeMoment&k.Type() != 0 }

// IsTemporal reports whether the kind is that of a moment or a duration.
func (k Kind) IsTemporal() bool { return TypeTemporal&k.Type() != 0 }

// Moment makes a date, a time of day or both.
func Moment(m temporal.Moment) Value {
	if m.Kind == temporal.Date {
		return FromBits(KindDate, uint64(m.Day))
	}
	// This is day*NanosPerDay + sinceMidnight in 128 bits.
	sinceMidnight := m.Clock - int64(m.Zone.Offset)*temporal.NanosPerSecond
	high, low := bits.Mul64(uint64(m.Day), temporal.NanosPerDay)
	high -= uint64(m.Day>>63) & temporal.NanosPerDay
	low, carry := bits.Add64(low, uint64(sinceMidnight), 0)
	high += carry + uint64(sinceMidnight>>63)
	era := high + low>>63 // since the low word is read as signed
	zone := asField(int64(m.Zone.Offset), offsetShift, eraShift) | uint64(m.Zone.Name)<<nameShift
	return Value{bits: low, tag: era<<eraShift | zone | uint64(KindOfMoment(m.Kind))}
}

// Moment returns a value of a kind for which [Kind.IsMoment] holds.
func (v Value) Moment() temporal.Moment {
	m := temporal.Moment{Kind: v.Kind().Moment(), Zone: v.Shape().zone()}
	if m.Kind == temporal.Date {
		m.Day = v.Int()
		return m
	}
	m.Day, m.Clock = v.Int()/temporal.NanosPerDay, v.Int()%temporal.NanosPerDay
	m.Clock += int64(m.Zone.Offset) * temporal.NanosPerSecond
	if era := v.Shape().Era(); era != 0 {
		// An era is so many days and nanoseconds. The latter are split further, so that their multiple fits a word.
		const days, seconds, nanos = 1 << 64 / temporal.NanosPerDay, 1 << 64 % temporal.NanosPerDay / temporal.NanosPerSecond, 1 << 64 % temporal.NanosPerSecond
		m.Day += era*days + era*seconds/temporal.SecondsPerDay
		m.Clock += era*seconds%temporal.SecondsPerDay*temporal.NanosPerSecond + era*nanos
	}
	m.Day, m.Clock = m.Day+m.Clock/temporal.NanosPerDay, m.Clock%temporal.NanosPerDay
	if m.Clock < 0 {
		m.Day, m.Clock = m.Day-1, m.Clock+temporal.NanosPerDay
	}
	return m
}

// WallTimes gives, for a packed column of moments, the nanoseconds since 1970 that each shows on the wall clock.
// It reports false if any is centuries from then.
func (c *Column) WallTimes(dst []int64) bool {
	unit := int64(1)
	if c.Kind == KindDate {
		unit = temporal.NanosPerDay
	}
	most := uint64((math.MaxInt64 - temporal.NanosPerDay) / unit)
	for row, word := range c.Words {
		shape := c.Kind.Shape()
		if row < len(c.Shapes) {
			shape = c.Shapes[row]
		}
		if word+most > 2*most || shape.Era() != 0 {
			return false
		}
		dst[row] = int64(word)*unit + signedField(uint64(shape), offsetShift, eraShift)*temporal.NanosPerSecond
	}
	return true
}

// Era returns the era of a moment. Of two moments of one kind and era, that with the lesser [Value.Int] comes first.
func (s Shape) Era() int64 { return int64(s) >> eraShift }

func (s Shape) zone() temporal.Zone {
	const nameMask = 1<<(offsetShift-nameShift) - 1
	return temporal.Zone{Offset: int32(signedField(uint64(s), offsetShift, eraShift)), Name: temporal.ZoneName(s >> nameShift & nameMask)}
}

// ofOneEra reports whether a and b are moments of one kind and era, so that their bits order them unless equal.
func ofOneEra(a, b Value) bool {
	const zoneMask = 1<<eraShift - 1<<nameShift
	return (a.tag^b.tag)&^zoneMask == 0 && a.Kind().IsMoment()
}

// orderMoments puts moments at one instant in the order of their offsets and then of their zones' names, as openCypher does.
func orderMoments(a, b Value) int {
	if byEra := cmp.Compare(a.Shape().Era(), b.Shape().Era()); byEra != 0 {
		return byEra
	}
	if a.bits != b.bits {
		return cmp.Compare(a.Int(), b.Int())
	}
	x, y := a.Shape().zone(), b.Shape().zone()
	return cmp.Or(cmp.Compare(x.Offset, y.Offset), cmp.Compare(x.Name, y.Name))
}

// FirstAtInstant returns the bound that [Order] puts before every moment at v's instant, whatever its zone, and after
// every earlier one. It is not a moment to compute with. A value with no zone is its own bound.
func FirstAtInstant(v Value) Value {
	if v.Kind() != KindDateTime && v.Kind() != KindTime {
		return v
	}
	const leastOffset = -1 << (eraShift - offsetShift - 1)
	v.tag = v.tag>>eraShift<<eraShift | asField(leastOffset, offsetShift, eraShift) | uint64(v.Kind())
	return v
}

// leastMoment returns a bound that is before every moment of a kind. It is not a moment to compute with.
func leastMoment(kind Kind) Value { return Shape(1<<63 | uint64(kind)).With(0) }

// Duration makes a duration.
func Duration(d temporal.Duration) Value {
	const mostSeconds = math.MaxInt64/temporal.NanosPerSecond - 1
	tag := asField(d.Months, monthsShift, daysShift) | asField(d.Days, daysShift, 64) | uint64(KindDuration)
	fits := signedField(tag, monthsShift, daysShift) == d.Months && signedField(tag, daysShift, 64) == d.Days
	if !fits || d.Seconds < -mostSeconds || d.Seconds > mostSeconds {
		return Value{ptr: unsafe.Pointer(new(d)), tag: uint64(KindDuration)}
	}
	return Value{bits: uint64(d.Seconds*temporal.NanosPerSecond + d.Nanos), tag: tag}
}

// Duration returns a duration.
func (v Value) Duration() temporal.Duration {
	if v.ptr != nil {
		return *(*temporal.Duration)(v.ptr)
	}
	d := temporal.Duration{
		Months: signedField(v.tag, monthsShift, daysShift), Days: signedField(v.tag, daysShift, 64),
		Seconds: v.Int() / temporal.NanosPerSecond, Nanos: v.Int() % temporal.NanosPerSecond,
	}
	if d.Nanos < 0 {
		d.Seconds, d.Nanos = d.Seconds-1, d.Nanos+temporal.NanosPerSecond
	}
	return d
}

// AppendTemporal spells a moment or a duration in ISO 8601.
func (v Value) AppendTemporal(dst []byte) []byte {
	if v.Kind() == KindDuration {
		return v.Duration().Append(dst)
	}
	return v.Moment().Append(dst)
}

// ParseTemporal reads ISO 8601 text as a value of a kind for which [Kind.IsTemporal] holds.
func ParseTemporal(kind Kind, text string) (Value, error) {
	if kind == KindDuration {
		d, err := temporal.ParseDuration(text)
		if err != nil {
			return Null, err
		}
		return Duration(d), nil
	}
	m, err := temporal.Parse(kind.Moment(), text)
	if err != nil {
		return Null, err
	}
	return Moment(m), nil
}

// temporalPrefix is the [OrderPrefix] of a moment or a duration: three bits for the kind, and the rest for the time.
func temporalPrefix(v Value) uint64 {
	const timeBits = 59
	const least, most = -1 << (timeBits - 1), 1<<(timeBits-1) - 1
	var time int64
	switch {
	case v.Kind() == KindDate:
		time = v.Int()
	case v.Kind() == KindDuration:
		const longest = most >> 20 // leaves room for about the microseconds
		d := v.Duration()
		time = min(max(d.AverageSeconds(), -longest), longest) << 20
		if max(time, -time) < longest<<20 {
			time += d.Nanos >> 10
		}
	case v.Shape().Era() < 0:
		time = least
	case v.Shape().Era() > 0:
		time = most
	default:
		time = v.Int() >> (64 - timeBits)
	}
	place := kinds[v.Kind()].rank - kinds[KindPath].rank
	return uint64(place)<<timeBits | uint64(time-least)
}
