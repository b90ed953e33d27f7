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
