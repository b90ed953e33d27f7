package repl

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/peterh/liner"
)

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
	entry = oneLine(entry)
	if e.liner != nil && entry != "" {
		e.liner.AppendHistory(entry)
		e.history.add(entry)
	}
}

func (e *editor) close() {
	if e.liner != nil {
		_ = e.liner.Close()
	}
}
