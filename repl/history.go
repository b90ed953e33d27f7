package repl

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/peterh/liner"

	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/query"
)

// history is the path of a file with one quoted entry a line, or empty for none. liner's own format would split
// and drop entries. Trouble with the file is never worth stopping the shell for.
type history string

func findHistory() history {
	if path, set := os.LookupEnv("CGDB_HISTORY"); set {
		return history(path)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return history(filepath.Join(home, ".cgdb_history"))
}

// load returns the latest entries, and drops the older ones from the file once they are as many.
func (h history) load() (entries []string) {
	text, _ := os.ReadFile(string(h))
	for line := range strings.Lines(string(text)) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			entries = append(entries, entry)
		}
	}
	old := max(len(entries)-liner.HistoryLimit, 0)
	entries = entries[old:]
	if old >= liner.HistoryLimit {
		_ = wholefile.Write(string(h), func(w io.Writer) error { return writeEntries(w, entries...) })
	}
	return entries
}

// add appends at once, so that shells which run side by side, or are killed, lose nothing.
func (h history) add(entry string) {
	if file, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = writeEntries(file, entry)
		_ = file.Close()
	}
}

func writeEntries(w io.Writer, entries ...string) error {
	for _, entry := range entries {
		if _, err := fmt.Fprintf(w, "%q\n", entry); err != nil {
			return err
		}
	}
	return nil
}

// oneLine respells lines as one that means the same, since liner edits only one.
func oneLine(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "\n") {
		return text
	}
	var line strings.Builder
	end := 0
	for token := range query.Tokens(text) {
		if token.Offset > end {
			line.WriteString(" ")
		}
		end = token.Offset + len(token.Text)
		switch comment, toLineEnd := strings.CutPrefix(token.Text, "//"); {
		case toLineEnd:
			line.WriteString("/* " + strings.ReplaceAll(strings.TrimSpace(comment), "*/", "* /") + " */")
		case token.Kind == query.Comment:
			line.WriteString(strings.ReplaceAll(token.Text, "\n", " "))
		case token.Kind == query.QuotedName:
			line.WriteString(token.Text)
		default:
			line.WriteString(strings.ReplaceAll(token.Text, "\n", `\n`))
		}
	}
	return line.String()
}
