package memory

import (
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	// fastestGrowth is about how many bytes of fresh memory a process can fill in a millisecond. The meter looks again
	// before that could use up what is left.
	fastestGrowth = 8 << 20
	shortestPause = 500 * time.Microsecond
	longestPause  = 100 * time.Millisecond
	// patience is how long a stopped job has to free its memory before another is stopped.
	patience = time.Second
	// slackShare is the part of the budget by which memory must grow to be worth a collection, or the blame.
	slackShare = 16
)

// meter compares the process's memory with the sum of the budgets that are in use.
//
// Go cannot tell whose memory is whose. In a program that is not all cgdb's, what the process holds while no job is
// measured is taken to be the host's, and the host may double that, as garbage alone makes it do.
type meter struct {
	// due is when the next look is, if that is so soon that a timer could be late for it, and otherwise 0.
	due atomic.Int64
	// squeezed keeps the caches at their least, from when measured work needs their room until no job is measured.
	squeezed atomic.Bool

	mu       sync.Mutex // is held during a collection, which so holds up the jobs that poll
	budgets  []*Budget
	measured []*Job
	timer    *time.Timer // if not nil, it will call look

	used, host int64
	readAt     time.Duration // when used was read
	collected  int64         // the least that was in use since the last collection
	stopped    *Job          // the last to be stopped, until it has ended
	stoppedAt  time.Duration
}

var (
	process meter
	began   = time.Now()
)

func now() time.Duration { return time.Since(began) }

func (m *meter) sum(of func(*Budget) int64) (bytes int64) {
	for _, b := range m.budgets {
		bytes += min(of(b), mostBytes)
	}
	return bytes
}

func (m *meter) cached() int64 { return m.sum(func(b *Budget) int64 { return b.caches.bytes.Load() }) }

func (m *meter) slack() int64 { return max(m.sum((*Budget).Limit), Least) / slackShare }

// Spare is [Budget.Buffer] for work that belongs to no one database.
func Spare() int64 {
	process.mu.Lock()
	defer process.mu.Unlock()
	return process.slack()
}

// ceiling is the most that the process may hold, garbage aside.
func (m *meter) ceiling() int64 {
	limit := max(m.sum((*Budget).Limit), Least)
	own := max(limit-programBytes, limit/4*3+idleBytes) // or a small budget would stop work that keeps to its claim
	if m.host == 0 {
		return own
	}
	return max(own, min(own+2*m.host, Available()/10*9))
}

// trigger is the use past which the meter acts.
func (m *meter) trigger() int64 { return max(m.ceiling(), m.collected) + m.slack() }

func (m *meter) read() {
	m.used, m.readAt = resident(), now()
	m.collected, m.host = min(m.collected, m.used), min(m.host, m.used)
}

func (m *meter) collect() {
	debug.FreeOSMemory()
	m.read()
	m.collected = m.used
}

// measureHost must follow a collection, or a time when no budget was in use.
func (m *meter) measureHost() {
	if !ownsProcess.Load() {
		m.host = max(m.used-m.cached()-m.sum((*Budget).Claimed), 0)
	}
}

// add makes a job one of those that may be stopped.
func (m *meter) add(j *Job) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !j.state.CompareAndSwap(running, measured) {
		return
	}
	if now()-m.readAt > shortestPause {
		m.read()
		// The host may have grown. Or that is garbage, and perhaps ours, which only a collection can tell.
		if len(m.measured) == 0 && !ownsProcess.Load() && m.used-2*m.cached()-m.sum((*Budget).Claimed) > 2*(m.host+m.slack()) {
			m.collect()
			m.measureHost()
		}
	}
	j.usedBefore = m.used - m.cached()
	m.measured = append(m.measured, j)
	if m.timer == nil {
		m.lookLater()
	}
}

// remove also clears away the garbage of a job that was stopped.
func (m *meter) remove(j *Job) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.measured = slices.DeleteFunc(m.measured, func(other *Job) bool { return other == j })
	if m.stopped == j {
		m.stopped = nil
	}
	if j.Stopped() != nil {
		m.collect()
	}
	if len(m.measured) == 0 {
		m.squeezed.Store(false)
	}
}

// resume clears away the garbage of a job's [Attempt].
func (m *meter) resume(j *Job) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped == j {
		m.stopped = nil
	}
	m.squeezed.Store(false)
	m.collect()
}

// lookIfDue is for a measured job to call often.
func (m *meter) lookIfDue() {
	if due := m.due.Load(); due != 0 && int64(now()) >= due {
		m.look()
	}
}

// look keeps the process within the budget, if need be by stopping a job.
func (m *meter) look() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.makeRoom(0) {
		m.stopLikeliest(0)
	}
	m.lookLater()
}

func (m *meter) lookLater() {
	if m.timer != nil {
		m.timer.Stop()
	}
	m.timer = nil
	m.due.Store(0)
	if len(m.measured) == 0 {
		return
	}
	pause := max(time.Duration(min((m.trigger()-m.used)/fastestGrowth, longestPause.Milliseconds()))*time.Millisecond, shortestPause)
	m.timer = time.AfterFunc(pause, m.look)
	if pause < longestPause {
		m.due.Store(int64(now() + pause))
	}
}

// makeRoom reports whether so many more bytes fit: as things are, after a collection, or with the caches emptied.
func (m *meter) makeRoom(bytes int64) bool {
	m.read()
	if m.used+bytes <= m.trigger() {
		return true
	}
	m.collect()
	if len(m.measured) == 0 {
		m.measureHost()
		return true
	}
	if m.used+bytes > m.ceiling() && !m.squeezed.Swap(true) {
		for _, b := range m.budgets {
			b.fitCaches()
		}
		m.collect()
	}
	return m.used+bytes <= m.ceiling()
}

// stopLikeliest stops, of the jobs during which memory has grown, the one that has claimed the most. What a job holds
// unclaimed mostly grows with the graph that it has claimed.
func (m *meter) stopLikeliest(coming int64) {
	if m.stopped != nil && now()-m.stoppedAt < patience {
		return
	}
	var cause *Job
	for _, j := range m.measured {
		grown := m.used+coming-m.cached()-j.usedBefore > m.slack()
		if grown && j.Stopped() == nil && (cause == nil || j.held.Load() > cause.held.Load()) {
			cause = j
		}
	}
	if cause != nil {
		m.stopped, m.stoppedAt = cause, now()
		cause.stop()
	}
}

// pastBudget is the error of a job that was stopped.
func (j *Job) pastBudget() *diag.Error {
	b := j.budget
	if b.claimed.Load()-j.held.Load() > b.limit/slackShare {
		return diag.New(diag.Limit, "", "this and other work together need more than the memory budget of %s", Size(b.limit)).
			WithHint("try again when that has ended, or " + Raise)
	}
	if activity := j.activity.Load(); activity != nil {
		return diag.New(diag.Limit, "", "%s needs more than the memory budget of %s", *activity, Size(b.limit)).
			WithHint(Raise + ", or work on a part of the graph")
	}
	return diag.New(diag.Limit, "", "the work needs more than the memory budget of %s", Size(b.limit)).
		WithHint(Raise + ", or work on a part of the graph; CALL { } IN TRANSACTIONS divides a large write")
}
