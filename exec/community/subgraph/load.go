package subgraph

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// Loaded is a subgraph in memory.
type Loaded struct {
	Graph *graph.Graph
	// Nodes gives the stored number of each node of Graph, in increasing order.
	Nodes []storage.NodeID
	// Relationships counts the stored relationships, before parallel ones were added up.
	Relationships int
}

// Place returns the number in Graph of a stored node, if it is there.
func (l *Loaded) Place(node storage.NodeID) (uint32, bool) {
	place, found := slices.BinarySearch(l.Nodes, node)
	return uint32(place), found
}

// Nodes lists the nodes of the view in increasing order.
func (v *View) Nodes() []storage.NodeID {
	nodes := v.tx.AppendNodes(make([]storage.NodeID, 0, v.tx.NodeCount()), 0, v.Limit(), nil)
	if v.labels == nil {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return !v.Has(node) })
}

// Load reads a subgraph on up to concurrency threads, into at most memory bytes; 0 sets no limit on either.
// A bad weight is an error.
//
// Each block of nodes gets room for all its relationships in the final arrays, and is written there directly.
// The gaps that parallel edges, loops and ends outside the subgraph leave are closed afterwards.
func Load(ctx context.Context, tx *storage.Tx, s Selection, concurrency int, memory int64) (*Loaded, error) {
	l := &loader{memory: cmp.Or(memory, math.MaxInt64), nodes: Open(tx, s).Nodes(), workers: make([]worker, parallel.Workers(concurrency))}
	for i := range l.workers {
		l.workers[i].view = Open(tx, s)
	}
	if len(l.nodes) < int(tx.NodeLimit()) {
		l.places = slices.Repeat([]uint32{incremental.None}, int(tx.NodeLimit()))
		for place, node := range l.nodes {
			l.places[node] = uint32(place)
		}
	}
	l.blocks = make([]block, (len(l.nodes)+storage.ChunkNodes-1)/storage.ChunkNodes)
	if err := l.reserve(ctx, s.Directed); err != nil {
		return nil, err
	}
	if err := l.unpackWeights(ctx, tx); err != nil {
		return nil, err
	}
	if err := cmp.Or(l.eachBlock(ctx, l.fill), tx.Err()); err != nil {
		return nil, err
	}
	return l.finish(), nil
}

type loader struct {
	memory  int64
	size    int64 // the bytes that the graph takes, without its weights
	nodes   []storage.NodeID
	places  []uint32 // the inverse of nodes; nil if they are the same
	workers []worker
	blocks  []block
	g       graph.Graph
	// Most graphs need no weights and have no loops, so these arrays are made when they are first needed.
	weightsMade, loopsMade sync.Once
}

type worker struct {
	view *View
	arcs []incremental.Arc
}

type block struct {
	start, end    int // of its arcs
	weighed       int // its arcs from here on weigh 1, and have no weight written
	relationships int
}

func (l *loader) eachBlock(ctx context.Context, do func(w *worker, b *block, from, to int) error) error {
	return parallel.Ranges(ctx, len(l.workers), len(l.nodes), storage.ChunkNodes, func(worker, from, to int) error {
		return do(&l.workers[worker], &l.blocks[from/storage.ChunkNodes], from, to)
	})
}

func (l *loader) reserve(ctx context.Context, directed bool) error {
	err := l.eachBlock(ctx, func(w *worker, b *block, from, to int) error {
		room := 0
		for _, node := range l.nodes[from:to] {
			room += w.view.Degree(node)
		}
		b.end = room
		return nil
	})
	if err != nil {
		return err
	}
	total := 0
	for i, b := range l.blocks {
		l.blocks[i] = block{start: total, end: total + b.end, weighed: total}
		total += b.end
	}
	if int64(total) > math.MaxUint32 {
		return diag.New(diag.Limit, "", "an algorithm can take at most %d relationships", math.MaxUint32/2)
	}
	l.size = 4 * int64(2*len(l.nodes)+len(l.places)+total)
	if directed {
		l.size += 8 * int64(total)
	}
	if l.size > l.memory {
		if l.workers[0].view.weighted {
			l.size += 8 * int64(total)
		}
		return l.tooLarge(l.size)
	}
	l.g = graph.Graph{Offsets: hugepage.Make[uint32](len(l.nodes) + 1), Targets: hugepage.Make[uint32](total)}
	if directed {
		l.g.Forward = hugepage.Make[float64](total)
	}
	return nil
}

// weighedSize is the bytes that the graph takes if it turns out to need weights.
func (l *loader) weighedSize() int64 { return l.size + 8*int64(len(l.g.Targets)) }

func (l *loader) tooLarge(size int64) error {
	return diag.New(diag.Limit, "", "the graph needs %.4g MB once loaded, more than the memory budget of %.4g MB",
		float64(size)/(1<<20), float64(l.memory)/(1<<20)).
		WithHint("raise the budget (--memory, or WithMemory in Go), or choose a part with nodeLabels or relationshipTypes")
}

