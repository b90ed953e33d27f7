package walktrap

import (
	"runtime"
	"sync/atomic"
)

// A helper lends a second core to dot products. They come one at a time and last a few microseconds, which is less
// than it takes to wake a goroutine, so the helper polls for them. It leaves when none has come for a while.
type helper struct {
	state   atomic.Uint32
	present atomic.Bool
	x, y    []float64
	sum     float64
}

const (
	idle uint32 = iota
	offered
	taken
)

// dot returns the dot product. The result is the same whether or not help came.
func (h *helper) dot(x, y []float64, wantHelp bool) float64 {
	const shortest = 2048 // below this, handing over costs what it saves
	half := len(x) / 2
	h.x, h.y = x[half:], y[half:]
	if !wantHelp || len(x) < shortest {
		return denseDot(x[:half], y[:half]) + denseDot(h.x, h.y)
	}
	h.state.Store(offered)
	if !h.present.Load() {
		h.present.Store(true)
		go h.serve()
	}
	first := denseDot(x[:half], y[:half])
	if h.state.CompareAndSwap(offered, idle) {
		return first + denseDot(h.x, h.y)
	}
	for polls := 1; h.state.Load() != idle; polls++ {
		yieldNowAndThen(polls)
	}
	return first + h.sum
}

func (h *helper) serve() {
	const mostPolls = 1 << 19 // about half a millisecond
	for polls := 1; polls < mostPolls; polls++ {
		if h.state.Load() == offered && h.state.CompareAndSwap(offered, taken) {
			h.sum, polls = denseDot(h.x, h.y), 1
			h.state.Store(idle)
		}
		yieldNowAndThen(polls)
	}
	h.present.Store(false)
}

func yieldNowAndThen(polls int) {
	if polls%(1<<15) == 0 {
		runtime.Gosched()
	}
}
