package spill

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/ristretto/v2/z"
)

// files is the part of a [Room] that is on disk.
type files struct {
	mappings   []*mapping // in order of address
	shared     *mapping   // where the next small array goes
	scattering int        // calls of Scatter

	residentBase int64        // the resident bytes of the process's files after the last trim
	trimmedAt    atomic.Int64 // in nanoseconds of the Unix time
	stop         chan struct{}
	trimmer      sync.WaitGroup
}

// mapping is a temporary file, which holds one large array or several small ones.
type mapping struct {
	bytes        []byte
	used, arrays int
}

// mapBytes returns zeros that lie in a file. The caller has the lock.
func (r *Room) mapBytes(size int) []byte {
	const alignment, leastShared, mostShared = 64, 64 << 10, 32 << 20
	sharedSize := int(min(max(r.Share(), leastShared), mostShared))
	m := r.shared
	if size > sharedSize/4 {
		m = r.newMapping(size)
	} else if m == nil || m.used+size > len(m.bytes) {
		m = r.newMapping(sharedSize)
		r.shared = m
	}
	from := m.used
	m.used += (size + alignment - 1) / alignment * alignment
	m.arrays++
	return m.bytes[from:][:size]
}

func (r *Room) newMapping(size int) *mapping {
	if r.stop == nil {
		Check(r.job.Take(r.Share(), "the import"))
		r.spilled.Store(true)
		r.residentBase, r.stop = residentFileBytes(), make(chan struct{})
		r.trimmer.Go(r.trimOften)
	}
	file, err := File(r.dir)
	Check(err)
	defer func() { _ = file.Close() }() // the mapping keeps it
	// Were the file sparse, a full disk would kill the process at some later write.
	Check(Explain(r.dir, allocateBlocks(file, size)))
	bytes, err := z.Mmap(file, true, int64(size))
	Check(Explain(r.dir, err))
	if r.scattering > 0 {
		_ = z.Madvise(bytes, false)
	}
	m := &mapping{bytes: bytes}
	at, _ := r.find(addressOf(bytes))
	r.mappings = slices.Insert(r.mappings, at, m)
	return m
}

// fillWithZeros gives a file its blocks on any system.
func fillWithZeros(file *os.File, size int) (err error) {
	zeros := make([]byte, min(size, 1<<20))
	for ; size > 0 && err == nil; size -= len(zeros) {
		_, err = file.Write(zeros[:min(size, len(zeros))])
	}
	return err
}

func (r *Room) find(address uintptr) (at int, found bool) {
	return slices.BinarySearchFunc(r.mappings, address, func(m *mapping, address uintptr) int {
		if start := addressOf(m.bytes); address < start || address >= start+uintptr(len(m.bytes)) {
			return cmp.Compare(start, address)
		}
		return 0
	})
}

// unmapBytes frees the array at an address, if that is in a file. The caller has the lock.
func (r *Room) unmapBytes(address uintptr) {
	at, found := r.find(address)
	if !found {
		return
	}
	m := r.mappings[at]
	m.arrays--
	if m.arrays > 0 {
		return
	}
	if m == r.shared {
		r.shared = nil
	}
	r.mappings = slices.Delete(r.mappings, at, at+1)
	_ = z.Munmap(m.bytes)
}

func (r *Room) closeFiles() {
	if r.stop != nil {
		close(r.stop)
		r.trimmer.Wait()
		r.stop = nil
	}
	for _, m := range r.mappings {
		_ = z.Munmap(m.bytes)
	}
	r.mappings = nil
}

// Scatter calls fill, which makes many arrays and fills them side by side. Their files then have no read-ahead, which
// would keep megabytes of each resident.
func (r *Room) Scatter(fill func()) {
	set := func(change int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.scattering, r.shared = r.scattering+change, nil
		for i := 0; i < len(r.mappings) && r.scattering == 0; i++ {
			_ = z.Madvise(r.mappings[i].bytes, true)
		}
	}
	if r != nil {
		set(1)
		defer set(-1)
	}
	fill()
}

const (
	trimInterval = 2 * time.Millisecond
	// strideItems is how many items a loop may copy before it keeps up.
	strideItems = 1 << 16
)

// keepUp is called between the steps of work that goes through arrays as fast as they can be copied. While all cores are
// busy, the trimmer's turn comes too late for that.
func (r *Room) keepUp() {
	if r.Spilled() && time.Since(time.Unix(0, r.trimmedAt.Load())) > trimInterval/2 {
		r.trim()
	}
}

func (r *Room) trimOften() {
	ticker := time.NewTicker(trimInterval)
	defer ticker.Stop()
	for {
		select {
		case <-r.stop:
			return
		case <-ticker.C:
			r.trim()
		}
	}
}

// Jumped is called at each step of a loop that jumps about in an array, since one step may bring in megabytes of pages.
func (r *Room) Jumped() {
	const stepsPerTrim = 8
	if r.Spilled() && r.jumps.Add(1)%stepsPerTrim == 0 {
		r.trim()
	}
}

// trim takes the files' pages out of the process's memory, if they have filled their share. Under a container's limit the
// system takes back such pages by itself, so nothing but the resident size depends on the timing.
func (r *Room) trim() {
	const leastBytes = 4 << 20
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trimmedAt.Store(time.Now().UnixNano())
	resident := residentFileBytes()
	r.residentBase = min(r.residentBase, resident)
	if resident-r.residentBase < max(r.Share(), leastBytes) {
		return
	}
	for _, m := range r.mappings {
		DropPages(m.bytes)
	}
	r.residentBase = residentFileBytes()
}
