package detection

import (
	"fmt"
	"math"
)

// strongOdds is how many times as likely as chance a partition must make its component, for the evidence to be strong.
const strongOdds = 100

// Report sums up the choices as a result's details. The method, the resolution and the verdict are those of the
// component with the most evidence. The notice is empty if that is strong.
func (f Found) Report() (details map[string]any, notice string) {
	var all Choice
	best, divided := Choice{Method: Whole}, 0
	for _, c := range f.Choices {
		all.Evidence, all.WeightEvidence = all.Evidence+c.Evidence, all.WeightEvidence+c.WeightEvidence
		all.Edges, all.Outer = all.Edges+c.Edges, all.Outer+c.Outer
		if c.Evidence > 0 {
			divided++
		}
		if c.Evidence > best.Evidence {
			best = c
		}
	}
	verdict := "strong"
	switch odds := math.Exp(best.Evidence - f.LeastEvidence); {
	case divided == 0:
		verdict, notice = "none", "detect found no evidence of communities beyond the connected components, so each component has one label"
	case odds < strongOdds:
		verdict, notice = "weak", fmt.Sprintf("detect found only weak evidence of communities: the odds against chance are %.1f to 1", odds)
	}
	return map[string]any{
		"verdict": verdict, "evidence": all.Evidence, "weightEvidence": all.WeightEvidence, "method": best.Method, "resolution": best.Resolution,
		"mixing": float64(all.Outer) / float64(max(all.Edges, 1)), "components": len(f.Choices), "dividedComponents": divided,
	}, notice
}
