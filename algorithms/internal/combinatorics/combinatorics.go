// Package combinatorics gives the natural logarithms of the counts that description lengths are made of: factorials
// and binomials (combinatorics.go), and the partitions of an integer (partitions.go).
package combinatorics

import (
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
)

// LogFactorial returns ln n!. For a fraction it is ln Γ(n+1).
func LogFactorial(n float64) float64 {
	const stirlingFrom = 128 // where the terms left out are below rounding
	if n >= stirlingFrom {
		inverse := 1 / n
		return (n+0.5)*math.Log(n) - n + halfLogTwoPi + inverse*(1.0/12-inverse*inverse/360)
	}
	result, _ := math.Lgamma(n + 1)
	return result
}

const halfLogTwoPi = 0.91893853320467274178

// LogFactorials returns ln 0! up to ln (n-1)!, for a loop that needs many.
func LogFactorials(n int) []float64 {
	table := alloc.Make[float64](n)
	for i := range table {
		table[i] = LogFactorial(float64(i))
	}
	return table
}

// LogBinomial returns the log of the number of ways to choose k of n things. It is 0 unless 0 < k < n.
func LogBinomial(n, k float64) float64 {
	if k <= 0 || k >= n {
		return 0
	}
	return LogFactorial(n) - LogFactorial(k) - LogFactorial(n-k)
}

// LogMultisets returns the log of the number of ways to put k like things in n bins.
func LogMultisets(n, k float64) float64 { return LogBinomial(n+k-1, k) }
