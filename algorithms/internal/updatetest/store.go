package updatetest

import (
	"context"

	"github.com/cgdb/cgdb/internal/incremental"
)

// Store is an [incremental.Store] in memory.
type Store struct {
	numbers map[string]table[int64]
	texts   map[string]table[string]
}

// NewStore returns an empty store.
func NewStore() *Store { return &Store{map[string]table[int64]{}, map[string]table[string]{}} }

// Numbers returns a table of integers.
func (s *Store) Numbers(name string) incremental.Table[int64] { return open(s.numbers, name) }

// Texts returns a table of strings.
func (s *Store) Texts(name string) incremental.Table[string] { return open(s.texts, name) }

// Clear empties every table.
func (s *Store) Clear() { *s = *NewStore() }

type table[T any] map[uint32]T

func open[T any](tables map[string]table[T], name string) table[T] {
	if tables[name] == nil {
		tables[name] = table[T]{}
	}
	return tables[name]
}

func (t table[T]) Get(i uint32) T    { return t[i] }
func (t table[T]) Set(i uint32, v T) { t[i] = v }

func (t table[T]) Fill(ctx context.Context, count int, at func(i int) T) error {
	for i := range count {
		t[uint32(i)] = at(i)
	}
	return ctx.Err()
}
