package storage

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// Array is a private table from numbers to values, which statements cannot see. It exists once it is written.
// Its strings may hold any bytes. A write that is refused fails the transaction.
type Array struct {
	tx    *Tx
	name  string
	found *column // saves looking up the name, unless the table has been dropped or restored since
}

// Array returns the array with a name.
func (tx *Tx) Array(name string) Array { return Array{tx, name, tx.arrays[name]} }

var (
	noColumn    = newColumn(tableHeader{})
	noAdjacency = newAdjacency(tableHeader{})
)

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

// Fill sets count entries, starting at from, and writes those that differ. It calls at from several goroutines.
func (a Array) Fill(ctx context.Context, from uint32, count int, at func(i int) value.Value) error {
	if err := a.tx.writeError(); err != nil {
		return err
	}
	return cmp.Or(a.writable().fill(ctx, a.tx, from, count, at), a.tx.Err())
}

// Matrix is a private sparse table of integers, in which 0 stands for none. It exists once it is written.
// It is kept as an adjacency whose arcs carry the integer in place of a relationship and type.
type Matrix struct {
	tx    *Tx
	name  string
	found *adjacency
}

// Cell is an entry in one row of a matrix.
type Cell struct {
	Column uint32
	Value  int64
}

func (c Cell) arc(row uint32) arc {
	return arc{row % ChunkNodes, c.Column, uint32(c.Value), uint32(c.Value >> 32)}
}

func (a arc) cell() Cell { return Cell{a.neighbor, int64(pair(a.relType, a.rel))} }

// Matrix returns the matrix with a name.
func (tx *Tx) Matrix(name string) Matrix { return Matrix{tx, name, tx.matrices[name]} }

func (m Matrix) rows() *adjacency {
	if m.found != nil && m.found.id != 0 {
		return m.found
	}
	return cmp.Or(m.tx.matrices[m.name], &noAdjacency)
}

func (m Matrix) writable() *adjacency {
	if m.rows() == &noAdjacency {
		m.tx.matrices[m.name] = new(newAdjacency(tableHeader{}))
	}
	return m.rows()
}

// Get returns one entry.
func (m Matrix) Get(row, column uint32) (v int64) {
	m.rows().of(m.tx, row).toward(column).each(func(a arc) { v = a.cell().Value })
	return v
}

// Set sets one entry.
func (m Matrix) Set(row, column uint32, v int64) {
	old := m.Get(row, column)
	if old == v || !m.tx.allows(nil) {
		return
	}
	if old != 0 {
		m.writable().change(m.tx, row, Cell{column, old}.arc(row), true)
	}
	if v != 0 {
		m.writable().change(m.tx, row, Cell{column, v}.arc(row), false)
	}
}

// AppendRow appends a row's entries in order of column.
func (m Matrix) AppendRow(dst []Cell, row uint32) []Cell {
	m.rows().of(m.tx, row).each(func(a arc) { dst = append(dst, a.cell()) })
	return dst
}

// Fill replaces the whole matrix. It calls row from several goroutines, to append a row's entries in order of column.
func (m Matrix) Fill(ctx context.Context, rows int, row func(dst []Cell, row uint32) []Cell) error {
	if err := m.tx.writeError(); err != nil {
		return err
	}
	dropTables(m.tx, m.tx.matrices, func(name string) bool { return name == m.name })
	segments := make([]uint32, (rows+ChunkNodes-1)/ChunkNodes)
	for i := range segments {
		segments[i] = uint32(i)
	}
	t, cells, sizes := m.writable(), make([][]Cell, parallel.Workers(0)), make([]int, len(segments))
	err := t.applyEach(ctx, m.tx, segments, func(worker, i int, edits []edit[arc]) ([]edit[arc], error) {
		for r := uint32(i * ChunkNodes); r < uint32(min((i+1)*ChunkNodes, rows)); r++ {
			cells[worker] = row(cells[worker][:0], r)
			for _, c := range cells[worker] {
				if c.Value != 0 {
					edits = append(edits, edit[arc]{entry: c.arc(r)})
				}
			}
		}
		sizes[i] = len(edits)
		return edits, nil
	})
	for _, size := range sizes {
		t.count += size
	}
	return cmp.Or(err, m.tx.Err())
}

// DropTables removes the arrays and matrices whose names start with prefix.
func (tx *Tx) DropTables(prefix string) {
	if tx.allows(nil) {
		matches := func(name string) bool { return strings.HasPrefix(name, prefix) }
		dropTables(tx, tx.arrays, matches)
		dropTables(tx, tx.matrices, matches)
	}
}

// dropTables only forgets the tables. Their records go when space is next reclaimed.
func dropTables[T anyTable](tx *Tx, tables map[string]T, matches func(name string) bool) {
	maps.DeleteFunc(tables, func(name string, t T) bool {
		if !matches(name) {
			return false
		}
		t.header().id, tx.changed = 0, true
		return true
	})
}
