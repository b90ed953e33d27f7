package engine

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/parallel"
)

// A sweep visits nodes in blocks. Block t sees the moves of all blocks up to t − lag, and its own where they matter,
// but no others. That rule fixes the answer whatever the threads do, and yet needs no barrier: each worker keeps its
// own view of the communities, and brings it up to date from the log before it starts a block.
const (
	lag          = 8
	fewestBlocks = 64 * lag // so that a block misses only a small share of the moves
	largestBlock = 512
)

// block is the log entry of one block of a sweep.
type block struct {
	moves
	gain float64
	done atomic.Bool
}

// moves lists nodes and the communities that they go to.
type moves struct{ nodes, to []uint32 }

// runBlocks has the workers fill in a blank log, by run. Before that, catchUp must bring the first so many blocks into the
// worker's view, and wait for those that are not done. At the end every worker's view has the whole log.
func runBlocks(ctx context.Context, workers int, log []block, catchUp func(worker, blocks int), run func(worker, t int)) error {
	finish := func(worker, t int) {
		defer log[t].done.Store(true) // even in a panic, or the others would wait forever
		run(worker, t)
	}
	// A worker claims a block only once it can start it, so one that waits holds up no other.
	var next atomic.Int64
	err := parallel.For(ctx, workers, workers, func(worker, _ int) error {
		for t := int(next.Load()); t < len(log) && ctx.Err() == nil; t = int(next.Load()) {
			catchUp(worker, t-lag+1)
			if next.CompareAndSwap(int64(t), int64(t+1)) {
				finish(worker, t)
			}
		}
		return ctx.Err()
	})
	for worker := 0; worker < workers && err == nil; worker++ {
		catchUp(worker, len(log))
	}
	return err
}

// wait returns once the block is done. That is usually within microseconds; if not, the machine is busy and the
// block's thread may need this core.
func (b *block) wait() {
	const spins = 1000
	for spin := 0; !b.done.Load(); spin++ {
		if spin < spins {
			runtime.Gosched()
		} else {
			time.Sleep(50 * time.Microsecond)
		}
	}
}
