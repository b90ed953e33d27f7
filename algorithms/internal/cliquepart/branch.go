package cliquepart

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/packing"
)

// The fixed pairs are kept closed: items fixed together form classes, and two classes are parted in all their pairs or
// in none. So either choice for a free pair leaves some grouping possible.

// doubtfulPair returns the free pair whose doubt matters most, if any pair is free.
func (s *search) doubtfulPair() (first, second int, found bool) {
	highest := -1.0
	for a := range s.n {
		for b := range a {
			j := Pair(a, b)
			if doubt := min(s.X[j], 1-s.X[j]) * math.Abs(s.Gains[j]); s.States[j] == packing.Free && doubt > highest {
				first, second, highest = a, b, doubt
			}
		}
	}
	return first, second, highest >= 0
}

// join fixes two items together, and parts each from whatever the other is parted from.
func (s *search) join(a, b int) {
	s.fix(a, b, packing.One)
	for c := range s.n {
		if c != a && c != b && s.States[Pair(a, c)] != s.States[Pair(b, c)] {
			s.part(a, c)
		}
	}
}

func (s *search) part(a, b int) { s.fix(a, b, packing.Zero) }

// fix sets every pair between the classes of a and b.
func (s *search) fix(a, b int, state packing.State) {
	others := s.class(b)
	for _, u := range s.class(a) {
		for _, v := range others {
			s.States[Pair(u, v)] = state
		}
	}
}

func (s *search) class(a int) (members []int) {
	for b := range s.n {
		if a == b || s.States[Pair(a, b)] == packing.One {
			members = append(members, b)
		}
	}
	return members
}
