package cgdb

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/cgdb/cgdb/storage"
)

// WatchPath is [DB.Watch] for a database that other processes write. It opens the database only when that has changed,
// and for a moment, during which a writer's [Open] waits rather than fails. It cannot read while a writer has the
// database open, so that writer's events come once it closes.
func WatchPath(ctx context.Context, dir, property string, o WatchOptions) (iter.Seq2[Event, error], error) {
	cursor := &Cursor{Property: property, Version: o.Since}
	w := &pathWatcher{WatchOptions: o, dir: dir, cursor: cursor}
	start := time.Now()
	first, err := w.look(ctx)
	if err != nil {
		return nil, err
	}
	if !cursor.Placed {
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
	WatchOptions
	dir     string
	cursor  *Cursor
	read    string // the stamp of the database as it was last read to its end, or ""
	shared  bool   // the last look went through its holder
	refused int    // how many looks in a row have found that a writer has it
}

// next pauses, which also lets a waiting writer in, and then reads what is new.
func (w *pathWatcher) next(ctx context.Context) ([]Event, error) {
	const pause = 50 * time.Millisecond
	if !w.shared { // a holder does the waiting
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
	return w.look(ctx)
}

func (w *pathWatcher) look(ctx context.Context) (events []Event, err error) {
	if w.Holder != nil {
		if events, w.shared, err = w.Holder(ctx, w.cursor); w.shared {
			w.read, w.refused = "", 0
			return events, err
		}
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
	if !errors.Is(err, ErrLocked) {
		w.refused = 0
		return events, err
	}
	w.refused++
	patience := 1
	if w.Holder != nil {
		patience = 10 // the writer may be about to share the database, or be closing it
	}
	if w.refused == patience && w.InUse != nil {
		w.InUse()
	}
	return nil, nil
}
