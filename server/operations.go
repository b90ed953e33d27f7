package server

import (
	"bufio"
	"cmp"
	"io"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/server/internal/lend"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// run carries out the request, and returns its value if it has one.
func (x *exchange) run() (any, error) {
	if err := wire.Unmarshal(x.frame.Header, &x.request); err != nil {
		return nil, err
	}
	writing := x.session.InWriteTransaction()
	x.blocksWriters = func() bool { return writing }
	switch x.request.Op {
	case "run":
		return nil, x.runStatement()
	case "access":
		return x.session.Access(x.request.Text)
	case "schema":
		return x.session.Schema(x.ctx)
	case "procedures":
		return x.procedures(), nil
	case "import":
		return x.importFiles()
	case "export":
		return x.export()
	case "draw":
		return x.draw()
	case "explore":
		return nil, x.explore()
	case "backup":
		return nil, x.backup()
	case "check":
		return nil, x.db.Check(x.ctx)
	case "vacuum":
		return nil, x.vacuum()
	case "events":
		return x.events()
	case "ping":
		return nil, nil
	}
	return nil, diag.BadOption("the database's holder has no operation named %q", x.request.Op)
}

func (x *exchange) procedures() []cgdb.Procedure {
	procedures := x.db.Procedures()
	for i := range procedures {
		procedures[i].Run = nil
	}
	return procedures
}

func (x *exchange) importFiles() (*cgdb.ImportSummary, error) {
	var o cgdb.ImportOptions
	if err := wire.Unmarshal(x.request.Options, &o); err != nil {
		return nil, err
	}
	o.Stdin = x.input("-")
	summary, err := x.session.Import(x.ctx, x.request.Paths, o)
	if err == nil {
		x.outcome.Text = x.reword(summary.String())
	}
	return summary, err
}

// destination returns the one path of the request, and reads its options.
func (x *exchange) destination(options any) (string, error) {
	if len(x.request.Paths) != 1 {
		return "", diag.BadOption("%s takes one path", x.request.Op)
	}
	return x.request.Paths[0], wire.Unmarshal(x.request.Options, options)
}

func (x *exchange) export() (*cgdb.ExportSummary, error) {
	var o cgdb.ExportOptions
	path, err := x.destination(&o)
	if err != nil {
		return nil, err
	}
	o.Stdout = output{x}
	summary, err := x.session.Export(x.ctx, path, o)
	if err == nil {
		x.rewordEach(summary.Notes)
		x.outcome.Text = summary.String()
	}
	return summary, err
}

func (x *exchange) draw() (*cgdb.DrawSummary, error) {
	var o cgdb.DrawOptions
	path, err := x.destination(&o)
	if err != nil {
		return nil, err
	}
	o.Stdout = output{x}
	summary, err := x.session.Draw(x.ctx, path, o)
	if err == nil {
		x.rewordEach(summary.Notes)
	}
	return summary, err
}

func (x *exchange) explore() error {
	var q cgdb.Question
	if err := wire.Unmarshal(x.request.Options, &q); err != nil {
		return err
	}
	return x.explorer.Ask(x.ctx, x.session, q, output{x})
}

func (x *exchange) backup() error {
	write := func(w io.Writer) error { return x.db.Backup(x.ctx, w) }
	if len(x.request.Paths) == 0 {
		w := bufio.NewWriterSize(output{x}, sendAtBytes)
		return cmp.Or(write(w), w.Flush())
	}
	path, err := x.destination(&struct{}{})
	if err != nil {
		return err
	}
	return wholefile.WriteWith(lend.Borrowed(x.ask).Create, path, write)
}

func (x *exchange) vacuum() error {
	switch {
	case x.readOnly:
		return diag.New(diag.ReadOnly, "", "cannot write: the database is open read-only")
	case x.session.InTransaction(): // it would wait for that for ever
		return diag.New(diag.Transaction, "", "vacuum cannot run inside a transaction").WithHint("COMMIT or ROLLBACK first")
	}
	return x.db.Vacuum(x.ctx)
}

func (x *exchange) events() (wire.Events, error) {
	cursor := cmp.Or(x.request.Cursor, &cgdb.Cursor{Property: x.request.Property, Version: x.request.Since})
	events, err := x.db.NextEvents(x.ctx, cursor)
	return wire.Events{Events: events, Cursor: *cursor}, err
}
