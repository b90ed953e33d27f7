package repl

import (
	"bufio"
	"cmp"
	"context"
	"strconv"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/spreadsheet"
)

const (
	tableFormat   = "table"
	recordsFormat = "records"
	csvFormat     = "csv"
	jsonlFormat   = "jsonl"
	parquetFormat = "parquet"
	arrowFormat   = "arrow"
)

// Formats lists the ways to print results.
func Formats() []string {
	return []string{tableFormat, recordsFormat, csvFormat, jsonlFormat, parquetFormat, arrowFormat}
}

// source is the rows of a statement.
type source interface {
	Columns() []string
	Next() bool
	Values() ([]any, error)
	Err() error
}

func (s *Shell) print(ctx context.Context, w *bufio.Writer, rows source) error {
	s.printed = s.options.Format
	switch s.options.Format {
	case parquetFormat, arrowFormat:
		return s.printBinary(ctx, w, rows)
	case csvFormat:
		return s.printCSV(ctx, w, rows)
	case jsonlFormat:
		return printJSONL(ctx, w, rows)
	}
	t := table{w: w, screen: s.out, width: s.out.width(), maxRows: s.maxRows, records: s.options.Format == recordsFormat}
	return t.print(ctx, rows)
}

func eachRow(ctx context.Context, rows source, do func(values []any) error) error {
	for rows.Next() {
		values, err := rows.Values()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := do(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *Shell) printCSV(ctx context.Context, w *bufio.Writer, rows source) error {
	write := func(values []any) error {
		line := w.AvailableBuffer()
		for i, v := range values {
			field := s.csvField(v)
			if s.out.terminal {
				field = diag.Printable(field)
			}
			if i > 0 {
				line = append(line, ',')
			}
			line = spreadsheet.AppendCell(line, field)
		}
		if len(line) == 0 {
			line = append(line, `""`...) // readers skip an empty line
		}
		_, err := w.Write(append(line, '\n'))
		return err
	}
	var header []any
	for _, name := range rows.Columns() {
		header = append(header, name)
	}
	return cmp.Or(write(header), eachRow(ctx, rows, write))
}

func (s *Shell) csvField(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		if s.options.Raw {
			return v
		}
		return spreadsheet.Guard(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case bool, float64:
		return cgdb.Format(v)
	}
	if text, isTemporal := cgdb.FormatTemporal(v); isTemporal {
		return text
	}
	return string(appendJSON(nil, v))
}

func printJSONL(ctx context.Context, w *bufio.Writer, rows source) error {
	var keys [][]byte
	for _, name := range rows.Columns() {
		keys = append(keys, append(appendJSON(nil, name), ':'))
	}
	return eachRow(ctx, rows, func(values []any) error {
		line := append(w.AvailableBuffer(), '{')
		for i, v := range values {
			line = append(appendJSON(append(line, keys[i]...), v), ',')
		}
		_, err := w.Write(append(line[:len(line)-1], "}\n"...))
		return err
	})
}
