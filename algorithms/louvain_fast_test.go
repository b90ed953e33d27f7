package algorithms_test

import (
	"context"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func TestAFastSearchIsConnectedGoodAndTheSameOnAnyThreads(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 100, 200, 6, 2)
	for name, search := range map[string]func(context.Context, *graph.Graph, algorithms.LouvainOptions) (algorithms.Result, error){
		"louvain": algorithms.Louvain, "leiden": algorithms.Leiden,
	} {
		one, err := search(t.Context(), g, algorithms.LouvainOptions{Fast: true, Common: algorithms.Common{Concurrency: 1}})
		if err != nil {
			t.Fatal(err)
		}
		many, err := search(t.Context(), g, algorithms.LouvainOptions{Fast: true, Common: algorithms.Common{Concurrency: 5}})
		if err != nil || !slices.Equal(one.Partition, many.Partition) {
			t.Errorf("%s: five threads give another answer: %v", name, err)
		}
		pieces, err := engine.Split(t.Context(), g, one.Partition, 1)
		if err != nil || pieces.Count() != one.Partition.Count() {
			t.Errorf("%s: %d communities are in %d pieces: %v", name, one.Partition.Count(), pieces.Count(), err)
		}
		if got, planted := algorithms.Modularity.Quality(g, one.Partition, 1, 1), algorithms.Modularity.Quality(g, truth, 1, 1); got < planted-0.02 {
			t.Errorf("%s: modularity is %.4f, and that of the planted groups %.4f", name, got, planted)
		}
	}
}
