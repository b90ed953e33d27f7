package server_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
	"github.com/cgdb/cgdb/server/internal/socket"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// rawClient speaks frames, as a client in another language does.
type rawClient struct {
	*service
	conn *net.UnixConn
	in   *wire.Reader
}

func (s *service) connect() *rawClient {
	conn, err := socket.Dial(s.server.Dir())
	s.ok(err)
	s.Cleanup(func() { conn.Close() })
	s.ok(conn.SetDeadline(time.Now().Add(time.Minute)))
	return &rawClient{s, conn, wire.NewReader(conn, 0)}
}

func (s *service) greet() *rawClient {
	c := s.connect()
	c.start(`{"op":"hello","version":1,"progress":true}`)
	c.await(wire.Done)
	return c
}

func (c *rawClient) send(f wire.Frame) {
	_, err := c.conn.Write(f.Append(nil))
	c.ok(err)
}

func (c *rawClient) start(header string) {
	c.send(wire.Frame{Kind: wire.Start, Header: []byte(header)})
}

func (c *rawClient) statement(text string) {
	c.start(`{"op":"run","format":"packstream","text":"` + text + `"}`)
}

// await skips to a frame of the kind, which must come before the request ends.
func (c *rawClient) await(kind wire.Kind) wire.Frame {
	c.Helper()
	for {
		f, err := c.in.Read()
		c.ok(err)
		if f.Kind == kind {
			return f
		}
		if f.Kind == wire.Done || f.Kind == wire.Failed {
			c.Fatalf("waited for %c, and got %c %s", kind, f.Kind, f.Header)
		}
	}
}

func (c *rawClient) beginWriting() {
	c.statement("BEGIN")
	c.await(wire.Done)
	c.statement("UNWIND range(1, 100000) AS i CREATE ({id: i})-[:T]->({id: -i})")
	c.await(wire.Done)
}

// lendWithin answers the holder's questions as Python does, and returns the error that ends the request.
func (c *rawClient) lendWithin(dir string) error {
	questions, asking := io.Pipe()
	answers, answering := io.Pipe()
	defer asking.Close()
	go func() { answering.CloseWithError(client.LendFiles(questions, answering, dir)) }()
	for lent := wire.NewReader(answers, 0); ; {
		f, err := c.in.Read()
		c.ok(err)
		switch f.Kind {
		case wire.Done, wire.Failed:
			return f.Err()
		case wire.File:
			_, err = asking.Write(f.Append(nil))
			c.ok(err)
			f, err = lent.Read()
			c.ok(err)
			c.send(f)
		}
	}
}

func TestAClientThatHangsUpIsStoppedAndRolledBack(t *testing.T) {
	s := share(t, server.Options{IdleTimeout: -1})
	for i, last := range []string{"RETURN 1", endless + "RETURN sum(a % b)", endless + "RETURN a", "LOAD CSV FROM 'a.csv' AS row CREATE ()"} {
		c := s.greet()
		c.beginWriting()
		c.statement(last)
		c.conn.Close()
		s.write("CREATE ()")
		s.hasNodes(i + 1)
	}
}

func TestAClientThatStallsDoesNotKeepWritersWaiting(t *testing.T) {
	s := share(t, server.Options{IdleTimeout: 500 * time.Millisecond})
	for i, stall := range []func(c *rawClient){
		func(c *rawClient) { c.statement("LOAD CSV FROM 'a.csv' AS row CREATE ()"); c.await(wire.File) },
		func(c *rawClient) { c.beginWriting(); c.statement(endless + "RETURN a") },
		func(c *rawClient) {
			c.beginWriting()
			c.start(`{"op":"export","paths":["-"],"options":{"format":"csv"}}`)
		},
		func(c *rawClient) { c.beginWriting(); c.start(`{"op":"import","paths":["-"]}`) },
	} {
		stall(s.greet())
		s.write("CREATE ()")
		s.hasNodes(i + 1)
	}
}

