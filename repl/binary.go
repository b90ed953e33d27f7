package repl

import (
	"context"
	"io"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/result"
)

func isBinary(format string) bool { return format == parquetFormat || format == arrowFormat }

// checkOutput stops a statement, before it runs, if its rows could not be read from standard output.
// A Parquet file or an Arrow stream holds one table, and nothing may stand before or after it.
func (s *Shell) checkOutput(text string) error {
	format := s.options.Format
	if !isBinary(format) && !isBinary(s.printed) {
		return nil
	}
	access, err := s.db.Access(text)
	switch {
	case err != nil || !access.Returns:
		return err
	case s.out.terminal:
		return diag.New(diag.Argument, "", "the format %s is binary, and standard output is a terminal", format).
			WithHint(`send it to a file or a program, as in: cgdb DB --format %s -c "..." > rows.%[1]s`, format)
	case s.printed == "":
		return nil
	case isBinary(s.printed):
		format = s.printed
	}
	return diag.New(diag.Argument, "", "the format %s holds the rows of one statement, and an earlier one has printed its own", format).
		WithHint("run each statement that gives rows in a command of its own")
}

// printBinary writes nothing if the statement fails, since a stream that is cut short may look whole.
func (s *Shell) printBinary(ctx context.Context, w io.Writer, rows source) error {
	t := result.NewTable(rows.Columns())
	defer t.Close()
	if err := eachRow(ctx, rows, t.Add); err != nil {
		return err
	}
	for _, note := range t.Notes() {
		s.note(yellow, "note: "+diag.Printable(note))
	}
	if s.options.Format == arrowFormat {
		return t.WriteArrow(ctx, w)
	}
	return t.WriteParquet(ctx, w)
}
