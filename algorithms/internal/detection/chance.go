package detection

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/combinatorics"
)

// leastEvidence returns what a component's evidence must exceed. Among many small components some have a little by
// chance, so those that are divided must also pay for saying which they are.
// It is 0 for a single component, and where most have evidence.
func leastEvidence(choices []Choice) float64 {
	var evidence []float64
	for _, c := range choices {
		if c.searched {
			evidence = append(evidence, c.Evidence)
		}
	}
	slices.Sort(evidence)
	slices.Reverse(evidence)
	searched, divided, sum, most := float64(len(evidence)), 0, 0.0, 0.0
	for i := 0; i < len(evidence) && evidence[i] > 0; i++ {
		sum += evidence[i]
		if saved := sum - math.Log(searched) - combinatorics.LogBinomial(searched, float64(i+1)); saved > most {
			divided, most = i+1, saved
		}
	}
	if divided == len(evidence) {
		return 0
	}
	oneMore := math.Log((searched - float64(divided)) / float64(divided+1))
	return max(oneMore, evidence[divided], 0)
}
