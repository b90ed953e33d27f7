package spill

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// DropPages takes the pages of a file's mapping out of the process's memory. They keep their contents.
func DropPages(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_DONTNEED) }

// residentFileBytes returns how much of the process's memory is pages of files, or 0 if that is not known.
func residentFileBytes() int64 {
	var all, resident, ofFiles int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &all, &resident, &ofFiles)
	return ofFiles * int64(os.Getpagesize())
}

func allocateBlocks(file *os.File, size int) error {
	switch err := unix.Fallocate(int(file.Fd()), 0, 0, int64(size)); {
	case errors.Is(err, unix.EINTR):
		return allocateBlocks(file, size)
	case errors.Is(err, errors.ErrUnsupported):
		return fillWithZeros(file, size)
	default:
		return err
	}
}
