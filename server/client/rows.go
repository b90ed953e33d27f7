package client

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/server/internal/packstream"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// Rows is like [cgdb.Rows]. Close them before the next use of their connection.
type Rows struct {
	request *request
	columns []string
	in      *bufio.Reader
	room    []byte
	current []any
}

// Query is [cgdb.Session.Query].
func (c *Conn) Query(ctx context.Context, statement string, params cgdb.Params) (*Rows, error) {
	rows, err := c.query(ctx, statement, params)
	if c.lost == nil || !c.inTransaction {
		return rows, err
	}
	switch query.TransactionAction(statement) {
	case ast.Rollback:
		rows, err = &Rows{request: &request{ended: true}}, nil
		fallthrough
	case ast.Commit:
		c.inTransaction = false
	}
	return rows, err
}

func (c *Conn) query(ctx context.Context, statement string, params cgdb.Params) (*Rows, error) {
	body, err := packParams(statement, params)
	if err != nil {
		return nil, err
	}
	r := &request{Request: wire.Request{Op: "run", Text: statement, Format: "packstream"}, body: body}
	if err := r.start(ctx, c); err != nil {
		return nil, err
	}
	for !r.ended {
		if f := r.next(); f.Kind == wire.Columns {
			var heading wire.Heading
			r.err = wire.Unmarshal(f.Header, &heading)
			return &Rows{request: r, columns: heading.Columns, in: bufio.NewReader(&rowBytes{request: r})}, nil
		}
	}
	return nil, cmp.Or(r.err, io.ErrUnexpectedEOF)
}

// packParams leaves out the parameters that the statement cannot mean, as a shell has the same for all its statements.
func packParams(statement string, params cgdb.Params) ([]byte, error) {
	meant := map[string]any{}
	for name, v := range params {
		if strings.Contains(statement, name) || strings.Contains(name, "`") {
			meant[name] = v
		}
	}
	if len(meant) == 0 {
		return nil, nil
	}
	body, err := packstream.Append(nil, meant)
	if err == nil {
		return body, nil
	}
	for name, v := range meant {
		if _, err := packstream.Append(nil, v); err != nil {
			return nil, diag.BadOption("parameter $%s: %w", name, err)
		}
	}
	return nil, err
}

// rowBytes joins the Rows frames of a request.
type rowBytes struct {
	request *request
	piece   []byte
}

func (b *rowBytes) Read(p []byte) (int, error) {
	for len(b.piece) == 0 {
		if b.request.ended {
			return 0, io.EOF
		}
		if f := b.request.next(); f.Kind == wire.Rows {
			b.piece = f.Body
		}
	}
	n := copy(p, b.piece)
	b.piece = b.piece[n:]
	return n, nil
}

func (r *Rows) Columns() []string      { return slices.Clone(r.columns) }
func (r *Rows) Values() ([]any, error) { return r.current, nil }
func (r *Rows) Err() error             { return r.request.err }

// Result is complete once the rows have ended or been closed.
func (r *Rows) Result() cgdb.Result { return r.request.outcome.Result }

// Next moves to the next row. When it returns false the rows are closed, and [Rows.Err] tells whether all came.
func (r *Rows) Next() bool {
	r.current = nil
	if r.in == nil || !r.fill(4) || !r.fill(int(binary.LittleEndian.Uint32(r.room))) {
		return false
	}
	row, err := packstream.Decode(r.room, nil)
	if err != nil {
		r.request.err = err
		_ = r.Close()
		return false
	}
	r.current, _ = row.([]any)
	return true
}

// fill reads so many bytes. If they do not come, the request has ended and tells why.
func (r *Rows) fill(size int) bool {
	r.room = slices.Grow(r.room[:0], size)[:size]
	_, err := io.ReadFull(r.in, r.room)
	return err == nil
}

// Close stops the statement. It returns the error that ended the rows, if any.
func (r *Rows) Close() error {
	if request := r.request; !request.ended {
		if len(r.columns) > 0 { // otherwise the end is on its way
			request.cancel()
		}
		request.drain()
		if errors.Is(request.err, context.Canceled) {
			request.err = nil
		}
	}
	r.in = nil
	return r.Err()
}
