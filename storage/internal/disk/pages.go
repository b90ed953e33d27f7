package disk

import (
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/spill"
)

// Badger reads its tables and writes its logs through mappings, and each page that it touches stays in the process's
// memory, outside the Go heap. So the pages are dropped from time to time, which loses nothing.

// BoundMemory keeps the copies that a commit makes, and the mapped pages of the tables, within about so many bytes each.
// It must come before any other use of the disk.
func (d *Disk) BoundMemory(bytes int64) { d.latest.generation.mostBytes = bytes }

// exceeds reports whether so many bytes pass the bound, if there is one.
func (g *generation) exceeds(bytes int64) bool { return g.mostBytes > 0 && bytes > g.mostBytes }

// noteWritten drops the pages of the logs once a batch's worth has gone to them. No commit may be under way.
func (g *generation) noteWritten(bytes int64) {
	g.undropped += bytes
	if g.undropped >= batchBytes {
		g.undropped = 0
		dropLogPages(g.db)
	}
}

// noteRead drops the pages of large tables before reads can have mapped too many. Badger must be open.
func (g *generation) noteRead() {
	const faultBytes = 64 << 10 // what the system maps around a page that is read
	if t := &g.tables; g.exceeds(t.bytes.Load()) && t.reads.Add(1)%(g.mostBytes/faultBytes+1) == 0 {
		t.drop()
	}
}

// mappedTables lists the mappings of Badger's tables. To drop one that has gone would clear whatever lies there now, so
// the list is replaced before any table on it can be deleted.
type mappedTables struct {
	bytes, reads atomic.Int64

	mu       sync.Mutex
	mappings [][]byte
}

func (t *mappedTables) replace(mappings [][]byte) {
	var bytes int64
	for _, mapping := range mappings {
		bytes += int64(len(mapping))
	}
	t.bytes.Store(bytes)
	t.mu.Lock()
	t.mappings = mappings
	t.mu.Unlock()
	if bytes > batchBytes {
		t.drop() // Badger has just read or written them whole
	}
}

func (t *mappedTables) drop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, mapping := range t.mappings {
		spill.DropPages(mapping)
	}
}
