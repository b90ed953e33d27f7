package hugepage

import (
	"syscall"
	"unsafe"
)

func advise[T any](s []T) {
	const hugePage = 2 << 20
	var element T
	size := uintptr(len(s)) * unsafe.Sizeof(element)
	if size < hugePage {
		return
	}
	first := unsafe.Pointer(unsafe.SliceData(s))
	skip := -uintptr(first) % uintptr(syscall.Getpagesize())
	_ = syscall.Madvise(unsafe.Slice((*byte)(first), size)[skip:], syscall.MADV_HUGEPAGE) // only advice
}
