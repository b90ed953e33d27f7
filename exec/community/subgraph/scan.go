package subgraph

import (
	"cmp"
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// Size is how large a subgraph is, before its filters and parallel relationships have taken any arcs away.
type Size struct {
	Nodes int64
	// Least is the bytes that [Load] needs if every weight turns out to be 1, and Bytes is what it may be expected to need.
	Least, Bytes int64
}

func (v *View) size(nodes, places, arcs int64) Size {
	size := Size{Nodes: nodes, Least: 4 * (2*nodes + places + arcs)}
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
	Size     Size
	whole    *loader // has each block's count of arcs in its end
	mostArcs int     // in a batch, unless one chunk has more

	// Room for a batch.
	room          graph.Graph
	places, nodes []uint32
}

// NewScan finds the subgraph's nodes and hubs. Its batches take a small part of so many bytes. It is valid until tx is written.
func NewScan(ctx context.Context, tx *storage.Tx, s Selection, concurrency int, memory int64) (*Scan, error) {
	const batchShare = 16      // the parts of the memory, of which a batch takes one
	const cachedArcs = 1 << 19 // a batch is read several times, so it should stay in the processor's cache
	l, err := newLoader(ctx, tx, s, tx.Streamers(parallel.Workers(concurrency)))
	if err != nil {
		return nil, err
	}
	defer l.watch(ctx)()
	if err := l.countArcs(ctx); err != nil {
		return nil, err
	}
	if err := cmp.Or(l.findHubs(ctx, s.MaxDegree), tx.Err()); err != nil {
		return nil, err
	}
	arcs := int64(0)
	for _, b := range l.blocks {
		arcs += int64(b.end)
	}
	l.g = graph.Graph{}
	scan := &Scan{Loaded: &Loaded{Nodes: l.nodes, Hubs: l.hubs, Linkers: l.linkers()}, whole: l}
	scan.Size = l.views[0].size(int64(len(l.nodes)), int64(len(l.places)), arcs)
	scan.mostArcs = int(min(memory/batchShare/scan.arcBytes(), cachedArcs))
	return scan, nil
}

// arcBytes returns the most that a batch takes for an arc.
func (s *Scan) arcBytes() int64 {
	switch view := s.whole.views[0]; {
	case s.Directed():
		return 20
	case s.whole.isPlain(view) && view.Sums():
		return 4
	}
	return 12
}

// Bytes returns the memory that the scan takes.
func (s *Scan) Bytes() int64 {
	return int64(4*(cap(s.Nodes)+len(s.whole.places))+len(s.Linkers)) + s.arcBytes()*int64(s.mostArcs)
}

// N returns the number of nodes.
func (s *Scan) N() int { return len(s.Nodes) }

// Directed reports whether the rows keep directions.
func (s *Scan) Directed() bool { return s.whole.views[0].selection.Directed }

// Pass is as [passes.Source] says. A bad weight is an error.
func (s *Scan) Pass(ctx context.Context, r passes.Request, use func(passes.Block) error) error {
	defer s.whole.watch(ctx)()
	// Weights lie far apart, and take most of the time. But under MinWeight they decide which pairs there are.
	if first := s.whole.views[0]; r.NoWeights && first.weighted && first.selection.MinWeight == 0 {
		s.setWeighted(false)
		defer s.setWeighted(true)
	}
	const nodeArcs = 4 // take about the room that a node does
	places, nodes := s.places, s.nodes
	defer func() { s.places, s.nodes = places, nodes }()
	relationships := 0
	for rest := s.whole.blocks; len(rest) > 0; {
		var blocks []block
		places, nodes = places[:0], nodes[:0]
		arcs := 0
		for ; len(rest) > 0 && (len(nodes) == 0 || arcs+rest[0].end+nodeArcs*len(nodes) <= s.mostArcs); rest = rest[1:] {
			first := len(nodes)
			for v := uint32(rest[0].from); v < uint32(rest[0].to); v++ {
				if r.Wanted == nil || r.Wanted(v) {
					places, nodes = append(places, v), append(nodes, s.Nodes[v])
				}
			}
			if len(nodes) > first {
				blocks = append(blocks, block{from: first, to: len(nodes), start: arcs, end: arcs, weighed: arcs})
				arcs += rest[0].end
			}
		}
		if len(nodes) == 0 {
			break
		}
		batch, err := s.load(ctx, nodes, blocks, arcs)
		if err != nil {
			return err
		}
		relationships += batch.Relationships
		if err := use(passes.Block{Nodes: places, Rows: batch.Graph}); err != nil {
			return err
		}
	}
	if r.Wanted == nil {
		s.Relationships = relationships
	}
	return ctx.Err()
}

func (s *Scan) setWeighted(weighted bool) {
	for _, view := range s.whole.views {
		view.weighted = weighted
	}
}

// load reads the rows of some nodes into the room of the last batch.
func (s *Scan) load(ctx context.Context, nodes []storage.NodeID, blocks []block, arcs int) (*Loaded, error) {
	room := &s.room
	room.Offsets, room.Targets = resized(room.Offsets, len(nodes)+1), resized(room.Targets, arcs)
	clear(room.Offsets)
	if s.Directed() {
		room.Forward = resized(room.Forward, arcs+1) // never nil
	}
	l := &loader{
		memory: math.MaxInt64, nodes: nodes, places: s.whole.places, views: s.whole.views, blocks: blocks,
		g: graph.Graph{Offsets: room.Offsets, Targets: room.Targets, Forward: room.Forward}, room: room,
	}
	err := l.eachBlock(ctx, func(view *View, b *block) error {
		if l.isPlain(view) && view.Sums() {
			l.fillUnmerged(view, b)
			return view.Err()
		}
		l.readDegrees(view, b)
		return l.fill(view, b)
	})
	if err != nil {
		return nil, err
	}
	return l.finish(), nil
}

// fillUnmerged is the short cut for relationships that each weigh 1. A row is those that come in and then those that
// leave, so parallel ones stay apart.
func (l *loader) fillUnmerged(view *View, b *block) {
	const batchNodes = 128
	in, out := &view.arcs, &view.leaving
	in.NoRels, in.NoTypes, out.NoRels, out.NoTypes = true, true, true, true
	for from := b.from; from < b.to; from += batchNodes {
		nodes := l.nodes[from:min(from+batchNodes, b.to)]
		in.Reset()
		out.Reset()
		view.tx.AppendArcs(in, nodes, storage.In, view.types)
		view.tx.AppendArcs(out, nodes, storage.Out, view.types)
		b.relationships += len(out.Nodes)
		i, j := 0, 0
		for k, node := range nodes {
			var loops int
			i, _ = l.copyArcs(b, in, i, node)
			j, loops = l.copyArcs(b, out, j, node)
			l.writeLoop(from+k, float64(loops))
			l.g.Offsets[from+k+1] = uint32(b.end)
		}
	}
	for arc := b.start; arc < b.end && l.places != nil; arc++ {
		l.g.Targets[arc] = l.places[l.g.Targets[arc]]
	}
}

// copyArcs adds to a block a node's run of some arcs, which starts at i, and leaves out its loops.
func (l *loader) copyArcs(b *block, arcs *storage.Arcs, i int, node uint32) (next, loops int) {
	nodes, neighbors, targets, at := arcs.Nodes, arcs.Neighbors, l.g.Targets, b.end
	for ; i < len(nodes) && nodes[i] == node; i++ {
		if neighbors[i] == node {
			loops++
			continue
		}
		targets[at] = neighbors[i]
		at++
	}
	b.end = at
	return i, loops
}