// unpackWeights reads all the weights in one sweep, unless the subgraph has few of them or there is no room. Each is
// needed twice, once at random.
func (l *loader) unpackWeights(ctx context.Context, tx *storage.Tx) error {
	const perTask = 1 << 16
	view := l.workers[0].view
	if !view.weighted || len(l.g.Targets) < int(tx.RelLimit()/2) || l.weighedSize()+8*int64(tx.RelLimit()) > l.memory {
		return nil
	}
	weights := hugepage.Make[float64](int(tx.RelLimit()))
	for _, w := range l.workers {
		w.view.weights = weights
	}
	return parallel.Ranges(ctx, len(l.workers), len(weights), perTask, func(_, from, to int) error {
		for rel := from; rel < to; rel++ {
			weights[rel] = asWeight(tx.RelProperty(uint32(rel), view.weight))
		}
		return nil
	})
}

func (l *loader) fill(w *worker, shared *block, from, to int) error {
	b, at := *shared, shared.start
	plain := !w.view.weighted && !l.g.Directed() && w.view.labels == nil
	for v := from; v < to; v++ {
		end, done := at, false
		if plain {
			end, done = l.fillPlain(w, &b, v, at)
		}
		if !done {
			if end, done = l.fillWeighted(w, &b, v, at); !done {
				return cmp.Or(w.view.Err(), l.tooLarge(l.weighedSize()))
			}
		}
		at, l.g.Offsets[v+1] = end, uint32(end)
	}
	b.end = at
	*shared = b
	if l.places != nil {
		for i, node := range l.g.Targets[b.start:b.end] {
			l.g.Targets[b.start+i] = l.places[node]
		}
	}
	return w.view.Err()
}

// fillPlain writes the arcs of a node that has one relationship to each neighbour and no loop, and fails on any other.
func (l *loader) fillPlain(w *worker, b *block, v, at int) (end int, done bool) {
	node := l.nodes[v]
	ends, leaving := w.view.mergeEnds(l.g.Targets[at:at:b.end], node)
	for i := 1; i < len(ends); i++ {
		if ends[i] == ends[i-1] { // a loop is in both lists, so it shows as a repeat too
			return at, false
		}
	}
	b.relationships += leaving
	return at + len(ends), true
}

// fillWeighted writes the arcs of any node, and fails only if they need weights for which there is no room.
func (l *loader) fillWeighted(w *worker, b *block, v, at int) (end int, done bool) {
	arcs, loop, leaving := w.view.row(w.arcs[:0], l.nodes[v])
	w.arcs, b.relationships = arcs, b.relationships+leaving
	if loop != 0 {
		l.loopsMade.Do(func() { l.g.Loops = make([]float64, len(l.nodes)) })
		l.g.Loops[v] = loop
	}
	for _, arc := range arcs {
		l.g.Targets[at] = arc.Target
		if arc.Weight != 1 {
			if l.weighedSize() > l.memory {
				return at, false
			}
			l.weightsMade.Do(func() { l.g.Weights = hugepage.Make[float64](len(l.g.Targets)) })
			l.weighUpTo(b, at)
			l.g.Weights[at], b.weighed = arc.Weight, at+1
		}
		if l.g.Forward != nil {
			l.g.Forward[at] = arc.Forward
		}
		at++
	}
	return at, true
}

func (l *loader) weighUpTo(b *block, end int) {
	for ; b.weighed < end; b.weighed++ {
		l.g.Weights[b.weighed] = 1
	}
}

func (l *loader) finish() *Loaded {
	g, loaded, at := &l.g, &Loaded{Nodes: l.nodes}, 0
	for i, b := range l.blocks {
		if g.Weights != nil {
			l.weighUpTo(&b, b.end)
		}
		if gap := b.start - at; gap > 0 {
			slide(g.Targets, at, b)
			slide(g.Weights, at, b)
			slide(g.Forward, at, b)
			for v := i * storage.ChunkNodes; v < min((i+1)*storage.ChunkNodes, len(l.nodes)); v++ {
				g.Offsets[v+1] -= uint32(gap)
			}
		}
		at += b.end - b.start
		loaded.Relationships += b.relationships
	}
	loaded.Graph = &graph.Graph{
		Offsets: g.Offsets, Loops: g.Loops, Targets: trim(g.Targets, at), Weights: trim(g.Weights, at), Forward: trim(g.Forward, at),
	}
	return loaded
}

func slide[T any](arcs []T, to int, b block) {
	if arcs != nil {
		copy(arcs[to:], arcs[b.start:b.end])
	}
}

func trim[T any](arcs []T, size int) []T { return arcs[:min(size, len(arcs))] }
