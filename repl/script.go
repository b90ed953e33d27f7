package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
)

// ErrQuit is what running .quit gives.
var ErrQuit = errors.New("quit")

// Run runs statements and dot commands, up to the first error.
func (s *Shell) Run(ctx context.Context, text string) error {
	return s.script(ctx, "", strings.NewReader(text))
}

// RunFile is [Shell.Run] for the text of a file, or with "-" of standard input.
func (s *Shell) RunFile(ctx context.Context, path string) error {
	if path == "-" {
		stdin, err := s.takeStdin()
		if err != nil {
			return err
		}
		return s.script(ctx, "", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.script(ctx, path, file)
}

func (s *Shell) takeStdin() (io.Reader, error) {
	stdin := s.stdin
	if stdin == nil {
		return nil, errors.New("standard input is already in use; name a file")
	}
	s.stdin = nil
	return stdin, nil
}

func (s *Shell) script(ctx context.Context, name string, text io.Reader) error {
	const deepest = 20
	s.scripts++
	if s.scripts > deepest {
		s.scripts--
		return diag.New(diag.Limit, "", "scripts are more than %d deep; does one .read itself?", deepest)
	}
	defer func() { s.scripts-- }()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()

	var sp splitter
	lines := bufio.NewScanner(transform.NewReader(interruptible(ctx, text), encoding.BOMOverride(transform.Nop)))
	lines.Buffer(nil, query.MaxStatementBytes)
	for lines.Scan() && lines.Err() == nil && sp.pending.Len() <= query.MaxStatementBytes {
		if err := s.runPieces(ctx, name, sp.add(lines.Text())); err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong) || sp.pending.Len() > query.MaxStatementBytes:
		return diag.New(diag.Limit, "", "a line or a statement may have at most %d MiB", query.MaxStatementBytes>>20).
			At(diag.Position{File: name, Line: sp.line + 1, Column: 1})
	case err != nil:
		return err
	}
	return s.runPieces(ctx, name, sp.finish())
}

// interruptible returns a reader that fails once ctx is done, even while it waits for input.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(errInterrupted) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func (s *Shell) runPieces(ctx context.Context, file string, pieces []piece) error {
	for _, p := range pieces {
		var command Command = statement(p.text)
		var err error
		if strings.HasPrefix(p.text, ".") {
			command, err = parseCommand(p.text)
		}
		if err == nil {
			s.place = diag.Position{File: file, Line: p.line}
			err = s.timed(ctx, command)
		}
		if err != nil {
			return locate(err, file, p.line)
		}
	}
	return nil
}

// locate makes an error's position count from the start of the script rather than of the piece.
func locate(err error, file string, line int) error {
	known, ok := errors.AsType[*cgdb.Error](err)
	switch {
	case errors.Is(err, ErrQuit), errors.Is(err, errInterrupted), ok && known.Position.File != "":
		return err
	case ok && known.Position.Line > 0:
		moved := *known
		moved.Position.File = file
		moved.Position.Line += line - 1
		return &moved
	case file != "":
		return fmt.Errorf("%s:%d: %w", file, line, err)
	case line > 1:
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// locateNotice is locate for a notice, which may start with a place in the statement being run.
func (s *Shell) locateNotice(notice string) string {
	var at diag.Position
	if _, err := fmt.Sscanf(notice, "line %d, column %d:", &at.Line, &at.Column); err != nil {
		return notice
	}
	moved := diag.Position{File: s.place.File, Line: at.Line + max(s.place.Line, 1) - 1, Column: at.Column}
	return moved.Prefix() + strings.TrimPrefix(notice, at.Prefix())
}
