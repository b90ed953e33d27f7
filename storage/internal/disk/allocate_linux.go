package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// allocate gives file real blocks without writing them, where the file system can.
func allocate(file *os.File, bytes int64) error {
	for {
		err := unix.Fallocate(int(file.Fd()), 0, 0, bytes)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil
		}
		if !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
