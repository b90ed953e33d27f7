package server_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
)

const (
	boltPassword     = "write-secret"
	boltReadPassword = "read-secret"
)

// serveBolt serves a database named social.db, which may itself LOAD any file.
func serveBolt(t *testing.T, b server.Bolt, o server.Options) (*server.Server, error) {
	db, err := cgdb.Open(filepath.Join(t.TempDir(), "social.db"), cgdb.WithAllFiles())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	o.Bolt = &b
	s, err := server.Start(db, o)
	if err == nil {
		t.Cleanup(func() { s.Close() })
	}
	return s, err
}

func selfSigned(t *testing.T) *tls.Config {
	key, badKey := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "cgdb"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err := cmp.Or(badKey, err); err != nil {
		t.Fatal(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
}

// boltPair starts a plain server, and one with TLS, a short idle time-out and a folder that holds inside.csv.
func boltPair(t *testing.T) (plain, secure, folder string) {
	folder = filepath.Join(t.TempDir(), "files")
	b := server.Bolt{Address: "localhost:0", Password: boltPassword, ReadPassword: boltReadPassword}
	first, err := serveBolt(t, b, server.Options{})
	err = cmp.Or(err, os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "inside.csv"), []byte("a,b\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "..", "outside.csv"), []byte("c,d\n"), 0o600))
	b.TLS, b.Files = selfSigned(t), folder
	second, secondErr := serveBolt(t, b, server.Options{IdleTimeout: time.Second})
	if err := cmp.Or(err, secondErr); err != nil {
		t.Fatal(err)
	}
	return first.BoltAddress(), second.BoltAddress(), folder
}

// askBolt returns the first value of a statement, or its error, as text.
func askBolt(t *testing.T, uri, statement string) string {
	driver, err := neo4j.NewDriverWithContext(uri, neo4j.BasicAuth("cgdb", boltPassword, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { driver.Close(t.Context()) })
	result, err := driver.NewSession(t.Context(), neo4j.SessionConfig{DatabaseName: "social"}).Run(t.Context(), statement, nil)
	record, err := neo4j.SingleWithContext(t.Context(), result, err)
	if err != nil {
		return err.Error()
	}
	return cgdb.Format(record.Values[0])
}

func TestBoltRefusesUnsafeSettings(t *testing.T) {
	const local = "127.0.0.1:0"
	for _, c := range []struct {
		bolt server.Bolt
		want string
	}{
		{server.Bolt{Address: local}, "needs a password"},
		{server.Bolt{Address: local, Password: "p", ReadPassword: "p"}, "must differ"},
		{server.Bolt{Address: ":0", Password: "p"}, "needs TLS"},
		{server.Bolt{Address: "0.0.0.0:0", Password: "p"}, "needs TLS"},
		{server.Bolt{Address: "[::]:0", ReadPassword: "p"}, "needs TLS"},
		{server.Bolt{Address: local, Password: "p", TLS: &tls.Config{}}, "no certificate"},
		{server.Bolt{Address: "7687", Password: "p"}, "a host of this machine and a port"},
		{server.Bolt{Password: "p"}, "a host of this machine and a port"},
		{server.Bolt{Address: local, Password: "p", Files: "absent"}, "no such folder"},
	} {
		if err := c.bolt.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v; want %s", c.bolt, err, c.want)
		}
	}
	if _, err := serveBolt(t, server.Bolt{Address: local}, server.Options{}); err == nil {
		t.Error("it started without a password")
	}
}

func TestBoltEncryptionAndFiles(t *testing.T) {
	plain, secure, folder := boltPair(t)
	load := func(path string) string { return "LOAD CSV FROM " + cgdb.Format(path) + " AS row RETURN row" }
	for _, c := range [][3]string{
		{"bolt://" + plain, load(filepath.Join(folder, "inside.csv")), "may not read files"},
		{"bolt+ssc://" + secure, load("inside.csv"), "['a', 'b']"},
		{"neo4j+ssc://" + secure, load("../outside.csv"), "outside the"},
		{"bolt+s://" + secure, "RETURN 1", "certificate"},
		{"bolt://" + secure, "RETURN 1", "ConnectivityError"},
	} {
		if got := askBolt(t, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s: %s gave %s; want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestBoltConnectionBound(t *testing.T) {
	s, err := serveBolt(t, server.Bolt{Address: "127.0.0.1:0", Password: boltPassword}, server.Options{MaxConnections: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"42", "Neo.TransientError.Request.NoThreadsAvailable"} {
		if got := askBolt(t, "bolt://"+s.BoltAddress(), "RETURN 42"); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

// TestOtherDrivers runs the suites in the folder drivers. CGDB_DRIVERS names a prefix with bin/python, bin/node and
// js/node_modules, as .ci/run installs it.
func TestOtherDrivers(t *testing.T) {
	prefix := os.Getenv("CGDB_DRIVERS")
	if prefix == "" {
		t.Skip("CGDB_DRIVERS is not set")
	}
	for program, arguments := range map[string][]string{
		"python": {"-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "drivers/test_python_driver.py"},
		"node":   {"--test", "--test-timeout=120000", "drivers/javascript_driver.test.js"},
	} {
		t.Run(program, func(t *testing.T) {
			plain, secure, _ := boltPair(t)
			suite := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", program), arguments...)
			suite.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(prefix, "js", "node_modules"), "CGDB_PLAIN_ADDRESS="+plain,
				"CGDB_SECURE_ADDRESS="+secure, "CGDB_PASSWORD="+boltPassword, "CGDB_READ_PASSWORD="+boltReadPassword)
			output, err := suite.CombinedOutput()
			t.Logf("%s", output)
			if err != nil {
				t.Error(err)
			}
		})
	}
}
