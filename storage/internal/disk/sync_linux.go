package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncContents syncs a file, with what was written through its mapping, but spares the write of its times.
func syncContents(file *os.File) error {
	for {
		err := unix.Fdatasync(int(file.Fd()))
		if !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("fdatasync "+file.Name(), err)
		}
	}
}
