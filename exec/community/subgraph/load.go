package subgraph

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/memory"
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
	// Hubs lists the nodes that were cut off, in order.
	Hubs []Hub
	// Linkers marks the nodes of Graph that are not members. It is nil unless the selection names members.
	Linkers []bool
}

// IsLinker reports whether a node of Graph only links the members.
func (l *Loaded) IsLinker(v uint32) bool { return l.Linkers != nil && l.Linkers[v] }

// CountMembers counts the members among some nodes of Graph.
func (l *Loaded) CountMembers(nodes []uint32) int {
	count := len(nodes)
	for i := 0; l.Linkers != nil && i < len(nodes); i++ {
		count -= bit.Of(l.Linkers[nodes[i]])
	}
	return count
}

// Place returns the number in Graph of a stored node, if it is there.
func (l *Loaded) Place(node storage.NodeID) (uint32, bool) {
	place, found := slices.BinarySearch(l.Nodes, node)
	return uint32(place), found
}

// Load reads a subgraph on up to concurrency threads, or with 0 on all, and takes its memory from the context's job.
// A bad weight is an error.
//
// Each block of nodes gets room for all its relationships in the final arrays, and is written there directly.
// The gaps that parallel edges, loops and ends outside the subgraph leave are closed afterwards.
func Load(ctx context.Context, tx *storage.Tx, s Selection, concurrency int) (*Loaded, error) {
	l, err := newLoader(ctx, tx, s, tx.Sweepers(parallel.Workers(concurrency)))
	if err != nil {
		return nil, err
	}
	defer l.watch(ctx)()
	l.job = memory.From(ctx)
	l.memory = l.job.Room()
	if err := l.reserve(ctx, s.Directed); err != nil {
		return nil, err
	}
	if err := l.unpackWeights(ctx, tx); err != nil {
		return nil, err
	}
	if err := l.judgeAll(ctx, tx); err != nil {
		return nil, err
	}
	if err := l.findHubs(ctx, s.MaxDegree, l.eachBlock); err != nil {
		return nil, err
	}
	if err := cmp.Or(l.eachBlock(ctx, l.fill), tx.Err()); err != nil {
		return nil, err
	}
	loaded := l.finish()
	if s.Signed {
		loaded.Graph = graph.SplitSigns(loaded.Graph)
	}
	loaded.Linkers = l.linkers()
	return loaded, nil
}

// newLoader finds the subgraph's nodes, and opens a view on each of the readers of tx.
func newLoader(ctx context.Context, tx *storage.Tx, s Selection, readers []*storage.Tx) (*loader, error) {
	whole := Open(tx, s)
	whole.watch(ctx)
	l := &loader{nodes: whole.Nodes()}
	whole.watch(context.WithoutCancel(ctx))
	if err := whole.Err(); err != nil {
		return nil, err
	}
	if len(l.nodes) < int(tx.NodeLimit()) {
		l.places = alloc.Filled[uint32](int(tx.NodeLimit()), incremental.None)
		for place, node := range l.nodes {
			l.places[node] = uint32(place)
		}
	}
	for _, reader := range readers {
		view := Open(reader, s.WithHubs()) // until they are found
		view.places = l.places
		l.views = append(l.views, view)
	}
	l.blocks = cutBlocks(l.nodes)
	return l, nil
}

// watch lets ctx stop the views' filters, until stop is called.
func (l *loader) watch(ctx context.Context) (stop func()) {
	watchAll := func(ctx context.Context) {
		for _, view := range l.views {
			view.watch(ctx)
		}
	}
	watchAll(ctx)
	return func() { watchAll(context.WithoutCancel(ctx)) }
}

func (l *loader) linkers() []bool {
	view := l.views[0]
	if view.selection.MemberLabels == nil {
		return nil
	}
	linkers := alloc.Make[bool](len(l.nodes))
	for v, node := range l.nodes {
		linkers[v] = view.IsLinker(node)
	}
	return linkers
}

type loader struct {
	job    *memory.Job
	memory int64
	size   int64 // the bytes that the graph takes, without its weights
	nodes  []storage.NodeID
	places []uint32 // the inverse of nodes; nil if they are the same
	views  []*View  // one for each thread
	blocks []block
	hubs   []Hub
	g      graph.Graph
	// Most graphs need no weights and have no loops, so these arrays are made when they are first needed.
	weightsMade, loopsMade sync.Once
	room                   *graph.Graph // if set, it has those of an earlier load to use again
}

