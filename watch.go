package cgdb

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/storage"
)

// Event is one thing that happened to a community: a row of community.events, with the nodes that joined and left.
type Event struct {
	Version int64
	Time    time.Time
	// Kind is "birth", "death", "merge", "split", "grow", "shrink" or "change".
	Kind      string
	Community int64
	// Others holds the communities that merged into it or split from it.
	Others []int64
	// Size is its size afterwards or, for a death, before.
	Size, SizeBefore int
	Joined, Left     []Member
	// Last marks the last event of its version. Once that is handled, Version is the one to resume from.
	Last bool
}

// Member is a node that joined or left a community.
type Member struct {
	// Node is what id() gives.
	Node int64
	// ID is its property id or, failing that, one that a constraint keeps unique; or nil. That of a deleted node is remembered.
	ID any
	// Before and After are the ids of all its communities. They are nil while it is not in the clustering.
	Before, After []int64
}

// WatchOptions says where a watch starts. The zero value starts after the latest version.
type WatchOptions struct {
	// Since starts after this version. The first version has no events, so it gives them all. One from before the
	// clustering was dropped and written again is refused.
	Since int64
	// InUse, if set, is called each time that [WatchPath] starts to wait for a writer to close the database.
	InUse func()
	// Holder, if set, is how [WatchPath] has [DB.NextEvents] called in a process that shares the database, if there is one.
	// It is not part of the stable API.
	Holder func(ctx context.Context, cursor *Cursor) (events []Event, shared bool, err error)
}

// Cursor is a watcher's place, which may pass from one process to another. It is not part of the stable API.
type Cursor = stored.Cursor

// Watch returns a clustering's events as they commit, in order, with none missed or repeated. Its starting place is
// fixed by the time that it returns. The events are read from the stored history, so a watcher holds up no writer, and
// one that is never ranged over holds nothing.
//
// The sequence can be used once. It ends with an error that says why: ctx is done, the database is closed
// ([database/sql.ErrConnDone]), the clustering is dropped ([ErrEntityNotFound]), or the watcher is so far behind that
// its next version is no longer kept ([ErrArgument], with the detail "VersionForgotten").
func (db *DB) Watch(ctx context.Context, property string, o WatchOptions) (iter.Seq2[Event, error], error) {
	cursor := &Cursor{Property: property, Version: o.Since}
	if _, err := db.NextEvents(ctx, cursor); err != nil {
		return nil, err
	}
	return eventsFrom(ctx, func() ([]Event, error) { return db.NextEvents(ctx, cursor) }), nil
}

// NextEvents waits for the events of the versions after a cursor, and moves it past those that it returns. A new cursor
// is only given its place. It is for package server, and not part of the stable API.
func (db *DB) NextEvents(ctx context.Context, cursor *Cursor) ([]Event, error) {
	if !cursor.Placed {
		return nil, db.read(ctx, func(ctx context.Context, tx *storage.Tx) error {
			_, err := cursor.Place(ctx, tx)
			return err
		})
	}
	for before := cursor.Version; ; {
		nextCommit := db.store.NextCommit() // before the read, so that no commit falls between the two
		events, _, err := db.readEvents(ctx, cursor)
		if err != nil || len(events) > 0 || cursor.Version != before {
			return events, err
		}
		select { // the next read reports an end
		case <-nextCommit:
		case <-ctx.Done():
		case <-db.life.Done():
		}
	}
}

// eventsFrom yields the events of one call of next after another, until the first error.
func eventsFrom(ctx context.Context, next func() ([]Event, error)) iter.Seq2[Event, error] {
	used := false
	return func(yield func(Event, error) bool) {
		var err error
		if used { // the cursor may be past events that the first loop never took
			err = errors.New("a watch can be ranged over only once; start another with Since")
		}
		used = true
		for err == nil {
			var events []Event
			events, err = next()
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
				if event.Last && ctx.Err() != nil {
					err = ctx.Err()
					break
				}
			}
		}
		yield(Event{}, err)
	}
}

// readEvents returns the events of the next few versions in the latest commit, and whether those were the last.
func (db *DB) readEvents(ctx context.Context, cursor *stored.Cursor) (events []Event, caughtUp bool, err error) {
	err = db.read(ctx, func(ctx context.Context, tx *storage.Tx) error {
		c, err := cursor.Place(ctx, tx)
		if err != nil {
			return err
		}
		idOf := c.IDs()
		members := func(moves []cluster.Move) []Member {
			made := make([]Member, len(moves))
			for i, move := range moves {
				made[i] = Member{Node: int64(move.Node), ID: govalue.Out(tx, idOf(move.Node)), Before: move.Before, After: move.After}
			}
			return made
		}
		read := cursor.Next(c)
		for i, e := range read {
			events = append(events, Event{
				Version: e.Version, Time: e.Time, Kind: e.Kind.String(), Community: e.Community, Others: e.Others,
				Size: e.Size, SizeBefore: e.SizeBefore, Joined: members(e.Joiners), Left: members(e.Leavers),
				Last: i+1 == len(read) || read[i+1].Version != e.Version,
			})
		}
		caughtUp = cursor.Version == c.Version
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	return events, caughtUp, nil
}
