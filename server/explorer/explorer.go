// Package explorer serves a database's page to a browser on the same machine, as cgdb explore does.
//
// [Start] listens on loopback (explorer.go). Requests are checked and routed (handler.go), and their questions go to the
// process that shares the database or, if there is none, are answered by this one (database.go).
//
// It is not stable API, and may change in any release.
package explorer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cgdb/cgdb"
)

// Options says what to show, and within what limits.
type Options struct {
	// Draw may set what a page of the whole graph takes, such as By and Caption.
	Draw cgdb.DrawOptions
	Port int // by default any that is free
	// Memory and Timeout bound each answer, as they do a statement.
	Memory  int64
	Timeout time.Duration
}

// Server serves one database's page until it is closed.
type Server struct {
	db    *database
	http  *http.Server
	port  string
	token string
}

// Start reads the database in dir and draws its first picture, and then serves. ctx bounds only that start.
func Start(ctx context.Context, dir string, o Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(o.Port)))
	if err != nil {
		return nil, err
	}
	s := &Server{
		db: &database{dir: dir, options: o}, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		token: rand.Text(),
	}
	if err := s.db.ask(ctx, cgdb.Question{Name: "start"}, &bytes.Buffer{}); err != nil {
		s.db.close()
		return nil, cmp.Or(err, listener.Close())
	}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // it retries by itself, and ends only at Close
	return s, nil
}

const loopback = "127.0.0.1"

// URL returns the page's address. Whoever has it, and is on this machine, can read the database.
func (s *Server) URL() string {
	return "http://" + net.JoinHostPort(loopback, s.port) + "/" + s.token + "/"
}

// Close stops the questions that are under way, and lets go of the database.
func (s *Server) Close() error {
	err := s.http.Close()
	s.db.close()
	return err
}
