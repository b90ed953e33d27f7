package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// adviseSmallPages turns off read-ahead in the write-ahead logs under dir. With it, Linux backs a log with ever larger
// pages, and syncing a commit of a few bytes writes a whole one: hundreds of kilobytes. Badger does not hand out its
// mappings, so they are found in the process's list. It is only advice, and errors are ignored.
func adviseSmallPages(dir string) {
	dir, _ = filepath.Abs(dir)
	dir, _ = filepath.EvalSymlinks(dir)
	mappings, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(mappings)) {
		if !strings.HasSuffix(line, ".mem\n") || !strings.Contains(line, " "+dir+"/") {
			continue
		}
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_RANDOM)
		}
	}
}
