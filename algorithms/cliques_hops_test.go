package algorithms_test

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// close reports whether every two nodes of a set are within some hops, by paths through the allowed nodes.
func (g tiny) close(set, allowed uint, hops int) bool {
	return set == g.where(func(v int) bool {
		reached := uint(1) << v
		for range hops {
			reached |= g.where(func(u int) bool { return g.out[u]&reached != 0 }) & allowed
		}
		return holds(set, v) && reached&set == set
	})
}

func TestNCliquesAndNClansMatchTheDefinition(t *testing.T) {
	notClans := 0
	for seed := range uint64(150) {
		n := 6 + int(seed%4)
		g := tiny{Graph: graphtest.Random(t, seed, n, n+int(seed%7), true)}
		for v := range uint32(n) {
			g.out = append(g.out, maskOf(g.Neighbors(v)))
		}
		o := algorithms.CliquesOptions{Hops: 1 + int(seed%3), MinSize: int(seed % 5)}
		o.Concurrency = int(seed % 2)
		want := map[bool][]uint{}
		for set := uint(1); set <= g.all(); set++ {
			canJoin := func(v int) bool { return g.close(set|1<<v, g.all(), o.Hops) }
			if bits.OnesCount(set) >= o.MinSize && g.close(set, g.all(), o.Hops) && g.where(canJoin) == set {
				want[false] = append(want[false], set)
				if g.close(set, set, o.Hops) {
					want[true] = append(want[true], set)
				}
			}
		}
		notClans += len(want[false]) - len(want[true])
		for _, o.Clans = range []bool{false, true} {
			var got []uint
			err := algorithms.Cliques(t.Context(), g.Graph, o, func(nodes []uint32) error {
				got = append(got, maskOf(nodes))
				return nil
			})
			if slices.Sort(got); err != nil || !slices.Equal(got, want[o.Clans]) {
				t.Fatalf("seed %d, %+v: got %b and %v, want %b", seed, o, got, err, want[o.Clans])
			}
		}
	}
	if notClans == 0 {
		t.Error("every n-clique was a clan")
	}
}

func starOf(t *testing.T, leaves int, more ...graph.Edge) *graph.Graph {
	for v := range leaves {
		more = append(more, link(0, v+1))
	}
	return graphtest.Build(t, leaves+3, more, false)
}

func TestNClansBesideAHub(t *testing.T) {
	var sizes []int
	g := starOf(t, 300, link(300, 301))
	err := algorithms.Cliques(t.Context(), g, algorithms.CliquesOptions{Hops: 2, Clans: true}, func(nodes []uint32) error {
		sizes = append(sizes, len(nodes))
		return nil
	})
	if slices.Sort(sizes); err != nil || !slices.Equal(sizes, []int{1, 3, 301}) {
		t.Errorf("got sizes %v and %v", sizes, err)
	}
	err = algorithms.Cliques(t.Context(), starOf(t, 100_000), algorithms.CliquesOptions{Hops: 2}, nil)
	if _, refused := errors.AsType[*algorithms.TooLargeError](err); !refused {
		t.Errorf("a large star gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	o := algorithms.CliquesOptions{Hops: 2}
	o.Progress = func(string, int64, int64) { cancel() }
	if err := algorithms.Cliques(ctx, g, o, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}
