package memory

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/alloc"
)

type stopFunc func()

func (stop stopFunc) Stop() { stop() }

// use puts the process under the smallest budget.
func use(t *testing.T) *Budget {
	debug.FreeOSMemory() // what an earlier test left is not the host's
	b := New(Least)
	t.Cleanup(b.Use())
	return b
}

func measure(b *Budget, work func(j *Job) error) error {
	j := b.Start(0)
	return j.Run(stopFunc(func() {}), func() error {
		j.Measure()
		return work(j)
	})
}

func megabyte() []byte { return slices.Repeat([]byte{1}, mb) }

// hoard keeps so many megabytes without a claim, unless it is stopped first.
func hoard(j *Job, count int) (kept [][]byte, err error) {
	for len(kept) < count && err == nil {
		kept = append(kept, megabyte())
		err = j.Poll()
	}
	return kept, err
}

func TestWorkThatClaimsNothingIsStoppedNearTheBudget(t *testing.T) {
	b := use(t)
	for range 3 { // the garbage of one must not make room for the next
		expectRefusal(t, measure(b, func(j *Job) error {
			kept, err := hoard(j, 300)
			if bytes := int64(len(kept)) * mb; bytes < Least/2 || bytes > Least*13/10 {
				t.Errorf("stopped at %d bytes", bytes)
			}
			return err
		}), "the work needs more than the memory budget of 67.1 MB")
	}
}

func TestGarbageStopsNothing(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	if err := measure(use(t), func(j *Job) (err error) {
		for i := 0; i < 200 && err == nil; i++ {
			_, err = hoard(j, 1)
		}
		return err
	}); err != nil || resident() > Least*13/10 {
		t.Errorf("%d bytes are resident: %v", resident(), err)
	}
}

func TestTheCacheGoesBeforeAnyWork(t *testing.T) {
	b := use(t)
	cached, _ := hoard(b.Start(0), 20)
	trim := func(int64) int64 {
		cached = nil
		return 0
	}
	b.NewCache(0, trim).Add(20*mb, trim)
	err := measure(b, func(j *Job) error {
		kept, err := hoard(j, 300)
		runtime.KeepAlive(kept)
		return err
	})
	if err == nil || cached != nil {
		t.Errorf("%d MB are still cached: %v", len(cached), err)
	}
}

func TestALargeSliceIsRefusedBeforeItIsMade(t *testing.T) {
	b := use(t)
	expectRefusal(t, measure(b, func(*Job) error {
		t.Errorf("made %d bytes", len(alloc.Make[byte](1<<30)))
		return nil
	}), "memory budget")
	var made [][]byte
	expectRefusal(t, measure(b, func(*Job) error {
		for range 10 { // each would fit, and none is ever written
			made = append(made, alloc.Make[byte](20*mb))
		}
		return nil
	}), "memory budget")
	if len(made) == 0 || int64(len(made))*20*mb > Least*13/10 { // how many fit depends on what the host holds
		t.Errorf("made %d slices", len(made))
	}
}

func TestTheHostIsNeverRefused(t *testing.T) {
	_ = measure(use(t), func(*Job) error {
		made := make(chan int)
		go func() { made <- len(alloc.Make[byte](100 * mb)) }()
		if n := <-made; n != 100*mb {
			t.Errorf("made %d bytes", n)
		}
		return nil
	})
}

func TestTheHostsOwnMemoryDoesNotCount(t *testing.T) {
	b := use(t)
	before, _ := hoard(b.Start(0), 100)
	if err := measure(b, func(j *Job) error {
		own, err := hoard(j, 30)
		if err == nil {
			j.Share()
			_, err = hoard(j, 200) // as when it keeps the rows that it reads
		}
		runtime.KeepAlive(own)
		return err
	}); err != nil {
		t.Error(err)
	}
	runtime.KeepAlive(before)
}

func TestOfTwoJobsTheOneWithTheLargerClaimIsStopped(t *testing.T) {
	b := use(t)
	if err := measure(b, func(small *Job) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		large := b.Start(0)
		expectRefusal(t, large.Run(stopFunc(cancel), func() error {
			if err := large.Take(mb, "the graph"); err != nil {
				return err
			}
			_, err := hoard(large, 300)
			<-ctx.Done()
			return err
		}), "memory budget")
		return small.Poll()
	}); err != nil {
		t.Error(err)
	}
}

func TestAJobOutlivesAnAttemptThatOutgrowsTheBudget(t *testing.T) {
	b := use(t)
	attempts := map[string]func(context.Context){
		"growing": func(ctx context.Context) {
			for kept := [][]byte{}; len(kept) < 300 && ctx.Err() == nil; {
				kept = append(kept, megabyte())
				_ = From(ctx).root().Poll()
			}
		},
		"at once": func(context.Context) { t.Errorf("made %d bytes", len(alloc.Make[byte](1<<30))) },
	}
	for name, attempt := range attempts {
		err := measure(b, func(j *Job) error {
			ctx := With(t.Context(), j)
			fitted := Attempt(ctx, func(ctx context.Context) {
				_ = From(ctx).Take(mb, "it")
				attempt(ctx)
			})
			if fitted || b.Claimed() != 0 || !Attempt(ctx, func(context.Context) {}) {
				t.Errorf("%s: fitted is %v, with %d bytes claimed", name, fitted, b.Claimed())
			}
			_, err := hoard(j, 20)
			return err
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
