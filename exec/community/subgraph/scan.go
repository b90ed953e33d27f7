package subgraph

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// Size is how large a subgraph is, before its filters and parallel relationships have taken any arcs away.
type Size struct {
	Nodes int64
	// Least is the bytes that [Load] needs if every weight turns out to be 1, and Bytes is what it may be expected to need.
	Least, Bytes int64
	// Unloadable means that it has more arcs than a graph in memory can number.
	Unloadable bool
}

func (v *View) size(nodes, places, arcs int64) Size {
	size := Size{Nodes: nodes, Least: 4 * (2*nodes + places + arcs), Unloadable: arcs > math.MaxUint32}
	if v.selection.Directed {
		size.Least += 8 * arcs
	}
	size.Bytes = size.Least
	if v.weighted {
		size.Bytes += 8 * arcs
	}
	return size
}

// MostSize bounds the subgraph's size by the whole graph's, and reads nothing.
func (v *View) MostSize() Size {
	return v.size(int64(v.tx.NodeCount()), int64(v.Limit()), 2*int64(v.tx.RelCount()))
}

// Scan is a subgraph as a [passes.Source]. It loads the rows of a few chunks at a time, past the cache.
type Scan struct {
	// Loaded has no Graph, and counts the relationships once a pass has read all nodes.
	*Loaded
	Size      Size
	whole     *loader // has each block's count of arcs in its end
	maxDegree int
	mostArcs  int      // in a batch, unless one chunk has more
	copied    *rowFile // nil if the rows come from the store in each pass

	// Room for a batch.
	room          graph.Graph
	places, nodes []uint32
}

// batchBytes keeps a batch, which is read several times, in the processor's cache. Like the buffers that it is read through,
// it is among what any budget sets aside for the program.
const batchBytes = 2 << 20

// NewScan finds the subgraph's nodes and size. It is valid until tx is written.
func NewScan(ctx context.Context, tx *storage.Tx, s Selection, concurrency int) (*Scan, error) {
	l, err := newLoader(ctx, tx, s, tx.Streamers(parallel.Workers(concurrency)))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(l.countArcs(ctx), tx.Err()); err != nil {
		return nil, err
	}
	arcs := int64(0)
	for _, b := range l.blocks {
		arcs += int64(b.end)
	}
	scan := &Scan{Loaded: &Loaded{Nodes: l.nodes, Linkers: l.linkers()}, whole: l, maxDegree: s.MaxDegree}
	scan.Size = l.views[0].size(int64(len(l.nodes)), int64(len(l.places)), arcs)
	scan.mostArcs = int(batchBytes / scan.arcBytes())
	return scan, nil
}

// isPlain reports whether the rows are just the stored neighbours.
func (s *Scan) isPlain() bool {
	view := s.whole.views[0]
	return s.whole.isPlain(view) && view.Sums() && !s.Directed() && s.maxDegree == 0
}

// Start finds the hubs, in so many bytes beside the scan's own. Rows that take more than reading the stored neighbours are
// worked out once, into a temporary file, unless the store is in memory. The caller must close the scan.
func (s *Scan) Start(ctx context.Context, memory int64) error {
	l := s.whole
	defer l.watch(ctx)()
	inRuns := func(ctx context.Context, do func(*View, *block) error) error {
		return l.eachBlockInRuns(ctx, memory, do)
	}
	err := l.findHubs(ctx, s.maxDegree, inRuns)
	s.Hubs, l.g = l.hubs, graph.Graph{}
	tx := l.views[0].tx
	if err != nil || s.isPlain() || tx.Dir() == "" {
		return cmp.Or(err, tx.Err())
	}
	if s.copied, err = newRowFile(tx.Dir(), tx.NodeLimit()); err != nil {
		return err
	}
	err = inRuns(ctx, s.copyBlock)
	for _, b := range l.blocks {
		s.Relationships += b.relationships
	}
	return cmp.Or(err, tx.Err())
}

// copyBlock writes a block's rows to the file, and leaves their true counts in b.
func (s *Scan) copyBlock(view *View, b *block) error {
	nodes := s.Nodes[b.from:b.to]
	l := s.batch(&view.rows, nodes, []block{{to: len(nodes)}}, b.end)
	if err := l.fillCounted(view, &l.blocks[0]); err != nil {
		return err
	}
	rows := l.finish()
	b.end, b.relationships = len(rows.Graph.Targets), rows.Relationships
	return s.copied.write(view, nodes[0]/storage.ChunkNodes, b.from, rows.Graph)
}

// Close deletes the temporary file.
func (s *Scan) Close() {
	if s.copied != nil {
		_ = s.copied.file.Close() // nothing in it is needed
	}
}

