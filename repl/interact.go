package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/peterh/liner"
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
			if fmt.Fprintln(s.log); sp.pending.Len() > 0 {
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
		if entry += line + "\n"; sp.pending.Len() == 0 {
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
	for i := range pieces {
		pieces[i].line = 1
	}
	return s.runPieces(ctx, "", pieces)
}

func (s *Shell) prompt(sp *splitter) string {
	first := "cgdb> "
	if s.session.InTransaction() {
		first = "cgdb*> "
	}
	if sp.pending.Len() > 0 {
		return fmt.Sprintf("%*s", len(first), "...> ")
	}
	return first
}

// editor reads lines from a terminal: with liner where that can draw, and otherwise as the terminal gives them.
type editor struct {
	liner   *liner.State
	plain   *bufio.Reader
	history history
}

func (s *Shell) newEditor(sp *splitter) (*editor, error) {
	if !s.out.terminal || !liner.TerminalSupported() || s.out.width() == 0 {
		return &editor{plain: bufio.NewReader(os.Stdin)}, nil
	}
	if runtime.GOOS != "windows" { // there liner reads the console, not standard input
		keys, marked, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		terminal := os.Stdin
		go markPastes(marked, terminal)
		os.Stdin = keys // liner reads whatever this is when it starts, and has no other way to be told
		defer func() { os.Stdin = terminal }()
	}
	e := &editor{liner: liner.NewLiner(), history: findHistory()}
	e.liner.SetCtrlCAborts(true)
	e.liner.SetMultiLineMode(true)
	e.liner.SetTabCompletionStyle(liner.TabPrints)
	e.liner.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		head, choices := s.complete(sp.pending.String(), string(runes[:cursor]))
		return head, choices, string(runes[cursor:])
	})
	for _, entry := range e.history.load() {
		e.liner.AppendHistory(entry)
	}
	return e, nil
}

func (e *editor) read(ctx context.Context, prompt string) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		if e.liner != nil {
			line, err = e.liner.Prompt(prompt)
		} else {
			fmt.Fprint(os.Stderr, prompt)
			line, err = e.plain.ReadString('\n')
		}
		done <- cmp.Or(ctx.Err(), err)
	}()
	select {
	case err := <-done:
		return strings.ReplaceAll(strings.TrimRight(line, "\r\n"), pasteMark, ""), err
	case <-ctx.Done():
		return "", errInterrupted
	}
}

func (e *editor) remember(entry string) {
	if entry = oneLine(entry); e.liner != nil && entry != "" {
		e.liner.AppendHistory(entry)
		e.history.add(entry)
	}
}

func (e *editor) close() {
	if e.liner != nil {
		_ = e.liner.Close()
	}
}
