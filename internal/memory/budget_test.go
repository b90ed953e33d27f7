package memory

import (
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
)

const mb = 1_000_000

func expectRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !errors.Is(err, diag.Limit) || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want a limit with %q", err, part)
		}
	}
}

func TestARefusalNamesItsCauseAndTakesNothing(t *testing.T) {
	b := New(512 * mb)
	first, second, capped := b.Start(0), b.Start(0), b.Start(10*mb)
	room := first.Room()
	expectRefusal(t, first.Take(600*mb, "the graph"), "the graph needs 600 MB, more than the memory budget of 512 MB", "--memory")
	expectRefusal(t, first.Take(room+1, "the graph"), "512 MB leaves 446 MB for work")
	expectRefusal(t, capped.Take(11*mb, "the graph"), "more than the memory budget of 10 MB")
	if err := first.Take(400*mb, "the graph"); err != nil {
		t.Fatal(err)
	}
	expectRefusal(t, second.Part().Take(100*mb, "the import"), "the import needs 100 MB, and other work holds 400 MB", "try again")
	if b.Claimed() != 400*mb || second.Room() != room-400*mb || capped.Room() != 10*mb {
		t.Errorf("%d are claimed, which leaves %d and %d", b.Claimed(), second.Room(), capped.Room())
	}
	first.End()
	if b.Claimed() != 0 || second.Room() != room {
		t.Errorf("%d are claimed after the end", b.Claimed())
	}
}

func TestConcurrentJobsNeverHoldMoreThanTheBudget(t *testing.T) {
	const limit = 1000
	b := New(limit)
	var held, granted atomic.Int64
	var jobs sync.WaitGroup
	for seed := range uint64(8) {
		jobs.Go(func() {
			random, job := rand.New(rand.NewPCG(seed, 0)), b.Start(0)
			for range 2000 {
				part, bytes := job.Part(), random.Int64N(limit)
				if part.Take(bytes, "it") == nil {
					granted.Add(1)
					if all := held.Add(bytes); all > limit {
						t.Errorf("%d are held", all)
					}
					held.Add(-bytes)
				}
				part.End()
			}
		})
	}
	jobs.Wait()
	if b.Claimed() != 0 || granted.Load() == 0 {
		t.Errorf("%d are still claimed after %d grants", b.Claimed(), granted.Load())
	}
}

// fill opens a cache and offers it more than a budget can hold.
func fill(b *Budget) *Cache {
	var held int64
	trim := func(most int64) int64 {
		held = min(held, most)
		return held
	}
	c := b.NewCache(0, trim)
	for range 2 * b.Limit() / mb {
		held += mb
		c.Add(mb, trim)
	}
	return c
}

func TestCachesShareWhatWorkLeaves(t *testing.T) {
	b := New(1000 * mb)
	job := b.Start(0)
	room := job.Room()
	older, newer := fill(b), fill(b)
	if both := older.Bytes() + newer.Bytes(); both > room/2 || newer.Bytes() < room/4 || job.Room() != room {
		t.Errorf("the caches hold %d and %d of %d, and leave %d", older.Bytes(), newer.Bytes(), room, job.Room())
	}
	if err := job.Take(800*mb, "it"); err != nil || older.Bytes()+newer.Bytes() > job.Room()/2 {
		t.Errorf("the caches hold %d and %d of %d: %v", older.Bytes(), newer.Bytes(), job.Room(), err)
	}
	job.End()
	older.Close()
	newer.Close()
	if alone := fill(b).Bytes(); alone < room/2*3/4 {
		t.Errorf("a cache alone holds only %d of %d", alone, room)
	}
}
