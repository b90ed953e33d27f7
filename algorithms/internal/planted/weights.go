package planted

import (
	"math"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/combinatorics"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
)

// Scale says how much an edge counts in a search, given its weight. The zero Scale counts every edge as 1.
type Scale struct {
	// Bounds are the weights at which one class of edges ends and the next begins, in increasing order.
	Bounds []float64
	// Values has what each class counts for.
	Values []float64
}

// Of returns what an edge of some weight counts for. One that weighs nothing is absent.
func (s Scale) Of(weight float64) float64 {
	if weight == 0 {
		return 0
	}
	if len(s.Values) == 0 {
		return 1
	}
	return s.Values[classOf(weight, s.Bounds)]
}

// Times returns the same scale for weights that are so many times as heavy.
func (s Scale) Times(factor float64) Scale {
	s.Bounds = slices.Clone(s.Bounds)
	for i := range s.Bounds {
		s.Bounds[i] *= factor
	}
	return s
}

func classOf(weight float64, bounds []float64) (class uint8) {
	for _, bound := range bounds {
		class += uint8(bit.Of(weight > bound))
	}
	return class
}

// Ranks is a graph's edges in a few classes, from light to heavy. Only the order of the weights counts, so their unit
// does not, and one heavy edge is one piece of evidence.
type Ranks struct {
	g      *graph.Graph
	bounds []float64
	class  []uint8   // of each arc
	edges  []float64 // in each class
	// byNodes ranks the same edges by what their ends alone suggest that they weigh. It is nil if that is all alike.
	byNodes func() *Ranks
}

// Rank ranks the weights of a graph, which are above 0. It returns nil if they do not tell the edges apart.
func Rank(g *graph.Graph) *Ranks {
	r := rank(g, g.Weights)
	if r != nil {
		r.byNodes = sync.OnceValue(func() *Ranks { return rank(g, weightsByNodes(g)) })
	}
	return r
}

// weightsByNodes returns, for each arc, the product of the geometric means of the weights at its ends.
func weightsByNodes(g *graph.Graph) []float64 {
	typical, weights := alloc.Make[float64](g.N()), alloc.Make[float64](len(g.Targets))
	for v := range typical {
		own, sum := g.Weights[g.Offsets[v]:g.Offsets[v+1]], 0.0
		for _, weight := range own {
			sum += math.Log(weight)
		}
		typical[v] = math.Exp(sum / float64(len(own)))
	}
	for v := range typical {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			weights[arc] = typical[v] * typical[g.Targets[arc]]
		}
	}
	return weights
}

func rank(g *graph.Graph, weights []float64) *Ranks {
	bounds := classBounds(weights)
	if len(bounds) == 0 {
		return nil
	}
	r := &Ranks{g: g, bounds: bounds, class: alloc.Make[uint8](len(weights)), edges: alloc.Make[float64](len(bounds) + 1)}
	for arc, weight := range weights {
		r.class[arc] = classOf(weight, bounds)
		r.edges[r.class[arc]] += 0.5
	}
	return r
}

// classBounds cuts the arcs at their median, and then halves the lightest and the heaviest class again and again.
// No class is empty.
func classBounds(weights []float64) (bounds []float64) {
	const (
		sampled   = 1 << 12
		leastArcs = 16       // in the sample of a class, below which it is not worth its description
		rounding  = 1 + 1e-9 // so that weights that are equal but for rounding share a class
		golden    = 0x9e3779b97f4a7c15
	)
	sample := slices.Clone(weights[:min(len(weights), sampled)])
	for i := 0; len(weights) > sampled && i < sampled; i++ {
		sample[i] = weights[uint64(i)*golden%uint64(len(weights))]
	}
	slices.Sort(sample)
	var cuts []int
	for tail := len(sample) / 2; tail >= leastArcs || cuts == nil && tail > 0; tail /= 2 {
		cuts = append(cuts, tail-1, len(sample)-tail-1)
	}
	slices.Sort(cuts)
	for _, cut := range cuts {
		// A cut among the heaviest weights, if they are all equal, goes just below them.
		for cut >= 0 && sample[cut]*rounding >= sample[len(sample)-1] {
			cut--
		}
		if cut >= 0 && (bounds == nil || sample[cut] > bounds[len(bounds)-1]) {
			bounds = append(bounds, sample[cut]*rounding)
		}
	}
	return bounds
}