// block is the nodes whose relationships are stored in one chunk.
type block struct {
	from, to      int // the places of its nodes
	start, end    int // of its arcs
	weighed       int // its arcs from here on weigh 1, and have no weight written
	relationships int
	hubs          []Hub
}

func cutBlocks(nodes []storage.NodeID) (blocks []block) {
	for from := 0; from < len(nodes); {
		last := nodes[from] | (storage.ChunkNodes - 1)
		count := sort.Search(len(nodes)-from, func(i int) bool { return nodes[from+i] > last })
		blocks = append(blocks, block{from: from, to: from + count})
		from += count
	}
	return blocks
}

func (l *loader) eachBlock(ctx context.Context, do func(view *View, b *block) error) error {
	return parallel.For(ctx, len(l.views), len(l.blocks), func(worker, i int) error {
		b := l.blocks[i] // a copy, as neighbouring blocks share a cache line
		err := do(l.views[worker], &b)
		l.blocks[i] = b
		return err
	})
}

// countArcs leaves each block's count of arcs in its end. Offsets[v+1] holds v's degree until it is filled.
func (l *loader) countArcs(ctx context.Context) error {
	l.g.Offsets = hugepage.Make[uint32](len(l.nodes) + 1)
	return l.eachBlock(ctx, func(view *View, b *block) error {
		for _, degree := range l.readDegrees(view, b) {
			b.end += int(degree)
		}
		return nil
	})
}

func (l *loader) readDegrees(view *View, b *block) []uint32 {
	degrees := l.g.Offsets[b.from+1 : b.to+1]
	view.tx.AddDegrees(degrees, l.nodes[b.from:b.to], storage.Out, view.types)
	view.tx.AddDegrees(degrees, l.nodes[b.from:b.to], storage.In, view.types)
	return degrees
}

// reserve makes the arrays, and gives each block its start in them.
func (l *loader) reserve(ctx context.Context, directed bool) error {
	if err := l.countArcs(ctx); err != nil {
		return err
	}
	total := 0
	for i, b := range l.blocks {
		l.blocks[i] = block{from: b.from, to: b.to, start: total, end: total, weighed: total}
		total += b.end
	}
	if int64(total) > math.MaxUint32 {
		return diag.New(diag.Limit, "", "an algorithm can take at most %d relationships", math.MaxUint32/2)
	}
	size := l.views[0].size(int64(len(l.nodes)), int64(len(l.places)), int64(total))
	l.size = size.Least
	if l.job.Take(l.size, "the graph") != nil {
		return l.tooLarge(size.Bytes)
	}
	l.g.Targets = hugepage.Make[uint32](total)
	if directed {
		l.g.Forward = hugepage.Make[float64](total)
	}
	return nil
}

// weighedSize is the bytes that the graph takes if it turns out to need weights.
func (l *loader) weighedSize() int64 { return l.size + 8*int64(len(l.g.Targets)) }

func (l *loader) tooLarge(size int64) error {
	refusal := l.job.Refuse(size, "the graph")
	return refusal.WithHint("%s, or choose a part with nodeLabels or relationshipTypes", refusal.Hint)
}

// unpackWeights reads all the weights in one sweep, unless the subgraph has few of them or there is no room. Each is
// needed twice, once at random.
func (l *loader) unpackWeights(ctx context.Context, tx *storage.Tx) error {
	const perTask = 1 << 16
	view := l.views[0]
	if !view.weighted || len(l.g.Targets) < int(tx.RelLimit()/2) || l.weighedSize()+8*int64(tx.RelLimit()) > l.memory {
		return nil
	}
	weights := hugepage.Make[float64](int(tx.RelLimit()))
	for _, view := range l.views {
		view.weights = weights
	}
	return parallel.Ranges(ctx, len(l.views), len(weights), perTask, func(_, from, to int) error {
		for rel := from; rel < to; rel++ {
			weights[rel] = asWeight(tx.RelProperty(uint32(rel), view.weight), view.selection.Signed)
		}
		return nil
	})
}

// judgeAll applies the window and the filter in one sweep, on the same terms as unpackWeights.
func (l *loader) judgeAll(ctx context.Context, tx *storage.Tx) error {
	const perTask = 1 << 16
	if !l.views[0].testsRels() || len(l.g.Targets) < int(tx.RelLimit()/2) || l.weighedSize()+9*int64(tx.RelLimit()) > l.memory {
		return nil
	}
	verdicts := alloc.Make[verdict](tx.RelLimit())
	for _, view := range l.views {
		view.verdicts = verdicts
	}
	return parallel.Ranges(ctx, len(l.views), len(verdicts), perTask, func(worker, from, to int) error {
		for rel := from; rel < to; rel++ {
			// A failure counts only if the relationship is in the subgraph, where it is judged again.
			verdicts[rel], _ = l.views[worker].judge(uint32(rel))
		}
		return nil
	})
}

