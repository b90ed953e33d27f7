package walktrap

import (
	"gonum.org/v1/gonum/floats"
)

// A vector is dense if it has no nodes, and otherwise holds a value for each of its nodes, in any order.
// It is absent if it has no values.
type vector struct {
	nodes  []uint32
	values []float64
	offset int // of a sparse vector in its arena
}

func (x vector) absent() bool { return x.values == nil }
func (x vector) dense() bool  { return x.nodes == nil && x.values != nil }

func (x vector) sparseBytes() int64 {
	if x.dense() {
		return 0
	}
	return int64(4*cap(x.nodes) + 8*cap(x.values))
}

func (x vector) part(from, to int) vector {
	return vector{nodes: x.nodes[from:to:to], values: x.values[from:to:to]}
}

// dot returns the dot product of a sparse vector with a dense one.
func (x vector) dot(dense []float64) float64 {
	var a, b, c, d float64
	nodes, values := x.nodes, x.values[:len(x.nodes)]
	for ; len(nodes) >= 4 && len(values) >= 4; nodes, values = nodes[4:], values[4:] {
		a += values[0] * dense[nodes[0]]
		b += values[1] * dense[nodes[1]]
		c += values[2] * dense[nodes[2]]
		d += values[3] * dense[nodes[3]]
	}
	for i, v := range nodes {
		a += values[i] * dense[v]
	}
	return (a + b) + (c + d)
}

// addTo adds a multiple of x to a dense vector.
func (x vector) addTo(dense []float64, times float64) {
	if x.dense() {
		floats.AddScaled(dense, times, x.values)
		return
	}
	for i, v := range x.nodes {
		dense[v] += times * x.values[i]
	}
}

// drain zeroes a dense vector wherever x has an entry, and returns the sum of the squares that were there.
func (x vector) drain(dense []float64) (sum float64) {
	if x.dense() {
		sum = floats.Dot(dense, dense)
		clear(dense)
	}
	for _, v := range x.nodes {
		sum += dense[v] * dense[v]
		dense[v] = 0
	}
	return sum
}

// addShared adds a sparse vector y to x at the nodes that x has, and returns the rest of y, which it overwrites.
// No value may be negative. The scratch is all zero before and after.
func (x vector) addShared(y vector, scratch []float64) (rest vector) {
	y.spread(scratch)
	for i, v := range x.nodes {
		x.values[i] += scratch[v]
		scratch[v] = 0
	}
	fresh := 0
	for _, v := range y.nodes {
		y.nodes[fresh], y.values[fresh] = v, scratch[v]
		fresh += positive(scratch[v])
		scratch[v] = 0
	}
	return y.part(0, fresh)
}

// spread copies a sparse vector into a dense one.
func (x vector) spread(dense []float64) {
	values := x.values[:len(x.nodes)]
	for i, v := range x.nodes {
		dense[v] = values[i]
	}
}

// sparseDot returns the dot product of two sparse vectors. The scratch is all zero before and after.
func (x vector) sparseDot(y vector, scratch []float64) float64 {
	y.spread(scratch)
	dot := x.dot(scratch)
	for _, v := range y.nodes {
		scratch[v] = 0
	}
	return dot
}
