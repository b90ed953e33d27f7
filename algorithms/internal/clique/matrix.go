package clique

import (
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Set is a set of a [Matrix]'s rows, one bit each.
type Set []uint64

// Add puts i in the set.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Fill makes the set hold 0 to n-1. It must have just the words for that.
func (s Set) Fill(n int) {
	for w := range s {
		s[w] = 1<<min(n-w<<6, 64) - 1
	}
}

// Merge adds the elements of other.
func (s Set) Merge(other Set) {
	for w, word := range other {
		s[w] |= word
	}
}

// Subtract takes out the elements of other.
func (s Set) Subtract(other Set) {
	for w, word := range other {
		s[w] &^= word
	}
}

// Within reports whether other has every element of the set.
func (s Set) Within(other Set) bool {
	for w, word := range s {
		if word&^other[w] != 0 {
			return false
		}
	}
	return true
}

// Intersect makes the set the common part of a and b, and returns its size.
func (s Set) Intersect(a, b Set) int {
	size := 0
	for w := range s {
		s[w] = a[w] & b[w]
		size += bits.OnesCount64(s[w])
	}
	return size
}

// First returns the smallest element, or -1 if there is none.
func (s Set) First() int {
	for w, word := range s {
		if word != 0 {
			return w<<6 | bits.TrailingZeros64(word)
		}
	}
	return -1
}

// All yields the elements in increasing order.
func (s Set) All(yield func(int) bool) {
	for w, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(w<<6 | bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// Matrix is the adjacency among a few ranks of an [Oriented] graph. One Matrix is loaded again and again.
type Matrix struct {
	// Ranks gives the rank that each row stands for.
	Ranks []uint32
	// Words is the length of a [Set] of rows.
	Words int

	graph *Oriented
	rowOf []uint32 // one above each rank's row during Load, and otherwise 0
	bits  []uint64
}

// NewMatrix returns an empty matrix.
func NewMatrix(o *Oriented) *Matrix {
	return &Matrix{graph: o, rowOf: alloc.Make[uint32](len(o.Nodes))}
}

// Load makes the matrix that of the given ranks, which must increase. After their rows come rows for the onlookers,
// which rank above them all and have no columns.
func (m *Matrix) Load(ranks, onlookers []uint32) {
	words := (len(ranks) + 63) / 64
	size := (len(ranks) + len(onlookers)) * words
	m.Ranks, m.Words, m.bits = ranks, words, slices.Grow(m.bits[:0], size)[:size]
	clear(m.bits)
	rowOf, cells := m.rowOf, m.bits
	for i, rank := range ranks {
		rowOf[rank] = uint32(i + 1)
		if i == 0 {
			continue
		}
		row := cells[i*words:]
		column := cells[i>>6:]
		bit := uint64(1) << (i & 63)
		for _, other := range m.graph.Lower(rank) {
			if j := int(rowOf[other]) - 1; j >= 0 {
				row[j>>6] |= 1 << (j & 63)
				column[j*words] |= bit
			}
		}
	}
	for i, rank := range onlookers {
		row := m.Row(len(ranks) + i)
		for _, other := range m.graph.Lower(rank) {
			if j := int(rowOf[other]) - 1; j >= 0 {
				row.Add(j)
			}
		}
	}
	for _, rank := range ranks {
		rowOf[rank] = 0
	}
}

// Row returns the neighbours of row i.
func (m *Matrix) Row(i int) Set { return m.bits[i*m.Words : (i+1)*m.Words] }

// Pivot returns the first of the size candidates that has the most neighbours among them.
func (m *Matrix) Pivot(candidates Set, size int) int {
	pivot, most := -1, -1
	for i := range candidates.All {
		degree := 0
		for w, word := range m.Row(i) {
			degree += bits.OnesCount64(word & candidates[w])
		}
		if degree == size-1 {
			return i
		}
		if degree > most {
			pivot, most = i, degree
		}
	}
	return pivot
}

// RemoveComponent takes out of set all that can be reached within it from start. It overwrites frontier.
func (m *Matrix) RemoveComponent(set, frontier Set, start int) {
	clear(frontier)
	set.Remove(start)
	for i := start; i >= 0; i = frontier.First() {
		frontier.Remove(i)
		var left uint64
		for w, word := range m.Row(i) {
			frontier[w] |= word & set[w]
			set[w] &^= word
			left |= set[w]
		}
		if left == 0 {
			return
		}
	}
}

// Colorable reports whether greedy colouring of set needs no more than the given colours, in which case set holds no
// larger clique. It overwrites uncolored and free.
func (m *Matrix) Colorable(set, uncolored, free Set, colors int) bool {
	copy(uncolored, set)
	for ; colors > 0 && uncolored.First() >= 0; colors-- {
		copy(free, uncolored)
		for i := free.First(); i >= 0; i = free.First() {
			uncolored.Remove(i)
			free.Remove(i)
			for w, word := range m.Row(i) {
				free[w] &^= word
			}
		}
	}
	return uncolored.First() < 0
}
