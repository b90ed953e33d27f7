package temporal

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

var examples = [...]string{
	Date: "2024-03-31", LocalTime: "14:30:05", Time: "14:30:05+02:00", LocalDateTime: "2024-03-31T14:30:05",
	DateTime: "2024-03-31T14:30:05+02:00 or 2024-03-31T14:30[Europe/Paris]",
}

// Parse reads a moment of a kind in any form of ISO 8601: with or without separators, by month, week or day of the
// year, and with its last parts left out. A space may stand for the T. Without a zone, the moment is in UTC.
func Parse(kind Kind, text string) (Moment, error) {
	s := scanner{rest: strings.TrimSpace(text)}
	m := s.moment(kind.HasDate())
	switch {
	case !s.finished():
		return Moment{}, diag.BadOption("cannot read %.80q as a %s", text, kind).WithHint("write it as in %s", examples[kind])
	case s.err != nil:
		return Moment{}, cannotRead(text, kind.String(), s.err)
	case m.Kind&^kind != 0:
		return Moment{}, diag.BadOption("%.80q is a %s, not a %s", text, m.Kind, kind).WithHint("to drop the rest, write %s(%s(...))", kind, m.Kind)
	}
	return m.As(kind), nil
}

// Recognize reads text that can be nothing but a moment, and gives it the kind that it is spelt as. That is a date such
// as 2024-03-31, a time with at least hours and minutes such as 14:30, or both, and perhaps a zone after the time.
// It allocates nothing for such text, nor for text of another form.
func Recognize(text string) (Moment, bool) {
	s := scanner{rest: text, strict: true}
	isTime := len(text) > 2 && text[2] == ':'
	m := s.moment(!isTime)
	return m, s.finished() && s.err == nil
}

// cannotRead adds the text to the reason why it is wrong.
func cannotRead(text, kind string, reason error) error {
	if err, ok := errors.AsType[*diag.Error](reason); ok {
		err.Message = fmt.Sprintf("cannot read %.80q as a %s: %s", text, kind, err.Message)
	}
	return reason
}

// scanner takes the parts of a moment off the front of some text. After a failure it gives zeros, so check once at the end.
type scanner struct {
	rest      string
	strict    bool  // for Recognize
	malformed bool  // the text has the wrong form
	err       error // it has the right form, but names no moment
}

func (s *scanner) finished() bool { return !s.malformed && s.rest == "" }

func (s *scanner) require(ok bool) {
	if !ok {
		s.rest, s.malformed = "", true
	}
}

func (s *scanner) note(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) acceptLetter(capital byte) bool {
	return s.accept(capital) || s.accept(capital+'a'-'A')
}

// sign returns 1 or -1, or 0 if there is none.
func (s *scanner) sign() int64 {
	switch {
	case s.accept('+'):
		return 1
	case s.accept('-'):
		return -1
	}
	return 0
}

// run returns how many digits come next.
func (s *scanner) run() (count int) {
	for count < len(s.rest) && s.rest[count]-'0' <= 9 {
		count++
	}
	return count
}

// digits reads a number of so many digits.
func (s *scanner) digits(count int) (n int64) {
	s.require(count > 0 && count <= len(s.rest))
	for i := 0; i < count && !s.malformed; i++ {
		digit := s.rest[i] - '0'
		n = n*10 + int64(digit)
		s.require(digit <= 9)
	}
	if s.malformed {
		return 0
	}
	s.rest = s.rest[count:]
	return n
}

// pair reads two digits, or one where people leave out the zero.
func (s *scanner) pair() int64 {
	if !s.strict && s.run() == 1 {
		return s.digits(1)
	}
	return s.digits(2)
}

func (s *scanner) moment(startsWithDate bool) (m Moment) {
	if startsWithDate {
		m.Kind, m.Day = Date, s.date()
		if s.rest == "" {
			return m
		}
		s.require(s.acceptLetter('T') || s.accept(' '))
	} else if !s.strict {
		s.acceptLetter('T')
	}
	m.Kind |= hasClock
	m.Clock = s.clock()
	if s.rest == "" {
		return m
	}
	m.Kind |= hasZone
	s.accept(' ')
	zone, hasOffset := s.offset()
	m.Zone = zone
	if startsWithDate && s.accept('[') {
		return s.inNamedZone(m, hasOffset)
	}
	s.require(hasOffset)
	return m
}

// pairAt reads two digits at a place in some text. It is negative if they are not digits.
func pairAt(text string, at int) int64 {
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return -10_000
	}
	return int64(tens*10 + ones)
}

