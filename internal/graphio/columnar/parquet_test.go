package columnar

import (
	"bytes"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

func TestWideRowsMakeSmallRowGroups(t *testing.T) {
	const rows, width = 3000, 600
	defer memory.New(memory.Least).Use()()
	var survey Survey
	vector := func(_, row int) value.Value {
		return value.List(slices.Repeat([]value.Value{value.Float(float64(row))}, width))
	}
	survey.Add(vector(0, 0))
	var file bytes.Buffer
	w := NewParquetWriter(&file, []Field{{Name: "v", Type: survey.Type()}}, nil)
	if err := w.Write(t.Context(), Batch{Rows: rows, At: vector}); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	written, err := parquet.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || len(written.RowGroups()) != 3 {
		t.Fatalf("got %v, or not three row groups", err)
	}
	read, err := parquet.Read[struct {
		V []float64 `parquet:"v,list"`
	}](bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || len(read) != rows {
		t.Fatalf("read %d rows: %v", len(read), err)
	}
	for row, got := range read {
		if !slices.Equal(got.V, slices.Repeat([]float64{float64(row)}, width)) {
			t.Fatalf("row %d is wrong", row)
		}
	}
}
