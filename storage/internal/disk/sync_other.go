//go:build !linux

package disk

import "os"

func syncContents(file *os.File) error { return file.Sync() }
