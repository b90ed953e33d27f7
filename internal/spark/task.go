package spark

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cgdb/cgdb/algorithms/sharded"
)

// order is the line of JSON that comes before a task's input. One of Pack, Round and Label is set.
type order struct {
	// Pack turns edges into messages.
	Pack *columns
	// Round turns messages into others.
	Round *sharded.Round
	Shard int
	// Label turns the last messages into rows of id and community.
	Label *struct{ Text bool }
}

var messageSchema = arrow.NewSchema([]arrow.Field{
	{Name: "to", Type: arrow.PrimitiveTypes.Int32}, {Name: "body", Type: arrow.BinaryTypes.Binary},
}, nil)

// RunTask reads an order and a stream of Arrow, and writes another stream. It may write before it has read all.
func RunTask(ctx context.Context, in io.Reader, out io.Writer) error {
	buffered := bufio.NewReader(in)
	line, err := buffered.ReadBytes('\n')
	if err != nil {
		return err
	}
	var o order
	if err := json.Unmarshal(line, &o); err != nil {
		return err
	}
	batches, err := ipc.NewReader(buffered)
	if err != nil {
		return err
	}
	defer batches.Release()
	schema := messageSchema
	if o.Label != nil {
		schema = labelSchema(o.Label.Text)
	}
	w := newWriter(out, schema)
	switch {
	case o.Pack != nil:
		err = o.Pack.pack(batches, w)
	case o.Round != nil:
		err = work(ctx, *o.Round, o.Shard, batches, w)
	default:
		err = eachBody(batches, w.labels)
	}
	if err != nil {
		return err
	}
	return w.close()
}

func work(ctx context.Context, round sharded.Round, shard int, batches *ipc.Reader, w *writer) error {
	var bodies [][]byte
	run := func() error {
		messages, err := sharded.Work(ctx, round, shard, bodies)
		bodies = nil
		return cmp.Or(err, w.messages(messages))
	}
	err := eachBody(batches, func(body []byte) error {
		bodies = append(bodies, bytes.Clone(body))
		if round.Piecemeal() {
			return run()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return run()
}

// eachBody reads a stream whose one column holds messages. A body is valid until use returns.
func eachBody(batches *ipc.Reader, use func([]byte) error) error {
	for batches.Next() {
		bodies := batches.RecordBatch().Column(0).(*array.Binary)
		for row := range bodies.Len() {
			if err := use(bodies.Value(row)); err != nil {
				return err
			}
		}
	}
	return batches.Err()
}

// writer writes a stream of two columns.
type writer struct {
	rows     *array.RecordBuilder
	stream   *ipc.Writer
	buffered *bufio.Writer
}

func newWriter(out io.Writer, schema *arrow.Schema) *writer {
	buffered := bufio.NewWriter(out)
	return &writer{array.NewRecordBuilder(memory.DefaultAllocator, schema), ipc.NewWriter(buffered, ipc.WithSchema(schema)), buffered}
}

func (w *writer) messages(messages []sharded.Message) error {
	const batchBytes = 1 << 20
	to, bodies := w.rows.Field(0).(*array.Int32Builder), w.rows.Field(1).(*array.BinaryBuilder)
	for i, message := range messages {
		to.Append(message.To)
		bodies.Append(message.Body)
		if bodies.DataLen() >= batchBytes || i == len(messages)-1 {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush writes the rows so far as a batch.
func (w *writer) flush() error {
	batch := w.rows.NewRecordBatch()
	defer batch.Release()
	return w.stream.Write(batch)
}

func (w *writer) close() error { return cmp.Or(w.stream.Close(), w.buffered.Flush()) }
