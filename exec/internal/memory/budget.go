// Package memory holds a statement to its memory budget. Whatever keeps data charges an [Account], which throws when
// the [Budget] is spent. [Rows] and [ListBuilder] are containers that charge for themselves.
package memory

import (
	"sync/atomic"
	"unsafe"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/internal/diag"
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
}

// Bind sets the environment whose limit applies.
func (b *Budget) Bind(env *function.Env) { b.env = env }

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
		abort.Throw(diag.New(diag.Limit, "", "the statement needs more than its memory budget of %.4g MB", float64(limit)/(1<<20)).
			WithHint("add a LIMIT, narrow the pattern, work in batches, or raise the budget"))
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
