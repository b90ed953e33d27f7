package algorithms_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// Rescaling cannot help where weights lie this far apart, and their squares underflow.
func TestAFarLighterPartLeavesTheRestAlone(t *testing.T) {
	for exponent := 0; exponent <= 300; exponent += 6 {
		light := graphtest.Weighted("6-7 7-8 6-8 9-10 10-11 9-11 8-9", math.Pow10(-exponent))
		g := graphtest.Parse(t, graphtest.Bridge+" "+light)
		check := func(result algorithms.Result, err error) {
			t.Helper()
			if err != nil || fmt.Sprint(result.Partition[:6]) != "[0 0 0 1 1 1]" {
				t.Fatalf("at 1e-%d: got %v, %v", exponent, result.Partition, err)
			}
		}
		check(algorithms.LeadingEigenvector(t.Context(), g, algorithms.LeadingEigenvectorOptions{}))
		check(algorithms.Optimal(t.Context(), g, algorithms.OptimalOptions{}))
		check(algorithms.Infomap(t.Context(), g, algorithms.InfomapOptions{}))
		check(algorithms.FastGreedy(t.Context(), g, algorithms.HierarchyOptions{}))
		check(algorithms.GirvanNewman(t.Context(), g, algorithms.GirvanNewmanOptions{}))
		check(algorithms.Spinglass(t.Context(), g, algorithms.SpinglassOptions{Cooling: 0.8}))
		check(algorithms.Spectral(t.Context(), g, algorithms.SpectralOptions{Communities: 4}))
	}
}
