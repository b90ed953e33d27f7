package subgraph

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// StatedWeight returns a relationship's weight, or NaN if it is a bad one.
func (v *View) StatedWeight(r storage.Rel) float64 {
	if !v.weighted {
		return 1
	}
	return asWeight(v.tx.RelProperty(r.ID, v.weight), v.selection.Signed)
}

// Weight returns a relationship's weight. A bad one counts as 1, and unless the view is lenient it is an error too.
func (v *View) Weight(r storage.Rel) float64 {
	if weight := v.StatedWeight(r); !math.IsNaN(weight) {
		return weight
	}
	if v.err == nil && !v.selection.Lenient {
		v.err = v.badWeight(r)
	}
	return 1
}

func (v *View) badWeight(r storage.Rel) error {
	stored := v.tx.RelProperty(r.ID, v.weight)
	hint := "correct it, or ignore weights with {weight: null}, or in a picture with --unweighted"
	if !math.IsNaN(asWeight(stored, true)) {
		hint = "leave such weights out with relationshipFilter, " + hint + "; only louvain and leiden themselves can use them, with {signed: true}"
	}
	return diag.BadWeight(v.describe(r), v.selection.Weight, stored, v.selection.Signed).WithHint("%s", hint)
}

// Sums reports whether parallel relationships add up. Otherwise one of them counts, and under [Single] all weigh 1.
func (v *View) Sums() bool {
	return v.selection.Aggregation == "" || v.selection.Aggregation == Sum
}

// Together returns the weight of parallel relationships.
func (v *View) Together(a, b float64) float64 {
	switch {
	case v.Sums() || a == 0 || b == 0: // a weight of 0 is no edge
		return a + b
	case v.selection.Aggregation == Min:
		return min(a, b)
	}
	return max(a, b)
}

// bothWays returns the weight of a pair from those of its two directions, which are parallel unless directions count.
func (v *View) bothWays(forward, backward float64) float64 {
	if v.selection.Directed {
		return forward + backward
	}
	return v.Together(forward, backward)
}

// asWeight gives 1 for null, and NaN for anything but a finite number, which may be negative only if signed.
func asWeight(stored value.Value, signed bool) float64 {
	if stored.IsNull() {
		return 1
	}
	if weight := stored.Float(); stored.IsNumber() && (weight >= 0 || signed) && math.Abs(weight) <= math.MaxFloat64 {
		return weight
	}
	return math.NaN()
}

func (v *View) checkSum(a, b uint32, weight float64) {
	if math.Abs(weight) > math.MaxFloat64 && v.err == nil && !v.selection.Lenient {
		v.err = diag.New(diag.Limit, "", "the weights between %s and %s add up to more than a float can hold", v.tx.DescribeNode(a), v.tx.DescribeNode(b))
	}
}

// ReadWeights reads a property of some nodes as weights. A node without it weighs 1.
func ReadWeights(tx *storage.Tx, property string, nodes []storage.NodeID) ([]float64, error) {
	key, err := NodeKey(tx, property)
	if err != nil {
		return nil, err
	}
	weights := make([]float64, len(nodes))
	for v, node := range nodes {
		stored := tx.NodeProperty(node, key)
		weights[v] = asWeight(stored, false)
		if math.IsNaN(weights[v]) {
			return nil, cmp.Or[error](tx.Err(), diag.New(diag.Argument, "",
				"the node %s has the %s %.80s, but a weight must be a finite number that is not negative", tx.DescribeNode(node), property, stored))
		}
	}
	return weights, tx.Err()
}

// Volume returns twice the subgraph's total weight. Storage counts relationships but keeps no sum by weight, label or
// filter, so for a large subgraph that has any of them it is estimated from a fixed sample.
func (v *View) Volume() float64 {
	const sampleSize, runLength = 50_000, 64
	count := v.tx.RelCount()
	if v.types != nil {
		count = 0
		for t := range storage.TypeID(len(v.tx.TypeNames())) {
			if slices.Contains(v.types, t) {
				count += v.tx.TypeCount(t)
			}
		}
	}
	keepsAll := !v.dropsRels() && v.Sums()
	if !v.weighted && keepsAll {
		return 2 * float64(count)
	}
	nodes := v.Nodes()
	weight, nodesRead, relsRead := 0.0, 0, 0
	for _, run := range rand.New(rand.NewPCG(0, 0)).Perm((len(nodes) + runLength - 1) / runLength) {
		for _, node := range nodes[run*runLength : min((run+1)*runLength, len(nodes))] {
			share, rels := v.shareOfWeight(node)
			weight += share
			nodesRead++
			relsRead += rels
		}
		switch {
		case relsRead < sampleSize:
		case keepsAll:
			return 2 * weight * (float64(count) / float64(relsRead))
		default:
			return 2 * weight * (float64(len(nodes)) / float64(nodesRead))
		}
	}
	return 2 * weight
}

// shareOfWeight returns a node's part of the total weight, and the number of relationships that leave it.
func (v *View) shareOfWeight(node uint32) (weight float64, rels int) {
	if v.dropsPairs() || !v.Sums() {
		edges, leaving := v.edges([]uint32{node})
		for _, e := range edges {
			if _, neighbor := e.ends(); neighbor == node {
				weight += e.forward
			} else {
				weight += e.weight / 2
			}
		}
		return weight, leaving
	}
	v.rels = v.AppendRels(v.rels[:0], node, storage.Out)
	for _, r := range v.rels {
		weight += v.Weight(r)
	}
	return weight, len(v.rels)
}

// Share divides the weight between a relationship's ends evenly among the relationships that make it up.
func (v *View) Share(r storage.Rel) float64 {
	link := v.Link(r.Source, r.Target)
	weight := link.Weight - link.Negative
	v.rels = v.tx.AppendRelsBetween(v.rels[:0], r.Source, r.Target, v.types)
	if r.Source != r.Target {
		v.rels = v.tx.AppendRelsBetween(v.rels, r.Target, r.Source, v.types)
	}
	return weight / float64(len(slices.DeleteFunc(v.rels, func(other storage.Rel) bool { return !v.passes(other) })))
}
