// Package bolt answers Neo4j's drivers, in versions 5.0 to 5.4 of the Bolt protocol, with a [cgdb.Session] for each
// connection. It opens no socket: package server hands it connections.
//
// wire.go has the handshake and the chunks that carry messages. logon.go checks passwords, throttle.go slows guesses,
// and lobby.go bounds the connections that have yet to log on. After that, connection.go reads requests ahead, so that a
// RESET or a lost client stops a running statement. transaction.go runs statements, result.go sends their rows and
// summaries, and failure.go gives errors Neo4j's codes. discovery.go has what drivers and tools ask about the server.
package bolt

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb"
)

// Config is what a [Server] needs.
type Config struct {
	DB *cgdb.DB
	// Options are those of each session.
	Options []cgdb.Option
	// Password gives full access, and ReadPassword read-only access. An empty one lets nobody in.
	Password, ReadPassword string
	// Database is a name that clients may give the database, besides neo4j and cgdb.
	Database string
	// MaxMessage bounds the bytes of a request from a client that has logged on.
	MaxMessage int
	// TakePlace takes a place for a client that has logged on, or fails if there is none. GivePlace frees one.
	TakePlace func() error
	GivePlace func()
	Logger    *slog.Logger
}

// Server is what the connections to one database share.
type Server struct {
	Config
	lobby       lobby
	throttle    throttle
	connections atomic.Int64
	commits     atomic.Int64
}

// NewServer also gives the database the procedures that Neo4j's tools call on connecting.
func NewServer(config Config) (*Server, error) {
	return &Server{Config: config}, registerDiscovery(config.DB)
}

// lastWordTime is how long a connection that is being closed may take to send its last reply, which may be the
// acknowledgement of a commit.
const lastWordTime = time.Second

// Serve answers a client until it leaves or ctx is done. It then rolls back, and closes the socket.
func (s *Server) Serve(ctx context.Context, socket net.Conn) {
	defer socket.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() {
		_ = socket.SetReadDeadline(time.Now()) // these fail only on a socket that is closed already
		_ = socket.SetWriteDeadline(time.Now().Add(lastWordTime))
	})
	c := &connection{server: s, wire: newWire(socket), life: ctx, hangUp: hangUp}
	defer c.close()
	if c.greet() {
		c.converse()
	}
}
