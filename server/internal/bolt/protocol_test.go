package bolt

import (
	"bytes"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cgdb/cgdb"
)

func TestVersionChoice(t *testing.T) {
	f := listen(t)
	for offers, want := range map[string]string{
		"\x00\x00\x01\xFF\x00\x08\x08\x05\x00\x02\x04\x04\x00\x00\x00\x03": "\x00\x00\x04\x05", // as today's drivers offer
		"\x00\x00\x00\x06\x00\x01\x08\x05\x00\x00\x02\x05":                 "\x00\x00\x02\x05",
		"\x00\x00\x00\x05":                 "\x00\x00\x00\x05",
		"\x00\x02\x04\x04\x00\x00\x00\x03": "\x00\x00\x00\x00",
	} {
		if got := f.dial(t).offer(magic + offers + strings.Repeat("\x00", 16-len(offers))); got != want {
			t.Errorf("%X was answered with %X; want %X", offers, got, want)
		}
	}
	if got := f.dial(t).offer("GET / HTTP/1.1\r\n\r\n"); got != "" {
		t.Errorf("HTTP was answered with %X", got)
	}
}

func TestPasswordInHello(t *testing.T) {
	f := listen(t)
	version50 := magic + "\x00\x00\x00\x05" + strings.Repeat("\x00", 12)
	c := f.dial(t)
	c.offer(version50)
	c.say(tagHello, token(password)).succeeds()
	c.run("RETURN 1").succeeds()

	c = f.dial(t)
	c.offer(version50)
	c.say(tagHello, dictionary{}).fails(codeUnauthorized)
	c.isClosed()
}

func TestNothingBeforeLogon(t *testing.T) {
	f := listen(t)
	var log bytes.Buffer
	f.Logger, f.ReadPassword = slog.New(slog.NewTextHandler(&log, nil)), ""
	for _, wrong := range []dictionary{
		token("guess-secret"), token(""), token(password + "\x00"), {"scheme": "none"}, {"scheme": "bearer", "principal": user, "credentials": password},
		{"scheme": "basic", "principal": "typed-secret", "credentials": password}, {"scheme": []any{}, "principal": []any{}, "credentials": 1},
	} {
		c := f.greeted(t)
		c.say(tagLogon, wrong).fails(codeUnauthorized)
		c.isClosed()
	}
	for _, early := range []func(*client) *client{
		func(c *client) *client { return c.run("CREATE ()") },
		func(c *client) *client { return c.say(tagReset) },
		func(c *client) *client { return c.say(tagRoute, dictionary{}, []any{}, dictionary{}) },
	} {
		c := f.greeted(t)
		early(c).fails(codeInvalid)
		c.isClosed()

		c = f.loggedOn(t, password)
		c.say(tagLogoff).succeeds()
		early(c).fails(codeInvalid)
		c.isClosed()
	}
	c := f.greeted(t)
	c.out = append(c.out, 0xFF, 0xFF) // the size is refused before its bytes come
	check(t, c.flush())
	c.fails(codeInvalid)

	f.stop()
	if f.nodes(t) != 0 || f.places.Load() != 100 || strings.Contains(log.String(), "secret") || !strings.Contains(log.String(), "refused") {
		t.Errorf("%d nodes, %d places, and the log:\n%s", f.nodes(t), f.places.Load(), &log)
	}
}

func TestLogoffChangesRights(t *testing.T) {
	c := listen(t).loggedOn(t, password)
	c.say(tagLogoff).succeeds()
	c.say(tagLogon, token(readPassword)).succeeds()
	c.run("CREATE ()").fails(codeForbidden)
	c.say(tagReset).succeeds()
	c.say(tagLogon, token(password)).fails(codeInvalid)
	c.isClosed()
}

func TestLogonDeadline(t *testing.T) {
	f := newFixture(t)
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		go f.Serve(t.Context(), far)
		c, start := &client{newWire(near), t}, time.Now()
		c.offer(opening)
		time.Sleep(logonTime / 2)
		c.say(tagHello, dictionary{}).succeeds()
		c.isClosed()
		if waited := time.Since(start); waited != logonTime {
			t.Errorf("closed after %v", waited)
		}
	})
}

func TestStrangersCannotKeepOutTheOwner(t *testing.T) {
	f := listen(t)
	f.places.Store(2)
	early, first := f.loggedOn(t, password), f.greeted(t)
	for range lobbySize {
		f.greeted(t)
	}
	first.isClosed()
	early.run("RETURN 1").succeeds()
	f.loggedOn(t, password).run("RETURN 1").succeeds()
	f.greeted(t).say(tagLogon, token(password)).fails(codeBusy)
}

func TestLobbyDisplacesTheBusiestHost(t *testing.T) {
	var l lobby
	var displaced []int
	for i := range lobbySize + 2 {
		l.enter(&net.TCPAddr{IP: net.IPv4(192, 0, 2, byte(min(i, 1))), Port: i}, func() { displaced = append(displaced, i) })
	}
	if fmt.Sprint(displaced) != "[1 2]" {
		t.Errorf("displaced %v", displaced)
	}
}

