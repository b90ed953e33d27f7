// Package linalg finds the few eigenvectors of a large sparse matrix that the spectral methods need.
// Its results do not depend on the number of threads.
package linalg

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	// tolerance is the residual, relative to the size of the matrix, at which an eigenvector is accepted.
	tolerance = 1e-10
	// maxProducts ends a search among eigenvalues too close to tell apart, where any mix of their vectors will do.
	maxProducts = 3000
	// A basis holds from minBasis to maxBasis vectors, as memory allows.
	minBasis, maxBasis = 20, 300
	// arcsPerTask is enough work to be worth handing to another thread.
	arcsPerTask = 1 << 16
)

// Lanczos finds leading eigenvectors. It keeps its memory from one search to the next.
type Lanczos struct {
	// Memory is the bytes that the basis may take.
	Memory int64
	basis  [][]float64
}

// Leading returns a unit eigenvector for the highest eigenvalue of a symmetric matrix of n rows.
// multiply must set y to the matrix times x.
//
// The basis is not reorthogonalised: it loses orthogonality only as a vector converges, and then the search is over.
func (l *Lanczos) Leading(n int, seed uint64, multiply func(y, x []float64) error) ([]float64, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	vector := alloc.Make[float64](n)
	for i := range vector {
		vector[i] = random.Float64() - 0.5
	}
	normalize(vector)
	size := int(min(max(l.Memory/int64(8*n), minBasis), maxBasis))
	for range maxProducts / size {
		if converged, err := l.improve(vector, size, multiply); converged || err != nil {
			return vector, err
		}
	}
	return vector, nil
}

// improve replaces a unit vector by the best one in its Krylov space of at most the given size.
func (l *Lanczos) improve(vector []float64, size int, multiply func(y, x []float64) error) (converged bool, err error) {
	var diagonal, beside, mix []float64
	n, scale := len(vector), 1e-90 // any smaller matrix counts as 0, or the inverses of its squares would overflow
	copy(l.vector(0, n), vector)
	for j := 0; j < size && !converged; j++ {
		current, next := l.vector(j, n), l.vector(j+1, n)
		if err := multiply(next, current); err != nil {
			return false, err
		}
		if j > 0 {
			floats.AddScaled(next, -beside[j-1], l.vector(j-1, n))
		}
		alpha := floats.Dot(next, current)
		floats.AddScaled(next, -alpha, current)
		beta := normalize(next)
		diagonal, beside, scale = append(diagonal, alpha), append(beside, beta), max(scale, math.Abs(alpha)+beta)
		if j%8 == 7 && j > 8 || j == n-1 || j == size-1 || beta <= tolerance*scale {
			mix = leadingOfTridiagonal(diagonal, beside, scale)
			converged = beta*math.Abs(mix[j]) <= tolerance*scale
		}
	}
	clear(vector)
	for j, share := range mix {
		floats.AddScaled(vector, share, l.vector(j, n))
	}
	normalize(vector)
	return converged, nil
}

func (l *Lanczos) vector(j, n int) []float64 {
	if j == len(l.basis) {
		l.basis = append(l.basis, nil)
	}
	if len(l.basis[j]) < n {
		l.basis[j] = alloc.Make[float64](n)
	}
	return l.basis[j][:n]
}

// normalize scales x to length 1, unless it is 0, and returns the length that it had.
func normalize(x []float64) float64 {
	length := math.Sqrt(floats.Dot(x, x))
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}

// leadingOfTridiagonal returns the leading eigenvector of a tridiagonal matrix T in linear time, where a full
// decomposition takes cubic. It lowers a shift to just above the eigenvalue, by Laguerre's method, and then solves with
// shift − T. No eigenvalue may exceed twice the scale in size.
func leadingOfTridiagonal(diagonal, beside []float64, scale float64) []float64 {
	const near, maxSteps = 1e-12, 100
	n := len(diagonal)
	x, pivots := alloc.Make[float64](n), alloc.Make[float64](n)
	x[0] = 1
	if n == 1 {
		return x
	}
	shift := 3 * scale
	degree := float64(n)
	for range maxSteps {
		g, h := factorize(pivots, diagonal, beside, shift)
		step := degree / (g + math.Sqrt(max((degree-1)*(degree*h-g*g), 0)))
		if step < 4*near*scale {
			break
		}
		shift -= step*(1-1e-6) - near*scale // short of the step, so that rounding cannot pass the eigenvalue
	}
	for range 3 {
		for i := 1; i < n; i++ {
			x[i] += beside[i-1] / pivots[i-1] * x[i-1]
		}
		x[n-1] /= pivots[n-1]
		for i := n - 2; i >= 0; i-- {
			x[i] = (x[i] + beside[i]*x[i+1]) / pivots[i]
		}
		normalize(x)
	}
	return x
}

// factorize sets the pivots of shift − T. It returns the sums of 1/(shift − λ) and its square over T's eigenvalues λ,
// which are the first two derivatives of the logarithm of the determinant, the second negated.
func factorize(pivots, diagonal, beside []float64, shift float64) (g, h float64) {
	var pull, slope, bend float64 // of the row before: what it takes from this pivot, and its own's derivatives over it
	for i, d := range diagonal {
		pivots[i] = shift - d - pull
		inverse := 1 / pivots[i]
		slope, bend = (1+pull*slope)*inverse, pull*(bend-2*slope*slope)*inverse
		g += slope
		h = h + slope*slope - bend
		pull = beside[i] * beside[i] * inverse
	}
	return g, h
}

// AddAdjacency adds to y the product of x and g's adjacency matrix, without its loops.
func AddAdjacency(ctx context.Context, g *graph.Graph, y, x []float64, workers int) error {
	return parallel.Ranges(ctx, workers, g.N(), g.N()/(1+len(g.Targets)/arcsPerTask)+1, func(_, from, to int) error {
		for v := from; v < to; v++ {
			targets := g.Neighbors(uint32(v))
			even := y[v]
			odd := 0.0
			if g.Weights != nil {
				for i, weight := range g.Weights[g.Offsets[v]:g.Offsets[v+1]] {
					even += weight * x[targets[i]]
				}
			} else {
				i := 1
				for ; i < len(targets); i += 2 { // two sums, as one would wait on each addition
					even, odd = even+x[targets[i-1]], odd+x[targets[i]]
				}
				if i == len(targets) {
					even += x[targets[i-1]]
				}
			}
			y[v] = even + odd
		}
		return nil
	})
}
