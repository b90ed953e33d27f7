package spill

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/memory"
)

// Room gives one job its arrays: in memory while they fit its share, and after that in mapped files, of which it keeps
// only a little resident. So the same code works on data of any size, provided that it goes through each array in order.
// What it reads at random must be [Resident], or counted with [Room.Hold].
//
// The arrays hold no pointers, and last until they are freed or the room is closed. The functions that give memory panic
// with a [Failure] if there is none, so that the many places which add to an array need not each pass on an error.
//
// A Room is safe for concurrent use. The nil Room is the plain heap.
type Room struct {
	dir   string
	bytes int64
	job   *memory.Job

	spilled     atomic.Bool
	held, jumps atomic.Int64

	mu         sync.Mutex
	onHeap     map[uintptr]heapArray // by address
	arrayBytes int64                 // of those that could have gone to a file
	files
}

type heapArray struct {
	bytes    int64
	resident bool
}

// New makes a room that aims to use so many bytes, which it takes from job. With no dir for files, it takes all it needs.
func New(dir string, bytes int64, job *memory.Job) *Room {
	return &Room{dir: dir, bytes: min(bytes, job.Room()), job: job.Part(), onHeap: map[uintptr]heapArray{}}
}

// Close frees all the arrays, and gives back all that is held. A second call does nothing.
func (r *Room) Close() {
	r.closeFiles()
	r.job.End()
}

// Share returns the bytes that each use of the room may have: the pages of its files, one part of some rows, or what
// those rows have changed. The arrays in memory have two shares, and four are for [Room.Hold].
func (r *Room) Share() int64 {
	const shares = 8
	if r == nil || r.dir == "" {
		return math.MaxInt64 / shares
	}
	return r.bytes / shares
}

// Spilled reports whether any array has been in a file.
func (r *Room) Spilled() bool { return r != nil && r.spilled.Load() }

// Failure is a lack of memory or of disk.
type Failure struct{ error }

// Unwrap returns the error for the user.
func (f Failure) Unwrap() error { return f.error }

// Catch is deferred by a function that uses a room, and makes a [Failure] its error.
func Catch(err *error) {
	cause := recover()
	if failure, ok := cause.(Failure); ok {
		*err = failure.error
	} else if cause != nil {
		panic(cause)
	}
}

// Check panics with a [Failure], unless err is nil.
func Check(err error) {
	if err != nil {
		panic(Failure{err})
	}
}

// Hold counts memory that cannot go to a file, until it is released. what is the subject of the error if there is none.
func (r *Room) Hold(bytes int64, what string) {
	if r != nil {
		Check(r.job.Take(bytes, what))
		r.held.Add(bytes)
	}
}

// Release undoes [Room.Hold].
func (r *Room) Release(bytes int64) {
	if r != nil {
		r.job.Give(bytes)
		r.held.Add(-bytes)
	}
}

// CanHold reports whether so many more bytes would leave the room's other uses their shares.
func (r *Room) CanHold(bytes int64) bool { return r == nil || r.held.Load()+bytes <= 4*r.Share() }

// smallBytes is the size below which an array is not worth counting.
const smallBytes = 1 << 10

func bytesOf[T any](n int) int64 {
	var item T
	return int64(n) * int64(unsafe.Sizeof(item))
}

func addressOf[T any](items []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(items))) }

// Make returns n zeros.
func Make[T any](r *Room, n int) []T { return allocate(r, n, hugepage.Make[T]) }

// Reserve returns an empty array with room for n items, which may never all be used.
func Reserve[T any](r *Room, n int) []T { return allocate(r, n, hugepage.Reserve[T])[:0] }

func allocate[T any](r *Room, n int, onHeap func(n int) []T) []T {
	bytes := bytesOf[T](n)
	if r == nil || bytes < smallBytes {
		return onHeap(n)
	}
	if mapped := r.place(bytes); mapped != nil {
		return unsafe.Slice((*T)(unsafe.Pointer(&mapped[0])), n)
	}
	return keep(r, n, heapArray{bytes: bytes}, onHeap)
}

// keep makes an array that has been counted. It has huge pages only if their padding is small beside a share, or beside itself.
func keep[T any](r *Room, n int, array heapArray, onHugePages func(n int) []T) (items []T) {
	const leastPaddings = 32
	if max(r.Share(), 4*array.bytes) >= leastPaddings*hugepage.MostPadding {
		items = onHugePages(n)
	} else {
		items = make([]T, n)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forget(addressOf(items)) // an array that was dropped without being freed may have been there
	r.onHeap[addressOf(items)] = array
	return items
}

// place returns bytes of a file, or nil if it has counted them as memory.
func (r *Room) place(bytes int64) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.arrayBytes+bytes <= 2*r.Share() {
		err := r.job.Take(bytes, "an import into a temporary database")
		if err == nil {
			r.arrayBytes += bytes
			return nil
		} else if r.dir == "" {
			Check(err)
		}
	}
	return r.mapBytes(int(bytes))
}

func (r *Room) forget(address uintptr) (found bool) {
	array, found := r.onHeap[address]
	delete(r.onHeap, address)
	if array.resident {
		r.Release(array.bytes)
	} else {
		r.job.Give(array.bytes)
		r.arrayBytes -= array.bytes
	}
	return found
}

// Resident returns n zeros that are in memory, and so can be read in any order. See [Room.Hold] for what.
func Resident[T any](r *Room, n int, what string) []T { return hold(r, n, what, hugepage.Make[T]) }

// ReserveResident is [Reserve] for such an array.
func ReserveResident[T any](r *Room, n int, what string) []T {
	return hold(r, n, what, hugepage.Reserve[T])[:0]
}

func hold[T any](r *Room, n int, what string, onHeap func(n int) []T) []T {
	bytes := bytesOf[T](n)
	if r == nil || bytes < smallBytes {
		return onHeap(n)
	}
	r.Hold(bytes, what)
	return keep(r, n, heapArray{bytes, true}, onHeap)
}

// Free gives back an array, of which no part may be used again. It ignores one that is not the room's.
func Free[T any](r *Room, items []T) {
	if r == nil || bytesOf[T](cap(items)) < smallBytes {
		return
	}
	r.keepUp()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.forget(addressOf(items)) {
		r.unmapBytes(addressOf(items))
	}
}

// Drop is [Free] for an array whose variable lives on, and would keep it from the collector.
func Drop[T any](r *Room, items *[]T) {
	Free(r, *items)
	*items = nil
}

// Clone returns a copy of any slice.
func Clone[T any](r *Room, items []T) []T { return appendAll(r, Reserve[T](r, len(items)), items) }

func appendAll[T any](r *Room, to, items []T) []T {
	for stride := range slices.Chunk(items, strideItems) {
		to = append(to, stride...)
		r.keepUp()
	}
	return to
}

// Grow makes room for n more items. If they must move it frees the old array, and at least doubles the room.
func Grow[T any](r *Room, items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	grown := appendAll(r, Reserve[T](r, len(items)+max(n, len(items))), items)
	Free(r, items)
	return grown
}

// Push is append for an array of a room.
func Push[T any](r *Room, items []T, item T) []T {
	if len(items) == cap(items) {
		items = Grow(r, items, 1)
	}
	return append(items, item)
}
