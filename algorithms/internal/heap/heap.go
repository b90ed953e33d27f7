// Package heap has the priority queues of the hierarchical methods and of shortest paths. It has one concrete item type,
// because a heap that compares through an interface or a function costs several times as much.
package heap

// Item is an id with its key.
type Item struct {
	Key float64
	ID  uint32
}

// Before orders items by key, and by id where keys tie.
func (a Item) Before(b Item) bool { return a.Key < b.Key || a.Key == b.Key && a.ID < b.ID }

// Min is a binary heap whose first item comes before all the others.
type Min []Item

// Init puts items of any order into heap order.
func (h Min) Init() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i, h[i])
	}
}

// Push adds an item.
func (h *Min) Push(item Item) {
	items := append(*h, item)
	i := len(items) - 1
	for ; i > 0 && item.Before(items[(i-1)/2]); i = (i - 1) / 2 {
		items[i] = items[(i-1)/2]
	}
	items[i], *h = item, items
}

// Pop removes the first item and returns it.
func (h *Min) Pop() Item {
	first, last := (*h)[0], (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	if len(*h) > 0 {
		h.sink(0, last)
	}
	return first
}

// Replace puts an item in the place of the first.
func (h Min) Replace(item Item) { h.sink(0, item) }

func (h Min) sink(i int, item Item) {
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) {
			child += earlier(h[child], h[child+1])
		}
		if !h[child].Before(item) {
			break
		}
		h[i], i = h[child], child
	}
	h[i] = item
}

// earlier returns 0 or 1 for whichever item comes first. It branches only on a tie, as the rest is a coin toss.
func earlier(a, b Item) (which int) {
	if b.Key < a.Key {
		which = 1
	}
	if b.Key == a.Key && b.ID < a.ID {
		which = 1
	}
	return which
}
