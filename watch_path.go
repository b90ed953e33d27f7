package cgdb

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/storage"
)

// WatchPath is [DB.Watch] for a database that other processes write. It opens the database only when that has changed,
// and for a moment, during which a writer's [Open] waits rather than fails. It cannot read while a writer has the
// database open, so that writer's events come once it closes.
func WatchPath(ctx context.Context, dir, property string, o WatchOptions) (iter.Seq2[Event, error], error) {
	cursor, err := o.cursor(property)
	if err != nil {
		return nil, err
	}
	w := &pathWatcher{dir: dir, cursor: cursor, inUse: o.InUse}
	start := time.Now()
	first, err := w.visit(ctx)
	if err != nil {
		return nil, err
	}
	if w.waiting {
		cursor.Start = start // the latest version cannot be read now, but can be told later by its time
	}
	return eventsFrom(ctx, func() ([]Event, error) {
		if len(first) > 0 {
			events := first
			first = nil
			return events, nil
		}
		return w.next(ctx)
	}), nil
}

type pathWatcher struct {
	dir     string
	cursor  *stored.Cursor
	inUse   func()
	read    string // the stamp of the database as it was last read to its end, or ""
	waiting bool   // for a writer to close it
}

// next pauses, which also lets a waiting writer in, and then reads what is new.
func (w *pathWatcher) next(ctx context.Context) ([]Event, error) {
	const pause = 50 * time.Millisecond
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(pause):
	}
	if w.read != "" && w.read == storage.Stamp(w.dir) {
		return nil, nil
	}
	return w.visit(ctx)
}

// visit returns no events, and no error, if a writer has the database.
func (w *pathWatcher) visit(ctx context.Context) (events []Event, err error) {
	w.read = ""
	err = storage.Visit(w.dir, func() error {
		db, err := Open(w.dir, ReadOnly())
		if err != nil {
			return err
		}
		var caughtUp bool
		events, caughtUp, err = db.readEvents(ctx, w.cursor)
		if caughtUp {
			w.read = storage.Stamp(w.dir)
		}
		return cmp.Or(err, db.Close())
	})
	wasWaiting := w.waiting
	w.waiting = errors.Is(err, ErrLocked)
	if !w.waiting {
		return events, err
	}
	if !wasWaiting && w.inUse != nil {
		w.inUse()
	}
	return nil, nil
}
