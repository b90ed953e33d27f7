package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/server/internal/bolt"
)

// Bolt has a server answer Neo4j's drivers too. They log on as the user cgdb.
type Bolt struct {
	// Address is a host and a port, such as 127.0.0.1:7687. The port 0 picks a free one.
	Address string
	// Password gives full access, and ReadPassword read-only access. At least one must be set.
	Password, ReadPassword string
	// TLS encrypts every connection. An address beyond loopback needs it.
	TLS *tls.Config
	// Files is the folder whose files LOAD may read. Without one, LOAD is refused, whatever the database allows.
	Files string
	// Database is a name that clients may ask for, besides neo4j and cgdb. By default it is that of the database's
	// directory, without any extension.
	Database string
}

// Check tells whether [Start] would refuse these settings, without opening anything.
func (b *Bolt) Check() error {
	_, err := b.resolve()
	return err
}

// resolve returns the address to listen on, so that the one that was checked is the one that is used.
func (b *Bolt) resolve() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", b.Address)
	switch {
	case err != nil || b.Address == "":
		return nil, diag.BadOption("Bolt cannot listen on %q", b.Address).WithHint("give a host of this machine and a port, such as 127.0.0.1:7687")
	case b.Password == "" && b.ReadPassword == "":
		return nil, diag.BadOption("Bolt needs a password").WithHint("set CGDB_PASSWORD for cgdb serve, or Bolt.Password in Go")
	case b.Password == b.ReadPassword:
		return nil, diag.BadOption("the read-only password must differ from the one that gives full access")
	case b.TLS == nil && !address.IP.IsLoopback():
		return nil, diag.BadOption("Bolt needs TLS on %s, which other machines may reach", b.Address).
			WithHint("listen on 127.0.0.1:%d, or give a certificate: --bolt-cert and --bolt-key for cgdb serve, or Bolt.TLS in Go", address.Port)
	case b.TLS != nil && len(b.TLS.Certificates) == 0 && b.TLS.GetCertificate == nil && b.TLS.GetConfigForClient == nil:
		return nil, diag.BadOption("the TLS settings for Bolt have no certificate")
	case b.Files != "":
		if _, err := filesystem.Within(b.Files); err != nil {
			return nil, err
		}
	}
	return address, nil
}

// BoltAddress returns the host and port on which Bolt is served, or "" if it is not.
func (s *Server) BoltAddress() string { return s.boltAddress }

func (s *Server) startBolt(b *Bolt) error {
	address, err := b.resolve()
	if err != nil {
		return err
	}
	files := b.Files
	if files != "" { // the working directory may change
		if files, err = filepath.Abs(files); err != nil {
			return err
		}
	}
	_, name := filepath.Split(s.db.Dir())
	places := make(slots, s.options.MaxConnections)
	speaker, err := bolt.NewServer(bolt.Config{
		DB: s.db, Options: append(slices.Clip(s.sessionDefaults), cgdb.WithFiles(files)),
		Password: b.Password, ReadPassword: b.ReadPassword, Database: cmp.Or(b.Database, strings.TrimSuffix(name, filepath.Ext(name))),
		MaxMessage: s.options.MaxMessage, TakePlace: places.take, GivePlace: places.give, Logger: s.options.Logger,
	})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return fmt.Errorf("cannot serve Bolt: %w", err)
	}
	s.boltAddress = listener.Addr().String()
	s.options.Logger.Info("serving Bolt", "address", s.boltAddress, "tls", b.TLS != nil)
	if b.TLS != nil {
		listener = tls.NewListener(listener, b.TLS)
	}
	s.serve(listener, func(ctx context.Context, conn net.Conn, _ func()) { speaker.Serve(ctx, conn) })
	return nil
}
