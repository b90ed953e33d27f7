// Package server shares a database that a program has open with its owner's other processes. While it does, every cgdb
// command and Python's cgdb.connect work on the database's path as usual, through that program.
//
//	db, err := cgdb.Open("bank.db")
//	...
//	defer db.Close()
//	shared, err := server.Start(db, server.Options{})
//	...
//	defer shared.Close()
//
// server.go accepts connections, bounds them and stops them. connection.go gives each local one a session and reads its
// requests, operations.go and statement.go carry those out, and exchange.go and sender.go talk to the client meanwhile.
// keywords.go words messages for Python. bolt.go listens for Neo4j's drivers, which internal/bolt answers.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server/internal/socket"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// The limits that hold unless [Options] sets others.
const (
	DefaultMaxConnections = 256
	DefaultMaxMessage     = 64 << 20
	DefaultIdleTimeout    = time.Minute
)

// minMessage leaves room for a piece of a client's file, and its header.
const minMessage = 2 * wire.Piece

// Options sets a server's limits. The zero value suits most. A session has the database's memory budget and time-out,
// unless its client asks for others.
type Options struct {
	// MaxConnections bounds the clients of each protocol, so that those of one cannot shut out those of another.
	MaxConnections int
	// MaxMessage bounds the bytes of one message from a client, such as a statement with its parameters. It is at least
	// 2 MiB, and by default at most an eighth of the memory budget. Files and results go in pieces, and may have any size.
	MaxMessage int
	// IdleTimeout is how long a client may keep other writers waiting while it does nothing, before it is rolled back.
	// A negative one means for ever.
	IdleTimeout time.Duration
	// Bolt, if set, opens a port for Neo4j's drivers. Otherwise the server opens none.
	Bolt *Bolt
	// Logger is told of the clients that are refused or cut off, and takes the place of the database's logger for their
	// sessions. By default, the former are not logged.
	Logger *slog.Logger
	// OnIdle, if set, is called once the last client has gone, and before that client learns that it has been let go.
	// No more are accepted from then on. It may close the server. The caller of [Start] counts as a client until it
	// calls [Server.Release].
	OnIdle func()
}

func (o Options) withDefaults(db *cgdb.DB) (Options, error) {
	o.MaxMessage = cmp.Or(o.MaxMessage, int(min(DefaultMaxMessage, 2*db.MemoryBudget().Buffer())))
	o.MaxConnections = cmp.Or(o.MaxConnections, DefaultMaxConnections)
	o.IdleTimeout = max(cmp.Or(o.IdleTimeout, DefaultIdleTimeout), 0)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	switch {
	case o.MaxConnections < 0:
		return o, diag.BadOption("the bound on connections cannot be negative")
	case o.MaxMessage < minMessage:
		return o, diag.BadOption("the bound on messages must be at least %d MiB", minMessage>>20)
	}
	return o, nil
}

// Server shares one database. It is safe for concurrent use.
type Server struct {
	db      *cgdb.DB
	options Options
	dir     string
	local   slots

	sessionDefaults []cgdb.Option // for the clients of every protocol

	boltAddress string

	life      context.Context // done once the server is closing
	end       context.CancelFunc
	running   sync.WaitGroup
	listeners []net.Listener
	close     func() error

	mu      sync.Mutex
	clients int  // the connections, and the caller of Start
	idle    bool // OnIdle has been called, or is about to be
}

// Start shares a database until [Server.Close]. Close the server before the database.
func Start(db *cgdb.DB, o Options) (*Server, error) {
	shared := []cgdb.Option{cgdb.WithProgress(nil)}
	if o.Logger != nil {
		shared = append(shared, cgdb.WithLogger(o.Logger))
	}
	o, err := o.withDefaults(db)
	if err != nil {
		return nil, err
	}
	s := &Server{db: db, options: o, dir: db.Dir(), local: make(slots, o.MaxConnections), clients: 1}
	s.sessionDefaults = slices.Concat(shared, []cgdb.Option{cgdb.WithIdleTimeout(o.IdleTimeout)})
	s.life, s.end = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.stop)
	if s.dir == "" {
		if s.dir, err = os.MkdirTemp("", "cgdb-"); err != nil {
			return nil, err
		}
	}
	listener, err := socket.Listen(s.dir)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot share the database %s: %w", s.dir, err), s.Close())
	}
	s.serve(listener, s.serveLocal)
	if o.Bolt != nil {
		if err := s.startBolt(o.Bolt); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Dir returns the path by which clients name the database. For a temporary database it is a temporary folder.
func (s *Server) Dir() string { return s.dir }

// Release lets a server with [Options.OnIdle] become idle. Call it once, when the first client has had time to connect.
func (s *Server) Release() { s.depart() }

// Close stops the clients' statements, rolls back their transactions and disconnects them. A commit that is being
// written is finished and acknowledged. The database stays open.
func (s *Server) Close() error { return s.close() }

func (s *Server) stop() (err error) {
	s.end()
	for _, listener := range s.listeners {
		err = errors.Join(err, listener.Close())
	}
	s.running.Wait()
	if s.db.Dir() == "" {
		err = errors.Join(err, os.RemoveAll(s.dir))
	}
	return err
}

// handler talks to one client until it hangs up or ctx is done. It may call leave so as not to count as a client.
type handler func(ctx context.Context, conn net.Conn, leave func())

// serve gives each connection of a listener to a handler. It is called only from Start.
func (s *Server) serve(listener net.Listener, handle handler) {
	const pause = 100 * time.Millisecond // for files to be closed, if the process has run out of them
	s.listeners = append(s.listeners, listener)
	s.running.Go(func() {
		for s.life.Err() == nil {
			conn, err := listener.Accept()
			switch {
			case err == nil && s.arrive():
				s.running.Add(1)
				go s.attend(conn, handle)
			case err == nil:
				_ = conn.Close()
			case s.life.Err() == nil:
				s.options.Logger.Error("cannot accept a connection", "error", err)
				time.Sleep(pause)
			}
		}
	})
}

func (s *Server) attend(conn net.Conn, handle handler) {
	const farewell = 2 * time.Second // for a client to take its last answer, once the server is closing
	defer conn.Close()
	leave := sync.OnceFunc(s.depart)
	defer leave()
	defer s.running.Done()
	defer context.AfterFunc(s.life, func() {
		_ = conn.SetReadDeadline(time.Now())
		time.AfterFunc(farewell, func() { _ = conn.Close() })
	})()
	defer func() {
		if reason := recover(); reason != nil { // one client must not end the program that serves it
			s.options.Logger.Error("a connection panicked", "reason", reason)
		}
	}()
	handle(s.life, conn, func() { go leave() }) // OnIdle may wait for this handler
}

func (s *Server) arrive() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.idle {
		s.clients++
	}
	return !s.idle
}

func (s *Server) depart() {
	s.mu.Lock()
	s.clients--
	last := s.clients == 0 && s.options.OnIdle != nil
	s.idle = s.idle || last
	s.mu.Unlock()
	if last {
		s.options.OnIdle()
	}
}

// slots bounds the sessions of one protocol.
type slots chan struct{}

// take fails if there is no free slot.
func (s slots) take() error {
	select {
	case s <- struct{}{}:
		return nil
	default:
		return diag.New(diag.Limit, "", "the database's holder already has %s", diag.Count(cap(s), "connection")).
			WithHint("close some, or raise its --max-connections")
	}
}

func (s slots) give() { <-s }
