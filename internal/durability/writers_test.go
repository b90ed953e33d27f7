package durability

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/cgdb/cgdb"
)

// together runs work on a session for each writer, all at once, and returns their errors.
func together(t *testing.T, db *cgdb.DB, work func(run runner, writer int) error) []error {
	var running sync.WaitGroup
	errs := make([]error, writers)
	for writer := range writers {
		running.Go(func() {
			session := db.Session()
			defer session.Close()
			errs[writer] = work(runnerOf(t.Context(), session.Query), writer)
		})
	}
	running.Wait()
	return errs
}

// addTogether has each writer make some commits, or as many as it can before its first error.
func (l *ledger) addTogether(t *testing.T, db *cgdb.DB, commits int) []error {
	return together(t, db, func(run runner, writer int) (err error) {
		random := rand.New(rand.NewPCG(uint64(writer), uint64(l.acknowledged[writer])))
		for i := 0; i < commits && err == nil; i++ {
			if err = l.add(run, writer, random); err == nil && writer == 0 {
				err = l.look(run)
			}
		}
		return err
	})
}

func TestConcurrentWriters(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	db := open(t, dir)
	l := newLedger(t, db)
	must(t, errors.Join(l.addTogether(t, db, 20)...))
	must(t, db.Close())
	db = open(t, dir)
	must(t, db.Check(t.Context()))
	l.verify(t, runnerOf(t.Context(), db.Query), 0)
}

// All the writers go for the same key, each in its own way. Whichever is told that it exists, a new reader must find it.
func TestWhatAWriterIsToldIsDurable(t *testing.T) {
	t.Parallel()
	db := open(t, t.TempDir())
	read := runnerOf(t.Context(), db.Query)
	_, err := read("CREATE CONSTRAINT FOR (t:Tag) REQUIRE t.name IS UNIQUE", nil)
	must(t, err)
	const create, find = "CREATE (:Tag {name: $name})", "MATCH (t:Tag {name: $name}) RETURN t.name"
	ways := [][]string{
		{create},
		{"MERGE (:Tag {name: $name})"},
		{"BEGIN", create},
		{"BEGIN", find},
		{"MATCH (t:Tag {name: $name}) CALL (t) { CREATE (:Mention) } IN TRANSACTIONS RETURN t.name"},
	}
	for name := range 40 {
		params := cgdb.Params{"name": name}
		must(t, errors.Join(together(t, db, func(run runner, writer int) (err error) {
			var found []int64
			way := ways[writer%len(ways)]
			for _, statement := range way {
				found, err = run(statement, params)
			}
			exists := len(found) > 0 || errors.Is(err, cgdb.ErrUnique) || err == nil && writer%len(ways) < 2
			if !exists {
				return err
			}
			if found, err = read(find, params); len(found) == 0 {
				return cmp.Or(err, errors.New("a reader does not find the key after "+way[len(way)-1]))
			}
			return nil
		})...))
	}
}
