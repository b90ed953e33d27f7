// Package hugepage allocates large slices on huge pages, where the system has them. A slice that is read at random, or
// written once from end to end, then costs far fewer page faults and address translations.
//
// The cheapest way is to advise the kernel, but the advice outlives the slice and applies to whatever the heap puts
// there next. So only a program that calls [AllowLastingAdvice] gets it. In any other, the pages are asked for once.
package hugepage

import (
	"sync/atomic"
	"unsafe"

	"github.com/cgdb/cgdb/internal/alloc"
)

const pageBytes = 2 << 20

var mayAdvise atomic.Bool

// AllowLastingAdvice is for a program that is all cgdb's own.
func AllowLastingAdvice() { mayAdvise.Store(true) }

// Make makes a slice that will be used in full.
func Make[T any](n int) []T {
	return alloc.With(n, func() []T {
		if mayAdvise.Load() {
			return allocate[T](n, advise)
		}
		return allocate[T](n, collapse)
	})
}

// Reserve makes a slice whose end may never be touched, and must then cost nothing.
func Reserve[T any](n int) []T {
	if mayAdvise.Load() {
		return allocate[T](n, advise)
	}
	return make([]T, n)
}

// MostPadding is what a slice may take beyond its size.
const MostPadding = 2 * pageBytes

// allocate pads the slice to whole huge pages at both ends, since the kernel gives no others, and passes those to ask.
func allocate[T any](n int, ask func(pages []byte)) []T {
	var element T
	size := int(unsafe.Sizeof(element))
	if !supported || n*size < pageBytes/2 {
		return make([]T, n)
	}
	length := (n*size + pageBytes - 1) / pageBytes * pageBytes
	s := make([]T, (length+pageBytes)/size+2)
	first := unsafe.Pointer(&s[0])
	skip := int(-uintptr(first) % pageBytes)
	ask(unsafe.Slice((*byte)(unsafe.Add(first, skip)), length))
	return s[(skip+size-1)/size:][:n:n]
}