// arcBytes returns the most that a batch takes for an arc.
func (s *Scan) arcBytes() int64 {
	switch {
	case s.Directed():
		return 20
	case s.isPlain():
		return 4
	}
	return 12
}

// Bytes returns the memory that the scan takes for its nodes.
func (s *Scan) Bytes() int64 {
	return int64(4*(cap(s.Nodes)+len(s.whole.places)) + len(s.Linkers))
}

// N returns the number of nodes.
func (s *Scan) N() int { return len(s.Nodes) }

// Directed reports whether the rows keep directions.
func (s *Scan) Directed() bool { return s.whole.views[0].selection.Directed }

// Pass is as [passes.Source] says. A bad weight is an error.
func (s *Scan) Pass(ctx context.Context, r passes.Request, use func(passes.Block) error) error {
	defer s.whole.watch(ctx)()
	relationships := 0
	for rest := s.whole.blocks; len(rest) > 0; {
		var l *loader
		if l, rest = s.nextBatch(rest, r.Wanted); len(l.nodes) == 0 {
			break
		}
		if err := l.eachBlock(ctx, func(view *View, b *block) error { return s.fill(l, view, b) }); err != nil {
			return err
		}
		batch := l.finish()
		relationships += batch.Relationships
		if err := use(passes.Block{Nodes: s.places, Rows: batch.Graph}); err != nil {
			return err
		}
	}
	if r.Wanted == nil && s.copied == nil {
		s.Relationships = relationships
	}
	return ctx.Err()
}

// nextBatch chooses the wanted nodes of as many of some blocks as fit a batch, and returns the other blocks.
func (s *Scan) nextBatch(rest []block, wanted func(uint32) bool) (*loader, []block) {
	const nodeArcs = 4 // take about the room that a node does
	var blocks []block
	places, nodes, arcs := s.places[:0], s.nodes[:0], 0
	for ; len(rest) > 0 && (len(nodes) == 0 || arcs+rest[0].end+nodeArcs*len(nodes) <= s.mostArcs); rest = rest[1:] {
		first := len(nodes)
		for v := uint32(rest[0].from); v < uint32(rest[0].to); v++ {
			if wanted == nil || wanted(v) {
				places, nodes = append(places, v), append(nodes, s.Nodes[v])
			}
		}
		if len(nodes) > first {
			blocks = append(blocks, block{from: first, to: len(nodes), start: arcs, end: arcs, weighed: arcs})
			arcs += rest[0].end
		}
	}
	s.places, s.nodes = places, nodes
	return s.batch(&s.room, nodes, blocks, arcs), rest
}

// batch returns a loader for the rows of some nodes, in the room of an earlier one.
func (s *Scan) batch(room *graph.Graph, nodes []storage.NodeID, blocks []block, arcs int) *loader {
	room.Offsets, room.Targets = alloc.Resized(room.Offsets, len(nodes)+1), alloc.Resized(room.Targets, arcs)
	clear(room.Offsets)
	if s.Directed() {
		room.Forward = alloc.Resized(room.Forward, arcs+1) // never nil
	}
	return &loader{
		memory: math.MaxInt64, nodes: nodes, places: s.whole.places, views: s.whole.views, blocks: blocks,
		g: graph.Graph{Offsets: room.Offsets, Targets: room.Targets, Forward: room.Forward}, room: room,
	}
}

// fill writes the rows of one block of a batch.
func (s *Scan) fill(l *loader, view *View, b *block) error {
	switch {
	case s.copied != nil:
		return s.copied.read(l, view, b, s.places)
	case s.isPlain():
		l.fillUnmerged(view, b)
		return view.Err()
	}
	return l.fillCounted(view, b)
}

func (l *loader) fillCounted(view *View, b *block) error {
	l.readDegrees(view, b)
	return l.fill(view, b)
}

// fillUnmerged is the short cut for relationships that each weigh 1. A row is those that leave and then those that come
// in, so parallel ones stay apart.
func (l *loader) fillUnmerged(view *View, b *block) {
	for v := b.from; v < b.to; v++ {
		node := l.nodes[v]
		row := view.tx.AppendNeighbors(l.g.Targets[b.end:b.end], node, storage.Out, view.types)
		b.relationships += len(row)
		hasLoops := slices.Contains(row, node)
		row = view.tx.AppendNeighbors(row, node, storage.In, view.types)
		if hasLoops {
			others := slices.DeleteFunc(row, func(neighbor uint32) bool { return neighbor == node })
			l.writeLoop(v, float64(len(row)-len(others))/2)
			row = others
		}
		b.end += len(row)
		l.g.Offsets[v+1] = uint32(b.end)
	}
	for arc := b.start; arc < b.end && l.places != nil; arc++ {
		l.g.Targets[arc] = l.places[l.g.Targets[arc]]
	}
}
