// Package percolate finds k-clique communities without listing either the k-cliques or the maximal cliques.
//
// A face is a clique of k-1 nodes, and the faces of one k-clique are in one class. Each face hangs from its node of
// highest rank in the degeneracy order, its root. Under each root runs a pivoting Bron-Kerbosch search that stops at
// k-1 nodes, so it is never larger than the search for maximal cliques nor than the list of faces. The search is
// also a decision tree that sends every face to a leaf of the same class: at each fork, take the branch of the
// face's highest node that has one; if none has, the pivot is linked to the whole face, so take the pivot's.
//
// By induction on the tree, it is enough to extend each leaf by one node from each component of its candidates, and
// to join the faces of those few k-cliques. Subtrees of a single class shrink to one leaf, so little is stored.
//
// Where a small core is so dense that the search explodes, a run tries a flood (flood.go, summits.go, blocks.go), which
// need not meet every face.
//
// A run is in search.go, with its decision trees in tree.go and each worker's results in findings.go. An update
// (update.go) percolates a small region around the changed edges at each node (region.go), with and without them (patch.go).
package percolate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Settings holds all that a run needs besides the graph.
type Settings struct {
	K        int // at least 2
	Workers  int
	Memory   int64
	Progress func(done, total int) // may be nil

	keepFaces bool
	// patience is how many steps a root may take before a flood is tried or, with keepFaces, the run fails with ErrTooWide.
	patience int
}

// Percolation holds the communities of a graph, and can tell which of them a face is in.
type Percolation struct {
	// Cover is in no fixed order. Two communities may have the same nodes.
	Cover cluster.Cover

	k         int
	memory    int64
	keepFaces bool
	graph     *clique.Oriented
	patience  int
	// stalled is called when a root runs out of patience. The search goes on unless it gives an error.
	stalled func() error

	tops       []atomic.Uint32 // one above the top of each root's tree, or 0 until it is published
	trees      []tree
	classCount atomic.Uint32
	used       atomic.Int64

	classes   cluster.UnionFind
	community []uint32 // for the root of each set in classes, one above its place in Cover; 0 for a face in no k-clique
	witnesses []uint32 // with keepFaces, at least one face of each community, as ranks
}

// Run finds the communities of g.
func Run(ctx context.Context, g *graph.Graph, settings Settings) (*Percolation, error) {
	oriented, err := clique.Orient(ctx, g, settings.K-1, settings.Workers)
	if err != nil {
		return nil, err
	}
	n := len(oriented.Nodes)
	p := &Percolation{
		k: settings.K, memory: settings.Memory, keepFaces: settings.keepFaces,
		graph: oriented, tops: alloc.Make[atomic.Uint32](n), trees: alloc.Make[tree](n),
	}
	p.patience, p.stalled = cmp.Or(settings.patience, usualPatience), sync.OnceValue(func() error { return p.flood(ctx) })
	searches := make([]*search, settings.Workers)
	for i := range searches {
		searches[i] = &search{Percolation: p, matrix: clique.NewMatrix(oriented)}
		searches[i].recent = alloc.Make[uint64](cacheSize(n))
	}
	cuts := cutByEffort(oriented)
	err = parallel.For(ctx, settings.Workers, len(cuts)-1, func(worker, task int) error {
		if worker == 0 && settings.Progress != nil {
			settings.Progress(task, len(cuts)-1)
		}
		s := searches[worker]
		for root := cuts[task]; root < cuts[task+1]; root++ {
			if err := s.run(ctx, root); err != nil {
				return err
			}
		}
		s.catchUp()
		return s.check(ctx)
	})
	if errors.Is(err, errFlooded) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	p.classes = cluster.NewUnionFind(int(p.classCount.Load()))
	for _, s := range searches {
		s.catchUp()
		for _, pair := range s.links {
			p.classes.Union(uint32(pair>>32), uint32(pair))
		}
		p.witnesses = append(p.witnesses, s.faces...)
	}
	return p, p.gather(ctx, searches)
}

const (
	// usualPatience takes some hundredths of a second.
	usualPatience = 1 << 16
	// A flood holds the whole core as a matrix. If it fails, it has cost about a second.
	mostFloodedNodes, mostFloodedWords = 1 << 13, 1 << 28
)

var errFlooded = errors.New("a flood has found the communities")

// flood sets Cover and returns errFlooded, if it succeeds.
func (p *Percolation) flood(ctx context.Context) (err error) {
	if p.keepFaces {
		return ErrTooWide
	}
	if len(p.graph.Nodes) > mostFloodedNodes {
		return nil
	}
	p.Cover, err = floodGraph(p.graph, p.k, &allowance{ctx: ctx, words: mostFloodedWords, bytes: (p.memory - p.used.Load()) / 2})
	if errors.Is(err, errSpent) {
		return nil
	}
	return cmp.Or(err, errFlooded)
}

func cacheSize(n int) int {
	size := 16
	for size < min(n, 4096) {
		size *= 2
	}
	return size
}

// cutByEffort groups the roots into tasks, so that a root in a dense core gets a task of its own.
func cutByEffort(o *clique.Oriented) []uint32 {
	const taskEffort = 1 << 16
	cuts, effort := []uint32{0}, 0
	for root := range uint32(len(o.Nodes)) {
		degree := min(len(o.Lower(root)), 64)
		effort += degree*degree*degree + 64
		if effort >= taskEffort || int(root) == len(o.Nodes)-1 {
			cuts = append(cuts, root+1)
			effort = 0
		}
	}
	return cuts
}

// class returns the shared class of a face, given as increasing ranks, if its root has been published.
func (p *Percolation) class(face []uint32) (class uint32, ready bool) {
	root := face[len(face)-1]
	top := p.tops[root].Load()
	if top == 0 {
		return 0, false
	}
	top--
	if top&leafFlag != 0 {
		return top &^ leafFlag, true
	}
	return p.trees[root].class(top, face[:len(face)-1]), true
}

// gather puts the parts together as Cover.
func (p *Percolation) gather(ctx context.Context, searches []*search) error {
	p.community = alloc.Make[uint32](len(p.classes))
	var sizes []int
	total := 0
	for _, s := range searches {
		for i, part := range s.parts {
			place := &p.community[p.classes.Find(part.class)]
			if *place == 0 {
				sizes = append(sizes, 0)
				*place = uint32(len(sizes))
			}
			s.parts[i].class = *place - 1
			sizes[*place-1] += int(part.size)
		}
		total += len(s.nodes)
	}
	room := alloc.Make[uint32](total)
	p.Cover = make(cluster.Cover, len(sizes))
	for i, size := range sizes {
		p.Cover[i], room = room[:0:size], room[size:]
	}
	for _, s := range searches {
		nodes := s.nodes
		for _, part := range s.parts {
			p.Cover[part.class] = append(p.Cover[part.class], nodes[:part.size]...)
			nodes = nodes[part.size:]
		}
	}
	lastSeen := alloc.Make[[]uint32](len(searches))
	return parallel.Ranges(ctx, len(searches), len(p.Cover), 256, func(worker, from, to int) error {
		if lastSeen[worker] == nil {
			lastSeen[worker] = alloc.Make[uint32](len(p.graph.Nodes))
		}
		for i := from; i < to; i++ {
			members := p.Cover[i][:0]
			for _, rank := range p.Cover[i] {
				if seen := &lastSeen[worker][rank]; *seen != uint32(i+1) {
					*seen = uint32(i + 1)
					members = append(members, p.graph.Nodes[rank])
				}
			}
			slices.Sort(members)
			p.Cover[i] = slices.Clip(members)
		}
		return nil
	})
}
