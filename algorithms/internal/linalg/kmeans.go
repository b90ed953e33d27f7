package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const rowsPerTask = 512

// KMeans groups weighted points, the rows of a matrix, into as many groups as it has columns. None is empty.
// It starts from the rows that a pivoted QR decomposition picks, so it needs no random restarts.
func KMeans(ctx context.Context, points *mat.Dense, weights []float64, workers int) ([]uint32, error) {
	const maxRounds = 12
	n, k := points.Dims()
	seeds, err := pivots(ctx, points, workers)
	if err != nil {
		return nil, err
	}
	centres := mat.NewDense(k, k, nil)
	labels := alloc.Make[uint32](n)
	before := alloc.Make[uint32](n)
	for c, v := range seeds {
		centres.SetRow(c, points.RawRowView(v))
	}
	for round := range maxRounds {
		if err := assign(ctx, labels, points, centres, workers); err != nil {
			return nil, err
		}
		for c, v := range seeds {
			labels[v] = uint32(c)
		}
		moved := 0
		for v, c := range labels {
			if c != before[v] {
				moved++
			}
		}
		if round > 0 && moved <= n/200 {
			break
		}
		copy(before, labels)
		centres.Zero()
		totals := alloc.Make[float64](k)
		for v, c := range labels {
			floats.AddScaled(centres.RawRowView(int(c)), weights[v], points.RawRowView(v))
			totals[c] += weights[v]
		}
		for c, total := range totals {
			floats.Scale(1/total, centres.RawRowView(c))
		}
	}
	return labels, nil
}

// assign labels each point with its nearest centre.
func assign(ctx context.Context, labels []uint32, points, centres *mat.Dense, workers int) error {
	halves := alloc.Make[float64](centres.RawMatrix().Rows) // of the centres' squared lengths
	for c := range halves {
		halves[c] = floats.Dot(centres.RawRowView(c), centres.RawRowView(c)) / 2
	}
	return parallel.Ranges(ctx, workers, len(labels), rowsPerTask, func(_, from, to int) error {
		for v := from; v < to; v++ {
			point := points.RawRowView(v)
			least := math.Inf(1)
			for c, half := range halves {
				if distance := half - floats.Dot(point, centres.RawRowView(c)); distance < least {
					labels[v] = uint32(c)
					least = distance
				}
			}
		}
		return nil
	})
}

// pivots picks a row for each column, each time the one farthest from the span of those picked.
func pivots(ctx context.Context, points *mat.Dense, workers int) (picked []int, err error) {
	n, k := points.Dims()
	distances := alloc.Make[float64](n) // squared
	for v := range distances {
		distances[v] = floats.Dot(points.RawRowView(v), points.RawRowView(v))
	}
	var axes [][]float64
	for len(picked) < k && err == nil {
		farthest := floats.MaxIdx(distances)
		axis := slices.Clone(points.RawRowView(farthest))
		for _, earlier := range axes {
			floats.AddScaled(axis, -floats.Dot(axis, earlier), earlier)
		}
		normalize(axis)
		picked, axes, distances[farthest] = append(picked, farthest), append(axes, axis), math.Inf(-1)
		err = parallel.Ranges(ctx, workers, n, 8*rowsPerTask, func(_, from, to int) error {
			for v := from; v < to; v++ {
				along := floats.Dot(points.RawRowView(v), axis)
				distances[v] -= along * along
			}
			return nil
		})
	}
	return picked, err
}
