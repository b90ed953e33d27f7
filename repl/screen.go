package repl

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mattn/go-runewidth"
	"github.com/cgdb/cgdb/internal/diag"
)

// screen is an output stream, and what it can show.
type screen struct {
	*os.File
	terminal bool
	escapes  bool // it obeys escape sequences
	colour   bool
}

func newScreen(file *os.File) screen {
	s := screen{File: file, terminal: isTerminal(file)}
	s.escapes = s.terminal && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	s.colour = s.escapes && os.Getenv("NO_COLOR") == ""
	return s
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// width returns the terminal's columns, or 0 if there is no limit.
func (s screen) width() int {
	if !s.terminal {
		return 0
	}
	columns, _, _ := term.GetSize(int(s.Fd()))
	return columns
}

// style is the number of a terminal's graphic rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	yellow style = "33"
	cyan   style = "36"
)

func (s screen) paint(how style, text string) string {
	if !s.colour || how == plain {
		return text
	}
	return "\x1b[" + string(how) + "m" + text + "\x1b[0m"
}

// Report prints an error on standard error.
func Report(err error) {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	log := newScreen(os.Stderr)
	fmt.Fprintln(log, log.paint(red, "error:"), strings.Join(lines, "\n"))
}

// wrap breaks text at spaces into lines of at most width, or with 0 leaves it.
func wrap(text string, width int) string {
	if width == 0 {
		return text
	}
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && runewidth.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
