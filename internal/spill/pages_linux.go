package spill

import "golang.org/x/sys/unix"

// DropPages takes the pages of a file's mapping out of the process's memory. They keep their contents.
func DropPages(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_DONTNEED) }
