package blockmodel

import (
	"math"
	"math/cmplx"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// A pattern is a way in which the parts of a group may be linked. Nodes are placed on the complex plane, and it is
// the turn from an edge's target to its source.
type pattern complex128

const (
	together pattern = 1  // each part links to itself
	apart    pattern = -1 // each part links to the other
	around   pattern = 1i // each part points to the next
	core     pattern = 0  // one part has the higher degrees, which alone place the nodes
)

func (s *search) patterns() []pattern {
	if s.directed {
		return []pattern{core, together, apart, around}
	}
	return []pattern{core, together, apart}
}

// trySplits splits groups by a pattern and descends from there. It returns the better of that and f.
// Merges see only a node's surroundings, so they miss what is weak there and plain in the whole graph.
func (s *search) trySplits(f fit, p pattern) (fit, error) {
	// A few groups are split on trust until there are this many, since four may pay where two do not.
	const fewGroups = 16
	if 2*f.groups.n > s.limit {
		return f, nil
	}
	s.report("splitting groups")
	labels, err := s.halved(f.labels, p)
	for parts := 2 * f.groups.n; err == nil && p != core && parts < fewGroups; parts *= 2 {
		labels, err = s.halved(labels, p)
	}
	if err != nil {
		return fit{}, err
	}
	split := s.fitOf(labels)
	if f.groups.n >= fewGroups {
		split = s.rejoined(split, f)
	}
	if split.groups.n == f.groups.n {
		return f, nil
	}
	if split, err = s.descend(split, leastShare); err != nil || split.length < f.length {
		return split, err
	}
	return f, nil
}

// rejoined merges again the halves of each group of whole, unless they pay for one more group.
func (s *search) rejoined(halves, whole fit) fit {
	p, price := newMerger(s.model, halves.groups), s.priceOfGroup(whole.groups.n+1)
	merges := cluster.Identity(halves.groups.n)
	for _, pair := range whole.labels.Of(halves.labels.FirstNodes()).Cover() {
		if len(pair) < 2 {
			continue
		}
		p.hold(pair[0])
		if p.cost(pair[1]) < price {
			merges[pair[1]] = pair[0]
		}
	}
	return s.merged(halves, cluster.Renumber(merges))
}

// halved cuts each group in two by where its nodes are placed.
func (s *search) halved(labels cluster.Partition, p pattern) (cluster.Partition, error) {
	places, err := s.place(labels, p)
	if err != nil {
		return nil, err
	}
	halves := alloc.Make[uint32](len(labels))
	firstRight, firstLeft := alloc.Make[uint32](labels.Count()), alloc.Make[uint32](labels.Count()) // one above the node
	for v, r := range labels {
		first := &firstLeft[r]
		if real(places[v]) > 0 {
			first = &firstRight[r]
		}
		if *first == 0 {
			*first = uint32(v) + 1
		}
		halves[v] = *first - 1
	}
	return cluster.Renumber(halves), nil
}

// place seeks the leading eigenvector of the pattern by power iteration: each node goes to the mean of its neighbours'
// places, turned.
func (s *search) place(labels cluster.Partition, p pattern) ([]complex128, error) {
	const passes = 20
	l, turn, places := s.base, complex128(p), alloc.Make[complex128](len(labels))
	if p == core {
		for v, node := range l.nodes {
			places[v] = complex(math.Log1p(node.ends()), 0)
		}
		s.standardize(places, labels)
		return places, s.ctx.Err()
	}
	for v := range places {
		places[v] = complex(float64(int64(s.random.Uint64()))/math.MaxInt64, 0)
	}
	for range passes {
		for v := range uint32(l.n) {
			if err := s.poll(v); err != nil {
				return nil, err
			}
			var out, in complex128
			for _, e := range l.arcs(v) {
				if z := scaled(places[l.node(e.column)], float64(e.count)); l.side(e.column) == outward {
					out += z
				} else {
					in += z
				}
			}
			// The 1 keeps the vector from gathering on a dangling chain.
			places[v] = scaled(turn*out+cmplx.Conj(turn)*in, 1/(l.nodes[v].ends()+1))
		}
		s.standardize(places, labels)
	}
	return places, nil
}

// standardize gives each group's places, weighted by degree, a mean of 0 and a variance of 1. That removes what the
// groups explain already, and keeps one group's pattern from drowning the others'.
func (s *search) standardize(places []complex128, labels cluster.Partition) {
	const leastVariance = 1e-12
	groups := alloc.Make[struct {
		sum, mean              complex128
		weight, squares, scale float64
	}](labels.Count())
	for v, z := range places {
		g, weight := &groups[labels[v]], s.base.nodes[v].ends()
		g.weight += weight
		g.sum += scaled(z, weight)
		g.squares += weight * squared(z)
	}
	for r := range groups {
		g := &groups[r]
		weight := max(g.weight, 1)
		g.mean = scaled(g.sum, 1/weight)
		g.scale = 1 / math.Sqrt(max(g.squares/weight-squared(g.mean), leastVariance))
	}
	for v, r := range labels {
		places[v] = scaled(places[v]-groups[r].mean, groups[r].scale)
	}
}

func scaled(z complex128, by float64) complex128 { return complex(real(z)*by, imag(z)*by) }
func squared(z complex128) float64               { return real(z)*real(z) + imag(z)*imag(z) }