func (s *scanner) date() int64 {
	if text := s.rest; len(text) >= len("2024-03-31") && text[4] == '-' && text[7] == '-' { // as imports have millions
		year, month, day := pairAt(text, 0)*100+pairAt(text, 2), pairAt(text, 5), pairAt(text, 8)
		if isCommonDate(year, month, day) {
			s.rest = text[len("2024-03-31"):]
			return commonDayNumber(year, month, day)
		}
	}
	year := s.year()
	dashed := s.accept('-')
	s.require(dashed || !s.strict)
	var number int64
	var err error
	switch run := s.run(); {
	case !s.strict && s.acceptLetter('W'):
		week, weekDay := s.digits(2), int64(1)
		if s.accept('-') || s.run() > 0 {
			weekDay = s.digits(1)
		}
		number, err = dayOfWeekDate(year, week, weekDay)
	case !s.strict && run == 3:
		number, err = dayOfOrdinalDate(year, s.digits(3))
	default:
		month, day := int64(1), int64(1)
		if dashed || run > 0 {
			s.require(run == 2 || run == 1 && dashed || run == 4 && !dashed)
			month = s.pair()
		}
		if dashed && s.accept('-') || run == 4 {
			day = s.pair()
		} else {
			s.require(!s.strict)
		}
		if s.malformed {
			return 0
		}
		number, err = DayOf(year, month, day)
	}
	s.note(err)
	return number
}

// year reads four digits, or a sign and up to nine.
func (s *scanner) year() int64 {
	sign := s.sign()
	if sign == 0 {
		return s.digits(4)
	}
	s.require(s.run() <= 9 && (s.run() >= 4 || !s.strict))
	return sign * s.digits(s.run())
}

func (s *scanner) clock() int64 {
	if text := s.rest; len(text) >= len("14:30:05") && text[2] == ':' && text[5] == ':' { // likewise
		hour, minute, second := pairAt(text, 0), pairAt(text, 3), pairAt(text, 6)
		if min(hour, minute, second) >= 0 && hour < 24 && max(minute, second) < 60 {
			s.rest = text[len("14:30:05"):]
			return ((hour*60+minute)*60+second)*NanosPerSecond + s.fraction()
		}
	}
	var minute, second, fraction int64
	hour := s.pair()
	colons := s.accept(':')
	s.require(colons || !s.strict)
	if colons || s.run() > 0 {
		minute = s.digits(2)
		if colons && s.accept(':') || !colons && s.run() > 0 {
			second = s.digits(2)
			fraction = s.fraction()
		}
	}
	clock, err := ClockOf(hour, minute, second, fraction)
	s.note(err)
	return clock
}

// fraction reads the decimals of a second, if there are any, as nanoseconds.
func (s *scanner) fraction() int64 {
	if !s.accept('.') && !s.accept(',') {
		return 0
	}
	count := s.run()
	s.require(count <= 9)
	nanos := s.digits(count)
	for ; count < 9; count++ {
		nanos *= 10
	}
	return nanos
}

func (s *scanner) offset() (zone Zone, found bool) {
	if s.acceptLetter('Z') {
		return Zone{}, true
	}
	if len(s.rest) >= 3 && strings.EqualFold(s.rest[:3], "UTC") {
		s.rest = s.rest[3:]
		return Zone{}, true
	}
	sign := s.sign()
	if sign == 0 {
		return Zone{}, false
	}
	seconds := s.pair() * 3600
	for unit := int64(60); unit > 0 && (s.accept(':') || s.run() > 0); unit /= 60 {
		count := s.digits(2)
		s.require(count < 60)
		seconds += count * unit
	}
	zone, err := FixedZone(sign * seconds)
	s.note(err)
	return zone, true
}

// inNamedZone reads what follows an opening bracket. An offset that came before must be the zone's own.
func (s *scanner) inNamedZone(m Moment, hasOffset bool) Moment {
	name, closed := strings.CutSuffix(s.rest, "]")
	s.rest = ""
	s.require(closed)
	if s.malformed || s.err != nil {
		return m
	}
	zone, err := ParseZone(name)
	if err != nil {
		s.note(err)
		return m
	}
	if !hasOffset {
		m, s.err = m.At(zone)
		return m
	}
	placed, err := m.In(zone)
	s.note(err)
	if placed.Zone.Offset != m.Zone.Offset {
		s.note(diag.BadOption("the offset of %s at that time is %s", zone, Zone{Offset: placed.Zone.Offset}))
	}
	return placed
}
