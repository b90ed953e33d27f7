// Package linkage does agglomerative clustering without a matrix of similarities: single linkage of edges for link
// clustering (single.go, tanimoto.go and hubs.go), and average linkage of nodes for Ravasz's method (average.go).
package linkage

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
)

// A Join says that the clusters of two elements merge at a similarity.
type Join struct {
	A, B       uint32
	Similarity float64
}

// Sort puts the most similar first. It splits a long list around a pivot itself, so that it can stop between parts.
func Sort(ctx context.Context, joins []Join) error {
	const quick = 1 << 16
	for len(joins) > quick && ctx.Err() == nil {
		pivot := joins[rand.New(rand.NewPCG(uint64(len(joins)), 0)).IntN(len(joins))].Similarity
		above, below := 0, len(joins)
		for i := 0; i < below; {
			switch similarity := joins[i].Similarity; {
			case similarity > pivot:
				joins[i], joins[above] = joins[above], joins[i]
				above, i = above+1, i+1
			case similarity < pivot:
				below--
				joins[i], joins[below] = joins[below], joins[i]
			default:
				i++
			}
		}
		if err := Sort(ctx, joins[:above]); err != nil {
			return err
		}
		joins = joins[below:]
	}
	if ctx.Err() == nil {
		slices.SortFunc(joins, func(a, b Join) int { return cmp.Compare(b.Similarity, a.Similarity) })
	}
	return ctx.Err()
}
