//go:build !windows

package repl

import "os"

func enableEscapes(*os.File) bool { return true }
