// Package repl is the shell, and the part of the command line that it shares.
//
// A [Shell] takes text from a script (script.go) or a terminal (interact.go, editor.go), and cuts it into statements
// and dot commands (splitter.go). commands.go lists those; the ones in files.go and maintenance.go are also subcommands.
// database.go opens the database, new_database.go decides when to make one, and client.go hides which process holds it.
// Results go to standard output as a table (table.go), CSV or JSON lines (formats.go), or Parquet or Arrow (binary.go).
// Everything else goes to standard error: progress, what a write changed, notices and errors.
//
// The package is not a stable API.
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
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

// Options are a shell's first settings. Dot commands change them.
type Options struct {
	Format string // one of [Formats]; by default "table"
	Params cgdb.Params
	Raw    bool // write CSV text exactly, with no guard against spreadsheet formulas
	Timer  bool // report the time of each statement and command

	ReadOnly bool
	Memory   int64         // 0 is the default, or the holder's
	Timeout  time.Duration // 0 is none, or the holder's
}

// Shell runs statements and dot commands on one database, with the process's standard streams.
type Shell struct {
	options  Options
	out, log screen
	progress *progress
	maxRows  int           // the most rows of a table to show; 0 shows all
	printed  string        // the format of the last rows that went to standard output
	stdin    io.Reader     // nil while it is where the commands come from
	scripts  int           // how many scripts are being read, one inside another
	place    diag.Position // where the running statement starts in its script

	dir         string
	db          database
	departed    database     // the connection to a holder that has gone, while db is open in its absence
	begin       statement    // that which opened the transaction, if there is one
	placeholder bool         // db is a temporary one, as dir holds no database yet
	unwritten   *newDatabase // not nil from the making of the database until its first commit
}

// Open opens the database in dir for a shell, or reaches it through the process that shares it. With an empty dir it
// makes a temporary one. If dir holds no database, the first command that writes makes it.
func Open(dir string, o Options) (*Shell, error) {
	s := &Shell{options: o, dir: dir, out: newScreen(os.Stdout), log: newScreen(os.Stderr), stdin: os.Stdin}
	s.options.Format = cmp.Or(o.Format, tableFormat)
	s.options.Params = cgdb.Params{}
	maps.Copy(s.options.Params, o.Params)
	if s.out.terminal {
		s.maxRows = terminalRows
	}
	s.progress = &progress{screen: s.log}
	if err := s.open(); err != nil {
		return nil, err
	}
	return s, nil
}

// Close closes the database. A transaction that is still open is rolled back, which is an error.
func (s *Shell) Close() (err error) {
	if s.db.InTransaction() {
		err = errors.New("the transaction was rolled back, as no COMMIT ended it")
	}
	return cmp.Or(s.closeDatabase(), err)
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
	err := s.prepare(ctx, c)
	if err == nil {
		err = c.run(ctx, s)
	}
	s.progress.stop()
	if err == nil {
		s.keepDatabase()
	}
	if err != nil && ctx.Err() != nil {
		return interruption(err)
	}
	if err == nil && timer && s.options.Timer {
		s.note(dim, fmt.Sprintf("time: %.3f ms", time.Since(start).Seconds()*1000))
	}
	return err
}

var errInterrupted = errors.New("interrupted")

// interruption stands for the error of a command that was cancelled, unless that tells what had been committed.
func interruption(err error) error {
	known, ours := errors.AsType[*cgdb.Error](err)
	if ours && known.Detail == diag.PartlyCommitted {
		return err
	}
	return errInterrupted
}

// statement is a statement of the query language, as a command.
type statement string

func (text statement) run(ctx context.Context, s *Shell) error {
	if err := s.checkOutput(string(text)); err != nil {
		return err
	}
	if !s.db.InTransaction() {
		s.begin = text
	}
	rows, err := s.db.Query(ctx, string(text), s.options.Params)
	if err != nil {
		return err
	}
	s.keepDatabase() // even if the rows cannot be printed
	w := bufio.NewWriterSize(results{s}, 16<<10)
	if len(rows.Columns()) > 0 {
		err = s.print(ctx, w, rows)
	}
	err = cmp.Or(err, w.Flush(), rows.Close())
	s.note(plain, rows.Result().String()) // a write stands, even if its rows were not all printed
	for _, notice := range rows.Result().Notices {
		s.note(yellow, "note: "+s.locateNotice(notice))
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
	if s.db.InTransaction() {
		return errors.New("this command cannot run inside a transaction; COMMIT or ROLLBACK first")
	}
	return nil
}
