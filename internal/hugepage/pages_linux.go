package hugepage

import "golang.org/x/sys/unix"

const supported = true

// Both calls may fail, as on an older kernel, and the slice then has small pages.

func advise(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }

// collapse makes the pages huge now, and leaves no mark on the mapping. The kernel skips those that are untouched.
func collapse(pages []byte) {
	for at := 0; at < len(pages); at += pageBytes {
		pages[at] = 0
	}
	_ = unix.Madvise(pages, unix.MADV_COLLAPSE)
}
