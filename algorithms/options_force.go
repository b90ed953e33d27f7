package algorithms

import (
	"fmt"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
)

// A method refuses a graph on which it expects to work for longer than maxExpectedTime. Work is counted in steps, at a
// nominal stepsPerSecond, so that a graph is refused on every machine or on none.
const (
	maxExpectedTime = 10 * time.Minute
	stepsPerSecond  = 1e9
)

// TooLargeError is the refusal to start a run that would not finish in reasonable time or memory.
// Every method that can return it has a Force option, which runs it anyway.
type TooLargeError struct {
	// Method is the method that refused, and Instead names one that can finish.
	Method, Instead string
	// Seconds is a rough estimate of the run's time on one core.
	Seconds float64
	// Bytes is set in its place if the reason is memory.
	Bytes float64
}

func (e *TooLargeError) Error() string {
	cost := "take " + describeDuration(e.Seconds)
	if e.Bytes > 0 {
		cost = fmt.Sprintf("exceed the memory budget, at about %.0f MB,", e.Bytes/1e6)
	}
	return fmt.Sprintf("%s would %s on this graph: use %s, or set force: true to run it anyway", e.Method, cost, e.Instead)
}

// refuseIfOverBudget returns a [TooLargeError] if a method that is not forced needs more than its memory.
func (c Common) refuseIfOverBudget(force bool, bytes float64, method, instead string) error {
	if force || bytes <= float64(c.memory()) {
		return nil
	}
	return &TooLargeError{Method: method, Instead: instead, Bytes: bytes}
}

// refuseIfTooSlow returns a [TooLargeError] if a method that is not forced expects too many steps.
// A step is about a nanosecond's work, such as reading one arc that is in cache.
func refuseIfTooSlow(force bool, steps float64, method, instead string) error {
	return refuseIfSlowerThan(maxExpectedTime, force, steps, method, instead)
}

func refuseIfSlowerThan(limit time.Duration, force bool, steps float64, method, instead string) error {
	seconds := steps / stepsPerSecond
	if force || seconds <= limit.Seconds() {
		return nil
	}
	return &TooLargeError{Method: method, Instead: instead, Seconds: seconds}
}

func describeDuration(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 86400, 365 * 86400
	switch {
	case seconds < 2*hour:
		return fmt.Sprintf("roughly %.0f minutes", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("roughly %.0f hours", seconds/hour)
	case seconds < 2*year:
		return fmt.Sprintf("roughly %.0f days", seconds/day)
	}
	return "years"
}

func outOfMemory(work string, allowed int64) *diag.Error {
	return diag.New(diag.Limit, "", "%s needs more than the %d MB of memory allowed", work, allowed>>20)
}
