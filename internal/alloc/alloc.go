// Package alloc makes the slices whose size follows a graph's. It is make, but that the memory budget hears of a large
// slice before it exists: a few of them can fill the memory sooner than their maker would notice a cancellation.
package alloc

import (
	"sync/atomic"
	"unsafe"
)

// A Guard is told of each large slice. It may refuse by a panic, but only where it will recover that itself.
// It reports whether the slice must be resident at once, so that it is counted when the next is asked for.
type Guard func(bytes int64) (touch bool)

var guard atomic.Pointer[Guard]

// SetGuard sets the process's guard. Without one, as in a program that opens no database, every slice is made.
func SetGuard(g Guard) { guard.Store(&g) }

const largeBytes = 256 << 10

type integer interface {
	~int | ~int32 | ~int64 | ~uint32 | ~uint64
}

// Make is make([]T, n).
func Make[T any, N integer](n N) []T {
	var element T
	if uintptr(n)*unsafe.Sizeof(element) < largeBytes {
		return make([]T, n)
	}
	return With(int(n), func() []T { return make([]T, n) })
}

// With is [Make] for a slice of n elements that is made in another way.
func With[T any](n int, allocate func() []T) []T {
	var element T
	size, g := int(unsafe.Sizeof(element)), guard.Load()
	if g == nil || n*size < largeBytes || !(*g)(int64(n*size)) {
		return allocate()
	}
	const pageBytes = 4 << 10
	s := allocate()
	for i, step := 0, max(pageBytes/size, 1); i < n; i += step {
		s[i] = element
	}
	return s
}

// Filled returns n copies of a value.
func Filled[T any](n int, v T) []T {
	s := Make[T](n)
	for i := range s {
		s[i] = v
	}
	return s
}

// Clone is slices.Clone.
func Clone[S ~[]T, T any](s S) S {
	if s == nil {
		return nil
	}
	return append(Make[T](len(s))[:0], s...)
}

// Resized returns n elements of any value, in s if it has room.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return Make[T](max(n, cap(s)+cap(s)/4))[:n]
	}
	return s[:n]
}
