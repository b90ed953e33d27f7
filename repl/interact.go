package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/peterh/liner"
	"github.com/cgdb/cgdb/internal/diag"
)

// Interact reads from the terminal until the user leaves. Without a terminal, it runs standard input as a script.
func (s *Shell) Interact(ctx context.Context, version string) error {
	if !isTerminal(os.Stdin) {
		return s.RunFile(ctx, "-")
	}
	s.stdin = nil
	// A signal that ended the process would leave the terminal without its echo.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGTERM)
	defer stop()
	strays := make(chan os.Signal, 1)
	signal.Notify(strays, os.Interrupt)
	defer signal.Stop(strays)

	if s.placeholder {
		if err := s.replacePlaceholder(ctx); err != nil {
			return err
		}
		s.keepDatabase()
		s.note(yellow, "note: there was no database at "+diag.Printable(s.dir)+", so this is a new, empty one")
	}
	s.share()
	var sp splitter
	editor, err := s.newEditor(&sp)
	if err != nil {
		return err
	}
	defer editor.close()
	if s.out.terminal {
		if err := s.greet(ctx, version); err != nil {
			return err
		}
	}
	var entry string // what has been typed since the last first prompt
	for {
		line, err := editor.read(ctx, s.prompt(&sp))
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			editor.remember(entry)
			sp, entry = splitter{}, ""
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(s.log)
			if sp.pending.Len() > 0 {
				s.note(yellow, "note: the last statement was not run, as it had no semicolon")
			}
			return nil
		case err != nil:
			return err
		}
		if word := strings.ToLower(strings.Trim(line, " ;")); entry == "" && slices.Contains([]string{"help", "quit", "exit"}, word) {
			line = "." + word
		}
		pieces := sp.add(line)
		entry += line + "\n"
		if sp.pending.Len() == 0 {
			editor.remember(entry)
			sp, entry = splitter{}, ""
		}
		if err := s.runTyped(ctx, pieces); errors.Is(err, ErrQuit) {
			return nil
		} else if err != nil {
			Report(err)
		}
	}
}

func (s *Shell) runTyped(ctx context.Context, pieces []piece) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if len(pieces) > 0 && !isQuit(pieces[0]) {
		if err := s.reconnect(ctx); err != nil {
			return err
		}
	}
	for i := range pieces {
		pieces[i].line = 1
	}
	err := s.runPieces(ctx, "", pieces)
	return cmp.Or(err, s.handBack())
}

func isQuit(p piece) bool {
	d, found := findDot(p.text)
	return found && d.name == "quit"
}

func (s *Shell) prompt(sp *splitter) string {
	first := "cgdb> "
	if s.db.InTransaction() {
		first = "cgdb*> "
	}
	if sp.pending.Len() > 0 {
		return fmt.Sprintf("%*s", len(first), "...> ")
	}
	return first
}

func (s *Shell) greet(ctx context.Context, version string) error {
	schema, err := s.db.Schema(ctx)
	if err != nil {
		return err
	}
	p := page{screen: s.out, width: cmp.Or(s.out.width(), 80)}
	where := "a temporary database, which is gone when you leave"
	if s.dir != "" {
		where = diag.Printable(s.dir) + ": " + describe(schema)
	}
	if _, isShared := s.db.(shared); isShared {
		where += ", shared by another program"
	}
	p.paragraph("cgdb " + version + " on " + where + ".")
	p.paragraph("End a statement with a semicolon. Type .help for help and .quit to leave.")
	if schema.Nodes == 0 {
		p.section("It is empty. Three things to try:", []entry{
			{".example", "load an example graph (or .import FILE)"},
			{"CALL louvain.write('community');", "find its communities and store them"},
			{".draw communities.html community", "draw them"},
		})
	}
	_, err = fmt.Fprintln(s.out, p.text.String())
	return err
}
