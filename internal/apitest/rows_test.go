package apitest

import (
	"context"
	"runtime"
	"testing"

	"github.com/cgdb/cgdb"
)

// TestRowsCrossLockedThreads opens rows on one goroutine and reads them on another, with either locked to its thread.
// Each statement runs twice, since a read that is known to be brief takes another way.
func TestRowsCrossLockedThreads(t *testing.T) {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, text := range []string{
		"CREATE CONSTRAINT FOR (n:Hub) REQUIRE n.id IS UNIQUE",
		"CREATE (h:Hub {id: 0}) WITH h UNWIND range(1, 5000) AS i CREATE (h)-[:R]->({i: i})",
	} {
		if _, err := db.Exec(t.Context(), text, nil); err != nil {
			t.Fatal(err)
		}
	}
	on := func(locked bool, do func()) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			if locked {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
			}
			do()
		}()
		<-done
	}
	for text, want := range map[string]int{
		"RETURN 1, 0": 1,
		"UNWIND range(1, 300) AS i RETURN i, range(1, i)":              300,
		"MATCH (:Hub {id: 0})-->(n) RETURN n.i, n":                     5000,
		"MATCH (:Hub {id: 0})-->(n) WHERE n.i < 4 RETURN n.i, [[n.i]]": 3,
	} {
		for _, locked := range []bool{true, false} {
			var rows *cgdb.Rows
			on(locked, func() { rows, err = db.Query(t.Context(), text, nil) })
			if err != nil {
				t.Fatal(err)
			}
			sum := 0
			on(!locked, func() {
				for rows.Next() && err == nil {
					var i int
					err = rows.Scan(&i, new(any))
					sum += i
				}
			})
			if err != nil || rows.Close() != nil || sum != want*(want+1)/2 {
				t.Errorf("%s: sum %d of %d rows, errors %v and %v", text, sum, want, err, rows.Err())
			}
		}
	}
}

// A read that is slow between rows must give each without waiting for more, and one that is left must stop.
func TestRowsComeAsTheyAreMade(t *testing.T) {
	db, seen := open(t), make(chan struct{}, 1)
	check(t, db.RegisterProcedure(cgdb.Procedure{
		Name: "ticks", Columns: []cgdb.Column{{Name: "n"}},
		Run: func(ctx context.Context, call *cgdb.Call) error {
			for n := 0; ; n++ {
				if err := call.Yield(n); err != nil {
					return err
				}
				select {
				case <-seen:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		},
	}))
	rows, err := db.Query(t.Context(), "CALL ticks()", nil)
	check(t, err)
	for want := range 5 {
		var got int
		equal(t, rows.Next(), true)
		check(t, rows.Scan(&got))
		equal(t, got, want)
		seen <- struct{}{}
	}
	check(t, rows.Close())
}
