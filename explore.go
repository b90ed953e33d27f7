package cgdb

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/cgdb/cgdb/exec/picture"
	"github.com/cgdb/cgdb/storage"
)

// Explorer answers the questions of a served page, from a copy of one clustering and its graph that it keeps between
// them. The zero value is ready, for one goroutine at a time. It is for packages server and explorer, and not part of
// the stable API.
type Explorer struct{ explorer picture.Explorer }

// Question is one that an [Explorer] answers.
type Question struct {
	Name    string
	Params  map[string]string
	Options DrawOptions // the same in all the questions to one explorer
}

// Ask writes the answer to w. It reads the latest commit, if anything.
func (e *Explorer) Ask(ctx context.Context, s *Session, q Question, w io.Writer) error {
	state := fmt.Sprint(storage.Stamp(s.db.dir), s.db.store.Stats().Commits)
	return s.db.guard(ctx, func(ctx context.Context) error {
		return e.answer(ctx, picture.Database{State: state, Read: s.db.readToExplore}, q, w)
	})
}

// AskPath is Ask for a database that other processes write. It opens that only if it must read, and as [WatchPath] does.
func (e *Explorer) AskPath(ctx context.Context, dir string, q Question, w io.Writer, options ...Option) (err error) {
	defer survivePanic(&err)
	visit := func(ctx context.Context, do picture.Reader) error {
		return storage.Visit(dir, func() error {
			db, err := Open(dir, append([]Option{ReadOnly()}, options...)...)
			if err != nil {
				return err
			}
			err = db.readToExplore(ctx, do)
			return cmp.Or(err, db.Close())
		})
	}
	return e.answer(ctx, picture.Database{State: storage.Stamp(dir), Read: visit}, q, w)
}

// Close gives the memory of the copy back to the budget. The explorer is then as good as new.
func (e *Explorer) Close() { e.explorer.Close() }

func (e *Explorer) answer(ctx context.Context, db picture.Database, q Question, w io.Writer) error {
	return e.explorer.Answer(ctx, db, picture.Question{Name: q.Name, Params: q.Params, Options: picture.Options(q.Options)}, w)
}

func (db *DB) readToExplore(ctx context.Context, do picture.Reader) error {
	return db.read(ctx, func(ctx context.Context, tx *storage.Tx) error {
		return do(ctx, db.pictureSource(tx), db.budget.Start(db.memory))
	})
}
