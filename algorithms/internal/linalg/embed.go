package linalg

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	// settled is the share by which a round must shrink the gaps, where they are small, to call for another.
	settled = 0.05
	// sparseDegree is the mean degree below which a contracted graph is worth solving first.
	sparseDegree = 12
)

// Embedder finds the K leading eigenvectors of a graph's random walk, closely enough to cluster by.
//
// It improves a whole block of vectors at once, since a single Krylov sequence misses repeated eigenvalues. A round
// filters the block with a polynomial of the matrix and then takes the best vectors in its span (Rayleigh and Ritz).
// On a sparse graph, where a walk mixes slowly, the block starts from the answer for a contracted graph.
type Embedder struct {
	K       int
	Seed    uint64
	Workers int
	// Progress is called before each round.
	Progress func()
}

// Width returns the number of vectors in the block. The spare ones speed up the last that are wanted.
func (e Embedder) Width() int { return wholeLanes(e.K + e.K/8 + 3) }

func wholeLanes(n int) int { return (n + lanes - 1) / lanes * lanes }

// Embed returns a row for each node and a column for each vector, the spare ones last. The vectors are orthonormal
// when nodes are weighted by their [Volumes].
func (e Embedder) Embed(ctx context.Context, g *graph.Graph) (*mat.Dense, error) {
	x, _, err := e.solve(ctx, walk{g, Volumes(g)}, true)
	if err != nil {
		return nil, err
	}
	return x.Slice(0, g.N(), 0, min(e.Width(), g.N())).(*mat.Dense), nil
}

// solve returns the block and, for each vector, 1 less its eigenvalue, in increasing order.
func (e Embedder) solve(ctx context.Context, w walk, finest bool) (*mat.Dense, []float64, error) {
	const maxRounds = 40
	if w.N() <= 2*e.Width() { // one round over the whole space is exact
		x := mat.NewDense(w.N(), wholeLanes(w.N()), nil)
		for v, volume := range w.volume {
			x.Set(v, v, 1/math.Sqrt(volume))
		}
		gaps, err := e.round(ctx, w, x, mat.DenseCopyOf(x), 0)
		return x, gaps, err
	}
	x, gaps, err := e.start(ctx, w)
	if err != nil {
		return nil, nil, err
	}
	once := gaps != nil && !finest
	lazy := mat.NewDense(w.N(), e.Width(), nil)
	for range maxRounds {
		before := math.Inf(1)
		cutoff := 0.5
		if gaps != nil {
			before, cutoff = floats.Norm(gaps[:e.K], 1), max(gaps[e.Width()-1], 1e-9)
		}
		if gaps, err = e.round(ctx, w, x, lazy, cutoff); err != nil {
			return nil, nil, err
		}
		if after := floats.Norm(gaps[:e.K], 1); once || before-after <= settled*after*(1-after/float64(e.K))+1e-12 {
			break
		}
	}
	return x, gaps, nil
}

// start returns a first block: that of a contracted graph, with its gaps, or else a random one.
func (e Embedder) start(ctx context.Context, w walk) (x *mat.Dense, gaps []float64, err error) {
	x = mat.NewDense(w.N(), e.Width(), nil)
	if w.N() > 32*e.Width() && len(w.Targets) < sparseDegree*w.N() {
		coarse, group, err := w.coarsen()
		if err != nil {
			return nil, nil, err
		}
		if coarse.N() > 2*e.Width() {
			rough, gaps, err := e.solve(ctx, coarse, false)
			if err != nil {
				return nil, nil, err
			}
			for v, c := range group {
				x.SetRow(v, rough.RawRowView(int(c)))
			}
			return x, gaps, nil
		}
	}
	random := rand.New(rand.NewPCG(e.Seed, 0))
	for v, volume := range w.volume {
		row := x.RawRowView(v)
		scale := 1 / math.Sqrt(volume)
		for i := range row {
			row[i] = (random.Float64() - 0.5) * scale
		}
		row[0] = 1 // the first eigenvector is known
	}
	return x, nil, nil
}

// round improves x, with lazy as room of the same shape, and returns the gaps.
func (e Embedder) round(ctx context.Context, w walk, x, lazy *mat.Dense, cutoff float64) ([]float64, error) {
	e.Progress()
	if err := w.filter(ctx, x, lazy, cutoff, e.Workers); err != nil {
		return nil, err
	}
	// Each task sums a few rows of the upper triangles of XᵀDX and XᵀD(I + P)X.
	_, width := x.Dims()
	overlap, image := mat.NewDense(width, width, nil), mat.NewDense(width, width, nil)
	err := parallel.Ranges(ctx, e.Workers, width, lanes, func(_, from, to int) error {
		for v, volume := range w.volume {
			if v%4096 == 0 && ctx.Err() != nil {
				break
			}
			row, lazyRow := x.RawRowView(v), lazy.RawRowView(v)
			for i := from; i < to; i++ {
				floats.AddScaled(overlap.RawRowView(i)[from:], volume*row[i], row[from:])
				floats.AddScaled(image.RawRowView(i)[from:], volume*row[i], lazyRow[from:])
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	mixes, gaps, err := ritz(upper(overlap), upper(image))
	if err != nil {
		return nil, err
	}
	return gaps, parallel.Ranges(ctx, e.Workers, w.N(), 512, func(_, from, to int) error {
		for v := from; v < to; v++ {
			row, old := x.RawRowView(v), lazy.RawRowView(v)
			copy(old, row)
			for i := range row {
				row[i] = floats.Dot(old, mixes.RawRowView(i))
			}
		}
		return nil
	})
}

// upper returns the symmetric matrix that shares m's upper triangle.
func upper(m *mat.Dense) *mat.SymDense {
	return mat.NewSymDense(m.RawMatrix().Rows, m.RawMatrix().Data)
}

// ritz solves image·y = (2 − gap)·overlap·y. It returns each y as a row, and the gaps, in increasing order.
func ritz(overlap, image *mat.SymDense) (mixes *mat.Dense, gaps []float64, err error) {
	sizes, basis, err := eigen(overlap)
	if err != nil {
		return nil, nil, err
	}
	// A direction that the block has lost is scaled too little, and so comes last.
	n := len(sizes)
	basis.Apply(func(_, j int, x float64) float64 { return x / math.Sqrt(max(sizes[j], 1e-13*sizes[n-1])) }, basis)
	var reduced mat.Dense
	reduced.Product(basis.T(), image, basis)
	reduced.Scale(-1, &reduced)
	gaps, turn, err := eigen(upper(&reduced))
	if err != nil {
		return nil, nil, err
	}
	floats.AddConst(2, gaps)
	mixes = &mat.Dense{}
	mixes.Mul(turn.T(), basis.T())
	return mixes, gaps, nil
}

func eigen(m *mat.SymDense) (values []float64, vectors *mat.Dense, err error) {
	var solver mat.EigenSym
	if !solver.Factorize(m, true) {
		return nil, nil, errors.New("the eigenvectors did not converge")
	}
	vectors = &mat.Dense{}
	solver.VectorsTo(vectors)
	return solver.Values(nil), vectors, nil
}
