package metric_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

func TestLinksOfNodesInManyCommunities(t *testing.T) {
	const n, count, hubs = 60, 30, 3
	for seed := range uint64(10) {
		directed := seed%2 == 0
		random := rand.New(rand.NewPCG(seed, 0))
		edges := graphtest.RandomEdges(seed, n, 400, true)
		cover := make(cluster.Cover, count)
		for c := range cover {
			cover[c] = []uint32{random.Uint32N(hubs), hubs + random.Uint32N(n-hubs)}
		}
		var want, got []metric.Link
		for a := range cover {
			for b := range cover {
				link := metric.Link{Source: uint32(a), Target: uint32(b)}
				for _, v := range cover[a] {
					link.Shared += int(in(cover[b], v))
				}
				for _, e := range edges {
					ways := in(cover[a], e.Source) * in(cover[b], e.Target)
					if !directed {
						ways += in(cover[b], e.Source) * in(cover[a], e.Target)
					}
					if inCommon(cover, e.Source, e.Target) == 0 {
						link.Weight += ways * e.Weight
					}
				}
				if (a < b || a > b && directed) && (link.Shared > 0 || link.Weight > 0) {
					want = append(want, link)
				}
			}
		}
		err := metric.Links(t.Context(), graphtest.Build(t, n, edges, directed), cover, func(l metric.Link) error {
			got = append(got, l)
			return nil
		})
		same := func(a, b metric.Link) bool {
			expectNear(t, "a weight", a.Weight, b.Weight)
			return a.Source == b.Source && a.Target == b.Target && a.Shared == b.Shared
		}
		if err != nil || !slices.EqualFunc(got, want, same) {
			t.Errorf("seed %d: got %v (error: %v), want %v", seed, got, err, want)
		}
	}
}
