package combinatorics

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/internal/alloc"
)

// LogPartitions returns ln q(m, n), where q counts the ways to write m as a sum of at most n positive integers, in any
// order. It takes constant time, so it suits a search. It is exact for a small m, and otherwise within 0.15.
// It is 0 if m or n is.
func LogPartitions(m, n int) float64 {
	if n = min(n, m); n <= 1 {
		return 0
	}
	t := tables()
	if m < tabulated {
		return t.exact[m*(m+1)/2+n]
	}
	if hasFewParts(m, n) && n < tabulated {
		return float64(n-1)*t.log(m-n/2) + t.log(n) - 2*t.factorials[n]
	}
	logM := t.log(m)
	place := min(max(t.log(n)-logM/2-leastLogU, 0)*stepsPerLogU, gridSize-2)
	i := int(place)
	low, high, share := t.grid[i], t.grid[i+1], place-float64(i)
	return low.logF + share*(high.logF-low.logF) - logM + math.Sqrt(float64(m))*(low.g+share*(high.g-low.g))
}

// Restricted names q(M, N).
type Restricted struct{ M, N int }

// SumLogPartitions adds up ln q over the terms, which it reorders. It is for a figure that is reported: a term is
// exact if M is at most 10,000, and otherwise by the formulas in Peixoto (2017), with no interpolation.
func SumLogPartitions(terms []Restricted) float64 {
	const exactUpTo = 10_000 // graph-tool's limit, so that description lengths compare
	slices.SortFunc(terms, func(a, b Restricted) int { return cmp.Or(a.N-b.N, a.M-b.M) })
	largest := 0
	for _, term := range terms {
		if term.M <= exactUpTo {
			largest = max(largest, term.M)
		}
	}
	sum, counts := 0.0, newPartitionCounts(largest)
	for _, term := range terms {
		switch m, n := term.M, min(term.N, term.M); {
		case n <= 1:
		case m <= exactUpTo:
			counts.allow(min(term.N, largest))
			sum += math.Log(counts.q[m])
		case hasFewParts(m, n):
			sum += LogBinomial(float64(m-1), float64(n-1)) - LogFactorial(float64(n))
		default:
			root := math.Sqrt(float64(m))
			s := szekeresAt(float64(n) / root)
			sum += s.logF - math.Log(float64(m)) + root*s.g
		}
	}
	return sum
}

// partitionCounts holds q(m, parts) for each m up to a limit.
type partitionCounts struct {
	q     []float64
	parts int
}

func newPartitionCounts(largest int) *partitionCounts {
	q := alloc.Make[float64](largest + 1)
	q[0] = 1
	return &partitionCounts{q: q}
}

// allow raises the number of parts, by q(m, n) = q(m, n-1) + q(m-n, n).
func (c *partitionCounts) allow(parts int) {
	for c.parts < parts {
		c.parts++
		for m := c.parts; m < len(c.q); m++ {
			c.q[m] += c.q[m-c.parts]
		}
	}
}

// hasFewParts reports whether n⁴ < m, so that nearly all partitions have n parts that differ.
func hasFewParts(m, n int) bool {
	square := float64(n) * float64(n)
	return square*square < float64(m)
}

// szekeres holds the two functions of u = n/√m in Szekeres's formula, q(m, n) ≈ f(u)/m · exp(√m g(u)).
type szekeres struct{ logF, g float64 }

func szekeresAt(u float64) szekeres {
	v := u
	for last := 0.0; math.Abs(v-last) > 1e-13*v; {
		last, v = v, u*math.Sqrt(debye(v))
	}
	rest := -math.Expm1(-v)
	return szekeres{
		logF: math.Log(v/(2*math.Sqrt2*math.Pi*u)) - math.Log(rest-u*u/2*math.Exp(-v))/2,
		g:    2*v/u - u*math.Log(rest),
	}
}

// debye returns the integral of t/(eᵗ-1) from 0 to v, which is the dilogarithm of 1-exp(-v).
func debye(v float64) float64 {
	rest := -math.Expm1(-v)
	if rest <= 0.5 {
		return dilogarithm(rest)
	}
	return math.Pi*math.Pi/6 + v*math.Log(rest) - dilogarithm(math.Exp(-v))
}

// dilogarithm sums its series, which is short for x up to a half.
func dilogarithm(x float64) float64 {
	sum := 0.0
	for k, power := 1.0, x; power > 1e-15*x; k, power = k+1, power*x {
		sum += power / (k * k)
	}
	return sum
}

const (
	tabulated = 256 // the first m that is not in the exact table
	// The grid spans ln u from -8, below which m would pass 2⁴⁶, to 4, above which q no longer grows with n.
	leastLogU    = -8
	stepsPerLogU = 64
	gridSize     = 12 * stepsPerLogU
)

type partitionTables struct {
	exact      [tabulated * (tabulated + 1) / 2]float64 // row m holds n from 0 to m
	grid       [gridSize]szekeres
	logs       [1 << 14]float64
	factorials []float64
}

func (t *partitionTables) log(n int) float64 {
	if n < len(t.logs) {
		return t.logs[n]
	}
	return math.Log(float64(n))
}

var tables = sync.OnceValue(func() *partitionTables {
	t, counts := new(partitionTables), newPartitionCounts(tabulated-1)
	for n := 1; n < tabulated; n++ {
		counts.allow(n)
		for m := n; m < tabulated; m++ {
			t.exact[m*(m+1)/2+n] = math.Log(counts.q[m])
		}
	}
	t.factorials = LogFactorials(tabulated)
	for i := range t.grid {
		t.grid[i] = szekeresAt(math.Exp(leastLogU + float64(i)/stepsPerLogU))
	}
	for n := range t.logs {
		t.logs[n] = math.Log(float64(n))
	}
	return t
})
