package planted

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// eachPartition lists every partition of n nodes that starts with p.
func eachPartition(p cluster.Partition, n int, use func(cluster.Partition)) {
	if len(p) == n {
		use(p)
		return
	}
	for community := range uint32(p.Count() + 1) {
		eachPartition(append(p, community), n, use)
	}
}

func TestTheNamesOfAllPartitionsAreOneCode(t *testing.T) {
	const n = 8
	g, chance := graphtest.Build(t, n, nil, false), 0.0
	eachPartition(nil, n, func(p cluster.Partition) {
		if p.Count() > 1 {
			chance += math.Exp(-partitionLength(Groups(g, nil, p), n))
		}
	})
	if want := 1 - 1.0/n; math.Abs(chance-want) > 1e-12 { // the rest is for more communities than there are nodes
		t.Errorf("their chances add up to %v, not %v", chance, want)
	}
}

// Under chance, the mean of a Bayes factor is at most 1.
func TestChanceGivesNoEvidenceOnAverage(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Karate)
	p := make(cluster.Partition, g.N())
	for v := range p {
		p[v] = uint32(v / 17)
	}
	random, edges := rand.New(rand.NewPCG(1, 1)), g.Pairs()
	const draws = 2000
	fromLinks, fromWeights := 0.0, 0.0
	for seed := range uint64(draws) {
		for i := range edges {
			edges[i].Weight = random.ExpFloat64()
		}
		if evidence, _ := Rank(graphtest.Build(t, g.N(), edges, false)).Evidence(p); evidence > 0 {
			fromWeights += math.Exp(evidence) / draws
		}
		noise := graphtest.Random(t, seed, g.N(), len(edges), false)
		noise.Weights, noise.Loops = nil, nil
		groups := Groups(noise, nil, p)
		fromLinks += math.Exp(Evidence(groups)+partitionLength(groups, float64(g.N()))) / draws
	}
	// The links may also be described without the communities, which adds 1.
	if fromLinks < 1 || fromLinks > 2 || fromWeights > 1 {
		t.Errorf("the mean factor is %v for the links and %v for the weights", fromLinks, fromWeights)
	}
}

func TestAMoveGainsWhatTheScoresAndTheEvidenceDo(t *testing.T) {
	const groupCount, size = 20, 30
	g, p := graphtest.Planted(t, 1, groupCount, size, 4, 2)
	for v := range 20 {
		p[v] = (p[v] + 1) % groupCount
	}
	for v := range uint32(20) {
		groups, home := Groups(g, nil, p), v%groupCount
		model, ties := Fit(groups), map[uint32]float64{}
		for _, u := range g.Neighbors(v) {
			ties[p[u]]++
		}
		node, own, target := model.Scored(Group{Size: 1, Volume: g.Strength(v)}), model.Scored(groups[p[v]]), model.Scored(groups[home])
		gain, alone := model.Move(&node, &own, ties[p[v]], &target, ties[home])
		p[v] = home
		after := Groups(g, nil, p)
		if want := model.Total(after) - model.Total(groups); alone || math.Abs(gain-want) > 1e-8 {
			t.Errorf("node %d gains %v, but the scores gain %v", v, gain, want)
		}
		if want := Evidence(after) - Evidence(groups); math.Abs(gain-want) > 0.05*want {
			t.Errorf("node %d gains %v, but the evidence gains %v", v, gain, want)
		}
	}
}

func TestClassesSeparateRareWeightsAndNotRounding(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct {
		rare, common float64
		classes      int
	}{{1, 5, 2}, {5, 1, 2}, {tenth + tenth + tenth, 0.3, 1}} {
		weights := slices.Repeat([]float64{c.common}, 100_000)
		for i := range 2000 {
			weights[i*50] = c.rare
		}
		if bounds := classBounds(weights); len(bounds)+1 != c.classes {
			t.Errorf("%v among %v gives the bounds %v", c.rare, c.common, bounds)
		}
	}
}
