package timetext

import (
	"strings"

	"github.com/cgdb/cgdb/internal/temporal"
)

// parseDuration reads ISO 8601, or what pandas, Python and PostgreSQL write: 26:00:00, -1 days +23:00:00.5,
// 1 day, 2:03:04 or 1 year 2 mons. Outside ISO 8601 a day is 24 hours, as pandas and Python mean it, unless there are
// months too.
func parseDuration(text string) (temporal.Duration, bool) {
	if unsigned := strings.TrimPrefix(text, "-"); strings.HasPrefix(unsigned, "P") {
		if !strings.ContainsAny(text[len(text)-1:], "YMWDHS") || !strings.ContainsAny(text, "0123456789") { // most names and codes
			return temporal.Duration{}, false
		}
		d, err := temporal.ParseDuration(text)
		return d, err == nil
	}
	var months, days, seconds, nanos int64
	s := scanner{rest: text}
	for more := true; more; more = s.rest != "" {
		sign := int64(1)
		if s.accept('-') {
			sign = -1
		} else {
			s.accept('+')
		}
		count, _ := s.number(9)
		switch {
		case s.take(" year"):
			months += sign * count * 12
		case s.take(" month") || s.take(" mon"):
			months += sign * count
		case s.take(" day"):
			days += sign * count
		default:
			rest, hasSeconds := s.minutes()
			s.require(hasSeconds && s.rest == "")
			seconds, nanos = sign*count*3600, sign*rest
		}
		s.accept('s')
		s.accept(',')
		s.accept(' ')
	}
	if !s.finished() {
		return temporal.Duration{}, false
	}
	if months == 0 {
		days, seconds = 0, seconds+days*temporal.SecondsPerDay
	}
	d, err := temporal.NewDuration(months, days, seconds, nanos)
	return d, err == nil
}
