package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
)

// Stream hands out a table's rows a batch at a time, as maps. No column is an id, and memory does not grow with the
// rows. Since any cell may decide its column's type, every file of the table is first given to [Stream.Survey], and
// only then to [Stream.Read].
type Stream struct {
	load.Request
	Emit func(load.Batch) error

	columns      map[string]*surveyedColumn
	arrowIndexes []pandasIndex // of the Arrow files that are surveyed and not yet read
}

// surveyedColumn is what all the files say about one column.
type surveyedColumn struct {
	evidence
	firstTime value.Value // the first number that was read as a time
	fractions readings    // those under which some value is a float, which makes floats of the integers
}

// Survey checks a file's rows, and notes what they say about the columns. Each row gets the values in partition too.
func (s *Stream) Survey(in *input.File, partition []value.Field) error {
	for _, field := range partition {
		s.column(field.Key)
	}
	switch in.Format {
	case "parquet":
		return s.surveyParquet(in)
	case "arrow":
		return s.surveyArrow(in)
	}
	return s.surveyText(in)
}

// Read emits the rows of a file that has been surveyed.
func (s *Stream) Read(in *input.File, partition []value.Field) error {
	switch in.Format {
	case "parquet":
		return s.readParquet(in, partition)
	case "arrow":
		return s.readArrow(in, partition)
	}
	return s.readText(in, partition)
}

// CheckKeys fails if the statement reads a column that no surveyed file has.
func (s *Stream) CheckKeys() error {
	if err := missingKey(s.Keys, slices.Sorted(maps.Keys(s.columns))); err != nil {
		return err.At(diag.Position{File: s.Path})
	}
	return nil
}

func missingKey(keys, names []string) *diag.Error {
	for _, key := range keys {
		if !slices.Contains(names, key) {
			return diag.New(diag.Input, "MissingColumn", "there is no column named %s", key).
				WithHint("the columns are %.300s", strings.Join(names, ", ")).Suggest(key, names)
		}
	}
	return nil
}

func (s *Stream) column(name string) *surveyedColumn {
	if s.columns == nil {
		s.columns = map[string]*surveyedColumn{}
	}
	if s.columns[name] == nil {
		s.columns[strings.Clone(name)] = &surveyedColumn{}
	}
	return s.columns[name]
}

// newBatch starts a batch with the progress so far, and takes the file's notes.
func newBatch(in *input.File, stage string) load.Batch {
	batch := load.Batch{File: in.Path, Stage: stage + " " + in.Path, Done: in.Done, Total: in.Total}
	for _, note := range in.Notes {
		batch.Notices = append(batch.Notices, fmt.Sprintf("%s: %s", in.Path, note))
	}
	in.Notes = nil
	return batch
}

// The stages that progress names.
const (
	surveying = "checking"
	loading   = "loading"
)

// emitRows makes a map for each of lines.
func (s *Stream) emitRows(in *input.File, columns []*records.Column, partition []value.Field, lines []int) error {
	for _, field := range partition {
		if s.Wants(field.Key) && !slices.ContainsFunc(columns, func(c *records.Column) bool { return c.Name == field.Key }) {
			column := &records.Column{Name: field.Key}
			Repeat(column, 0, len(lines), field.Value)
			columns = append(columns, column)
		}
	}
	for _, column := range columns {
		if err := s.settleTimes(in, column); err != nil {
			return err
		}
	}
	slices.SortFunc(columns, func(a, b *records.Column) int { return cmp.Compare(a.Name, b.Name) }) // as a map keeps them
	batch := newBatch(in, loading)
	batch.Lines, batch.Rows = lines, make([]value.Value, len(lines))
	for row := range lines {
		fields := make([]value.Field, len(columns))
		for i, column := range columns {
			fields[i] = value.Field{Key: column.Name, Value: columnar.Detached(column.At(row))}
		}
		batch.Rows[row] = value.Map(fields)
	}
	return s.Emit(batch)
}

// settleTimes makes times of a batch's numbers, if the option Times names their column.
func (s *Stream) settleTimes(in *input.File, column *records.Column) error {
	if !slices.Contains(in.Times, column.Name) || column.Kinds&^value.TypeTemporal == 0 {
		return nil
	}
	if column.Kinds&^value.TypeNumber != 0 {
		return in.Errorf(0, "--times names the column %s, which holds neither times nor only numbers", input.Excerpt(column.Name)).
			WithHint("convert its values in the statement, as with date() or datetime()")
	}
	c := s.column(column.Name)
	earlier := c.firstTime
	for _, number := range column.All() {
		if !c.firstTime.IsNull() {
			break
		}
		c.firstTime = number
	}
	return ReadNumbersAsTimes(in, column, earlier)
}

// widen makes floats of a batch's integers, for a column that has floats elsewhere.
func widen(column *records.Column) {
	column.Kinds |= value.TypeFloat
	column.WidenIntegers()
}
