//go:build unix

package wholefile

import (
	"os"
	"syscall"
)

const errCannotSyncDir = syscall.EINVAL

func openDir(dir string) (*os.File, error) { return os.Open(dir) }
