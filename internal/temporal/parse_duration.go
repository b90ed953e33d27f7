package temporal

import (
	"math/big"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

type letteredUnit struct {
	letter byte
	length Duration
}

var (
	dateUnits  = []letteredUnit{{'Y', Duration{Months: 12}}, {'M', Duration{Months: 1}}, {'W', Duration{Days: 7}}, {'D', Duration{Days: 1}}}
	clockUnits = []letteredUnit{{'H', Duration{Seconds: 3600}}, {'M', Duration{Seconds: 60}}, {'S', Duration{Seconds: 1}}}
)

// ParseDuration reads ISO 8601, as in P1Y2M3W4DT5H6M7.8S or P0001-02-03T04:05:06. The whole and each number may have
// a sign, and each number a fraction.
func ParseDuration(text string) (Duration, error) {
	s := scanner{rest: strings.TrimSpace(text)}
	negative := s.sign() < 0
	s.require(s.acceptLetter('P'))
	var total Total
	if run := s.run(); run == 4 && strings.HasPrefix(s.rest[run:], "-") {
		s.durationAsDate(&total)
	} else {
		s.durationInUnits(&total)
	}
	if !s.finished() {
		return Duration{}, diag.BadOption("cannot read %.80q as a duration", text).WithHint("write it as in P30D, PT1H30M or P1Y2M3DT4H5M6.5S")
	}
	d, err := total.Duration()
	if negative {
		d = d.Negated()
	}
	return d, err
}

func (s *scanner) durationAsDate(total *Total) {
	total.Add(Duration{Months: 12}, s.digits(4))
	s.require(s.accept('-'))
	total.Add(Duration{Months: 1}, s.digits(2))
	s.require(s.accept('-'))
	total.Add(Duration{Days: 1}, s.digits(2))
	if s.acceptLetter('T') {
		seconds, nanos := floorDivide(s.clock(), NanosPerSecond)
		s.require(s.err == nil)
		total.Add(Duration{Seconds: seconds, Nanos: nanos}, 1)
	}
}

func (s *scanner) durationInUnits(total *Total) {
	found := s.amounts(total, dateUnits)
	if s.acceptLetter('T') {
		found = s.amounts(total, clockUnits)
	}
	s.require(found)
}

// amounts reads numbers with some of the units' letters, in order, and reports whether there were any.
func (s *scanner) amounts(total *Total, units []letteredUnit) (found bool) {
	const mostDigits = 18 // that an int64 always holds
	for s.rest != "" && s.rest[0] != 'T' && s.rest[0] != 't' {
		sign := s.sign() | 1 // makes no sign a plus
		s.require(s.run() <= mostDigits)
		whole := sign * s.digits(s.run())
		billionths := sign * s.fraction()
		for len(units) > 0 && !s.acceptLetter(units[0].letter) {
			units = units[1:]
		}
		s.require(len(units) > 0)
		if s.malformed {
			return false
		}
		length := units[0].length
		total.Add(length, whole)
		if length.Seconds != 0 {
			total.Add(Duration{Nanos: length.Seconds}, billionths)
		} else if billionths != 0 {
			total.AddRatio(length, big.NewRat(billionths, NanosPerSecond))
		}
		units, found = units[1:], true
	}
	return found
}
