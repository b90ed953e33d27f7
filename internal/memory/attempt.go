package memory

import (
	"cmp"
	"context"
	"errors"
)

// attempt is the context of work that the meter can stop without stopping its job.
type attempt struct {
	context.Context
	outer  context.Context
	cancel context.CancelCauseFunc
}

// Err asks the outer context too, since that is how a job is polled.
func (a *attempt) Err() error { return cmp.Or(a.outer.Err(), a.Context.Err()) }

func (refusal) Error() string { return "past the memory budget" }

// Attempt does work for which there is a leaner way. If the work outgrows the budget, the job of ctx goes on: Attempt
// frees what the work took, and returns false.
func Attempt(ctx context.Context, work func(context.Context)) (fitted bool) {
	part := From(ctx).Part()
	if part == nil {
		work(ctx)
		return true
	}
	j, a := part.root(), &attempt{outer: ctx}
	a.Context, a.cancel = context.WithCancelCause(With(ctx, part))
	outer := j.attempt.Swap(a)
	defer func() {
		cause := recover()
		if _, refused := cause.(refusal); refused {
			a.cancel(refusal{})
		} else if cause != nil {
			defer panic(cause)
		}
		j.attempt.Store(outer)
		a.cancel(nil)
		if fitted = !errors.Is(context.Cause(a.Context), refusal{}); !fitted {
			part.End()
			process.resume(j)
		}
	}()
	work(a)
	return true
}
