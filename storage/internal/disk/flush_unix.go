//go:build unix

package disk

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// flushMapping hands a mapping's changed pages to its file. On Linux they are the file's pages already.
func flushMapping(mapping []byte) error {
	if runtime.GOOS == "linux" {
		return nil
	}
	return unix.Msync(mapping, unix.MS_SYNC)
}

// flushMappedFile has nothing to do, since Badger calls msync on each file that it finishes.
func flushMappedFile(string) error { return nil }
