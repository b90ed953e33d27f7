package hugepage

import (
	"syscall"
	"unsafe"
)

// allocate pads the slice to whole huge pages at both ends, since the kernel gives no others. Padding that is never
// touched costs nothing.
func allocate[T any](n int) []T {
	const hugePage = 2 << 20
	var element T
	size := int(unsafe.Sizeof(element))
	if n*size < hugePage/2 {
		return make([]T, n)
	}
	length := (n*size + hugePage - 1) / hugePage * hugePage
	s := make([]T, (length+hugePage)/size+2)
	first := unsafe.Pointer(&s[0])
	skip := int(-uintptr(first) % hugePage)
	_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Add(first, skip)), length), syscall.MADV_HUGEPAGE) // only advice
	return s[(skip+size-1)/size:][:n:n]
}
