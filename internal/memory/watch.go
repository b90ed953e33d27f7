package memory

import (
	"runtime"
	"strings"
)

// The states of a job, as the meter sees it.
const (
	idle    = iota
	running // it will be measured if it turns out to be long
	measured
)

// A lookup is not worth measuring. A job is, once it has polled or taken this much.
const (
	notablePolls = 32
	notableBytes = 256 << 10
)

// A Stopper cancels the work of a job. Any goroutine may call it.
type Stopper interface{ Stop() }

// refusal is the panic by which a slice is refused.
type refusal struct{}

// Run does work, which the meter may stop, and then ends the job.
//
//go:noinline
func (j *Job) Run(stopper Stopper, work func() error) (err error) {
	if j.stopper == nil {
		j.stopper = stopper
	}
	j.state.CompareAndSwap(idle, running)
	defer j.End()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			j.stop()
			err = j.Stopped()
		default:
			panic(cause)
		}
	}()
	return work()
}

// Measure has the meter watch the job from now on. It is for work that may allocate much before it polls.
func (j *Job) Measure() {
	switch {
	case j == nil:
	case j.whole != nil:
		j.whole.Measure()
	case j.state.Load() == running:
		process.add(j)
	}
}

// Share says that the host program now runs beside the job, as it does while it reads rows. What it keeps of them is
// its own memory, so the job is no longer measured.
func (j *Job) Share() {
	if !ownsProcess.Load() {
		j.rest()
	}
}

func (j *Job) rest() {
	if j.state.Load() != idle && j.state.Swap(idle) == measured {
		process.remove(j)
	}
}

// Poll is [Job.Stopped] for the job's own work to call often. Near the budget it measures the process, and waits for
// a collection.
func (j *Job) Poll() error {
	switch j.state.Load() {
	case running:
		if j.polls.Add(1) >= notablePolls {
			process.add(j)
		}
	case measured:
		process.lookIfDue()
	}
	return j.Stopped()
}

// Stopped returns why the job was stopped, or nil.
func (j *Job) Stopped() error {
	if reason := j.reason.Load(); reason != nil {
		return reason
	}
	return nil
}

func (j *Job) stop() {
	if a := j.attempt.Load(); a != nil {
		a.cancel(refusal{})
		return
	}
	j.reason.CompareAndSwap(nil, j.pastBudget())
	j.stopper.Stop()
}

// admit is the guard of package alloc. A slice that does not fit is refused if the goroutine is known to work for a
// job. Otherwise it is made, and a job is stopped.
func (m *meter) admit(bytes int64) (touch bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.measured) == 0 || bytes < m.slack()/8 {
		return false
	}
	if !m.makeRoom(bytes) {
		if refusalIsCaught() {
			panic(refusal{})
		}
		m.stopLikeliest(bytes)
	}
	return true
}

// refusalIsCaught reports whether a panic would reach [Job.Run]. The workers of package parallel hand theirs to their
// caller, but in a host program that may be the host, calling an algorithm by itself.
func refusalIsCaught() bool {
	callers := make([]uintptr, 512)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasSuffix(frame.Function, "cgdb/internal/memory.(*Job).Run") ||
			ownsProcess.Load() && strings.Contains(frame.Function, "cgdb/internal/parallel.") {
			return true
		}
	}
	return false
}
