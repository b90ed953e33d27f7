package table

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/graphio/records"
)

// refSet is a set of refs as bits: first those that are their own ids, then the others.
type refSet [2][]uint64

func setOf(lists ...[]records.Ref) (set refSet) {
	for _, refs := range lists {
		for _, r := range refs {
			set.add(r)
		}
	}
	return set
}

func placeOf(r records.Ref) (half, word int, bit uint64) {
	if r >= records.DirectRefs {
		half, r = 1, r-records.DirectRefs
	}
	return half, int(r / 64), 1 << (r % 64)
}

func (s *refSet) add(r records.Ref) {
	half, word, bit := placeOf(r)
	if word >= len(s[half]) {
		s[half] = append(s[half], make([]uint64, word+1-len(s[half]))...)
	}
	s[half][word] |= bit
}

func (s refSet) has(r records.Ref) bool {
	half, word, bit := placeOf(r)
	return word < len(s[half]) && s[half][word]&bit != 0
}

func (s refSet) shared(other refSet) (count int) {
	for half := range s {
		for i := range min(len(s[half]), len(other[half])) {
			count += bits.OnesCount64(s[half][i] & other[half][i])
		}
	}
	return count
}

func (s refSet) size() int { return s.shared(s) }

func (s refSet) overlap(other refSet) float64 {
	return jaccard(s.shared(other), s.size(), other.size())
}

// isUnbroken reports whether the ids are all the numbers from 0 or 1 to the highest.
func (s refSet) isUnbroken() bool {
	if len(s[1]) > 0 || len(s[0]) == 0 {
		return false
	}
	last := len(s[0]) - 1
	return s.size() >= last*64+bits.Len64(s[0][last])-1
}
