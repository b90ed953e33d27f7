package bolt

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

const (
	password     = "write-secret"
	readPassword = "read-secret"
	patience     = 20 * time.Second
)

// fixture is a server of a temporary database, on a port of its own.
type fixture struct {
	*Server
	address string
	stop    func()
	places  atomic.Int64
	// CALL test.wait() sends to both, when it starts and when its context is done.
	waiting, stopped chan struct{}
}

func newFixture(t testing.TB, options ...cgdb.Option) *fixture {
	db, err := cgdb.OpenTemporary()
	check(t, err)
	t.Cleanup(func() { db.Close() })
	f := &fixture{waiting: make(chan struct{}, 10), stopped: make(chan struct{}, 10)}
	f.places.Store(100)
	f.Server, err = NewServer(Config{
		DB: db, Options: options, Password: password, ReadPassword: readPassword, Database: "social", MaxMessage: 1 << 20,
		TakePlace: f.takePlace, GivePlace: func() { f.places.Add(1) }, Logger: slog.New(slog.DiscardHandler),
	})
	check(t, err)
	return f
}

func (f *fixture) takePlace() error {
	if f.places.Add(-1) < 0 {
		f.GivePlace()
		return cgdb.ErrLimit
	}
	return nil
}

func listen(t testing.TB, options ...cgdb.Option) *fixture {
	f := newFixture(t, options...)
	check(t, f.DB.RegisterProcedure(cgdb.Procedure{Name: "test.wait", Run: func(ctx context.Context, _ *cgdb.Call) error {
		f.waiting <- struct{}{}
		<-ctx.Done()
		f.stopped <- struct{}{}
		return ctx.Err()
	}}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			running.Go(func() { f.Serve(ctx, socket) })
		}
	})
	f.address, f.stop = listener.Addr().String(), func() {
		cancel()
		listener.Close()
		running.Wait()
	}
	t.Cleanup(f.stop)
	return f
}

// nodes counts them in a write, so it also shows that nobody holds the writer's turn.
func (f *fixture) nodes(t *testing.T) (count int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	check(t, f.DB.Update(ctx, func(tx *cgdb.Tx) error { return tx.QueryRow(ctx, "MATCH (n) RETURN count(n)", nil).Scan(&count) }))
	return count
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, signal <-chan struct{}) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		t.Fatal("the signal never came")
	}
}

// client speaks the protocol message by message, for what a driver would never send.
type client struct {
	*wire
	t testing.TB
}

const opening = magic + "\x00\x04\x04\x05" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func token(password string) dictionary {
	return dictionary{"scheme": "basic", "principal": user, "credentials": password}
}

func (f *fixture) dial(t testing.TB) *client {
	socket, err := net.Dial("tcp", f.address)
	check(t, err)
	t.Cleanup(func() { socket.Close() })
	check(t, socket.SetDeadline(time.Now().Add(patience)))
	return &client{newWire(socket), t}
}

// offer sends a handshake, and returns the answer.
func (c *client) offer(handshake string) string {
	c.out = append(c.out, handshake...)
	check(c.t, c.flush())
	answer, _ := c.in.Peek(4)
	_, _ = c.in.Discard(len(answer))
	return string(answer)
}

func (f *fixture) greeted(t testing.TB) *client {
	c := f.dial(t)
	c.offer(opening)
	c.say(tagHello, dictionary{}).succeeds()
	return c
}

func (f *fixture) loggedOn(t testing.TB, password string) *client {
	c := f.greeted(t)
	c.say(tagLogon, token(password)).succeeds()
	return c
}

func (c *client) say(tag byte, fields ...any) *client {
	c.t.Helper()
	check(c.t, c.send(tag, fields...))
	check(c.t, c.flush())
	return c
}

func (c *client) run(statement string) *client {
	return c.say(tagRun, statement, dictionary{}, dictionary{})
}

func (c *client) hears(tags ...byte) (tag byte, fields []any) {
	c.t.Helper()
	message, err := c.receive(1 << 30)
	check(c.t, err)
	tag, fields, err = packstream.DecodeMessage(message, nil)
	if err != nil || !slices.Contains(tags, tag) {
		c.t.Fatalf("got %#x %v, %v; want %#x", tag, fields, err, tags)
	}
	return tag, fields
}

func (c *client) succeeds() dictionary {
	c.t.Helper()
	_, fields := c.hears(tagSuccess)
	return field[dictionary](fields, 0)
}

func (c *client) fails(code string) (message string) {
	c.t.Helper()
	_, fields := c.hears(tagFailure)
	failure := field[dictionary](fields, 0)
	if failure["code"] != code {
		c.t.Fatalf("got %v; want %s", failure, code)
	}
	return failure["message"].(string)
}

// pull returns the first value of each row, and the summary.
func (c *client) pull(extra dictionary) (values []any, summary dictionary) {
	c.t.Helper()
	c.say(tagPull, extra)
	for {
		tag, fields := c.hears(tagRecord, tagSuccess)
		if tag == tagSuccess {
			return values, field[dictionary](fields, 0)
		}
		values = append(values, field[[]any](fields, 0)[0])
	}
}

func (c *client) isClosed() {
	c.t.Helper()
	message, err := c.receive(1 << 30)
	if timeout, is := err.(net.Error); err == nil || is && timeout.Timeout() { //nolint:errorlint // the socket's own error
		c.t.Fatalf("the connection is still open: %X, %v", message, err)
	}
}
