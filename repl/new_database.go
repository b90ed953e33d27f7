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

// A mistyped name must not become an empty database. So where there is none, a temporary one holds its place until a
// command writes, and a command that reads is an error.

// vacant reports whether opening dir would make a database.
func vacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0
}

// RequireDatabase fails if opening dir would make a database.
func RequireDatabase(dir string) error {
	if !vacant(dir) {
		return nil
	}
	return diag.New(diag.Format, "", "there is no database at %s", dir).
		WithHint("check the name; an import or a statement that writes makes a new one")
}

// prepare makes sure that the command has the database that it needs.
func (s *Shell) prepare(ctx context.Context, c Command) error {
	if !s.placeholder {
		return nil
	}
	access, err := s.accessOf(c)
	switch {
	case err != nil || !access.Reads && !access.Writes:
		return err
	case !access.Writes:
		if err := RequireDatabase(s.dir); err != nil {
			return err
		}
	}
	return s.replacePlaceholder(ctx)
}

func (s *Shell) accessOf(c Command) (cgdb.Access, error) {
	switch c := c.(type) {
	case statement:
		return s.db.Access(string(c))
	case *Import, *loadExample:
		return cgdb.Access{Writes: true}, nil
	case *help, *read, *quit, *setFormat, *setRows, *setParam, *setTimer:
		return cgdb.Access{}, nil
	}
	return cgdb.Access{Reads: true}, nil
}

// replacePlaceholder opens the real database, making it if need be. A transaction that is open has done nothing yet,
// and moves there.
func (s *Shell) replacePlaceholder(ctx context.Context) error {
	var made *newDatabase
	if vacant(s.dir) {
		made = &newDatabase{absentDirs: absentDirs(s.dir)}
	}
	db, err := s.reach()
	if err != nil {
		if made != nil {
			_ = made.removeDirs() // the error to report is the first
		}
		return err
	}
	placeholder, inTransaction := s.db, s.db.InTransaction()
	if _, holds := db.(*held); !holds { // another program made it first
		made = nil
	}
	s.db, s.placeholder, s.unwritten = db, false, made
	if inTransaction {
		err = s.begin.run(ctx, s)
	}
	return cmp.Or(err, placeholder.Close())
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
	if !s.db.InTransaction() {
		s.unwritten = nil
	}
}

// closeDatabase closes the database, and removes it if it is new and no write was committed.
func (s *Shell) closeDatabase() error {
	if s.unwritten == nil {
		return s.db.Close()
	}
	schema, err := s.db.(*held).db.Schema(context.Background()) // without the writes of an open transaction
	if err != nil || schema.Nodes > 0 {                         // another program may have made it first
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
