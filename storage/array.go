package storage

import (
	"cmp"
	"context"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// Array is a private table from numbers to values, which statements cannot see. It exists once it is written.
// Its strings may hold any bytes. A write that is refused fails the transaction.
type Array struct {
	tx    *Tx
	name  string
	found *column // saves looking up the name, unless the table has been dropped or restored since
}

// ArrayChunk is the number of consecutive entries that are stored together. A write may rewrite them all, so a large
// value is best kept this far from any other.
const ArrayChunk = columnSlots

// Array returns the array with a name.
func (tx *Tx) Array(name string) Array { return Array{tx, name, tx.arrays[name]} }

var noColumn = newColumn(tableHeader{})

func (a Array) column() *column {
	if a.found != nil && a.found.id != 0 {
		return a.found
	}
	return cmp.Or(a.tx.arrays[a.name], &noColumn)
}

func (a Array) writable() *column {
	if a.column() == &noColumn {
		a.tx.arrays[a.name] = new(newColumn(tableHeader{}))
	}
	return a.column()
}

// Get returns entry i, or null.
func (a Array) Get(i uint32) value.Value { return a.column().get(a.tx, i) }

// Len returns the number of entries that are not null.
func (a Array) Len() int { return a.column().count }

// Set sets entry i, or removes it if v is null.
func (a Array) Set(i uint32, v value.Value) {
	if a.tx.allows(checkStorable(v)) {
		a.writable().set(a.tx, i, v)
	}
}

// Accepts returns the objection that [Array.Set] would have to a value, or nil.
func (Array) Accepts(v value.Value) error { return checkStorable(v) }

// Fill sets count entries, starting at from, and writes those that differ. It calls at from several goroutines.
func (a Array) Fill(ctx context.Context, from uint32, count int, at func(i int) value.Value) error {
	if err := a.tx.writeError(); err != nil {
		return err
	}
	_, err := a.writable().setEach(ctx, a.tx, count, placesFrom(from), at)
	return cmp.Or(err, a.tx.Err())
}

// DropTables removes the arrays whose names start with prefix. Their records go when space is next reclaimed.
func (tx *Tx) DropTables(prefix string) {
	if !tx.allows(nil) {
		return
	}
	for name, t := range tx.arrays {
		if strings.HasPrefix(name, prefix) {
			t.id, tx.changed = 0, true
			delete(tx.arrays, name)
		}
	}
}
