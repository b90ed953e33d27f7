// Package memory holds all the work of a process to one budget.
//
// A [Budget] is shared by the calls that run under it, and by the caches of its databases. Each call has a [Job], which
// travels in its context. Work that knows its size asks first: [Job.Room] tells what is free, and [Job.Take] claims it or
// refuses. The caches have a part of what nobody has claimed, and shrink when that does (cache.go).
//
// Work that does not know its size, as most algorithms do not, is measured instead. While a long job runs, and before
// package alloc makes a large slice, the process's memory is compared with the budget (meter.go). If neither a collection
// nor emptying the caches makes room, the job is stopped (watch.go), or only its attempt at the costlier of two ways (attempt.go).
package memory

import (
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Least is the smallest budget that a process can keep to. A smaller one still bounds what is claimed.
const Least = 64 << 20

const (
	// programBytes is about what is resident of the program's own file and of Badger's.
	programBytes = 16 << 20
	// idleBytes is about what the runtime and an open database hold while no work runs.
	idleBytes = 16 << 20
	// untouchedBytes is about what the runtime counts of Badger's table and other room that is seldom used.
	untouchedBytes = 24 << 20
)

// mostBytes is more than any machine has, and little enough to be added up.
const mostBytes = 1 << 50

// Budget is a number of bytes, and the record of who has them. It is safe for concurrent use.
type Budget struct {
	limit   int64
	claimed atomic.Int64
	caches  caches
	users   int // guarded by the meter's lock
}

// New makes a budget.
func New(limit int64) *Budget { return &Budget{limit: limit} }

// Use has the meter allow the process this budget, until the database that calls it is done with it. In a process that
// is all cgdb's, it also sets the runtime's soft limit.
func (b *Budget) Use() (done func()) {
	m := &process
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.budgets) == 0 {
		alloc.SetGuard(m.admit)
		m.read()
		m.measureHost()
	}
	if b.users == 0 {
		m.budgets = append(m.budgets, b)
	}
	b.users++
	if ownsProcess.Load() {
		debug.SetMemoryLimit(min(m.ceiling()+untouchedBytes, givenLimit()))
	}
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		b.users--
		m.budgets = slices.DeleteFunc(m.budgets, func(b *Budget) bool { return b.users == 0 })
	})
}

// givenLimit is the runtime's soft limit before cgdb set any.
var givenLimit = sync.OnceValue(func() int64 { return debug.SetMemoryLimit(-1) })

// Default returns the budget of all the databases that were given none: three quarters of what the process may use.
var Default = sync.OnceValue(func() *Budget { return New(Available() / 4 * 3) })

// Available returns the least of the machine's memory, the container's limit and the runtime's soft limit.
var Available = sync.OnceValue(func() int64 {
	least := uint64(givenLimit())
	for _, read := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := read(); err == nil { // an error means that there is no such limit to be seen
			least = min(least, bytes)
		}
	}
	return int64(min(least, mostBytes))
})

var ownsProcess atomic.Bool

// OwnProcess declares that the program is all cgdb's, so that its whole heap counts against the budget.
// It must come before any budget is used.
func OwnProcess() { ownsProcess.Store(true) }

// Limit returns the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Claimed returns the bytes that running work has taken.
func (b *Budget) Claimed() int64 { return b.claimed.Load() }

// Buffer returns the size that a buffer may have without being claimed, as those of a commit are.
func (b *Budget) Buffer() int64 { return max(b.limit, Least) / slackShare }

// forWork is what may be claimed.
func (b *Budget) forWork() int64 { return min(b.limit, b.usable()) }

// usable is what work and the caches share. The rest is for the program, Badger's buffers and garbage.
func (b *Budget) usable() int64 {
	limit := max(b.limit, Least)
	return limit - min(limit/4, Least/2+limit/16)
}

// claim reports whether the bytes were free, and if so has the caches make way for them.
func (b *Budget) claim(bytes int64) bool {
	for {
		before := b.claimed.Load()
		if bytes > b.forWork()-before {
			return false
		}
		if b.claimed.CompareAndSwap(before, before+bytes) {
			b.fitCaches()
			return true
		}
	}
}
