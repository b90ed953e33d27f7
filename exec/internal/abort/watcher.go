package abort

import (
	"context"
	"sync/atomic"
)

// Watcher lets tight loops notice that a context is done, at the cost of one load. A lookup ends before it would repay
// watching the context, so the first polls ask it directly.
type Watcher struct {
	ctx     context.Context
	mustAsk atomic.Bool // set while ctx may be done
	polls   int
	unwatch func() bool // if not nil, ctx is being watched, and sets mustAsk
}

// StartWatching begins a run.
func (w *Watcher) StartWatching(ctx context.Context) {
	w.ctx = ctx
	w.polls = 0
	w.mustAsk.Store(true)
}

// Poll throws if the run has been cancelled. Every loop calls it.
func (w *Watcher) Poll() {
	if w.mustAsk.Load() {
		w.askContext()
	}
}

//go:noinline
func (w *Watcher) askContext() {
	const pollsBeforeWatching = 64
	if err := w.ctx.Err(); err != nil {
		Throw(err)
	}
	w.polls++
	if w.polls == pollsBeforeWatching {
		w.mustAsk.Store(false)
		w.unwatch = context.AfterFunc(w.ctx, func() { w.mustAsk.Store(true) })
	}
}

// StopWatching ends a run.
func (w *Watcher) StopWatching() {
	if w.unwatch != nil {
		w.unwatch()
	}
	w.ctx, w.unwatch = nil, nil
}
