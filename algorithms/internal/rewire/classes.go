package rewire

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// classes sorts a graph's edges into those that may swap ends with each other. No swap changes the class of an edge.
type classes struct {
	graph      *graph.Graph
	edges      []edge // in order of kind
	classOf    []uint32
	all        []class
	components []span
	// passes marks the nodes that have just two neighbours in the core, which is what remains without hanging trees.
	passes []bool
}

type edge struct {
	ends    [2]uint32
	weights [2]float64 // what leaves each end; in an undirected graph, all of it leaves one
	kind    kind
}

// span is a range of edges.
type span struct{ first, end uint32 }

type class struct {
	span
	oriented bool
}

// kind is what the edges of a class have in common.
type kind struct {
	component uint32
	// height is that of the tree that hangs from the edge, or inCore. Two trees of one height can change places
	// without either coming to hang from itself, so a component stays connected with no search.
	height    uint32
	band      uint16 // of weight
	side      uint8  // of the first end, in a bipartite component
	direction direction
	oriented  bool // the first end differs from the second by its height, its side or the direction
}

const inCore = math.MaxUint32

type direction uint8

const (
	bothWays direction = iota
	forward
	backward
)

func (k kind) compare(other kind) int {
	return cmp.Or(cmp.Compare(k.component, other.component), cmp.Compare(k.height, other.height),
		cmp.Compare(k.band, other.band), cmp.Compare(k.side, other.side), cmp.Compare(k.direction, other.direction))
}

// inChain reports whether an edge between two nodes would lie inside a chain of the core. Such an edge is neither made
// nor broken, or else chains would often close into rings of their own.
func (k *classes) inChain(u, v uint32) bool { return k.passes[u] && k.passes[v] }

func classify(g *graph.Graph) *classes {
	links := g.Filtered(func(_, arc uint32) bool { return g.Weight(arc) > 0 })
	places := locate(links)
	bands := weightBands(g)
	c := &classes{graph: g, edges: alloc.Make[edge](len(links.Targets) / 2)[:0], passes: alloc.Make[bool](g.N())}
	for v := range uint32(g.N()) {
		c.passes[v] = places[v].height == inCore && places[v].coreDegree == 2
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			u := g.Targets[arc]
			weight := g.Weight(arc)
			if u < v || weight == 0 {
				continue
			}
			e := edge{ends: [2]uint32{v, u}, weights: [2]float64{weight, 0}}
			if g.Directed() {
				e.weights = [2]float64{g.Forward[arc], weight - g.Forward[arc]}
			}
			e.orient(places, g.Directed())
			band, _ := slices.BinarySearch(bands, weight)
			e.kind.band = uint16(band)
			c.edges = append(c.edges, e)
		}
	}
	slices.SortFunc(c.edges, func(a, b edge) int { return a.kind.compare(b.kind) })
	c.classOf = alloc.Make[uint32](len(c.edges))
	for i, e := range c.edges {
		if i == 0 || e.kind.component != c.edges[i-1].kind.component {
			c.components = append(c.components, span{first: uint32(i)})
		}
		if i == 0 || e.kind != c.edges[i-1].kind {
			c.all = append(c.all, class{span{first: uint32(i)}, e.kind.oriented})
		}
		c.components[len(c.components)-1].end = uint32(i + 1)
		c.all[len(c.all)-1].end = uint32(i + 1)
		c.classOf[i] = uint32(len(c.all) - 1)
	}
	return c
}

// orient puts first the end that is lower, or else on the first side, or else the source. It sets the edge's kind,
// but for the band.
func (e *edge) orient(places []place, directed bool) {
	first, second := places[e.ends[0]], places[e.ends[1]]
	oneWay := directed && min(e.weights[0], e.weights[1]) <= 0
	order := cmp.Or(cmp.Compare(first.height, second.height), cmp.Compare(first.side, second.side))
	if order == 0 && oneWay {
		order = cmp.Compare(e.weights[1], e.weights[0])
	}
	if order > 0 {
		slices.Reverse(e.ends[:])
		slices.Reverse(e.weights[:])
		first = second
	}
	e.kind = kind{component: first.component, height: first.height, side: first.side, oriented: order != 0}
	if oneWay && e.weights[0] > 0 {
		e.kind.direction = forward
	} else if oneWay {
		e.kind.direction = backward
	}
}

// weightBands returns the greatest weight of each band. A band ends once it has its share of the edges or, above the
// mean weight, once it is wide: heavy edges decide a score, so they are told apart finely. Equal weights are in one band.
func weightBands(g *graph.Graph) (tops []float64) {
	const (
		share       = 1.0 / 8
		widestRatio = 1.25
		fewestArcs  = 2 * 4 // any fewer would leave an edge too few others to swap with
	)
	weights := slices.DeleteFunc(alloc.Clone(g.Weights), func(weight float64) bool { return weight == 0 })
	slices.Sort(weights)
	var mean float64
	for _, weight := range weights {
		mean += weight / float64(len(weights))
	}
	first := 0 // of this band
	for next := 1; next <= len(weights)-fewestArcs; next++ {
		full := float64(next-first) >= share*float64(len(weights))
		wide := weights[next] > mean && weights[next] > widestRatio*weights[first]
		if (full || wide) && next-first >= fewestArcs && weights[next] > weights[next-1] {
			tops = append(tops, weights[next-1])
			first = next
		}
	}
	return tops
}
