package temporal

import (
	"bytes"
	"strconv"
)

// String spells the moment in ISO 8601, with the zone's name in brackets. Seconds are left out if they are zero,
// and a fraction has three, six or nine digits.
func (m Moment) String() string { return string(m.Append(make([]byte, 0, 72))) }

// Append is [Moment.String] onto dst.
func (m Moment) Append(dst []byte) []byte {
	if m.Kind.HasDate() {
		dst = m.appendDate(dst)
	}
	if m.Kind.HasDate() && m.Kind.HasClock() {
		dst = append(dst, 'T')
	}
	if m.Kind.HasClock() {
		dst = m.appendClock(dst)
	}
	if m.Kind.HasZone() {
		dst = m.Zone.appendOffset(dst)
	}
	if m.Zone.Name != 0 {
		dst = append(dst, '[')
		dst = append(dst, m.Zone.Name.String()...)
		dst = append(dst, ']')
	}
	return dst
}

func (m Moment) appendDate(dst []byte) []byte {
	year, month, day := m.Date()
	if year < 0 {
		dst, year = append(dst, '-'), -year
	} else if year > 9999 {
		dst = append(dst, '+')
	}
	if year > 9999 {
		dst = strconv.AppendInt(dst, year, 10)
	} else {
		dst = appendDigits(dst, year, 4)
	}
	dst = appendDigits(append(dst, '-'), month, 2)
	return appendDigits(append(dst, '-'), day, 2)
}

func (m Moment) appendClock(dst []byte) []byte {
	hour, minute, second, fraction := m.Time()
	dst = appendDigits(dst, hour, 2)
	dst = appendDigits(append(dst, ':'), minute, 2)
	if second != 0 || fraction != 0 {
		dst = appendDigits(append(dst, ':'), second, 2)
	}
	if fraction == 0 {
		return dst
	}
	digits := 9
	for fraction%1000 == 0 {
		fraction /= 1000
		digits -= 3
	}
	return appendDigits(append(dst, '.'), fraction, digits)
}

// String is the zone's name or, if it has none, its offset.
func (z Zone) String() string {
	if z.Name != 0 {
		return z.Name.String()
	}
	return string(z.appendOffset(nil))
}

func (z Zone) appendOffset(dst []byte) []byte {
	sign, seconds := byte('+'), int64(z.Offset)
	if seconds == 0 {
		return append(dst, 'Z')
	}
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendDigits(append(dst, sign), seconds/3600, 2)
	dst = appendDigits(append(dst, ':'), seconds/60%60, 2)
	if seconds%60 != 0 {
		dst = appendDigits(append(dst, ':'), seconds%60, 2)
	}
	return dst
}

// appendDigits writes the last digits of n, at most nine, with leading zeros.
func appendDigits(dst []byte, n int64, count int) []byte {
	dst = append(dst, "000000000"[:count]...)
	for i := 1; i <= count; i++ {
		dst[len(dst)-i] += byte(n % 10)
		n /= 10
	}
	return dst
}

// String spells the duration in ISO 8601, as in P1Y2M3DT4H5M6.7S. Each number has its own sign.
func (d Duration) String() string { return string(d.Append(make([]byte, 0, 48))) }

// Append is [Duration.String] onto dst.
func (d Duration) Append(dst []byte) []byte {
	if d == (Duration{}) {
		return append(dst, "PT0S"...)
	}
	dst = append(dst, 'P')
	dst = appendAmount(dst, d.Months/12, 'Y')
	dst = appendAmount(dst, d.Months%12, 'M')
	dst = appendAmount(dst, d.Days, 'D')
	seconds, nanos := d.towardsZero()
	if seconds == 0 && nanos == 0 {
		return dst
	}
	dst = append(dst, 'T')
	dst = appendAmount(dst, seconds/3600, 'H')
	dst = appendAmount(dst, seconds/60%60, 'M')
	seconds %= 60
	if nanos == 0 {
		return appendAmount(dst, seconds, 'S')
	}
	if nanos < 0 {
		dst, seconds, nanos = append(dst, '-'), -seconds, -nanos
	}
	dst = strconv.AppendInt(dst, seconds, 10)
	dst = appendDigits(append(dst, '.'), nanos, 9)
	return append(bytes.TrimRight(dst, "0"), 'S')
}

func appendAmount(dst []byte, amount int64, unit byte) []byte {
	if amount == 0 {
		return dst
	}
	return append(strconv.AppendInt(dst, amount, 10), unit)
}
