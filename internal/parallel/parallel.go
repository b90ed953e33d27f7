// Package parallel spreads numbered tasks over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers turns a concurrency setting into a number of workers: 0 means one a core, which is also the most.
func Workers(concurrency int) int {
	if cores := runtime.GOMAXPROCS(0); concurrency <= 0 || concurrency > cores {
		return cores
	}
	return concurrency
}

// For runs do for each task in [0, tasks), on up to workers goroutines numbered from 0, the caller's among them.
// It starts no task after an error or once ctx is done, and returns the error of the lowest task that failed.
// A panic in a task is raised again in the caller, where it can be recovered.
func For(ctx context.Context, workers, tasks int, do func(worker, task int) error) error {
	j := &job{ctx: ctx, tasks: tasks, do: do, failed: tasks}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		others.Go(func() { j.work(worker) })
	}
	j.work(0)
	others.Wait()
	return j.result()
}

// job is the tasks of one loop.
type job struct {
	ctx   context.Context
	tasks int
	do    func(worker, task int) error
	next  atomic.Int64

	mu       sync.Mutex
	failed   int // the lowest task that did
	failure  error
	panicked any
}

// work runs tasks until there are none left.
func (j *job) work(worker int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.stop(0, nil, cause)
		}
	}()
	for task := int(j.next.Add(1) - 1); task < j.tasks; task = int(j.next.Add(1) - 1) {
		err := j.ctx.Err()
		if err == nil {
			err = j.do(worker, task)
		}
		if err != nil {
			j.stop(task, err, nil)
		}
	}
}

func (j *job) stop(task int, err error, cause any) {
	j.next.Store(int64(j.tasks))
	j.mu.Lock()
	defer j.mu.Unlock()
	if cause != nil {
		j.panicked = cause
	} else if task < j.failed {
		j.failed, j.failure = task, err
	}
}

func (j *job) result() error {
	if j.panicked != nil {
		panic(j.panicked)
	}
	return j.failure
}

// Ranges is [For] over [0, n) cut into runs of size. The cuts do not depend on the number of workers.
func Ranges(ctx context.Context, workers, n, size int, do func(worker, from, to int) error) error {
	return For(ctx, workers, (n+size-1)/size, func(worker, task int) error {
		return do(worker, task*size, min((task+1)*size, n))
	})
}
