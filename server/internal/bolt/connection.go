package bolt

import (
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

// dictionary is Bolt's word for a map.
type dictionary = map[string]any

// connection is the state of one client. Only the goroutine of Serve changes it.
type connection struct {
	server *Server
	wire   *wire
	life   context.Context // done once the client has gone, or must go
	hangUp context.CancelFunc

	logonTimer *time.Timer
	hasPlace   bool
	session    *cgdb.Session // nil while it is logged off
	readOnly   bool
	notices    noticeFilter

	tx              *transaction // nil between transactions
	singleStatement bool         // the driver has said that the next transaction has only one
	failed          bool         // requests are ignored until RESET
}

// request is a message that waits for its turn.
type request struct {
	ctx      context.Context // done once a RESET has come after it
	message  []byte          // nil if it was dropped
	dropped  error           // why: it was too long, or there was no memory for it
	followed bool            // the next had begun to arrive, so the replies to both can go in one write
}

// tag is that of the message, without decoding it.
func (r request) tag() byte {
	if len(r.message) < 2 {
		return 0
	}
	return r.message[1]
}

func (r request) isLarge() bool { return len(r.message) > bufferBytes }

// inbox bounds the requests that are read ahead: many small ones, and one large one.
type inbox struct {
	requests chan request
	large    chan struct{}
	closed   chan struct{} // once no more will be answered
}

const requestsAhead = 128

// stretch is the requests from one RESET to the next.
type stretch struct {
	ctx       context.Context
	interrupt context.CancelFunc
}

func interruptible(life context.Context) stretch {
	ctx, interrupt := context.WithCancel(life)
	return stretch{ctx, interrupt}
}

// readAhead fills the inbox until the connection ends.
func (c *connection) readAhead(in inbox) {
	defer func() {
		c.hangUp()
		<-in.closed
		c.wire.memory.End()
	}()
	work := interruptible(c.life)
	for {
		message, err := c.wire.receive(c.server.MaxMessage)
		var dropped error
		if errors.Is(err, errTooLong) || errors.Is(err, cgdb.ErrLimit) {
			dropped, err = err, c.wire.skip()
		}
		r := request{ctx: work.ctx, message: message, dropped: dropped, followed: c.wire.pending()}
		if err != nil || r.tag() == tagGoodbye {
			return
		}
		if r.tag() == tagReset {
			work.interrupt()
			work = interruptible(c.life)
		}
		if r.isLarge() && !put(c.life, in.large, struct{}{}) || !put(c.life, in.requests, r) {
			return
		}
	}
}

func put[T any](ctx context.Context, channel chan<- T, v T) bool {
	select {
	case channel <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

// converse answers requests in order until the connection ends.
func (c *connection) converse() {
	in := inbox{make(chan request, requestsAhead), make(chan struct{}, 1), make(chan struct{})}
	defer close(in.closed)
	c.wire.memory = c.server.DB.MemoryBudget().Start(0)
	go c.readAhead(in)
	for followed := false; c.life.Err() == nil; {
		if (!followed || c.wire.full()) && c.wire.flush() != nil {
			return
		}
		select {
		case r := <-in.requests:
			if r.isLarge() {
				<-in.large
			}
			c.answer(r)
			c.wire.memory.Give(claimFor(len(r.message)))
			followed = r.followed
		case <-c.tx.deadline():
			c.expire()
		case <-c.life.Done():
		}
	}
}

func (c *connection) answer(r request) {
	switch {
	case c.session == nil && r.tag() != tagLogon:
		c.reply(nil, violation("LOGON must follow LOGOFF"))
	case r.tag() == tagReset:
		c.endTransaction()
		c.failed, c.singleStatement = false, false
		c.reply(nil, nil)
	case c.failed && r.tag() == tagLogoff: // to ignore it would leave the last user logged on
		c.reply(nil, violation("a RESET must come between a failure and LOGOFF"))
	case c.failed || r.ctx.Err() != nil && r.tag() != tagLogoff && r.tag() != tagLogon:
		_ = c.wire.send(tagIgnored) // it has no value that could fail
	default:
		c.reply(c.handle(r))
	}
}

// messageMemory bounds a decoded message however large the budget is: its values, and a statement's copy of them.
const messageMemory = 2 * cgdb.DefaultMemory

// handle carries out a request, and returns what its SUCCESS says.
func (c *connection) handle(r request) (dictionary, error) {
	if errors.Is(r.dropped, errTooLong) {
		return nil, refusal(codeInvalid, "a message may have at most %s; send the data in smaller batches", humanize.IBytes(uint64(c.server.MaxMessage)))
	} else if r.dropped != nil {
		return nil, r.dropped
	}
	most := int64(messageMemory)
	if c.session == nil {
		most = logonMemory
	}
	job := c.server.DB.MemoryBudget().Start(most)
	defer job.End()
	tag, fields, err := packstream.DecodeMessage(r.message, job)
	if errors.Is(err, packstream.ErrMalformed) {
		return nil, violation("%v", err)
	} else if err != nil {
		return nil, err
	}
	switch tag {
	case tagRun:
		return c.run(r.ctx, field[string](fields, 0), field[dictionary](fields, 1), field[dictionary](fields, 2))
	case tagPull, tagDiscard:
		return c.pull(field[dictionary](fields, 0), tag == tagPull)
	case tagBegin:
		return nil, c.begin(r.ctx, field[dictionary](fields, 0), true)
	case tagCommit:
		return c.commit()
	case tagRollback:
		return nil, c.rollback()
	case tagRoute:
		return c.route(field[dictionary](fields, 0), field[dictionary](fields, 2))
	case tagTelemetry:
		c.telemetry(field[int64](fields, 0))
		return nil, nil
	case tagLogon:
		return nil, c.logOn(field[dictionary](fields, 0))
	case tagLogoff:
		return nil, c.logOff()
	}
	return nil, violation("a message with the tag %#02x cannot come here", tag)
}

// field returns a field of a request, or zero if it is absent or of another type.
func field[T any](fields []any, i int) (v T) {
	if i < len(fields) {
		v, _ = fields[i].(T)
	}
	return v
}

// reply sends SUCCESS or FAILURE, and reports whether it was the first. A failure ends the transaction, as in Neo4j.
func (c *connection) reply(metadata dictionary, err error) bool {
	if err == nil {
		err = c.wire.send(tagSuccess, metadata)
	}
	if err == nil {
		return true
	}
	f := c.explain(err)
	c.endTransaction()
	c.failed = true
	_ = c.wire.send(tagFailure, dictionary{"code": f.code, "message": f.message}) // text cannot fail
	if f.fatal || c.session == nil {
		_ = c.wire.flush() // the connection ends either way
		c.hangUp()
	}
	return false
}

func (c *connection) close() {
	c.logonTimer.Stop()
	c.endTransaction()
	if c.hasPlace {
		c.server.GivePlace()
	}
	c.hangUp()
	_ = c.wire.flush() // the client may be gone
}