func TestAReadOnlyTransactionMayStall(t *testing.T) {
	const timeout = 20 * time.Millisecond
	c := share(t, server.Options{IdleTimeout: timeout}).greet()
	c.statement("BEGIN READ ONLY")
	c.await(wire.Done)
	c.statement("LOAD CSV FROM 'a.csv' AS row RETURN row")
	c.await(wire.File)
	time.Sleep(10 * timeout)
	c.send(wire.Frame{Kind: wire.Cancel})
	c.await(wire.Failed)
}

func TestProgressAndSlowRowsArriveMeanwhile(t *testing.T) {
	s := share(t, server.Options{})
	c := s.greet()
	c.start(`{"op":"import","paths":["-"],"options":{"no_header":true}}`)
	c.await(wire.Input)
	c.send(wire.Frame{Kind: wire.Answer, Body: bytes.Repeat([]byte("1,2\n"), 1000)})
	if f := c.await(wire.Progress); !bytes.Contains(f.Header, []byte(`"stage":"reading"`)) {
		t.Errorf("got %s", f.Header)
	}
	c.send(wire.Frame{Kind: wire.Cancel})
	c.await(wire.Failed)
	c.statement(endless + "WITH a, b WHERE a * b = 1 RETURN a")
	c.await(wire.Rows)
}

func TestBadRequestsGetErrors(t *testing.T) {
	s := share(t, server.Options{MaxMessage: 2 << 20})
	refused := func(c *rawClient, want string) {
		t.Helper()
		if err := c.await(wire.Failed).Err(); !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	c := s.greet()
	for header, want := range map[string]string{
		`{"op":`:                      "not JSON",
		`{"op":"dance"}`:              "no operation",
		`{"op":"run","format":"xml"}`: "format",
		`{"op":"export"}`:             "one path",
		`{"op":"import","options":{"skip_lnes":1}}`:     "no option named skip_lnes",
		`{"op":"import","options":{"skip_lines":"a"}}`:  "skip_lines must be of the type int",
		`{"op":"events","property":"c","since":-1}`:     "versions count from 1",
		`{"op":"run","params":{"p":{"$date":"never"}}}`: "never",
	} {
		c.start(header)
		refused(c, want)
	}
	_, err := c.conn.Write([]byte("Q\xff\xff\xff\xff\xff\xff\xff\xff"))
	s.ok(err)
	refused(c, "more than the 2.0 MiB")

	for hello, want := range map[string]string{`{"op":"hello","version":99,"later":1}`: "same release", `{"op":"schema"}`: "start with hello"} {
		c = s.connect()
		c.start(hello)
		refused(c, want)
	}
}

func TestTheHolderOpensNoFileForAClient(t *testing.T) {
	s := share(t, server.Options{}, cgdb.WithAllFiles())
	top := t.TempDir()
	lent, secret := filepath.Join(top, "lent"), filepath.ToSlash(filepath.Join(top, "secret.csv"))
	s.ok(errors.Join(os.Mkdir(lent, 0o700), os.WriteFile(secret, []byte("1,2\n"), 0o600), os.WriteFile(filepath.Join(lent, "a.csv"), []byte("1,2\n"), 0o600)))
	_ = os.Symlink(secret, filepath.Join(lent, "link.csv")) // Windows may not allow it
	c := s.greet()
	for path, allowed := range map[string]bool{
		"a.csv": true, filepath.ToSlash(lent) + "/a.csv": true, secret: false, "../secret.csv": false, "link.csv": false, "file://" + secret: false,
	} {
		c.statement("LOAD CSV FROM '" + path + "' AS row CREATE ()")
		if err := c.lendWithin(lent); (err == nil) != allowed {
			t.Errorf("%s gave %v", path, err)
		}
	}
	for _, op := range []string{`"import"`, `"export"`, `"backup"`, `"draw","options":{"format":"svg"}`} {
		c.start(`{"op":` + op + `,"paths":["` + secret + `"]}`)
		if err := c.lendWithin(lent); err == nil {
			t.Errorf("%s reached a file that the client did not lend", op)
		}
	}
	s.hasNodes(2)
	if entries, _ := os.ReadDir(top); len(entries) != 2 {
		t.Errorf("files appeared: %v", entries)
	}
}