// Graph returns the graph with its weights on a scale that the ranks gave.
func (r *Ranks) Graph(s Scale) *graph.Graph {
	weights := alloc.Make[float64](len(r.class))
	for arc, class := range r.class {
		weights[arc] = s.Values[class]
	}
	return &graph.Graph{Offsets: r.g.Offsets, Targets: r.g.Targets, Weights: weights}
}

// Exponential returns the scale on which the weights keep their order, but are spread exponentially with a mean of 1
// (Savage's scores).
func (r *Ranks) Exponential() Scale {
	weightAbove := func(share float64) float64 { return share * (1 - math.Log(share)) } // of the heaviest share of the edges
	values := alloc.Make[float64](len(r.edges))
	all, heavier, sum := float64(len(r.class)/2), 0.0, 0.0
	for class, edges := range slices.Backward(r.edges) {
		heavier += edges
		values[class] = (weightAbove(heavier/all) - sum) * all / edges
		sum = weightAbove(heavier / all)
	}
	return Scale{r.bounds, values}
}

// band is some neighbouring classes, with how many edges they have and how many of those lie inside communities.
type band struct {
	classes      int
	edges, inner float64
}

func (b band) with(other band) band {
	return band{b.classes + other.classes, b.edges + other.edges, b.inner + other.inner}
}

// length returns the nats that say how many of the edges are inner ones, and which.
func (b band) length() float64 {
	return math.Log(b.edges+1) + combinatorics.LogBinomial(b.edges, b.inner)
}

// Evidence returns the nats that are saved by telling the inner edges from the outer by their weights, which is 0 unless
// heavier edges are inside more often. What the nodes' typical weights would save is taken off, since busy nodes have
// heavy edges among them without being a community.
//
// If any are saved, it also returns the scale on which an edge counts in proportion to its chance of being inside, and
// the mean inner edge counts as 1.
func (r *Ranks) Evidence(p cluster.Partition) (float64, Scale) {
	bands := r.bands(p)
	evidence, all := saving(bands)
	if evidence > 0 && r.byNodes() != nil {
		explained, _ := saving(r.byNodes().bands(p))
		evidence -= max(explained, 0)
	}
	if evidence <= 0 {
		return 0, Scale{}
	}
	scale, mean := Scale{Bounds: r.bounds}, 0.0
	for _, b := range bands {
		chance := (b.inner + 1) / (b.edges + 2)
		scale.Values = append(scale.Values, alloc.Filled[float64](b.classes, chance)...)
		mean += chance * b.inner / all.inner
	}
	for class := range scale.Values {
		scale.Values[class] /= mean
	}
	return evidence, scale
}

// saving returns the nats that are saved by describing the bands one by one, and not as a single band, which it returns.
func saving(bands []band) (nats float64, all band) {
	for _, b := range bands {
		all = all.with(b)
		nats -= b.length()
	}
	return nats + all.length() - float64(math.Ln2*float64(all.classes-1)), all // a bit says whether a band ends at each bound
}

// bands pools neighbouring classes until the share of inner edges rises from each band to the next.
func (r *Ranks) bands(p cluster.Partition) (bands []band) {
	innerArcs := alloc.Make[int](len(r.edges))
	for v, community := range p {
		for arc := r.g.Offsets[v]; arc < r.g.Offsets[v+1]; arc++ {
			innerArcs[r.class[arc]] += bit.Of(p[r.g.Targets[arc]] == community)
		}
	}
	for class, edges := range r.edges {
		b := band{1, edges, float64(innerArcs[class]) / 2}
		for len(bands) > 0 {
			last := bands[len(bands)-1]
			if last.inner/last.edges < b.inner/b.edges {
				break
			}
			b, bands = b.with(last), bands[:len(bands)-1]
		}
		bands = append(bands, b)
	}
	return bands
}
