// Package charged counts what a statement holds in memory. Whatever keeps data charges an [Account], which throws when
// the [Budget] is spent. [Rows] and [ListBuilder] are containers that charge for themselves.
package charged

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

// ValueBytes is what a value takes, without its contents.
const ValueBytes = int64(unsafe.Sizeof(value.Value{}))

// AppendGrowth multiplies the charge for a slice that grows by append: its old selves stay until they are collected.
const AppendGrowth = 3

// garbageShare adds a third to all that is charged. By default Go lets the heap grow to twice what is live, and this
// keeps that, with the allocator's rounding, under twice the budget.
const garbageShare = 3

// Budget counts the bytes that one run holds. Its threads share it.
type Budget struct {
	env  *function.Env // gives the limit, and measures values
	used atomic.Int64

	job   *memory.Job
	mu    sync.Mutex
	taken atomic.Int64 // from the job, which covers the most that has been used
}

// untaken is what a run may hold before it turns to the shared budget, so that small statements never meet there.
const untaken = 64 << 10

// Bind sets the environment whose limit applies, and the context whose job gives the memory.
func (b *Budget) Bind(ctx context.Context, env *function.Env) { b.env, b.job = env, memory.From(ctx) }

// End gives back what the run has taken.
func (b *Budget) End() { b.job.Give(b.taken.Swap(0)) }

// cover takes enough from the job for so many bytes in use.
func (b *Budget) cover(used int64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	more := used - b.taken.Load()
	if more <= 0 {
		return nil
	}
	if err := b.job.Take(more, "the statement"); err != nil {
		return err
	}
	b.taken.Add(more)
	return nil
}

// Account is the part of the memory budget that one holder of data has taken.
type Account struct {
	budget         *Budget
	used, reserved int64
}

// NewAccount opens an empty account.
func (b *Budget) NewAccount() Account { return Account{budget: b} }

// Bytes returns the sum of the charges.
func (a *Account) Bytes() int64 { return a.used }

// Charge throws if the bytes do not fit in the budget.
func (a *Account) Charge(bytes int64) {
	a.used += bytes
	if a.used > a.reserved {
		a.reserve()
	}
}

// reserve takes a little more than is needed, so that threads seldom meet at the shared count.
func (a *Account) reserve() {
	const least = 1 << 10
	more := a.used - a.reserved + max(least, a.used/32)
	a.reserved += more
	used := a.budget.used.Add(more)
	if limit := a.budget.env.Memory; limit > 0 && used+used/garbageShare > limit {
		abort.Throw(diag.New(diag.Limit, "", "the statement needs more than its memory budget of %s", memory.Size(limit)).
			WithHint("add a LIMIT, narrow the pattern, work in batches, or " + memory.Raise))
	}
	if used > a.budget.taken.Load()+untaken {
		if err := a.budget.cover(used); err != nil {
			abort.Throw(err)
		}
	}
}

// ChargeContents charges for what v refers to.
func (a *Account) ChargeContents(v value.Value) {
	if v.Kind().HasContents() {
		bytes, err := a.budget.env.Admit(v)
		if err != nil {
			abort.Throw(err)
		}
		a.Charge(bytes)
	}
}

// Release gives back all that was charged.
func (a *Account) Release() {
	if a.reserved > 0 {
		a.budget.used.Add(-a.reserved)
	}
	a.used, a.reserved = 0, 0
}

// Hold charges, in place of whatever the account had, for a value that an operator keeps for a while, if it is large.
func (b *Budget) Hold(a *Account, v value.Value) {
	const large = 1 << 16
	if bytes := int64(len(v.List()))*ValueBytes + int64(len(v.Text())); bytes >= large {
		a.Release()
		*a = b.NewAccount()
		a.Charge(bytes)
	}
}
