package repl

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

// Patience is how long a command waits for a database that is in use and not shared.
const Patience = time.Second

// open opens the database, or a temporary one in its place.
func (s *Shell) open() (err error) {
	s.placeholder = s.dir != "" && vacant(s.dir)
	if s.dir == "" || s.placeholder {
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
