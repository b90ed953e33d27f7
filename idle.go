package cgdb

import (
	"database/sql"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
)

// idleTimer ends a transaction that is left unused. A nil one never does. Uses are counted and looked at from time
// to time, since reading the clock would slow down every row.
type idleTimer struct{ begun, ended atomic.Uint64 }

// looksPerTimeout is how often the timer looks, so a transaction ends at most an eighth of the time-out late.
const looksPerTimeout = 8

func startIdleTimer(tx *Tx, timeout time.Duration) *idleTimer {
	if timeout <= 0 {
		return nil
	}
	t := &idleTimer{}
	go t.watch(tx, timeout)
	return t
}

func (t *idleTimer) watch(tx *Tx, timeout time.Duration) {
	looks := time.NewTicker(max(timeout/looksPerTimeout, time.Millisecond))
	defer looks.Stop()
	var uses uint64
	for lastUse := time.Now(); time.Since(lastUse) < timeout; {
		select {
		case <-tx.life.Done():
			return
		case <-looks.C:
		}
		if ended := t.ended.Load(); ended != uses || t.begun.Load() != ended {
			uses, lastUse = ended, time.Now()
		}
	}
	if logger := tx.db.logger; logger != nil {
		logger.Warn("rolled back an idle transaction", "after", timeout)
	}
	tx.end(&Error{
		Class: diag.Transaction, Detail: diag.IdleTimeout, Cause: sql.ErrTxDone,
		Message: fmt.Sprint("the transaction was rolled back after being idle for ", timeout),
		Hint:    "end it with ROLLBACK and start again; BEGIN READ ONLY has no such limit",
	})
}

// pause marks the start of a use.
func (t *idleTimer) pause() {
	if t != nil {
		t.begun.Add(1)
	}
}

// resume marks its end.
func (t *idleTimer) resume() {
	if t != nil {
		t.ended.Add(1)
	}
}
