// Command writers times single inserts that several goroutines commit at once, for the benchmark.
//
//	writers DB WRITERS COMMITS STATEMENT [CPU-PROFILE]
//
// The statement gets $a and $b, the ids of two random nodes of an imported graph, and $new, an id that no node has.
// The output is one line of JSON.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"runtime/pprof"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) < 4 {
		return errors.New("usage: writers DB WRITERS COMMITS STATEMENT [CPU-PROFILE]")
	}
	writers, writersErr := strconv.Atoi(args[1])
	commits, commitsErr := strconv.ParseInt(args[2], 10, 64)
	if err := errors.Join(writersErr, commitsErr); err != nil {
		return err
	}
	db, err := cgdb.Open(args[0])
	if err != nil {
		return err
	}
	defer db.Close()
	l := &load{db: db, statement: args[3], writers: writers}
	if err := db.QueryRow(context.Background(), "MATCH (n:Node) RETURN max(n.id)", nil).Scan(&l.highest); err != nil {
		return err
	}
	// The first commits open the store for writing, and fill the cache.
	if err := l.commit(commits / 10); err != nil {
		return err
	}
	if len(args) > 4 {
		profile, err := os.Create(args[4])
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	began := time.Now()
	if err := l.commit(commits); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]float64{"commitsPerSecond": float64(commits) / time.Since(began).Seconds()})
}

type load struct {
	db        *cgdb.DB
	statement string
	writers   int
	highest   int64 // of the graph's own ids
	added     atomic.Int64
}

// commit has each writer commit one statement after another, until they have done count in all.
func (l *load) commit(count int64) error {
	var started atomic.Int64
	var running sync.WaitGroup
	errs := make([]error, l.writers)
	for i := range errs {
		running.Go(func() {
			for errs[i] == nil && started.Add(1) <= count {
				params := cgdb.Params{"a": rand.Int64N(l.highest + 1), "b": rand.Int64N(l.highest + 1), "new": l.highest + l.added.Add(1)}
				_, errs[i] = l.db.Exec(context.Background(), l.statement, params)
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}
