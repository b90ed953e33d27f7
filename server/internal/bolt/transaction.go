package bolt

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/query"
)

// transaction lasts from BEGIN to COMMIT or ROLLBACK. Without BEGIN, it lasts from a RUN to its last row.
type transaction struct {
	ctx    context.Context // done at a RESET, and at the time-out
	cancel context.CancelFunc

	explicit        bool
	readMode        bool
	singleStatement bool
	timeout         time.Duration // 0 means none
	database        string
	notices         noticeFilter

	results map[int64]*result // those that are open, by their number
	runs    int64
	wrote   bool
	expired bool // it was rolled back at its time-out, which the client has yet to hear
}

// maxOpenResults bounds the goroutines and buffers that one client can hold.
const maxOpenResults = 1000

// telemetry hears which of its interfaces a driver is about to use. Drivers send execute_query in write mode unless
// told otherwise, but it has only one statement. If that is a read, it need not wait for writers or hold them up.
func (c *connection) telemetry(api int64) {
	const executeQuery = 3
	c.singleStatement = api == executeQuery
}

// begin takes the settings of a transaction. The session's own starts with the first statement.
func (c *connection) begin(ctx context.Context, extra dictionary, explicit bool) error {
	if c.tx != nil {
		return violation("a transaction or a result is still open")
	}
	database, err := c.server.target(extra)
	if err != nil {
		return err
	}
	milliseconds, _ := extra["tx_timeout"].(int64)
	tx := &transaction{
		ctx: ctx, cancel: func() {}, explicit: explicit, readMode: extra["mode"] == "r", singleStatement: c.singleStatement,
		database: database, notices: c.notices.with(extra), results: map[int64]*result{},
	}
	if milliseconds > 0 && milliseconds < math.MaxInt64/int64(time.Millisecond) {
		tx.timeout = time.Duration(milliseconds) * time.Millisecond
		tx.ctx, tx.cancel = context.WithTimeout(ctx, tx.timeout)
	}
	c.tx, c.singleStatement = tx, false
	return nil
}

// deadline is closed once an explicit transaction must be rolled back, even if its client says nothing.
func (tx *transaction) deadline() <-chan struct{} {
	if tx == nil || !tx.explicit || tx.timeout == 0 || tx.expired {
		return nil
	}
	return tx.ctx.Done()
}

func (c *connection) expire() {
	c.tx.expired = true
	c.session.Rollback()
}

func (c *connection) run(ctx context.Context, statement string, params, extra dictionary) (dictionary, error) {
	started := time.Now()
	if c.tx == nil || !c.tx.explicit {
		if err := c.begin(ctx, extra, false); err != nil {
			return nil, err
		}
	}
	tx := c.tx
	access, err := c.permit(statement)
	if err != nil {
		return nil, err
	}
	if err := c.start(access); err != nil {
		return nil, err
	}
	tx.wrote = tx.wrote || access.Writes
	rows, err := c.session.Query(tx.ctx, statement, params)
	if err != nil {
		return nil, err
	}
	r := &result{rows: rows, statement: statement, access: access, available: time.Now()}
	metadata := dictionary{"fields": rows.Columns(), "t_first": r.available.Sub(started).Milliseconds()}
	if tx.explicit {
		metadata["qid"] = tx.runs
	}
	tx.results[tx.runs] = r
	tx.runs++
	return metadata, nil
}

// permit checks that a statement may run in the transaction.
func (c *connection) permit(statement string) (cgdb.Access, error) {
	access, err := c.session.Access(statement)
	switch {
	case err != nil:
	case c.tx.ctx.Err() != nil:
		err = c.tx.ctx.Err()
	case access.Writes && c.readOnly:
		err = refusal(codeForbidden, "cannot write: this password gives read-only access")
	case access.Writes && c.tx.readMode:
		err = refusal(codeAccessMode, "cannot write in read access mode; use a write transaction or session")
	case len(c.tx.results) == maxOpenResults:
		err = refusal(codeInvalid, "a transaction may have at most %d results open; read or discard some", maxOpenResults)
	case query.TransactionAction(statement) != "":
		err = refusal(codeTransactionType, "over Bolt, BEGIN, COMMIT and ROLLBACK are not statements; use the driver's transactions")
	}
	return access, err
}

// word returns a statement's token at a place, in upper case. Comments do not count.
func word(statement string, place int) string {
	for token := range query.Tokens(statement) {
		if token.Kind == query.Comment {
			continue
		}
		if place == 0 {
			return strings.ToUpper(token.Text)
		}
		place--
	}
	return ""
}

// start opens the session's transaction, if one is due.
func (c *connection) start(first cgdb.Access) error {
	switch tx := c.tx; {
	case !tx.explicit || c.session.InTransaction():
		return nil
	case tx.readMode || tx.singleStatement && !first.Writes:
		return c.session.BeginRead()
	default:
		return c.session.Begin(tx.ctx)
	}
}

func (c *connection) commit() (dictionary, error) {
	if c.tx == nil || !c.tx.explicit {
		return nil, violation("there is no transaction to commit")
	}
	err := c.tx.ctx.Err()
	if err == nil && c.session.InTransaction() {
		err = c.session.Commit(c.tx.ctx)
	}
	if err != nil {
		return nil, err
	}
	return dictionary{"bookmark": c.conclude()}, nil
}

// conclude ends a transaction that has committed, and returns a bookmark. Every transaction sees all the commits that
// were acknowledged before it, so the bookmarks that clients send back need no waiting, and are not read.
func (c *connection) conclude() string {
	if c.tx.wrote {
		c.server.commits.Add(1)
	}
	c.endTransaction()
	return fmt.Sprint("cgdb:", c.server.commits.Load())
}

func (c *connection) rollback() error {
	if c.tx == nil || !c.tx.explicit {
		return violation("there is no transaction to roll back")
	}
	c.endTransaction()
	return nil
}

// endTransaction stops what is running, and forgets what is not committed.
func (c *connection) endTransaction() {
	if c.tx == nil {
		return
	}
	for _, r := range c.tx.results {
		r.rows.Close()
	}
	c.session.Rollback()
	c.tx.cancel()
	c.tx = nil
}
