package view

import "slices"

// best keeps the first items by some order, of many that it is offered, without sorting them all.
type best[T any] struct {
	most  int
	order func(a, b T) int
	items []T
	full  bool // the first most of the items are in order
}

func (b *best[T]) offer(item T) {
	if b.full && b.order(item, b.items[b.most-1]) >= 0 {
		return
	}
	b.items = append(b.items, item)
	if len(b.items) == 2*b.most {
		b.items, b.full = b.sorted(), true
	}
}

func (b *best[T]) sorted() []T {
	slices.SortFunc(b.items, b.order)
	return firstOf(b.items, b.most)
}

func firstOf[T any](items []T, most int) []T { return items[:min(len(items), most)] }
