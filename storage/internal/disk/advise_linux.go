package disk

import "golang.org/x/sys/unix"

// advisePages turns read-ahead in a log off for small writes, and on for large ones. With it, Linux backs the log with
// ever larger pages, and syncing a commit of a few bytes writes a whole one: hundreds of kilobytes. It is only advice.
func advisePages(mapping []byte, small bool) {
	advice := unix.MADV_NORMAL
	if small {
		advice = unix.MADV_RANDOM
	}
	_ = unix.Madvise(mapping, advice)
}
