package percolate

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/internal/alloc"
)

const none = math.MaxUint32

// search is one worker. It takes a rank at a time, the root, and classifies the faces that hang from it.
type search struct {
	*Percolation
	findings
	matrix   *clique.Matrix
	root     uint32
	steps    int
	stallsAt int // the step at which the root runs out of patience
	err      error

	// The clique under construction, root excluded.
	frames []frame
	rows   clique.Set
	ranks  []uint32 // increasing

	// What is known of this root's faces. Its classes are numbered locally until publish.
	tree    tree
	compact tree // the tree as it will be published
	classes cluster.UnionFind
	shared  []uint32 // for each local class, the shared class that it is known to be in, or none
	members []uint64 // for each local class, a set of rows

	sets     []uint64 // the room for rows, frontier and the frames' candidates
	frontier clique.Set
}

// frame is one level of the search: the ways already explored from it, and whether the present one is the pivot's.
type frame struct {
	fork
	candidates, branches clique.Set
	onPivot              bool
}

func (s *search) run(ctx context.Context, root uint32) error {
	lower := s.graph.Lower(root)
	if len(lower) < s.k-2 {
		return nil
	}
	s.matrix.Load(lower, nil)
	s.root, s.stallsAt = root, s.steps+s.patience
	s.tree = s.tree[:0]
	s.classes = s.classes[:0]
	s.shared = s.shared[:0]
	s.members = s.members[:0]
	if words := s.matrix.Words; s.frames == nil || words != len(s.rows) {
		s.carveSets(words)
	}
	s.frames[0].candidates.Fill(len(lower))
	waiting := len(s.waiting)
	if top := s.explore(ctx, 0, len(lower)); top != none && s.err == nil {
		s.publish(top, s.waiting[waiting:])
	}
	return s.err
}

func (s *search) carveSets(words int) {
	if s.frames == nil {
		s.frames = alloc.Make[frame](s.k - 1)
	}
	size := 2 * s.k * words
	s.sets = slices.Grow(s.sets[:0], size)[:size]
	clear(s.sets)
	set := func(i int) clique.Set { return s.sets[i*words : (i+1)*words] }
	s.rows, s.frontier = set(0), set(1)
	for i := range s.frames {
		s.frames[i].candidates, s.frames[i].branches = set(2*i+2), set(2*i+3)
	}
}

// explore builds the subtree of a frame that has size candidates. It returns none if the subtree has no face.
func (s *search) explore(ctx context.Context, depth, size int) ref {
	s.steps++
	if s.steps%4096 == 0 && s.err == nil {
		s.err = s.check(ctx)
	}
	if s.steps == s.stallsAt && s.err == nil {
		s.err = s.stalled()
	}
	if s.err != nil {
		return none
	}
	f := &s.frames[depth]
	if depth == s.k-2 {
		return s.classify(f.candidates, size) | leafFlag
	}
	pivot := s.matrix.Pivot(f.candidates, size)
	for w, word := range s.matrix.Row(pivot) {
		f.branches[w] = f.candidates[w] &^ word
		f.candidates[w] &= word
	}
	f.branches.Remove(pivot)
	f.ranks = f.ranks[:0]
	f.refs = f.refs[:0]
	f.onPivot = true
	s.branch(ctx, depth, pivot)
	f.onPivot = false
	// A branch sees only the candidates before it, so every face that it shares with a sibling is classified already.
	for row := range f.branches.All {
		s.branch(ctx, depth, row)
		f.candidates.Add(row)
	}
	if len(f.refs) == 0 {
		return none
	}
	for i, way := range f.refs {
		if way&leafFlag != 0 {
			f.refs[i] = s.classes.Find(way&^leafFlag) | leafFlag
		}
	}
	return s.tree.add(f.fork)
}

func (s *search) branch(ctx context.Context, depth, row int) {
	f, next := &s.frames[depth], &s.frames[depth+1]
	size := next.candidates.Intersect(f.candidates, s.matrix.Row(row))
	lacking := s.k - 3 - depth
	// Colouring pays for itself only where it can cut off several levels, and says nothing new after a pivot that is
	// linked to all the candidates.
	worthColoring := lacking > 4 && (depth == 0 || f.branches.First() >= 0)
	if size < lacking || worthColoring && s.matrix.Colorable(next.candidates, next.branches, s.frontier, lacking-1) {
		return
	}
	rank := s.matrix.Ranks[row]
	at := s.push(rank)
	s.rows.Add(row)
	way := s.explore(ctx, depth+1, size)
	s.rows.Remove(row)
	s.pop(at)
	if way != none {
		f.ranks, f.refs = append(f.ranks, rank), append(f.refs, way)
	}
}

