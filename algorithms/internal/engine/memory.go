package engine

import (
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// resized returns n elements of any value, in s if it has room.
func resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return withRoom[T](max(n, 2*cap(s)))[:n]
}

// withRoom makes a slice whose end may stay untouched, once the memory budget has heard of it.
func withRoom[T any](n int) []T { return alloc.With(n, func() []T { return hugepage.Reserve[T](n) }) }

// arena hands out slices that all end their lives together, so that the next pass finds its memory already mapped.
type arena[T any] struct {
	chunks [][]T // the length of each is the part in use
}

// take returns n elements of any value.
func (a *arena[T]) take(n int) []T {
	room, keep := a.reserve(n)
	keep(n)
	return room
}

// reserve returns room for n elements, of which the caller then keeps the first few.
func (a *arena[T]) reserve(n int) (room []T, keep func(n int)) {
	i := 0
	for i < len(a.chunks) && cap(a.chunks[i])-len(a.chunks[i]) < n {
		i++
	}
	if i == len(a.chunks) {
		a.chunks = append(a.chunks, withRoom[T](n + n/4)[:0])
	}
	chunk := a.chunks[i]
	return chunk[len(chunk) : len(chunk)+n : len(chunk)+n], func(n int) { a.chunks[i] = chunk[:len(chunk)+n] }
}

func (a *arena[T]) reset() {
	for i := range a.chunks {
		a.chunks[i] = a.chunks[i][:0]
	}
}
