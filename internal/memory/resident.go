package memory

import (
	"fmt"
	"os"
	"runtime/metrics"
	"sync"
)

// resident returns the bytes of Go's memory that the process has in use, garbage included. Where the system tells,
// pages that were never touched are left out.
func resident() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	mapped := int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())

	var line [128]byte
	var size, pages, filePages int64
	n, _ := statm().ReadAt(line[:], 0)
	if _, err := fmt.Sscan(string(line[:n]), &size, &pages, &filePages); err != nil {
		return mapped
	}
	return min(mapped, (pages-filePages)*int64(os.Getpagesize()))
}

// statm is Linux's count of the process's pages. Elsewhere it is nil, and reading it fails.
var statm = sync.OnceValue(func() *os.File {
	file, _ := os.Open("/proc/self/statm")
	return file
})
