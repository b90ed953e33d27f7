package table

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// OpenArrow starts to read an Arrow stream or file. It is nil unless the program links package arrowstream.
var OpenArrow func(*input.File) (ArrowReader, error)

// ArrowReader gives the rows of Arrow data.
type ArrowReader interface {
	Header() ArrowHeader
	// Read puts up to most rows into the columns that are not nil, from their row first. After the last it returns io.EOF.
	Read(into []*records.Column, first, most int) (rows int, err error)
}

// ArrowHeader is what is known before the rows.
type ArrowHeader struct {
	Names, Notes []string
	Pandas       string // its metadata, if pandas saved the table
}

func (h ArrowHeader) index(rows int) pandasIndex {
	return parsePandasIndex(h.Pandas, int64(rows), func(name string) bool { return slices.Contains(h.Names, name) })
}

// ReadArrow reads a table of nodes or of edges, as [ReadParquet] does.
func ReadArrow(in *input.File) error {
	from, err := OpenArrow(in)
	if err != nil {
		return err
	}
	header := from.Header()
	t := (&ParquetTables{}).find(in, header.Names)
	if t.rows, err = readAll(in, from, t.columns); err != nil || len(t.columns) == 0 && t.rows == 0 {
		return err
	}
	t.index, t.notes = header.index(t.rows), header.Notes
	if t.index.span != nil {
		column := &records.Column{Name: t.index.names[0], Room: in.Graph.Room}
		t.index.span.fill(column, 0, t.rows)
		t.columns = append(t.columns, column)
	}
	return t.AddTo(in)
}

func readAll(in *input.File, from ArrowReader, into []*records.Column) (rows int, err error) {
	const rowsBetweenChecks = 1 << 16
	for in.Context.Err() == nil {
		count, err := from.Read(into, rows, rowsBetweenChecks)
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return 0, err
		}
		rows += count
	}
	return 0, in.Context.Err()
}

// surveyArrow counts the rows, which tells whether the range of a pandas index is this file's.
func (s *Stream) surveyArrow(in *input.File) error {
	from, err := OpenArrow(in)
	if err != nil {
		return err
	}
	rows, err := readAll(in, from, nil)
	if err != nil {
		return err
	}
	header := from.Header()
	index := header.index(rows)
	for _, name := range slices.Concat(header.Names, index.names) {
		s.column(strings.TrimPrefix(name, records.PropertyPrefix))
	}
	s.arrowIndexes = append(s.arrowIndexes, index)
	return s.Emit(newBatch(in, surveying))
}

func (s *Stream) readArrow(in *input.File, partition []value.Field) error {
	from, err := OpenArrow(in)
	if err != nil {
		return err
	}
	names, index := from.Header().Names, s.arrowIndexes[0]
	s.arrowIndexes = s.arrowIndexes[1:]
	for done, most := 0, firstBatchRows; ; {
		columns := make([]*records.Column, len(names))
		for i, name := range names {
			if name = strings.TrimPrefix(name, records.PropertyPrefix); s.Wants(name) {
				columns[i] = &records.Column{Name: name}
			}
		}
		count, err := from.Read(columns, 0, most)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		columns = slices.DeleteFunc(columns, func(c *records.Column) bool { return c == nil })
		if err := s.emitTyped(in, columns, partition, index, done, count); err != nil {
			return err
		}
		done, most = done+count, nextBatchRows(columns, count)
	}
}
