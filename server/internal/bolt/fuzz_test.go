package bolt

import (
	"bytes"
	"context"
	"io"
	"net"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

// script returns the bytes of some requests, each a tag and its fields.
func script(requests ...[]any) []byte {
	var w wire
	for _, r := range requests {
		_ = w.send(byte(r[0].(int)), r[1:]...)
	}
	return w.out
}

// FuzzConnection sends any bytes, before or after logging on. The replies must be well formed and tell of no fault in
// the server, and the connection must leave nothing behind.
func FuzzConnection(f *testing.F) {
	none, all := dictionary{}, dictionary{"n": -1}
	greeting := append([]byte(opening), script([]any{tagHello, none}, []any{tagLogon, token(password)})...)
	values := dictionary{"x": []any{nil, 1.5, "é", dictionary{"at": time.Unix(1, 2).UTC()}, cgdb.Duration{Days: 1}, cgdb.Node{}}}
	f.Add(false, greeting)
	f.Add(true, script([]any{tagRun, "RETURN $x", values, dictionary{"mode": "r", "db": "neo4j"}}, []any{tagPull, all}))
	f.Add(true, script([]any{tagTelemetry, 3}, []any{tagBegin, dictionary{"tx_timeout": 5, "bookmarks": []any{"cgdb:1"}}},
		[]any{tagRun, "CREATE p = ()-[:R]->() RETURN p", none, none}, []any{tagRun, "UNWIND [1, 2] AS i RETURN i", none, none},
		[]any{tagPull, dictionary{"n": 1, "qid": 0}}, []any{tagDiscard, all}, []any{tagCommit}))
	f.Add(true, script([]any{tagBegin, none}, []any{tagRollback}, []any{tagRun, "x", none, none}, []any{tagPull, all}, []any{tagReset}))
	f.Add(true, script([]any{tagRoute, dictionary{"address": "a:1"}, []any{}, none}, []any{tagLogoff}, []any{tagLogon, token(readPassword)},
		[]any{tagRun, "CALL db.ping()", none, dictionary{"notifications_disabled_categories": []any{"HINT"}}}, []any{tagGoodbye}))

	server := newFixture(f, cgdb.WithTimeout(100*time.Millisecond), cgdb.WithMemory(16<<20))
	f.Fuzz(func(t *testing.T, loggedOn bool, input []byte) {
		if loggedOn {
			input = append(bytes.Clone(greeting), input...)
		}
		output := exchange(t.Context(), server, input)
		replies := newWire(nil)
		replies.in.Reset(bytes.NewReader(output[min(len(output), 4):]))
		for message, err := replies.receive(len(output)); err == nil; message, err = replies.receive(len(output)) {
			tag, fields, err := packstream.DecodeMessage(message, nil)
			if err != nil || tag == tagFailure && field[dictionary](fields, 0)["code"] == codeUnknown {
				t.Fatalf("the reply %X is %v, %v", message, fields, err)
			}
		}
		server.nodes(t)
		if server.places.Load() != 100 || len(server.lobby.waiting) != 0 {
			t.Fatal("the connection kept its place")
		}
	})
}

// exchange returns what the server says to some input. The input ends once the server has been quiet for a moment,
// since its end stops all work.
func exchange(ctx context.Context, server *fixture, input []byte) []byte {
	near, far := net.Pipe()
	served := make(chan struct{})
	go func() {
		server.Serve(ctx, far)
		close(served)
	}()
	go func() { _, _ = near.Write(input) }()
	var output bytes.Buffer
	for err := error(nil); err == nil; {
		_ = near.SetReadDeadline(time.Now().Add(2 * time.Millisecond))
		_, err = io.CopyN(&output, near, 4096)
	}
	near.Close()
	<-served
	return output.Bytes()
}
