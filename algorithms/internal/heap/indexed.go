package heap

import (
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
)

// Indexed is a binary heap that holds each id at most once, and can lower its key. Ids with equal keys come in an order
// that the calls alone decide.
type Indexed struct {
	items  []Item
	places []uint32 // one more than each id's place in items, or 0
}

// Fit makes an empty heap ready for the ids below n.
func (h *Indexed) Fit(n int) {
	if n > len(h.places) {
		h.places = alloc.Make[uint32](n)
	}
}

// Len returns the number of items.
func (h *Indexed) Len() int { return len(h.items) }

// Lower adds an item, or gives its id a key that is no higher than before.
func (h *Indexed) Lower(item Item) {
	i := int(h.places[item.ID]) - 1
	if i < 0 {
		i, h.items = len(h.items), append(h.items, item)
	}
	h.raise(i, item)
}

// Pop removes an item of the least key and returns it.
func (h *Indexed) Pop() Item {
	first, last := h.items[0], h.items[len(h.items)-1]
	items := h.items[:len(h.items)-1]
	h.items, h.places[first.ID] = items, 0
	if len(items) == 0 {
		return first
	}
	// The last item nearly always belongs at the bottom, so the gap sinks all the way without looking at it.
	i := 0
	for child := 1; child+1 < len(items); child = 2*i + 1 {
		child += bit.Of(items[child+1].Key < items[child].Key)
		h.put(i, items[child])
		i = child
	}
	if child := 2*i + 1; child < len(items) {
		h.put(i, items[child])
		i = child
	}
	h.raise(i, last)
	return first
}

func (h *Indexed) raise(i int, item Item) {
	for ; i > 0 && item.Key < h.items[(i-1)/2].Key; i = (i - 1) / 2 {
		h.put(i, h.items[(i-1)/2])
	}
	h.put(i, item)
}

func (h *Indexed) put(i int, item Item) { h.items[i], h.places[item.ID] = item, uint32(i)+1 }
