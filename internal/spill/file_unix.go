//go:build unix

package spill

import (
	"errors"
	"os"
	"syscall"
)

const errDiskFull = syscall.ENOSPC

// createUnlinked removes the name of a new file. A kill between the two steps leaves it, empty.
func createUnlinked(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
