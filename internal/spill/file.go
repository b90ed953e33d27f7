// Package spill keeps what does not fit in memory in temporary files, of which even a killed process leaves nothing.
package spill

import (
	"errors"
	"os"
	"syscall"

	"github.com/cgdb/cgdb/internal/diag"
)

// File makes a temporary file on the disk that holds dir. The system deletes it once it is closed.
func File(dir string) (*os.File, error) {
	file, err := createTemporary(dir)
	return file, Explain(dir, err)
}

// Explain says what an error from a temporary file in dir means. It returns nil for nil.
func Explain(dir string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errDiskFull) || errors.Is(err, syscall.EDQUOT):
		return diag.New(diag.DiskFull, "", "the disk is full: %s has no room for what does not fit in memory", dir).
			WithHint("free some space, or raise the memory budget, and try again")
	case errors.Is(err, syscall.EFBIG):
		return diag.New(diag.Limit, "", "what does not fit in memory needs a file in %s that is over the limit on the size of files", dir).
			WithHint("raise the limit, as with ulimit -f unlimited")
	}
	return diag.New(diag.Limit, "", "cannot keep what does not fit in memory in %s: %w", dir, err)
}
