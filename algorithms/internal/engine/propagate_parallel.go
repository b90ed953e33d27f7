package engine

import (
	"context"
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// A sweep acts like a round of the queue if a move calls for another visit only to the neighbours that did not see it.
// Which do depends on where their block is in the schedule, so a move leaves one of these flags at each.
const (
	behind    uint8 = 1 << iota // the block is done
	alongside                   // it may be running, so the neighbour may be leaving the mover's new label unseen
	within                      // it is the mover's own; a visit clears the flag
	ahead                       // it will see the move, if it visits the neighbour at all
)

// parallelRounds is the part of a propagation that runs as sweeps. Block b is the nodes whose numbers shift down to b.
type parallelRounds[W weight] struct {
	*propagation[W]
	team    []*roundWorker[W]
	shift   uint
	scatter bool     // whether most reads would miss the cache
	order   []uint32 // the block of each turn
	log     []block  // by turn
	counts  []int    // how many nodes of each block are active

	// These have an element for each node. A block keeps its lists at the start of its part.
	made     moves
	active   []uint32
	isActive []uint8
}

// roundWorker is one thread of the parallel rounds.
type roundWorker[W weight] struct {
	*voteCounter[W]
	batch   batch
	applied int     // how many blocks of the log its labels include
	places  []uint8 // the flag for each block
	flags   []uint8 // those that its moves have left at each node
}

// runParallelRounds runs rounds until few nodes need a visit, and returns those.
func (e *propagation[W]) runParallelRounds(ctx context.Context, first *voteCounter[W]) ([]uint32, error) {
	s, n := newParallelRounds(e, first), e.n()
	for {
		err := parallel.Ranges(ctx, len(s.team), len(s.order), 16, func(_, from, to int) error {
			for b := from; b < to; b++ {
				s.activate(b)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		active := 0
		for _, count := range s.counts {
			active += count
		}
		// Two neighbours that move at once can swap labels for ever. The queue takes them one at a time.
		if active*(e.arcs/n+1) < max(serialWork/2, n/16) || e.round == maxSweeps {
			queue := alloc.Make[uint32](active)[:0]
			for _, b := range s.order {
				queue = append(queue, s.activeIn(int(b))...)
			}
			return queue, nil
		}
		if err := s.sweep(ctx); err != nil {
			return nil, err
		}
	}
}

func newParallelRounds[W weight](e *propagation[W], first *voteCounter[W]) *parallelRounds[W] {
	n := e.n()
	shift := uint(bits.Len(uint(min(n/fewestBlocks, largestBlock) / 2)))
	blocks, room := (n-1)>>shift+1, hugepage.Make[uint32](3*n)
	s := &parallelRounds[W]{
		propagation: e, shift: shift, scatter: e.isScattered(),
		order: identity(make([]uint32, blocks)), log: make([]block, blocks), counts: make([]int, blocks),
		made: moves{room[:n], room[n : 2*n]}, active: room[2*n:], isActive: alloc.Make[uint8](n),
	}
	for i := range min(max(e.Workers, 1), lagOf(blocks)) {
		t := first
		if i > 0 {
			t = newVoteCounter[W](append(hugepage.Make[uint32](n)[:0], e.label...))
		}
		s.team = append(s.team, &roundWorker[W]{voteCounter: t, places: make([]uint8, blocks), flags: alloc.Make[uint8](n)})
	}
	fill(s.team[0].flags, behind)
	return s
}

func fill(flags []uint8, flag uint8) {
	for i := range flags {
		flags[i] = flag
	}
}

func (s *parallelRounds[W]) activeIn(b int) []uint32 { return s.active[b<<s.shift:][:s.counts[b]] }

// activate turns the flags of a block into its list of active nodes.
func (s *parallelRounds[W]) activate(b int) {
	from, to := b<<s.shift, min((b+1)<<s.shift, s.n())
	flags, isActive, active := s.team[0].flags[from:to], s.isActive[from:to], s.active[from:to]
	for _, w := range s.team[1:] {
		for i, flag := range w.flags[from:to] {
			flags[i] |= flag
		}
		clear(w.flags[from:to])
	}
	count := 0
	for i, flag := range flags {
		isActive[i] = uint8(one(flag&^(isActive[i]*ahead) != 0))
		active[count] = uint32(from + i)
		count += int(isActive[i])
	}
	clear(flags)
	s.counts[b] = count
}

func (s *parallelRounds[W]) sweep(ctx context.Context) error {
	s.startRound()
	s.random.shuffle(s.order)
	clear(s.log)
	for _, w := range s.team {
		w.applied = 0
		fill(w.places, ahead)
	}
	catchUp := func(worker, blocks int) {
		for w := s.team[worker]; w.applied < blocks; w.applied++ {
			entry := &s.log[w.applied]
			entry.wait()
			w.places[s.order[w.applied]] = behind
			for i, v := range entry.nodes {
				w.label[v] = entry.to[i]
			}
		}
	}
	run := func(worker, turn int) { s.log[turn].moves = s.visit(s.team[worker], turn) }
	return parallel.For(ctx, len(s.team), len(s.team), takeTurns(ctx, s.log, catchUp, run))
}

// visit returns the moves of the block whose turn it is. It leaves the thread's labels as they were.
func (s *parallelRounds[W]) visit(w *roundWorker[W], turn int) moves {
	for _, b := range s.order[w.applied:min(turn+lagOf(len(s.log)), len(s.order))] {
		w.places[b] = alongside
	}
	b := int(s.order[turn])
	w.places[b] = within
	made := moves{s.made.nodes[b<<s.shift:][:0], s.made.to[b<<s.shift:][:0]}
	for batch := range slices.Chunk(s.activeIn(b), batchNodes) {
		if s.scatter {
			w.warm(s.level, batch)
		}
		for _, v := range batch {
			w.flags[v] &^= within
			if to, _ := s.vote(w.voteCounter, v); to != w.label[v] {
				made.nodes, made.to = append(made.nodes, v), append(made.to, w.label[v])
				w.label[v] = to
				flagNeighbors(w.flags, w.places, s.neighbors(v), w.label, to, s.shift)
			}
		}
	}
	for i, v := range made.nodes {
		w.label[v], made.to[i] = made.to[i], w.label[v]
	}
	return made
}

// warm reads what the votes of some nodes will, in loops whose cache misses overlap.
func (w *roundWorker[W]) warm(l *level[W], nodes []uint32) {
	gather(&w.batch, l, nodes, w.label)
	var sink uint32
	tallies := w.tallies
	for _, c := range w.batch.labels {
		sink += one(tallies[c] != 0)
	}
	w.batch.sink += sink
}

// flagNeighbors flags the neighbours of a node that took a label. Those that have it too are spared, if they are sure to.
//
//go:noinline
func flagNeighbors(flags, places []uint8, neighbors, label []uint32, taken uint32, shift uint) {
	flags = flags[:len(label)]
	for _, u := range neighbors {
		matters := uint32(behind | alongside | within | ahead)
		if label[u] == taken {
			matters = uint32(alongside)
		}
		flags[u] |= places[u>>(shift%32)] & uint8(matters)
	}
}
