package engine

import (
	"context"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/parallel"
)

// A sweep visits nodes in blocks. Block t sees the moves of all blocks up to t − lag, and its own where they matter,
// but no others. That rule fixes the answer whatever the threads do, and yet needs no barrier: each worker keeps its
// own view of the communities, and brings it up to date from the log before it starts a block.
const (
	leastLag       = 8
	blocksPerLag   = 64
	fewestBlocks   = leastLag * blocksPerLag
	largestBlock   = 512  // nodes
	leastBlockWork = 1024 // which repays passing a block's moves between cores
)

// block is the log entry of one block of a sweep.
type block struct {
	moves
	gain float64
	done atomic.Bool
}

// moves lists nodes and the communities that they go to.
type moves struct{ nodes, to []uint32 }

// lagOf returns how many blocks of a sweep may run at once. It grows with the sweep, so that a large one can use many
// threads while a block misses the same small share of the moves.
func lagOf(blocks int) int { return max(blocks/blocksPerLag, leastLag) }

// takeTurns returns the task of each worker, which together fill in a blank log, by run. Before that, catchUp must bring
// the first so many blocks into the worker's view, and wait for those that are not done. At the end every worker's view
// has the whole log.
func takeTurns(ctx context.Context, log []block, catchUp func(worker, blocks int), run func(worker, turn int)) func(_, worker int) error {
	finish := func(worker, turn int) {
		defer log[turn].done.Store(true) // even in a panic, or the others would wait forever
		run(worker, turn)
	}
	// A worker claims a block only once it can start it, so one that waits holds up no other.
	var next atomic.Int64
	lag := lagOf(len(log))
	return func(_, worker int) error {
		for turn := int(next.Load()); turn < len(log); turn = int(next.Load()) {
			if err := ctx.Err(); err != nil {
				return err
			}
			catchUp(worker, turn-lag+1)
			if next.CompareAndSwap(int64(turn), int64(turn+1)) {
				finish(worker, turn)
			}
		}
		catchUp(worker, len(log))
		return nil
	}
}

// wait returns once the block is done.
func (b *block) wait() {
	if !b.done.Load() {
		parallel.Await(b.done.Load)
	}
}
