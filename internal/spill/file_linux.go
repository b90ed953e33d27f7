package spill

import (
	"os"

	"golang.org/x/sys/unix"
)

// createTemporary makes a file that never has a name, if the file system can.
func createTemporary(dir string) (*os.File, error) {
	if file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600); err == nil {
		return file, nil
	}
	return createUnlinked(dir)
}