func TestSeveralOpenResults(t *testing.T) {
	c := listen(t).loggedOn(t, password)
	c.say(tagBegin, dictionary{}).succeeds()
	first := c.run("UNWIND range(1, 5) AS i RETURN i").succeeds()["qid"]
	c.run("UNWIND [10, 20] AS i CREATE ({i: i}) RETURN i").succeeds()
	taken := func(extra dictionary) string {
		values, summary := c.pull(extra)
		return fmt.Sprint(values, summary["has_more"] == true)
	}
	got := taken(dictionary{"n": 2, "qid": first}) + "; " + taken(dictionary{"n": 1})
	c.say(tagDiscard, dictionary{"n": 1, "qid": first}).succeeds()
	got += "; " + taken(dictionary{"n": -1, "qid": first}) + "; " + taken(dictionary{"n": 5, "qid": -1})
	if want := "[1 2] true; [10] true; [4 5] false; [20] false"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
	for range maxOpenResults {
		c.run("RETURN 1").succeeds()
	}
	c.run("RETURN 1").fails(codeInvalid)
}

func TestIgnoredUntilReset(t *testing.T) {
	f := listen(t)
	c := f.loggedOn(t, password)
	c.say(tagBegin, dictionary{}).succeeds()
	c.run("CREATE ()").succeeds()
	c.run("RETURN 1 / 0").fails("Neo.ClientError.Statement.ArithmeticError")
	if f.nodes(t) != 0 {
		t.Error("the failure did not roll back")
	}
	c.run("CREATE ()").hears(tagIgnored)
	c.say(tagCommit).hears(tagIgnored)
	c.say(tagReset).succeeds()
	c.run("RETURN 1").succeeds()
}

func TestStatementsStop(t *testing.T) {
	for name, stop := range map[string]func(*fixture, *client){
		"reset": func(_ *fixture, c *client) {
			c.say(tagReset).fails(codeTerminated)
			c.hears(tagIgnored)
			c.hears(tagIgnored)
			c.succeeds()
			c.run("RETURN 1").succeeds()
		},
		"goodbye":     func(_ *fixture, c *client) { c.say(tagGoodbye) },
		"lost client": func(_ *fixture, c *client) { c.socket.Close() },
		"shutdown": func(f *fixture, c *client) {
			f.stop()
			c.fails(codeUnavailable)
			c.isClosed()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := listen(t)
			c := f.loggedOn(t, password)
			c.say(tagBegin, dictionary{}).succeeds()
			c.run("CREATE ()").succeeds()
			c.run("CALL test.wait()").say(tagPull, dictionary{"n": -1}).say(tagCommit)
			await(t, f.waiting)
			stop(f, c)
			await(t, f.stopped)
			if f.nodes(t) != 0 {
				t.Error("the write was kept")
			}
		})
	}
}

func TestBatchesThatStandAreNotRetried(t *testing.T) {
	f := listen(t)
	c := f.loggedOn(t, password)
	c.run("UNWIND [1, 2] AS i CALL (i) { CREATE () WITH i WHERE i = 2 CALL test.wait() } IN TRANSACTIONS OF 1 ROW")
	await(t, f.waiting)
	f.stop()
	if message := c.fails(codeTerminated); !strings.Contains(message, "1 row was committed") || f.nodes(t) != 1 {
		t.Errorf("%d nodes after: %s", f.nodes(t), message)
	}
}

func TestSilentWriters(t *testing.T) {
	for code, extra := range map[string]dictionary{codeIdle: {}, codeClientTimeout: {"tx_timeout": 500}} {
		f := listen(t)
		if code == codeIdle {
			f.Options = []cgdb.Option{cgdb.WithIdleTimeout(50 * time.Millisecond)}
		}
		c := f.loggedOn(t, password)
		check(t, c.send(tagBegin, extra)) // it leaves with the RUN, so that little time can pass between them
		c.run("CREATE ()").succeeds()
		c.succeeds()
		if f.nodes(t) != 0 {
			t.Error("the write was kept")
		}
		c.say(tagCommit).fails(code)
	}
}

func TestShutdownDoesNotWaitForAClientThatStopsReading(t *testing.T) {
	f := listen(t)
	c := f.loggedOn(t, password)
	c.run("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN a, b").succeeds()
	c.say(tagPull, dictionary{"n": -1}).hears(tagRecord)
	done := make(chan struct{})
	go func() {
		f.stop()
		close(done)
	}()
	await(t, done)
}

func TestMessageSizes(t *testing.T) {
	f := listen(t)
	c := f.loggedOn(t, password)
	c.say(tagRun, "RETURN $x", dictionary{"x": strings.Repeat("a", f.MaxMessage)}, dictionary{})
	if message := c.fails(codeInvalid); !strings.Contains(message, "1.0 MiB") {
		t.Error(message)
	}
	c.say(tagReset).succeeds()
	for size := maxChunk - 8; size < maxChunk+2; size++ {
		text := strings.Repeat("a", size)
		c.out = append(c.out, 0, 0) // which only keeps the connection alive
		c.say(tagRun, "RETURN $x", dictionary{"x": text}, dictionary{}).succeeds()
		if values, _ := c.pull(dictionary{"n": -1}); values[0] != text {
			t.Errorf("text of %d bytes changed", size)
		}
	}
}

func TestViolationsEndTheConnection(t *testing.T) {
	f := listen(t)
	for _, tag := range []byte{tagCommit, tagRollback, tagPull, tagHello, 0x55} {
		c := f.loggedOn(t, password)
		c.say(tag, dictionary{"n": -1}).fails(codeInvalid)
		c.isClosed()
	}
}

func TestAGuessDelaysTheNextAnswer(t *testing.T) {
	f := listen(t)
	start := time.Now()
	for range 2 {
		f.greeted(t).say(tagLogon, token("guess")).fails(codeUnauthorized)
	}
	f.greeted(t).say(tagLogon, token(password)).succeeds()
	if took := time.Since(start); took < 2*guessInterval {
		t.Errorf("two guesses and the password took %v", took)
	}
}
