package spark

import (
	"encoding/binary"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/cgdb/cgdb/algorithms/sharded"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

// columns has the user's names for the columns of a stream of edges. The weight's is empty if there is none.
type columns struct{ Source, Target, Weight string }

// pack packs edges. A bad one is reported to the driver, and does not fail the task, which Spark would only try again.
func (c *columns) pack(batches *ipc.Reader, w *writer) error {
	var packer sharded.Packer
	for batches.Next() {
		batch := batches.RecordBatch()
		for row := range int(batch.NumRows()) {
			if fault := c.add(&packer, batch, row); fault != nil {
				return w.messages([]sharded.Message{sharded.Report{Fault: fault}.Message()})
			}
			if packer.Full() {
				if err := w.messages(packer.Flush()); err != nil {
					return err
				}
			}
		}
	}
	if err := batches.Err(); err != nil {
		return err
	}
	return w.messages(packer.Flush())
}

func (c *columns) add(packer *sharded.Packer, batch arrow.RecordBatch, row int) *diag.Error {
	source, target, stated := cell(batch.Column(0), row), cell(batch.Column(1), row), value.Value{}
	if c.Weight != "" {
		stated = cell(batch.Column(2), row)
	}
	relationship := func() string { return "(" + source.String() + ")-->(" + target.String() + ")" }
	sourceID, targetID := packID(source), packID(target)
	if sourceID == "" || targetID == "" {
		missing := c.Source
		if sourceID != "" {
			missing = c.Target
		}
		return diag.New(diag.Input, "", "the relationship %s has no %s", relationship(), missing).WithHint("filter such rows out of the frame")
	}

	number, isNumber := stated, stated.IsNull() || stated.IsNumber()
	if stated.Kind() == value.KindString {
		number, isNumber = table.ReadNumber(stated.Text())
	}
	const hint = "correct it, filter such rows out of the frame, or ignore weights with weight=None"
	weight := 1.0
	switch {
	case !isNumber:
		return diag.New(diag.Input, "", "the weight %.60s of relationship %s is not a number", stated, relationship()).WithHint(hint)
	case !number.IsNull():
		weight = number.Float()
	}
	if !(weight >= 0 && weight <= math.MaxFloat64) {
		return diag.BadWeight(relationship(), c.Weight, number, false).WithHint(hint)
	}
	packer.Add(sourceID, targetID, weight)
	return nil
}

// cell reads one of the types that Python casts the columns to. Text is valid as long as the column.
func cell(column arrow.Array, row int) value.Value {
	if column.IsNull(row) {
		return value.Value{}
	}
	switch column := column.(type) {
	case *array.Int64:
		return value.Int(column.Value(row))
	case *array.Float64:
		return value.Float(column.Value(row))
	default:
		return value.String(column.ValueStr(row))
	}
}

// packID returns the bytes that stand for an id, and none if it is missing.
func packID(id value.Value) string {
	if id.Kind() == value.KindInt {
		var room [binary.MaxVarintLen64]byte
		return string(binary.AppendVarint(room[:0], id.Int()))
	}
	return id.Text()
}

func labelSchema(text bool) *arrow.Schema {
	id := arrow.Field{Name: "id", Type: arrow.PrimitiveTypes.Int64}
	if text {
		id.Type = arrow.BinaryTypes.String
	}
	return arrow.NewSchema([]arrow.Field{id, {Name: "community", Type: arrow.PrimitiveTypes.Int64}}, nil)
}

// labels writes the rows of one of the last messages.
func (w *writer) labels(body []byte) error {
	const batchRows = 1 << 16
	ids, communities, err := sharded.ReadAnswer(body)
	if err != nil {
		return err
	}
	for i, id := range ids {
		switch column := w.rows.Field(0).(type) {
		case *array.StringBuilder:
			column.Append(id)
		case *array.Int64Builder:
			number, _ := binary.Varint([]byte(id))
			column.Append(number)
		}
		w.rows.Field(1).(*array.Int64Builder).Append(int64(communities[i]))
		if (i+1)%batchRows == 0 || i == len(ids)-1 {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}