// fill writes a block's rows, in batches that fit in the processor's cache.
func (l *loader) fill(view *View, b *block) error {
	const batchArcs = 2048
	plain := l.isPlain(view)
	for from := b.from; from < b.to; {
		if plain && l.writePlain(view, b, from) {
			from++
			continue
		}
		end := from
		for arcs := 0; end < b.to && arcs < batchArcs; end++ {
			arcs += int(l.g.Offsets[end+1])
		}
		edges, leaving := view.edges(l.nodes[from:end])
		b.relationships += leaving
		if err := view.Err(); err != nil {
			return err
		}
		if err := l.write(b, edges, from, end); err != nil {
			return err
		}
		from = end
	}
	return view.Err()
}

// isPlain reports whether every relationship of the chosen types is an undirected edge that weighs 1.
func (l *loader) isPlain(view *View) bool {
	return !view.weighted && !l.g.Directed() && !view.dropsRels()
}

// writePlain is the short cut for a node that has one relationship to each neighbour and no loop. It fails on any other.
func (l *loader) writePlain(view *View, b *block, v int) bool {
	ends, leaving := view.mergeEnds(l.g.Targets[b.end:b.end:b.end+int(l.g.Offsets[v+1])], l.nodes[v])
	for i := 1; i < len(ends); i++ {
		if ends[i] == ends[i-1] { // a loop is in both lists, so it shows as a repeat too
			return false
		}
	}
	for i := 0; i < len(ends) && l.places != nil; i++ {
		ends[i] = l.places[ends[i]]
	}
	b.end += len(ends)
	b.relationships += leaving
	l.g.Offsets[v+1] = uint32(b.end)
	return true
}

// write adds to a block the rows from one place up to another, given their edges.
func (l *loader) write(b *block, edges []edge, from, to int) error {
	g, at, next := &l.g, b.end, 0
	for v := from; v < to; v++ {
		for ; next < len(edges); next++ {
			e := &edges[next]
			node, neighbor := e.ends()
			if node != l.nodes[v] {
				break
			}
			if neighbor == node {
				l.writeLoop(v, e.forward)
				continue
			}
			if e.weight != 1 {
				if b.weighed == b.start && !l.makeWeights() {
					return l.tooLarge(8 * int64(len(g.Targets)))
				}
				l.weighUpTo(b, at)
				g.Weights[at], b.weighed = e.weight, at+1
			}
			if g.Forward != nil {
				g.Forward[at] = e.forward
			}
			if l.places != nil {
				neighbor = l.places[neighbor]
			}
			g.Targets[at] = neighbor
			at++
		}
		g.Offsets[v+1] = uint32(at)
	}
	b.end = at
	return nil
}

func (l *loader) writeLoop(v int, weight float64) {
	if weight != 0 {
		l.loopsMade.Do(func() {
			if l.room == nil {
				l.g.Loops = make([]float64, len(l.nodes))
				return
			}
			l.room.Loops = alloc.Resized(l.room.Loops, len(l.nodes))
			clear(l.room.Loops)
			l.g.Loops = l.room.Loops
		})
		l.g.Loops[v] = weight
	}
}

// makeWeights reports whether there was room for them.
func (l *loader) makeWeights() bool {
	if l.weighedSize() > l.memory {
		return false
	}
	l.weightsMade.Do(func() {
		if l.room == nil {
			if l.job.Take(8*int64(len(l.g.Targets)), "the graph") == nil {
				l.g.Weights = hugepage.Make[float64](len(l.g.Targets))
			}
			return
		}
		l.room.Weights = alloc.Resized(l.room.Weights, len(l.g.Targets))
		l.g.Weights = l.room.Weights
	})
	return l.g.Weights != nil
}

func (l *loader) weighUpTo(b *block, end int) {
	for ; b.weighed < end; b.weighed++ {
		l.g.Weights[b.weighed] = 1
	}
}

func (l *loader) finish() *Loaded {
	g := &l.g
	loaded := &Loaded{Nodes: l.nodes, Hubs: l.hubs}
	at := 0
	for _, b := range l.blocks {
		if g.Weights != nil {
			l.weighUpTo(&b, b.end)
		}
		if gap := b.start - at; gap > 0 {
			slide(g.Targets, at, b)
			slide(g.Weights, at, b)
			slide(g.Forward, at, b)
			for v := b.from; v < b.to; v++ {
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