// push adds a rank to the clique and returns its place there.
func (s *search) push(rank uint32) int {
	s.ranks = append(s.ranks, rank)
	ranks, at := s.ranks, len(s.ranks)-1
	for ; at > 0 && ranks[at-1] > rank; at-- {
		ranks[at] = ranks[at-1]
	}
	ranks[at] = rank
	return at
}

func (s *search) pop(at int) {
	for ; at < len(s.ranks)-1; at++ {
		s.ranks[at] = s.ranks[at+1]
	}
	s.ranks = s.ranks[:at]
}

// classify returns the local class of the clique, which is now a face, given the size candidates that extend it.
// Linked candidates lead to faces that are joined already, so one from each component is enough.
func (s *search) classify(candidates clique.Set, size int) uint32 {
	if size == 0 {
		return s.newClass()
	}
	class := uint32(none)
	unvisited := s.frames[s.k-2].branches
	copy(unvisited, candidates)
	for row := unvisited.First(); row >= 0; row = unvisited.First() {
		s.matrix.RemoveComponent(unvisited, s.frontier, row)
		at := s.push(s.matrix.Ranks[row])
		class = s.joinFaces(class)
		s.pop(at)
	}
	members := s.membersOf(class)
	if s.keepFaces && members.First() < 0 {
		s.faces = append(append(s.faces, s.ranks...), s.root)
	}
	members.Merge(candidates)
	members.Merge(s.rows)
	return class
}

// joinFaces joins class, which may be none, to the other faces of the clique, which now has k nodes with the root.
func (s *search) joinFaces(class uint32) uint32 {
	for i := range s.k - 2 {
		// The face without a pivot leads back here. The one without a branch leads into a finished sibling.
		if f := &s.frames[i]; !f.onPivot {
			class = s.union(class, s.tree.class(f.choose(s.ranks), s.ranks))
		}
	}
	if class == none {
		class = s.newClass()
	}
	if shared, ready := s.class(s.ranks); ready {
		s.share(class, shared)
	} else {
		s.waiting = append(append(s.waiting, class), s.ranks...)
	}
	return class
}

func (s *search) newClass() uint32 {
	class := uint32(len(s.classes))
	s.classes, s.shared = append(s.classes, class), append(s.shared, none)
	for range s.matrix.Words {
		s.members = append(s.members, 0)
	}
	return class
}

func (s *search) membersOf(class uint32) clique.Set {
	return s.members[int(class)*s.matrix.Words:][:s.matrix.Words]
}

// union joins two local classes and returns the survivor. The first is either none or the root of its set.
func (s *search) union(a, b uint32) uint32 {
	b = s.classes.Find(b)
	if a == none || a == b {
		return b
	}
	a, b = min(a, b), max(a, b)
	s.classes[b] = a
	s.membersOf(a).Merge(s.membersOf(b))
	if s.shared[b] != none {
		s.share(a, s.shared[b])
	}
	return a
}

// share records that a local class lies in a shared one.
func (s *search) share(class, shared uint32) {
	if s.shared[class] == none {
		s.shared[class] = shared
	} else {
		s.link(s.shared[class], shared)
	}
}

// publish numbers the root's classes for all workers, and lets them look its faces up.
func (s *search) publish(top ref, waiting []uint32) {
	for class := range uint32(len(s.classes)) {
		if survivor := s.classes.Find(class); survivor != class {
			s.shared[class] = s.shared[survivor]
			continue
		}
		if s.shared[class] == none {
			s.shared[class] = s.newSharedClass()
		}
		if members := s.membersOf(class); members.First() >= 0 {
			from := len(s.nodes)
			for row := range members.All {
				s.nodes = append(s.nodes, s.matrix.Ranks[row])
			}
			s.nodes = append(s.nodes, s.root)
			s.parts = append(s.parts, part{s.shared[class], uint32(len(s.nodes) - from)})
		}
	}
	for i := 0; i < len(waiting); i += s.k {
		waiting[i] = s.shared[waiting[i]]
	}
	s.compact = s.compact[:0]
	top = s.tree.translate(top, s.shared, &s.compact)
	if len(s.compact) > 0 {
		s.trees[s.root] = s.keep(s.compact)
	}
	s.tops[s.root].Store(top + 1)
}
