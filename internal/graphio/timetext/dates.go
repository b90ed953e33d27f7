package timetext

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/temporal"
)

// written is a date or a time of day as people write it, before the order of the date's parts is known.
type written struct {
	kind  temporal.Kind
	parts [3]part
	clock int64
	zone  temporal.Zone
}

// part is a year, a month or a day.
type part struct {
	number int64
	digits int // 0 for the name of a month
}

// The first year that two digits can stand for, as in POSIX.
const firstShortYear = 1969

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// scanWritten reads the likes of 4/3/2024 2:30 PM, 04.03.24, 04-Mar-2024, March 4, 2024 and 9:30:00, and the times of
// mail, web logs and Twitter: Mon, 4 Mar 2024 14:30:00 -0700 (PDT), 04/Mar/2024:14:30:00 and Mon Mar 04 14:30:00 +0000 2024.
func scanWritten(text string) (w written, ok bool) {
	if len(text) < len("1/1/24") {
		return w, false
	}
	s := scanner{rest: text}
	if text[1] == ':' || text[2] == ':' {
		s.clock(&w)
		isBare := len(text) <= len("23:59") // and as likely a score, a ratio or a verse
		return w, s.finished() && !isBare && w.zone.Name == 0
	}
	if text[0] > '9' && s.name(weekdays) > 0 {
		s.accept(',')
		s.accept(' ')
	}
	w.kind = temporal.Date
	w.parts[0] = s.part()
	first := s.separator()
	w.parts[1] = s.part()
	second := s.separator()
	if s.failed {
		return w, false
	}
	clockFirst := w.parts[0].digits == 0 && strings.IndexByte(s.rest, ':') == 2
	if clockFirst {
		s.clock(&w)
		s.accept(' ')
	}
	w.parts[2] = s.part()
	if s.rest != "" && !clockFirst {
		between := s.separator()
		s.require(between == " " || between == ", " || between == "  " || between == "" && (s.accept('T') || s.accept(':')))
		s.clock(&w)
	}
	return w, s.finished() && w.isSpeltAsDate(first, second)
}

// isSpeltAsDate rules out versions and codes such as 1.2.10, 2024.1.2 and 1-2-10.
func (w *written) isSpeltAsDate(first, second string) bool {
	a, b, c := w.parts[0].digits, w.parts[1].digits, w.parts[2].digits
	switch {
	case b > 2 || a == 3 || c == 0 || c == 3 || a == 4 && c == 4 || a != 4 && c == 1 || a+b == 0:
		return false
	case a == 0 || b == 0:
		return true
	case first != second || first != "/" && first != "-" && first != ".":
		return false
	case first == "/" || w.kind.HasClock() || c == 4 || a == 4 && first == "-":
		return true
	}
	return a >= 2 && b == 2 && c == 2
}

func (w *written) hasShortYear() bool { return w.parts[0].digits != 4 && w.parts[2].digits != 4 }

func (w *written) needsOrder() bool {
	hasName := w.parts[0].digits == 0 || w.parts[1].digits == 0
	return w.kind.HasDate() && (w.hasShortYear() || w.parts[0].digits != 4 && !hasName)
}

// moment returns false if there is no such date. A full year in front, or a month's name, overrules the order.
// An unknown order puts the day first.
func (w *written) moment(order Order) (temporal.Moment, bool) {
	m := temporal.Moment{Kind: w.kind, Clock: w.clock}
	if !w.kind.HasDate() {
		m.Zone = w.zone
		return m, true
	}
	day, month, year := w.parts[0], w.parts[1], w.parts[2]
	switch {
	case day.digits == 4 || order == yearFirst && day.digits == 2 && year.digits == 2:
		day, year = year, day
	case day.digits == 0 || order == monthFirst && month.digits != 0:
		day, month = month, day
	case order == yearFirst && month.digits != 0:
		return m, false
	}
	if year.digits == 2 {
		year.number = firstShortYear + (year.number+100-firstShortYear%100)%100
	}
	if month.number > 12 { // the usual failure, for which an error would be slow to make
		return m, false
	}
	var err error
	m.Day, err = temporal.DayOf(year.number, month.number, day.number)
	if err == nil && w.kind.HasZone() {
		return place(m, w.zone)
	}
	return m, err == nil
}

// scanner takes pieces off the front of some text. After a failure it gives zeros, so check once at the end.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) finished() bool { return !s.failed && s.rest == "" }

func (s *scanner) require(ok bool) {
	if !ok {
		s.rest, s.failed = "", true
	}
}

