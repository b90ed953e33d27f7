package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"

	"github.com/cgdb/cgdb/server"
)

// boltFlags has no passwords, since other users can read a command line.
type boltFlags struct {
	Bolt         string `placeholder:"ADDRESS" help:"Also answer Neo4j's drivers, at an address such as 127.0.0.1:7687. The user is cgdb, with the password in CGDB_PASSWORD, or that in CGDB_READ_PASSWORD for reading only."`
	BoltCert     string `placeholder:"FILE" and:"tls" help:"The certificate for TLS, in PEM. An address beyond loopback needs one."`
	BoltKey      string `placeholder:"FILE" and:"tls" help:"The certificate's private key, in PEM."`
	BoltDatabase string `placeholder:"NAME" help:"A name that drivers may give the database, besides neo4j (that of its directory)."`
	Files        string `placeholder:"DIR" help:"Let Bolt's clients LOAD the files in this folder."`
}

// settings returns nil if Bolt is not wanted.
func (f boltFlags) settings() (*server.Bolt, error) {
	if f == (boltFlags{}) {
		return nil, nil
	}
	if f.Bolt == "" {
		return nil, errors.New("--bolt-cert, --bolt-key, --bolt-database and --files need --bolt")
	}
	b := &server.Bolt{
		Address: f.Bolt, Password: os.Getenv("CGDB_PASSWORD"), ReadPassword: os.Getenv("CGDB_READ_PASSWORD"), Files: f.Files, Database: f.BoltDatabase,
	}
	if f.BoltCert != "" || f.BoltKey != "" {
		certificate, err := tls.LoadX509KeyPair(f.BoltCert, f.BoltKey)
		if err != nil {
			return nil, fmt.Errorf("cannot use the certificate %s with the key %s: %w", f.BoltCert, f.BoltKey, err)
		}
		b.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return b, b.Check()
}
