package explorer

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/client"
)

// patience is how long a question waits for a database that is in use and not shared.
const patience = time.Second

// database puts questions, one at a time, to whichever process can answer them now.
type database struct {
	dir     string
	options Options

	mu     sync.Mutex
	holder *client.Conn  // nil unless the database is shared
	own    cgdb.Explorer // answers while it is not
	closed bool
}

func (d *database) ask(ctx context.Context, q cgdb.Question, answer *bytes.Buffer) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return sql.ErrConnDone
	}
	q.Options = d.options.Draw
	if d.holder != nil {
		if err := d.holder.Explore(ctx, q, answer); !errors.Is(err, sql.ErrConnDone) {
			return err
		}
		d.hangUp()
		answer.Reset()
	}
	// A passive client does not keep a holder from leaving.
	session := client.Options{ReadOnly: true, Passive: true, Memory: d.options.Memory, Timeout: d.options.Timeout}
	d.holder, err = client.Reach(d.dir, session, patience, func() error {
		return d.own.AskPath(ctx, d.dir, q, answer, cgdb.WithMemory(d.options.Memory), cgdb.WithTimeout(d.options.Timeout))
	})
	if d.holder == nil {
		return err
	}
	d.own.Close() // the holder makes its own copy of the graph
	return d.holder.Explore(ctx, q, answer)
}

func (d *database) hangUp() {
	if d.holder != nil {
		_ = d.holder.Close() // it has nothing to save
		d.holder = nil
	}
}

func (d *database) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hangUp()
	d.own.Close()
	d.closed = true
}
