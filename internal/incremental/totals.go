package incremental

import "math"

// Totals is the part of a clustering that has a fixed size. Its owner keeps it between calls.
type Totals struct {
	Overlapping bool
	Communities int64
	NextID      int64
	NextNumber  uint32
	// Modularity is at resolution 1, or NaN where it is undefined. The rest is kept for partitions only.
	Modularity float64
	// Weight is the weight of all edges, and Inner that of the edges inside communities.
	Weight, Inner float64
	// Expected is the sum over communities of Out × In, in units of Unit² so that it cannot overflow.
	Expected, Unit float64
	// Peak is the greatest Weight since the last full run, which bounds the rounding error in the sums.
	Peak float64
	// WeightAtReset is the Weight when every community was last clustered as a whole.
	WeightAtReset float64
}

// start sets the weights, which must be 0, from those of a full run's communities.
func (t *Totals) start(communities []Community) {
	for _, community := range communities {
		t.Weight += community.Out
		t.Inner += community.Inner
	}
	t.Unit, t.Peak, t.WeightAtReset = t.Weight, t.Weight, t.Weight
	for _, community := range communities {
		t.Expected += t.expected(community)
	}
}

func (t *Totals) addWeight(weight float64) {
	t.Weight += weight
	t.Peak = max(t.Peak, t.Weight)
	if t.Unit == 0 {
		t.Unit = t.Weight
	}
}

// isPrecise is false for sums that were once far larger, and have lost their last digits, or are so far above the unit
// that they would overflow.
func (t *Totals) isPrecise() bool {
	const greatestFall, greatestRise = 1e3, 1e100
	return t.Weight >= t.Peak/greatestFall && t.Peak/greatestRise <= t.Unit && t.Peak <= math.MaxFloat64/4
}

func (t *Totals) expected(c Community) float64 {
	if t.Unit == 0 {
		return 0
	}
	return float64(c.Out / t.Unit * (c.In / t.Unit))
}

func (t *Totals) modularity() float64 {
	if t.Weight == 0 {
		return math.NaN()
	}
	weight := t.Weight / t.Unit
	return t.Inner/t.Weight - t.Expected/(weight*weight)
}
