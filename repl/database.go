package repl

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

// A mistyped name must not become an empty database. So where there is none, a temporary one stands in until a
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

// Patience is how long a command waits for a database that is in use and not shared.
const Patience = time.Second

// open opens the database, or a temporary one in its place.
func (s *Shell) open() (err error) {
	s.standIn = s.dir != "" && vacant(s.dir)
	if s.dir == "" || s.standIn {
		s.db, err = hold("", s.sessionOptions())
	} else {
		s.db, err = s.reach()
	}
	return err
}

func (s *Shell) sessionOptions() client.Options {
	return client.Options{ReadOnly: s.options.ReadOnly, Memory: s.options.Memory, Timeout: s.options.Timeout, Progress: s.progress.report}
}

// reach connects to the process that shares the database, or else opens it.
func (s *Shell) reach() (db database, err error) {
	conn, err := client.Reach(s.dir, s.sessionOptions(), Patience, func() (err error) {
		db, err = hold(s.dir, s.sessionOptions())
		return err
	})
	if conn != nil {
		db = shared{conn}
	}
	return db, err
}

// share lets other processes use a database that the shell holds, since it may do so for hours. Readers need no help.
func (s *Shell) share() {
	own, holds := s.db.(*held)
	if !holds || s.dir == "" || s.options.ReadOnly {
		return
	}
	var err error
	if own.server, err = server.Start(own.db, server.Options{}); err != nil {
		s.note(yellow, "note: "+diag.Printable(err.Error()))
	}
}

// reconnect finds the database again if its holder has gone, but not before the user has ended the transaction that
// went with it. If there is no other holder the shell opens the database, until [Shell.handBack].
func (s *Shell) reconnect(ctx context.Context) error {
	if s.db.InTransaction() {
		return nil
	}
	if err := s.db.Ping(ctx); !errors.Is(err, sql.ErrConnDone) {
		return err
	}
	if err := RequireDatabase(s.dir); err != nil {
		return err
	}
	db, err := s.reach()
	if err != nil {
		return err
	}
	if _, holds := db.(*held); holds {
		s.departed = s.db
	}
	s.db = db
	return nil
}

// handBack closes a database that the shell opened in its holder's absence, so that the holder can start again.
func (s *Shell) handBack() error {
	if s.departed == nil || s.db.InTransaction() {
		return nil
	}
	borrowed := s.db
	s.db, s.departed = s.departed, nil
	return borrowed.Close()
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
	case !access.Writes:
		if err := RequireDatabase(s.dir); err != nil {
			return err
		}
	}
	return s.replaceStandIn(ctx)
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

// replaceStandIn opens the real database, making it if need be. A transaction that is open has done nothing yet,
// and moves there.
func (s *Shell) replaceStandIn(ctx context.Context) error {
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
	standIn, inTransaction := s.db, s.db.InTransaction()
	if _, holds := db.(*held); !holds { // another program made it first
		made = nil
	}
	s.db, s.standIn, s.unwritten = db, false, made
	if inTransaction {
		err = s.begin.run(ctx, s)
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
