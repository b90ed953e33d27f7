//go:build !linux

package disk

import "os"

// allocate takes real blocks only where files are not sparse by default.
func allocate(file *os.File, bytes int64) error { return file.Truncate(bytes) }
