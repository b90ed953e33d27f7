package repl

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

// A mistyped name must not become an empty database. So where there is none, a temporary one stands in until a
// command writes, and a command that reads is an error.

// vacant reports whether opening dir would make a database.
func vacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0
}

// open opens the database, or a temporary one in its place.
func (s *Shell) open() (err error) {
	s.standIn = s.dir != "" && vacant(s.dir)
	if s.dir == "" || s.standIn {
		s.db, err = cgdb.OpenTemporary(s.dbOptions...)
	} else {
		s.db, err = cgdb.Open(s.dir, s.dbOptions...)
	}
	if err == nil {
		s.session = s.db.Session()
	}
	return err
}

// prepare makes sure that the command has the database that it needs.
func (s *Shell) prepare(ctx context.Context, c Command) error {
	if !s.standIn {
		return nil
	}
	access, err := s.accessOf(c)
	switch {
	case err != nil || !access.Reads && !access.Writes:
		return err
	case !access.Writes && vacant(s.dir):
		return diag.New(diag.Format, "", "there is no database at %s", s.dir).
			WithHint("check the name; an import or a statement that writes makes a new one")
	}
	return s.replaceStandIn(ctx)
}

func (s *Shell) accessOf(c Command) (cgdb.Access, error) {
	switch c := c.(type) {
	case statement:
		return s.session.Access(string(c))
	case *Import, *loadExample:
		return cgdb.Access{Writes: true}, nil
	case *help, *read, *quit, *setFormat, *setRows, *setParam, *setTimer:
		return cgdb.Access{}, nil
	}
	return cgdb.Access{Reads: true}, nil
}

// replaceStandIn opens the real database, making it if need be. A transaction that is open has done nothing yet,
// and moves there.
func (s *Shell) replaceStandIn(ctx context.Context) error {
	var made *newDatabase
	if vacant(s.dir) {
		made = &newDatabase{absentDirs: absentDirs(s.dir)}
	}
	db, err := cgdb.Open(s.dir, s.dbOptions...)
	if err != nil {
		if made != nil {
			_ = made.removeDirs() // the error to report is the first
		}
		return err
	}
	standIn, inTransaction := s.db, s.session.InTransaction()
	s.db, s.session, s.standIn, s.unwritten = db, db.Session(), false, made
	if inTransaction {
		_, err = s.session.Exec(ctx, "BEGIN", nil)
	}
	return cmp.Or(err, standIn.Close())
}

// newDatabase is what must be undone if the write for which a database was made fails.
type newDatabase struct{ absentDirs []string }

func (n *newDatabase) removeDirs() (err error) {
	for _, dir := range n.absentDirs {
		err = cmp.Or(err, os.Remove(dir))
	}
	return err
}

// absentDirs lists dir and its parents, as far as they do not exist.
func absentDirs(dir string) (absent []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		absent = append(absent, dir)
	}
	return absent
}

// keepDatabase is called once a command has succeeded. Outside a transaction, what it wrote stands.
func (s *Shell) keepDatabase() {
	if !s.session.InTransaction() {
		s.unwritten = nil
	}
}

// closeDatabase closes the database, and removes it if it is new and no write was committed.
func (s *Shell) closeDatabase() error {
	if s.unwritten == nil {
		return s.db.Close()
	}
	schema, err := s.db.Schema(context.Background())
	if err != nil || schema.Nodes > 0 { // another program may have made it first
		return s.db.Close()
	}
	// The files go while they are still locked, so that no other program can have put anything in them.
	entries, err := os.ReadDir(s.dir)
	var inUse []string // Windows keeps those that are open
	for _, entry := range entries {
		path := filepath.Join(s.dir, entry.Name())
		if os.RemoveAll(path) != nil {
			inUse = append(inUse, path)
		}
	}
	_ = s.db.Close() // it has nothing to save
	for _, path := range inUse {
		err = cmp.Or(err, os.RemoveAll(path))
	}
	return cmp.Or(err, s.unwritten.removeDirs())
}
