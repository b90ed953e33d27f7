package server

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/arrowstream"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/result"
	"github.com/cgdb/cgdb/server/internal/packstream"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// rowFormats holds the ways to turn a statement's rows into bytes.
var rowFormats = map[string]func(ctx context.Context, rows *cgdb.Rows, w io.Writer) error{
	"packstream": writePackStream,
	"arrow":      func(ctx context.Context, rows *cgdb.Rows, w io.Writer) error { return result.WriteRows(ctx, rows, w) },
}

func (x *exchange) runStatement() error {
	write, known := rowFormats[x.request.Format]
	if !known {
		return diag.BadOption("the database's holder cannot give rows in the format %q", x.request.Format)
	}
	job := x.db.MemoryBudget().Start(0)
	defer job.End()
	params, err := x.params(job)
	if err != nil {
		return err
	}
	if !x.blocksWriters() {
		x.blocksWriters = func() bool { // LOAD may ask for a file in the middle of a write
			access, _ := x.session.Access(x.request.Text)
			return access.Writes
		}
	}
	rows, err := x.session.Query(x.ctx, x.request.Text, params)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns := rows.Columns()
	heading, err := wire.NewFrame(wire.Columns, wire.Heading{Columns: columns}, nil)
	if err != nil {
		return err
	}
	x.out.queue(heading)
	if len(columns) > 0 {
		err = write(x.ctx, rows, x.out)
	}
	err = cmp.Or(err, rows.Close())
	x.outcome.Result = rows.Result()
	return err
}

// params joins the parameters in the request's header, those in its body, and the tables that it names.
func (x *exchange) params(job *memory.Job) (params cgdb.Params, err error) {
	params = cgdb.Params{}
	if len(x.frame.Body) > 0 {
		decoded, err := packstream.Decode(x.frame.Body, job)
		if errors.Is(err, diag.Limit) {
			return nil, err
		}
		packed, isMap := decoded.(map[string]any)
		if err != nil || !isMap {
			return nil, diag.BadOption("the body of a request must be a PackStream map of parameters")
		}
		params = packed
	}
	maps.Copy(params, x.request.Params)
	for _, name := range x.request.Tables {
		params[name], err = arrowstream.ReadRows(memory.With(x.ctx, job), x.input(name))
		if errors.Is(err, diag.Limit) {
			return nil, err
		} else if err != nil {
			return nil, diag.BadOption("parameter $%s: %w", name, err)
		}
	}
	return params, nil
}

// writePackStream writes each row as its length and then a list.
func writePackStream(ctx context.Context, rows *cgdb.Rows, w io.Writer) error {
	const lengthBytes = 4
	row := make([]byte, lengthBytes, 256)
	for rows.Next() {
		values, err := rows.Values()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if row, err = packstream.Append(row[:lengthBytes], values); err != nil {
			return err
		}
		binary.LittleEndian.PutUint32(row, uint32(len(row)-lengthBytes))
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
