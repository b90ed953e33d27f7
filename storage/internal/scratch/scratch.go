// Package scratch lends out slices for short work. Packing a chunk needs many times the memory of its result, and
// without reuse a bulk write's garbage would set the process's peak.
package scratch

import (
	"slices"
	"sync"
)

// Pool holds slices between loans. The zero Pool is ready, and safe for concurrent use.
type Pool[T any] struct{ free sync.Pool }

// Loan is a borrowed slice. Items may be replaced by what appending to it gives.
type Loan[T any] struct {
	Items []T
	pool  *Pool[T]
}

// Borrow lends count zero items.
func (p *Pool[T]) Borrow(count int) *Loan[T] {
	loan, found := p.free.Get().(*Loan[T])
	if !found {
		loan = &Loan[T]{pool: p}
	}
	loan.Items = slices.Grow(loan.Items[:0], count)[:count]
	clear(loan.Items)
	return loan
}

// Return ends the loan. Nothing may use its items afterwards.
func (l *Loan[T]) Return() {
	const mostItems = 1 << 20 // a busy pool would keep one huge slice for good
	if cap(l.Items) <= mostItems {
		l.pool.free.Put(l)
	}
}
