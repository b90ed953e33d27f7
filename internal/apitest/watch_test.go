package apitest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/storage"
)

func watch(ctx context.Context, t *testing.T, db *cgdb.DB, since int64) iter.Seq2[cgdb.Event, error] {
	t.Helper()
	events, err := db.Watch(ctx, "c", cgdb.WatchOptions{Since: since})
	check(t, err)
	return events
}

// collect takes events up to the end of the first version in which the node 'end' is born, or to an error.
func collect(events iter.Seq2[cgdb.Event, error]) (seen []cgdb.Event, err error) {
	ending := false
	for event, err := range events {
		if err != nil {
			return seen, err
		}
		seen = append(seen, event)
		ending = ending || slices.ContainsFunc(event.Joined, func(m cgdb.Member) bool { return m.ID == "end" })
		if ending && event.Last {
			break
		}
	}
	return seen, nil
}

// compareEvents checks events against community.events, and their members against community.changes.
func compareEvents(t *testing.T, db *cgdb.DB, seen []cgdb.Event, since int64) {
	t.Helper()
	stored := table(t, db, "CALL community.events('c', {since: $since})", cgdb.Params{"since": since})
	if len(seen) != len(stored) {
		t.Fatalf("saw %d events of %d", len(seen), len(stored))
	}
	members := map[string][]any{}
	const changes = "CALL community.changes('c', {since: $since}) YIELD version, before, after, nodeId RETURN version, before, after, nodeId"
	for _, row := range table(t, db, changes, cgdb.Params{"since": since}) {
		left, joined := fmt.Sprint("left", row[0], row[1]), fmt.Sprint("joined", row[0], row[2])
		members[left], members[joined] = append(members[left], row[3]), append(members[joined], row[3])
	}
	ids := func(members []cgdb.Member) (ids []any) {
		for _, member := range members {
			ids = append(ids, member.ID)
		}
		return ids
	}
	for i, e := range seen {
		row := []any{e.Version, e.Kind, e.Community, e.Others, e.Size, e.Time, e.SizeBefore, len(e.Joined), len(e.Left)}
		equal(t, fmt.Sprint(row), fmt.Sprint(stored[i]))
		equal(t, ids(e.Joined), members[fmt.Sprint("joined", e.Version, e.Community)])
		equal(t, ids(e.Left), members[fmt.Sprint("left", e.Version, e.Community)])
		equal(t, e.Last, i+1 == len(seen) || seen[i+1].Version != e.Version)
	}
}

func TestAWatcherSeesExactlyTheStoredEvents(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	var seen []cgdb.Event
	withDatabase(t, dir, func(db *cgdb.DB) { run(t, db, "CALL louvain.write('c', {live: true})") })
	undone := errors.New("undone")
	for round := range uint64(3) {
		withDatabase(t, dir, func(db *cgdb.DB) {
			since := int64(0)
			if round > 0 {
				run(t, db, "MATCH (n {id: 'end'}) DELETE n") // before the watcher is back
				since = seen[len(seen)-1].Version
			}
			events := watch(t.Context(), t, db, since)
			watch(t.Context(), t, db, since) // one that nobody reads
			var group sync.WaitGroup
			for writer := range uint64(4) {
				group.Go(func() {
					random := rand.New(rand.NewPCG(round, writer))
					for range 40 {
						err := db.Update(t.Context(), func(tx *cgdb.Tx) error {
							_, err := tx.Exec(t.Context(), randomWrite(random), nil)
							if err == nil && random.IntN(5) == 0 {
								return undone
							}
							return err
						})
						if err != nil && !errors.Is(err, undone) {
							t.Error(err)
						}
					}
				})
			}
			ended := inBackground(t, func() error {
				group.Wait()
				_, err := db.Exec(t.Context(), "CREATE ({id: 'end'})", nil)
				return err
			})
			more, err := collect(events)
			check(t, errors.Join(err, ended()))
			seen = append(seen, more...)
			compareEvents(t, db, seen, 1)
		})
	}
}

