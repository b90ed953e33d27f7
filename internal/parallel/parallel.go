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
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failed   = tasks
		failure  error
		panicked any
	)
	stop := func(task int, err error, cause any) {
		next.Store(int64(tasks))
		mu.Lock()
		defer mu.Unlock()
		if cause != nil {
			panicked = cause
		} else if task < failed {
			failed, failure = task, err
		}
	}
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				stop(0, nil, cause)
			}
		}()
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			err := ctx.Err()
			if err == nil {
				err = do(worker, task)
			}
			if err != nil {
				stop(task, err, nil)
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if panicked != nil {
		panic(panicked)
	}
	return failure
}

// Ranges is [For] over [0, n) cut into runs of size. The cuts do not depend on the number of workers.
func Ranges(ctx context.Context, workers, n, size int, do func(worker, from, to int) error) error {
	return For(ctx, workers, (n+size-1)/size, func(worker, task int) error {
		return do(worker, task*size, min((task+1)*size, n))
	})
}
