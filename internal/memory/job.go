package memory

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/diag"
)

// Job is the share of a budget that one call holds. It is safe for concurrent use. A nil Job has no bound.
type Job struct {
	budget *Budget
	whole  *Job  // what this is a part of, or nil
	most   int64 // what it may hold however much is free
	held   atomic.Int64

	// These are for the meter.
	stopper      Stopper
	state, polls atomic.Int32
	usedBefore   int64 // by the process, apart from the caches, when measuring began
	reason       atomic.Pointer[diag.Error]
	attempt      atomic.Pointer[attempt] // if set, it is stopped in the job's place
	activity     atomic.Pointer[string]  // if set, the subject of the reason
}

// Start begins a job that may hold at most so many bytes, or with 0 all that is free. The caller must end it.
func (b *Budget) Start(most int64) *Job {
	j := new(Job)
	j.Init(b, most)
	return j
}

// Init is [Budget.Start] for a job that lies in another value.
func (j *Job) Init(b *Budget, most int64) {
	if most <= 0 {
		most = math.MaxInt64
	}
	j.budget, j.most = b, most
}

// Part begins a job within j, for work that ends sooner. The caller must end it before j.
func (j *Job) Part() *Job {
	if j == nil {
		return nil
	}
	return &Job{budget: j.budget, whole: j, most: math.MaxInt64}
}

func (j *Job) root() *Job {
	for j.whole != nil {
		j = j.whole
	}
	return j
}

// Doing names the job's work, such as "leiden", in case the meter stops it before done is called.
func (j *Job) Doing(what string) (done func()) {
	if j == nil {
		return func() {}
	}
	activity := &j.root().activity
	if !activity.CompareAndSwap(nil, &what) { // the wider work says more
		return func() {}
	}
	return func() { activity.Store(nil) }
}

// End gives back all that the job holds.
func (j *Job) End() {
	if j != nil {
		j.Give(j.held.Load())
		j.rest()
	}
}

// Key is what a context answers with its *Job.
type Key struct{}

// With returns a context that carries a job.
func With(ctx context.Context, j *Job) context.Context { return context.WithValue(ctx, Key{}, j) }

// From returns the job of a context, or nil.
func From(ctx context.Context) *Job {
	j, _ := ctx.Value(Key{}).(*Job)
	return j
}

// Room returns the bytes that the job could take now. The caches do not lessen it, so a job that runs alone always
// finds the same.
func (j *Job) Room() int64 {
	switch {
	case j == nil:
		return math.MaxInt64
	case j.whole != nil:
		return j.whole.Room()
	}
	return max(min(j.most-j.held.Load(), j.budget.forWork()-j.budget.claimed.Load()), 0)
}

// Take claims bytes until they are given back or the job ends. If they do not fit it claims nothing, and returns an
// error of the class [diag.Limit] whose subject is what, such as "the graph".
func (j *Job) Take(bytes int64, what string) error {
	if j != nil && !j.take(bytes) {
		return j.Refuse(bytes, what)
	}
	return nil
}

func (j *Job) take(bytes int64) bool {
	if j.held.Load()+bytes >= notableBytes {
		j.Measure()
	}
	if j.whole != nil {
		if !j.whole.take(bytes) {
			return false
		}
	} else if bytes > j.most-j.held.Load() || !j.budget.claim(bytes) {
		return false
	}
	j.held.Add(bytes)
	return true
}

// Give returns bytes that were taken.
func (j *Job) Give(bytes int64) {
	if j == nil || bytes == 0 {
		return
	}
	j.held.Add(-bytes)
	if j.whole != nil {
		j.whole.Give(bytes)
	} else {
		j.budget.claimed.Add(-bytes)
	}
}

// Raise is the remedy for any lack of memory.
const Raise = "raise the budget (--memory, or WithMemory in Go)"

// Refuse returns the error for something that needs more bytes than there is room for.
func (j *Job) Refuse(bytes int64, what string) *diag.Error {
	if j.whole != nil {
		return j.whole.Refuse(bytes, what)
	}
	held, limit := j.held.Load(), min(j.most, j.budget.limit)
	needs := fmt.Sprintf("%s needs %s", what, Size(held+bytes))
	if others := j.budget.claimed.Load() - held; held+bytes <= min(j.most, j.budget.forWork()) {
		return diag.New(diag.Limit, "", "%s, and other work holds %s of the memory budget of %s", needs, Size(others), Size(j.budget.limit)).
			WithHint("try again when that has ended, or " + Raise)
	}
	if held+bytes <= limit {
		return diag.New(diag.Limit, "", "%s, and the memory budget of %s leaves %s for work", needs, Size(limit), Size(j.budget.forWork())).WithHint(Raise)
	}
	return diag.New(diag.Limit, "", "%s, more than the memory budget of %s", needs, Size(limit)).WithHint(Raise)
}

// Size spells a number of bytes for a message, in the unit that --memory calls MB.
func Size(bytes int64) string {
	megabytes := float64(bytes) / 1e6
	if megabytes >= 100 {
		return fmt.Sprintf("%.0f MB", megabytes)
	}
	return fmt.Sprintf("%.3g MB", megabytes)
}