func TestAWatchEndsWithItsReason(t *testing.T) {
	for want, end := range map[error]func(*cgdb.DB, context.CancelFunc){
		context.Canceled: func(_ *cgdb.DB, cancel context.CancelFunc) { cancel() },
		sql.ErrConnDone:  func(db *cgdb.DB, _ context.CancelFunc) { check(t, db.Close()) },
		cgdb.ErrEntityNotFound: func(db *cgdb.DB, _ context.CancelFunc) { // and another takes its name at once
			run(t, db, "CALL clustering.drop('c') CALL components.write('c') YIELD communityCount RETURN 1")
		},
	} {
		db := open(t)
		run(t, db, "CALL components.write('c', {live: true})")
		ctx, cancel := context.WithCancel(t.Context())
		events := watch(ctx, t, db, 0)
		ended := inBackground(t, func() error {
			_, err := collect(events)
			return err
		})
		end(db, cancel)
		wantError(t, ended(), want)
		cancel()
	}
}

func TestAWatcherThatFallsBehindGetsAnError(t *testing.T) {
	db := open(t)
	run(t, db, "CALL components.write('c', {live: true, history: 3})")
	events := watch(t.Context(), t, db, 0)
	run(t, db, "CREATE ()")
	var versions []int64
	for event, err := range events {
		if err != nil {
			known, _ := errors.AsType[*cgdb.Error](err)
			equal(t, known.Detail, "VersionForgotten")
			break
		}
		versions = append(versions, event.Version)
		for range len(versions) + 2 { // 3 versions are just kept, and 4 or more are not
			if event.Last && (event.Version == 2 || event.Version == 5) {
				run(t, db, "CREATE ()")
			}
		}
	}
	equal(t, versions, []int64{2, 3, 4, 5})
	for _, since := range []int64{-1, 1, 99} {
		_, err := db.Watch(t.Context(), "c", cgdb.WatchOptions{Since: since})
		wantError(t, err, cgdb.ErrArgument)
	}
}

func TestWatchingAPathNeverFailsAWriter(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	var ended func() error
	var seen []cgdb.Event
	withDatabase(t, dir, func(db *cgdb.DB) {
		run(t, db, "CALL components.write('c', {live: true})")
		run(t, db, "CREATE ({id: 'before the watch'})")
		events, err := cgdb.WatchPath(t.Context(), dir, "c", cgdb.WatchOptions{})
		check(t, err)
		ended = inBackground(t, func() (err error) {
			seen, err = collect(events)
			return err
		})
		run(t, db, "CREATE ({id: 'while it cannot read'})")
	})
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		withDatabase(t, dir, func(db *cgdb.DB) { run(t, db, randomWrite(random)) })
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
	}
	withDatabase(t, dir, func(db *cgdb.DB) { run(t, db, "CREATE ({id: 'end'})") })
	check(t, ended())
	withDatabase(t, dir, func(db *cgdb.DB) { compareEvents(t, db, seen, 2) })
}

func TestAWriterWaitsForAVisitor(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	withDatabase(t, dir, func(db *cgdb.DB) { run(t, db, "CREATE ()") })
	var opened func() error
	check(t, storage.Visit(dir, func() error {
		reader, err := cgdb.Open(dir, cgdb.ReadOnly())
		check(t, err)
		opened = inBackground(t, func() error {
			writer, err := cgdb.Open(dir)
			if err != nil {
				return err
			}
			return writer.Close()
		})
		time.Sleep(100 * time.Millisecond)
		return reader.Close()
	}))
	check(t, opened())
	reader, err := cgdb.Open(dir, cgdb.ReadOnly())
	check(t, err)
	defer reader.Close()
	_, err = cgdb.Open(dir)
	wantError(t, err, cgdb.ErrLocked)
}
