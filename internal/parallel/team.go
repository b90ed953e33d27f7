package parallel

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// Team runs many short loops in a row. Waking a thread can take longer than such a loop, so its goroutines stay awake
// for a moment after each. One goroutine at a time may use it.
type Team struct {
	current atomic.Pointer[teamJob]
	bells   []chan struct{} // one for each helper, which sleeps on it
}

type teamJob struct {
	job
	working atomic.Int32 // helpers
}

// awake is how long a goroutine waits for another before it gives up its core.
const awake = 500 * time.Microsecond

// NewTeam starts the helpers of a team of so many workers, the caller among them. Close stops them.
func NewTeam(workers int) *Team {
	t := &Team{}
	for worker := 1; worker < workers; worker++ {
		bell := make(chan struct{}, 1)
		t.bells = append(t.bells, bell)
		go t.help(worker, bell)
	}
	return t
}

// For is the package's [For], on all of the team. A helper that is late takes no part, and holds nobody up.
func (t *Team) For(ctx context.Context, tasks int, do func(worker, task int) error) error {
	j := &teamJob{job: job{ctx: ctx, tasks: tasks, do: do, failed: tasks}}
	t.current.Store(j)
	t.ring()
	j.work(0)
	Await(func() bool { return j.working.Load() == 0 })
	return j.result()
}

// Close stops the helpers.
func (t *Team) Close() {
	t.current.Store(closed)
	t.ring()
}

var closed = &teamJob{}

func (t *Team) ring() {
	for _, bell := range t.bells {
		select {
		case bell <- struct{}{}:
		default:
		}
	}
}

func (t *Team) help(worker int, bell chan struct{}) {
	var last *teamJob
	for {
		for !spin(func() bool { return t.current.Load() != last }) {
			<-bell
		}
		last = t.current.Load()
		if last == closed {
			return
		}
		last.working.Add(1)
		last.work(worker)
		last.working.Add(-1)
	}
}

// Await returns once another goroutine makes a condition true, which should take microseconds. If it takes longer, the
// machine is busy and that goroutine may need this core.
func Await(done func() bool) {
	if spin(done) {
		return
	}
	for !done() {
		time.Sleep(awake / 10)
	}
}

// spin reports whether a condition becomes true within a moment.
func spin(done func() bool) bool {
	const checksPerYield = 256
	var start time.Time
	for checks := 1; !done(); checks++ {
		if checks%checksPerYield != 0 {
			continue
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > awake {
			return false
		}
		runtime.Gosched()
	}
	return true
}
