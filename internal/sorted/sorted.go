// Package sorted treats slices in increasing order as sets.
package sorted

import (
	"cmp"
	"slices"
)

// Contains reports whether an increasing list has an item.
func Contains[T cmp.Ordered](list []T, item T) bool {
	_, found := slices.BinarySearch(list, item)
	return found
}

// Set sorts a list in place, and returns it without repeats.
func Set[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// Common returns a new list of the elements that two increasing lists share.
func Common(a, b []uint32) []uint32 {
	common := CommonPlaces(nil, a, b)
	for i, place := range common {
		common[i] = a[place]
	}
	return common
}

// CommonPlaces appends the places in a of the elements that b has too. Both increase.
func CommonPlaces(dst, a, b []uint32) []uint32 {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i += skip(a[i:], b[j])
		case a[i] > b[j]:
			j += skip(b[j:], a[i])
		default:
			dst = append(dst, uint32(i))
			i, j = i+1, j+1
		}
	}
	return dst
}

// skip counts the elements below target, of which the first is one, in time logarithmic in the answer.
func skip(list []uint32, target uint32) int {
	reach := 1
	for reach < len(list) && list[reach] < target {
		reach *= 2
	}
	count, _ := slices.BinarySearch(list[reach/2+1:min(reach, len(list))], target)
	return reach/2 + 1 + count
}
