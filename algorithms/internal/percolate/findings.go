package percolate

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
)

// findings is what one worker has learnt about the shared classes.
type findings struct {
	links   []uint64 // pairs of classes that are one community
	recent  []uint64 // a cache of links, as most are found many times over
	parts   []part
	nodes   []uint32 // the ranks in each part, one part after another
	waiting []uint32 // a class and then a face, for each face that hangs from a root which was not yet published
	faces   []uint32 // a face from each part, if asked for

	nextClass, classLimit uint32 // numbers reserved for this worker
	slab                  tree   // room for published trees
	kept                  int    // the length of all of them
	charged               int64  // bytes counted against the budget so far
}

// part is the share of a community's nodes that was found under one root.
type part struct{ class, size uint32 }

func (f *findings) link(a, b uint32) {
	if a == b {
		return
	}
	pair := uint64(a)<<32 | uint64(b)
	if slot := &f.recent[pair*0x9E3779B97F4A7C15>>40&uint64(len(f.recent)-1)]; *slot != pair {
		*slot = pair
		f.links = append(f.links, pair)
	}
}

// keep returns a lasting copy of a tree.
func (f *findings) keep(t tree) tree {
	if cap(f.slab)-len(f.slab) < len(t) {
		f.slab = make(tree, 0, max(len(t), min(f.kept, 1<<18)))
	}
	f.slab = append(f.slab, t...)
	f.kept += len(t)
	return f.slab[len(f.slab)-len(t):]
}

func (s *search) newSharedClass() uint32 {
	const reserved = 64
	if s.nextClass == s.classLimit {
		s.classLimit = s.classCount.Add(reserved)
		s.nextClass = s.classLimit - reserved
	}
	s.nextClass++
	return s.nextClass - 1
}

// catchUp looks up the waiting faces whose roots have been published since.
func (s *search) catchUp() {
	still := s.waiting[:0]
	for entry := range slices.Chunk(s.waiting, s.k) {
		if shared, ready := s.class(entry[1:]); ready {
			s.link(entry[0], shared)
		} else {
			still = append(still, entry...)
		}
	}
	s.waiting = still
}

// check reports why the search must stop, if it must.
func (s *search) check(ctx context.Context) error {
	words := s.kept + cap(s.tree) + cap(s.compact) + 2*cap(s.classes) + cap(s.nodes) + cap(s.waiting)
	bytes := 4*int64(words) + 8*int64(cap(s.members)+cap(s.links)+cap(s.parts))
	classes := int64(s.classCount.Load()) + int64(len(s.classes))
	used := s.used.Add(bytes-s.charged) + 8*classes
	s.charged = bytes
	if used > s.memory || max(classes, int64(len(s.tree))) > int64(leafFlag)/2 {
		return diag.New(diag.Limit, "", "percolating cliques of %d nodes needs more than the %d MB of memory allowed", s.k, s.memory>>20).
			WithHint("allow more memory, lower k, or leave out light edges with minWeight")
	}
	return ctx.Err()
}
