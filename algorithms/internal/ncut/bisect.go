package ncut

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

const (
	// sweptVectors is how many eigenvectors are tried. Where eigenvalues are close, the second need not cut best.
	sweptVectors = 3
	// unevenness is the ratio between the classes of splits: the lighter side of one in the first class has at least
	// 1/8 of the volume, in the second 1/64, and so on. The last of the classes has no limit.
	unevenness, classes = 8, 6
)

// Bisect returns two sides of a connected graph whose normalised cut is at most threshold, or nil if it finds none.
// The columns of vectors are the leading eigenvectors of the graph's walk.
//
// An even split is preferred to a lower cut. The lowest cut of a real graph takes off a few nodes, and there are
// thousands of such fringes, each of which would cost a search of all the rest.
func Bisect(ctx context.Context, g *graph.Graph, volumes []float64, vectors *mat.Dense, threshold float64) (cluster.Partition, error) {
	var best [classes]split
	for class := range best {
		best[class].cut = math.Inf(1)
	}
	_, columns := vectors.Dims()
	for column := 1; column < min(columns, 1+sweptVectors); column++ {
		sweep(g, volumes, mat.Col(nil, column, vectors), &best)
	}
	for _, s := range best {
		if s.side == nil {
			continue
		}
		sides := cluster.Partition(alloc.Make[uint32](g.N()))
		for _, v := range s.side {
			sides[v] = 1
		}
		if cut, err := Lower(ctx, g, volumes, sides, 2); err != nil || cut <= threshold {
			return sides, err
		}
	}
	return nil, nil
}

type split struct {
	side []uint32
	cut  float64
}

// sweep tries the split at each place in the order of a vector, and keeps the lowest cut of each class.
func sweep(g *graph.Graph, volumes, vector []float64, best *[classes]split) {
	order := cluster.Identity(g.N())
	slices.SortFunc(order, func(u, v uint32) int {
		if vector[u] == vector[v] {
			return cmp.Compare(u, v)
		}
		return cmp.Compare(vector[u], vector[v])
	})
	total := floats.Sum(volumes)
	passed := alloc.Make[bool](g.N())
	var taken side
	for i, v := range order[:len(order)-1] {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if passed[g.Targets[arc]] {
				taken.cut -= g.Weight(arc)
			} else {
				taken.cut += g.Weight(arc)
			}
		}
		passed[v] = true
		taken.volume += volumes[v]
		rest := side{cut: taken.cut, volume: total - taken.volume}
		class := 0
		for lighter := min(taken.volume, rest.volume); class < classes-1 && lighter*unevenness < total; lighter *= unevenness {
			class++
		}
		if cut := taken.ratio() + rest.ratio(); cut < best[class].cut {
			best[class] = split{order[:i+1], cut}
		}
	}
}
