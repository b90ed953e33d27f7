package disk

import "golang.org/x/sys/unix"

// adviseSmallPages turns off read-ahead in a write-ahead log. With it, Linux backs the log with ever larger pages,
// and syncing a commit of a few bytes writes a whole one: hundreds of kilobytes. It is only advice.
func adviseSmallPages(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_RANDOM) }
