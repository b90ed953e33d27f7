package planted

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/combinatorics"
)

// Sum returns the groups as one, but without the edges between them.
func Sum(groups []Group) (all Group) {
	for _, g := range groups {
		all = all.With(g, 0)
	}
	return all
}

// chanceInside returns the share of the edges that chance would put inside the groups.
func chanceInside(groups []Group, all Group) (share float64) {
	for _, g := range groups {
		share += g.endPairs()
	}
	return share / all.endPairs()
}

// Evidence returns how many nats the communities save in describing the edges of a connected graph without weights.
// It is 0 for a single community. Communities that hold fewer edges than chance would put there save nothing, and only
// cost their names.
//
// It averages two models, which differ in how they share the inner edges among the communities. In one, every community
// is equally dense. In the other, every node keeps the same share of its edges at home, so small communities are denser.
func Evidence(groups []Group) float64 {
	if len(groups) <= 1 {
		return 0
	}
	all := Sum(groups)
	edges, chance := all.Volume/2, chanceInside(groups, all)
	outer := edges - all.Inner
	names := partitionLength(groups, all.Size)
	if all.Inner <= chance*edges {
		return -names
	}
	equalDensity, equalMixing := -all.Inner*math.Log(chance), 0.0
	outerPairs, dense := all.pairs(), 0.0
	for _, g := range groups {
		if g.Inner > 0 {
			equalMixing += float64(g.Inner * math.Log(g.Volume/all.Volume*all.endPairs()/g.endPairs()))
		}
		dense += g.density(edges / all.endPairs())
		outerPairs -= g.pairs()
	}
	innerEnds := max(equalDensity, equalMixing) + math.Log((1+math.Exp(-math.Abs(equalDensity-equalMixing)))/2)
	outerEnds := noRepeats(outerPairs, outer, (1-chance)*edges) - float64(outer*math.Log(1-chance))
	// The number of inner edges is any of those above chance, and then any edges may be the inner ones.
	whichEdges := math.Log(float64((1-chance)*edges)+1) + combinatorics.LogBinomial(edges, outer)
	// If the edges are shorter without the communities, they are described so. The weights may still pay for the names.
	return max(innerEnds+dense+outerEnds-whichEdges, 0) - names
}

// density returns what [noRepeats] says for a group that is denser than chance, which gives so many edges to each pair of
// ends. A sparser one gets nothing, as hubs cannot have all the edges among them that their degrees suggest.
func (g Group) density(edgesPerPair float64) float64 {
	if expected := float64(edgesPerPair * g.endPairs()); g.Inner > expected {
		return noRepeats(g.pairs(), g.Inner, expected)
	}
	return 0
}

// partitionLength returns the nats that name two or more communities of so many nodes: their number, their sizes and
// their members. The order of the communities says nothing, so it is not paid for.
func partitionLength(groups []Group, nodes float64) float64 {
	count := float64(len(groups))
	length := math.Log(count*(count-1)) + combinatorics.LogBinomial(nodes-1, count-1) + logFactorial(nodes) - logFactorial(count)
	for _, g := range groups {
		length -= logFactorial(g.Size)
	}
	return length
}

// Resolution returns the one at which modularity would trade inner edges against size as two or more communities do
// (Newman, 2016). It is the logarithmic mean of their densities inside and outside, each as a multiple of chance.
func Resolution(groups []Group) float64 {
	all := Sum(groups)
	share, chance := 2*all.Inner/all.Volume, chanceInside(groups, all)
	inside, outside := share/chance, (1-share)/(1-chance)
	if !(inside > outside) {
		return 1
	}
	return (inside - outside) / math.Log(inside/max(outside, 0))
}

// StandsOut reports whether there is evidence for one group against all the rest of a graph as a second.
func StandsOut(g, all Group) bool {
	rest := Group{Size: all.Size - g.Size, Volume: all.Volume - g.Volume}
	rest.Inner = (rest.Volume - (g.Volume - 2*g.Inner)) / 2
	return g.Inner > 0 && rest.Size > 0 && Evidence([]Group{g, rest}) > 0
}
