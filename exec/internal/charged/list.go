package charged

import (
	"github.com/cgdb/cgdb/internal/value"
)

// ListBuilder makes a list within the budget.
type ListBuilder struct {
	Account
	items  []value.Value
	nested bool
}

// NewList begins a list.
func (b *Budget) NewList(capacity int) ListBuilder {
	return ListBuilder{Account: b.NewAccount(), items: make([]value.Value, 0, capacity)}
}

// Add appends an item.
func (b *ListBuilder) Add(v value.Value) {
	b.Charge(AppendGrowth * ValueBytes)
	b.ChargeContents(v)
	b.nested = b.nested || v.Kind() == value.KindList || v.Kind() == value.KindMap
	b.items = append(b.items, v)
}

// Finish ends the charge, and returns the list and whether it holds lists or maps.
func (b *ListBuilder) Finish() (list value.Value, nested bool) {
	b.Release()
	return value.List(b.items), b.nested
}