// accept passes over a character, if it is next.
func (s *scanner) accept(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// take passes over a prefix in any letter case, if it is there.
func (s *scanner) take(prefix string) bool {
	found := len(s.rest) >= len(prefix) && strings.EqualFold(s.rest[:len(prefix)], prefix)
	if found {
		s.rest = s.rest[len(prefix):]
	}
	return found
}

// separator passes over spaces and the marks between the parts of a date, and returns them.
func (s *scanner) separator() string {
	count := 0
	for count < len(s.rest) && (s.rest[count] == ' ' || s.rest[count] >= ',' && s.rest[count] <= '/') { // , - . and /
		count++
	}
	skipped := s.rest[:count]
	s.rest = s.rest[count:]
	return skipped
}

// number reads from one digit up to most.
func (s *scanner) number(most int) (n int64, digits int) {
	text := s.rest
	for digits < len(text) && text[digits]-'0' <= 9 {
		n = n*10 + int64(text[digits]-'0')
		digits++
	}
	s.rest = text[digits:]
	s.require(digits > 0 && digits <= most)
	return n, digits
}

// name reads one of some names, or at least its first three letters, and returns its place from 1, or else 0.
func (s *scanner) name(names []string) int64 {
	letters := 0
	for letters < len(s.rest) && (s.rest[letters]|' ')-'a' < 26 {
		letters++
	}
	if letters < 3 {
		return 0
	}
	word := s.rest[:letters]
	place := 1 + slices.IndexFunc(names, func(name string) bool {
		return name[0] == word[0]|' ' && letters <= len(name) && strings.EqualFold(name[:letters], word)
	})
	if place > 0 {
		s.rest = s.rest[letters:]
	}
	return int64(place)
}

func (s *scanner) part() (p part) {
	if s.rest != "" && s.rest[0] > '9' {
		p.number = s.name(months)
		s.require(p.number > 0)
	} else {
		p.number, p.digits = s.number(4)
	}
	return p
}

// minutes reads the :30, :30:05 or :30:05.25 that follows an hour, as nanoseconds.
func (s *scanner) minutes() (nanos int64, hasSeconds bool) {
	sixtieths := func() int64 {
		n, digits := s.number(2)
		s.require(digits == 2 && n < 60)
		return n
	}
	s.require(s.accept(':'))
	nanos = sixtieths() * 60 * temporal.NanosPerSecond
	if !s.accept(':') {
		return nanos, false
	}
	nanos += sixtieths() * temporal.NanosPerSecond
	if s.accept('.') || s.accept(',') {
		fraction, digits := s.number(9)
		for ; digits < 9; digits++ {
			fraction *= 10
		}
		nanos += fraction
	}
	return nanos, true
}

const nanosPerHour = 3600 * temporal.NanosPerSecond

// clock reads a time of day, and any zone after it.
func (s *scanner) clock(w *written) {
	hour, _ := s.number(2)
	minutes, _ := s.minutes()
	if s.rest != "" {
		hour = s.halfOfDay(hour)
	}
	s.require(hour < 24)
	w.kind |= temporal.LocalTime
	w.clock = hour*nanosPerHour + minutes
	if s.rest != "" && s.rest[0]-'0' > 9 {
		w.kind |= temporal.Time
		w.zone = s.zone()
	}
}

// halfOfDay reads any AM or PM, and returns the hour from 0 to 23.
func (s *scanner) halfOfDay(hour int64) int64 {
	_ = s.accept(' ') || s.take("\u202f") // which ICU puts there
	afternoon := s.take("PM")
	if !afternoon && !s.take("AM") {
		return hour
	}
	s.require(hour >= 1 && hour <= 12)
	s.accept(' ')
	if afternoon {
		return hour%12 + 12
	}
	return hour % 12
}

// zone reads an offset, UTC, or a name such as Europe/Paris. An abbreviation such as CST stands for several zones,
// so it is only passed over, after an offset.
func (s *scanner) zone() temporal.Zone {
	word, rest, _ := strings.Cut(s.rest, " ")
	s.rest = rest
	if strings.Contains(word, "/") && temporal.FindZoneName(word) != 0 {
		zone, _ := temporal.ParseZone(word)
		return zone
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(word, "GMT"), "UTC")
	if offset == "" || offset == "Z" {
		s.require(word != "")
		return temporal.Zone{}
	}
	m, ok := temporal.Recognize("00:00" + offset)
	s.require(ok && (offset[0] == '+' || offset[0] == '-'))
	if strings.HasPrefix(s.rest, "(") && strings.HasSuffix(s.rest, ")") || strings.Trim(s.rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		s.rest = ""
	}
	return m.Zone
}
