package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/repl"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

type serveCommand struct {
	DB             directory `arg:"" optional:"" help:"The database's directory, made if absent."`
	ReadOnly       bool      `help:"Refuse all writes."`
	Limits         limits    `embed:""`
	IdleTimeout    timeout   `default:"1m" placeholder:"TIME" help:"Roll back a client that keeps other writers waiting this long while it does nothing (1m); 0 is never."`
	Slow           timeout   `default:"1s" placeholder:"TIME" help:"Log the statements that take longer than this (1s); 0 logs none."`
	MaxConnections int       `placeholder:"N" help:"The most clients at a time (256)."`
	MaxMessage     size      `placeholder:"SIZE" help:"The largest statement, with its parameters (64MiB, or an eighth of --memory if less)."`
	Bolt           boltFlags `embed:""`

	// These serve a client in another language, as docs/internals/protocol.md tells.
	OnDemand bool `hidden:""`
	Existing bool `hidden:""`
	StandIn  bool `hidden:""`
}

func (c *serveCommand) AfterApply() error {
	if c.DB == "" && !c.OnDemand {
		return errors.New(`expected "<db>"`)
	}
	return nil
}

func (c *serveCommand) Run() error {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	signal.Ignore(syscall.SIGPIPE) // the clients must not suffer if nobody reads the log
	ctx, stop := untilSignal()
	defer stop()
	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if !c.OnDemand {
		return c.serve(ctx, logger)
	}
	err := c.serveOnDemand(ctx, logger)
	if err != nil {
		client.AnnounceFailure(os.Stdout, err)
	}
	return err
}

func (c *serveCommand) serve(ctx context.Context, logger *slog.Logger) error {
	h := &holder{}
	start := func() error { return h.start(c, logger, nil) }
	other, err := client.Reach(string(c.DB), client.Options{Passive: true}, repl.Patience, start)
	if other != nil {
		_ = other.Close()
		if err = start(); errors.Is(err, cgdb.ErrLocked) { // a stand-in would have given way
			return &cgdb.Error{Class: cgdb.ErrLocked, Message: "the database " + string(c.DB) + " is shared already, by another process"}
		}
	}
	if err != nil {
		return err
	}
	logger.Info("sharing", "database", h.server.Dir(), "pid", os.Getpid())
	<-ctx.Done()
	logger.Info("stopping")
	return h.stop()
}

// serveOnDemand sees to it that the database is shared for as long as standard input is open. If this process has to
// hold it for that, it goes on until its last client has gone or, as a stand-in, until another would hold it.
func (c *serveCommand) serveOnDemand(ctx context.Context, logger *slog.Logger) error {
	const patience = 10 * time.Second // another process may be starting, with a crash to recover from
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	h := &holder{giveWay: finish}
	start := func() error {
		return h.start(c, logger, func() {
			_ = h.stop() // its error is returned below
			finish()
		})
	}
	var other *client.Conn
	var err error
	dir := string(c.DB)
	if dir == "" {
		err = start()
	} else {
		other, err = client.Reach(dir, client.Options{}, patience, start)
	}
	if err != nil {
		return err
	}
	leave, stop := finish, func() error { return other.Close() }
	if other == nil {
		dir, leave, stop = h.server.Dir(), h.server.Release, h.stop
	}
	if err := client.Announce(os.Stdout, dir); err != nil {
		return cmp.Or(err, stop())
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		leave()
	}()
	<-ctx.Done()
	return stop()
}

// holder is a database that is open and shared.
type holder struct {
	server  *server.Server
	stop    func() error
	giveWay func() // has a stand-in stop
}

func (h *holder) start(c *serveCommand, logger *slog.Logger, onIdle func()) error {
	bolt, err := c.Bolt.settings()
	if err != nil {
		return err
	}
	if c.Existing || c.StandIn {
		if err := repl.RequireDatabase(string(c.DB)); err != nil {
			return err
		}
	}
	options := []cgdb.Option{
		cgdb.WithTimeout(time.Duration(c.Limits.Timeout)), cgdb.WithMemory(int64(c.Limits.Budget.Memory)),
		cgdb.WithLogger(logger), cgdb.WithSlowThreshold(time.Duration(c.Slow)),
	}
	if c.ReadOnly {
		options = append(options, cgdb.ReadOnly())
	}
	if c.StandIn {
		options = append(options, cgdb.AsStandIn(h.giveWay))
	}
	db, err := repl.OpenDatabase(string(c.DB), options...)
	if err != nil {
		return err
	}
	h.server, err = server.Start(db, server.Options{
		MaxConnections: c.MaxConnections, MaxMessage: int(min(c.MaxMessage, math.MaxInt32)), IdleTimeout: cmp.Or(time.Duration(c.IdleTimeout), -1),
		Logger: logger, OnIdle: onIdle, Bolt: bolt,
	})
	if err != nil {
		return cmp.Or(err, db.Close())
	}
	h.stop = sync.OnceValue(func() error { return errors.Join(h.server.Close(), db.Close()) })
	return nil
}

// lendFilesCommand opens the files of a client in another language, as docs/internals/protocol.md tells.
type lendFilesCommand struct {
	Within   string `xor:"files" required:""`
	Anywhere bool   `xor:"files" required:""`
}

func (c *lendFilesCommand) Run() error {
	if c.Within == "" && !c.Anywhere {
		return errors.New("the name of the folder is empty")
	}
	signal.Ignore(os.Interrupt, syscall.SIGPIPE) // it ends with its input, so that unfinished files are removed
	return client.LendFiles(os.Stdin, os.Stdout, c.Within)
}
