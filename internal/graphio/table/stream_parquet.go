package table

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// firstBatchRows is few, since rows may be very wide.
const firstBatchRows = 16

// nextBatchRows returns the size of the batch that follows one of so many rows.
func nextBatchRows(columns []*records.Column, rows int) int {
	const mostRows, mostBytes, mostGrowth = 4096, 512 << 10, 4
	bytes := 1
	for _, column := range columns {
		bytes += column.Bytes()
	}
	return max(min(mostRows, rows*mostBytes/bytes, rows*mostGrowth), 1)
}

// surveyParquet reads only the first value of each column, which has the type of the rest.
func (s *Stream) surveyParquet(in *input.File) (err error) {
	defer columnar.CatchDamage(&err, "Parquet file")
	file, err := openParquet(in)
	if err != nil {
		return err
	}
	if index := readPandasIndex(file); index.span != nil {
		s.column(index.names[0])
	}
	for _, f := range parquetFields(file) {
		name := strings.TrimPrefix(f.name, records.PropertyPrefix)
		column, first := s.column(name), &records.Column{}
		for more := s.Wants(name); more && first.Kinds == 0; {
			more = f.readSome(in.Context, first, 0, 1) == 1
		}
		if first.Kinds == value.TypeFloat {
			column.fractions = numberReadings
		}
	}
	return s.Emit(newBatch(in, surveying))
}

func (s *Stream) readParquet(in *input.File, partition []value.Field) (err error) {
	defer columnar.CatchDamage(&err, "Parquet file")
	file, err := openParquet(in)
	if err != nil {
		return err
	}
	fields, index := parquetFields(file), readPandasIndex(file)
	rows, start := int(file.NumRows()), in.Done
	for done, most := 0, firstBatchRows; done < rows; {
		count := min(most, rows-done)
		var columns []*records.Column
		for _, f := range fields {
			column := &records.Column{Name: strings.TrimPrefix(f.name, records.PropertyPrefix)}
			if !s.Wants(column.Name) {
				continue
			}
			read := f.readSome(in.Context, column, 0, count)
			if err := f.failure(); err != nil {
				return err
			}
			if read < count {
				return f.wrongCount(done+read, rows)
			}
			columns = append(columns, column)
		}
		in.Done = start + int64(float64(in.Stream.Size)*float64(done)/float64(rows))
		if err := s.emitTyped(in, columns, partition, index, done, count); err != nil {
			return err
		}
		done, most = done+count, nextBatchRows(columns, count)
	}
	return nil
}

// emitTyped emits the count rows that follow the first done rows of a Parquet or Arrow file.
func (s *Stream) emitTyped(in *input.File, columns []*records.Column, partition []value.Field, index pandasIndex, done, count int) error {
	for _, column := range columns {
		if s.column(column.Name).fractions != 0 {
			widen(column)
		}
		if slices.Contains(in.Options.Text, column.Name) {
			column.Replace(func(_ int, v value.Value) value.Value { return value.String(v.Plain()) })
		}
	}
	if index.span != nil {
		column := &records.Column{Name: index.names[0]}
		index.span.fill(column, 0, count)
		index.span.Start += int64(count) * index.span.Step
		columns = append(columns, column)
	}
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = done + i + 1
	}
	return s.emitRows(in, columns, partition, numbers)
}
