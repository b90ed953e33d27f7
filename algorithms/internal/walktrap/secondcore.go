package walktrap

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"
)

// A secondCore is a goroutine that does half of sums and dot products. They come one at a time and last a few microseconds, which is
// less than it takes to wake a goroutine, so it polls for them. It leaves when none has come for a while.
type secondCore struct {
	allowed bool
	present atomic.Bool

	_        cpu.CacheLinePad // so that the offer has a cache line to itself
	state    atomic.Uint32
	work     stretch
	from, to int
	sum      float64
	_        cpu.CacheLinePad
}

// A stretch works on the entries from one index up to another, and may return a sum over them.
type stretch func(from, to int) float64

const (
	idle uint32 = iota
	offered
	taken
)

// split does both halves of some work on n entries, and adds their sums. The result is the same whether or not help came.
func (h *secondCore) split(n int, work stretch) float64 {
	const fewest = 512 // below this, handing over costs what it saves
	if !h.allowed || n < fewest {
		return work(0, n/2) + work(n/2, n)
	}
	h.work = work
	h.from = n / 2
	h.to = n
	h.state.Store(offered)
	if !h.present.Load() {
		h.present.Store(true)
		go h.serve()
	}
	first := work(0, n/2)
	if h.state.CompareAndSwap(offered, idle) {
		return first + work(n/2, n)
	}
	for polls := 1; h.state.Load() != idle; polls++ {
		yieldNowAndThen(polls)
	}
	return first + h.sum
}

func (h *secondCore) serve() {
	const mostPolls = 1 << 19 // about half a millisecond
	for polls := 1; polls < mostPolls; polls++ {
		if h.state.Load() == offered && h.state.CompareAndSwap(offered, taken) {
			h.sum = h.work(h.from, h.to)
			polls = 1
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

// dot returns the dot product of x with a dense vector.
func (h *secondCore) dot(x vector, dense []float64) float64 {
	return h.split(len(x.values), func(from, to int) float64 {
		if x.dense() {
			return denseDot(x.values[from:to], dense[from:to])
		}
		return x.part(from, to).dot(dense)
	})
}

// add adds x to a dense vector.
func (h *secondCore) add(x vector, dense []float64) {
	h.split(len(x.values), func(from, to int) float64 {
		if x.dense() {
			floats.Add(dense[from:to], x.values[from:to])
		} else {
			x.part(from, to).addTo(dense, 1)
		}
		return 0
	})
}

func (h *secondCore) clear(dense []float64) {
	h.split(len(dense), func(from, to int) float64 {
		clear(dense[from:to])
		return 0
	})
}
