package repl

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/query"
)

// piece is a statement or a dot command, and the line on which it starts.
type piece struct {
	text string
	line int
}

// splitter gathers lines into pieces.
type splitter struct {
	pending strings.Builder // an unfinished statement
	line    int             // lines before it
	scanned int             // bytes of it that are whole tokens and no semicolon
}

// dotCommand ends at a line's end or a semicolon. A quote opens only where a word starts, so that o'brien.csv is a name.
var dotCommand = regexp.MustCompile(`^\.(?:\B"(?:\\.|[^"\n])*"|\B'[^'\n]*'|[^;\n])*`)

// add takes a line without its ending, and returns the pieces that it completes.
func (sp *splitter) add(line string) (pieces []piece) {
	unfinished := sp.pending.Len() > 0
	sp.pending.WriteString(line + "\n")
	rest := sp.pending.String()
	// A long statement must not be scanned again for each line.
	if unfinished && !strings.Contains(line, ";") && !strings.Contains(line, "*/") {
		return nil
	}
	if _, _, ends := query.Cut(rest[sp.scanned:]); sp.scanned > 0 && !ends {
		sp.markScanned()
		return nil
	}
	for {
		start := query.Start(rest)
		p, skipped := piece{text: dotCommand.FindString(rest[start:])}, rest[:start]
		if p.text == "" && start < len(rest) {
			var found bool
			if p.text, _, found = query.Cut(rest[start:]); !found {
				break
			}
		}
		p.line = sp.line + strings.Count(skipped, "\n") + 1
		end := min(start+len(p.text)+1, len(rest))
		sp.line += strings.Count(rest[:end], "\n")
		if p.text != "" {
			pieces = append(pieces, p)
		}
		rest = rest[end:]
		if rest == "" {
			break
		}
	}
	if len(rest) < sp.pending.Len() {
		sp.pending.Reset()
		sp.pending.WriteString(rest)
		sp.scanned = 0
	}
	sp.markScanned()
	return pieces
}

func (sp *splitter) markScanned() {
	if text := sp.pending.String(); !query.Unclosed(text[sp.scanned:]) {
		sp.scanned = len(text)
	}
}

// finish returns the last statement, which needs no semicolon.
func (sp *splitter) finish() []piece {
	rest := sp.pending.String()
	sp.pending.Reset()
	if start := query.Start(rest); start < len(rest) {
		return []piece{{strings.TrimRightFunc(rest[start:], unicode.IsSpace), sp.line + strings.Count(rest[:start], "\n") + 1}}
	}
	return nil
}
