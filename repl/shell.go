// Package repl is the shell, and the part of the command line that it shares.
//
// A [Shell] takes text from a script (script.go) or a terminal (interact.go, editor.go), and cuts it into statements
// and dot commands (splitter.go). commands.go lists those; the ones in files.go and care.go are also subcommands.
// Results go to standard output as a table (table.go), CSV or JSON lines (formats.go).
// Everything else goes to standard error: progress, what a write changed, notices and errors.
package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/cgdb/cgdb"
)

// Options are a shell's first settings. Dot commands change them.
type Options struct {
	Format string // one of [Formats]; by default "table"
	Params cgdb.Params
	Raw    bool // write CSV text exactly, with no guard against spreadsheet formulas
	Timer  bool // report the time of each statement and command
}

// Shell runs statements and dot commands on one database, with the process's standard streams.
type Shell struct {
	options  Options
	db       *cgdb.DB
	dir      string
	session  *cgdb.Session
	out, log screen
	progress *progress
	maxRows  int       // the most rows of a table to show; 0 shows all
	stdin    io.Reader // nil while it is where the commands come from
	scripts  int       // how many scripts are being read, one inside another
}

// Open opens the database in dir for a shell. With an empty dir it makes a temporary one.
func Open(dir string, o Options, dbOptions ...cgdb.Option) (*Shell, error) {
	s := &Shell{options: o, dir: dir, out: newScreen(os.Stdout), log: newScreen(os.Stderr), stdin: os.Stdin}
	s.options.Format = cmp.Or(o.Format, tableFormat)
	s.options.Params = cgdb.Params{}
	maps.Copy(s.options.Params, o.Params)
	if s.out.terminal {
		s.maxRows = terminalRows
	}
	s.progress = &progress{screen: s.log}
	dbOptions = append(dbOptions, cgdb.WithProgress(s.progress.report))
	var err error
	if dir == "" {
		s.db, err = cgdb.OpenTemporary(dbOptions...)
	} else {
		s.db, err = cgdb.Open(dir, dbOptions...)
	}
	if err != nil {
		return nil, err
	}
	s.session = s.db.Session()
	return s, nil
}

// Close closes the database. A transaction that is still open is rolled back, which is an error.
func (s *Shell) Close() (err error) {
	if s.session.InTransaction() {
		err = errors.New("the transaction was rolled back, as no COMMIT ended it")
	}
	s.session.Close()
	return cmp.Or(s.db.Close(), err)
}

// Discard is Close for a database that was made for a command that then failed: if it holds nothing, it is removed.
func (s *Shell) Discard() {
	gone := fmt.Sprintf("%s.discarded-%d", filepath.Clean(s.dir), os.Getpid())
	schema, err := s.db.Schema(context.Background())
	// It is moved away while still locked, so that no other program can have put anything in it.
	moved := err == nil && schema.Nodes == 0 && os.Rename(s.dir, gone) == nil
	if _ = s.Close(); moved { // the command's own error is the one to report
		_ = os.RemoveAll(gone)
	}
}

// Command is what a dot command or a subcommand does, once its arguments are known.
type Command interface {
	run(ctx context.Context, s *Shell) error
}

// Do runs a command. Meanwhile Ctrl-C cancels the command rather than the process, and long work shows its progress.
func (s *Shell) Do(ctx context.Context, c Command) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	return s.timed(ctx, c)
}

func (s *Shell) timed(ctx context.Context, c Command) error {
	start, timer := time.Now(), s.options.Timer
	s.progress.start()
	err := c.run(ctx, s)
	s.progress.stop()
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	if err == nil && timer && s.options.Timer {
		s.note(dim, fmt.Sprintf("time: %.3f ms", time.Since(start).Seconds()*1000))
	}
	return err
}

var errInterrupted = errors.New("interrupted")

// statement is a statement of the query language, as a command.
type statement string

func (text statement) run(ctx context.Context, s *Shell) error {
	rows, err := s.session.Query(ctx, string(text), s.options.Params)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(results{s}, 16<<10)
	if len(rows.Columns()) > 0 {
		err = s.print(ctx, w, rows)
	}
	err = cmp.Or(err, w.Flush(), rows.Close())
	s.note(plain, rows.Result().String()) // a write stands, even if its rows were not all printed
	for _, notice := range rows.Result().Notices {
		s.note(yellow, "note: "+notice)
	}
	return err
}

// results is standard output. Writing to it takes the progress bar off the screen.
type results struct{ s *Shell }

func (r results) Write(text []byte) (int, error) {
	r.s.progress.stop()
	return r.s.out.Write(text)
}

// note prints a line, unless it is empty, on standard error.
func (s *Shell) note(how style, line string) {
	if line != "" {
		s.progress.stop()
		fmt.Fprintln(s.log, s.log.paint(how, line))
	}
}

// outsideTransaction guards the commands that work on the latest commit. Inside a transaction they would miss its
// writes, or wait for it for ever.
func (s *Shell) outsideTransaction() error {
	if s.session.InTransaction() {
		return errors.New("this command cannot run inside a transaction; COMMIT or ROLLBACK first")
	}
	return nil
}
