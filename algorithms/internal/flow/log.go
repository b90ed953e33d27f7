package flow

import "math"

const (
	mantissaBits = 52
	tableBits    = 9
	tiniest      = 0x1p-1000
)

// logTable holds, for the middle of each slice of [1, 2), its inverse and its logarithm.
var logTable = func() (table [1 << tableBits]struct{ inverse, log float64 }) {
	for i := range table {
		middle := 1 + (float64(i)+0.5)/(1<<tableBits)
		table[i].inverse, table[i].log = 1/middle, math.Log2(middle)
	}
	return table
}()

// PLogP returns x·log₂x, and 0 for an x that is not above 0.
func PLogP(x float64) float64 {
	if !(x > tiniest) {
		return 0
	}
	return float64(x * Log2(x))
}

// Log2 returns the logarithm of a finite, normal number above 0. A search spends most of its time here, so it takes it
// from a table and four terms of a series, which is several times as fast as math.Log2 and within 1e-15.
func Log2(x float64) float64 {
	bits := math.Float64bits(x)
	near := &logTable[bits>>(mantissaBits-tableBits)%(1<<tableBits)]
	mantissa := math.Float64frombits(bits&(1<<mantissaBits-1) | 1023<<mantissaBits)
	r := float64(mantissa*near.inverse) - 1
	low, high := math.Log2E-float64(math.Log2E/2*r), math.Log2E/3-float64(math.Log2E/4*r)
	series := float64(r * (low + float64(r*r*high)))
	return float64(int64(bits>>mantissaBits)-1023) + near.log + series
}
