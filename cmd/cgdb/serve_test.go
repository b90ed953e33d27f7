//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

// command runs cgdb, which must succeed, and returns what it prints.
func command(t *testing.T, arguments ...string) string {
	t.Helper()
	printed, err := exec.Command("cgdb", arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("cgdb %s: %v\n%s", arguments, err, printed)
	}
	return string(printed)
}

func answer(t *testing.T, dir, statement string) string {
	t.Helper()
	_, value, _ := strings.Cut(command(t, dir, "--format", "csv", "-c", statement), "\n")
	return strings.TrimSpace(value)
}

func startServing(t *testing.T, dir string, flags ...string) *terminal {
	t.Helper()
	holder := startCommand(t, exec.Command("cgdb", append([]string{"serve", dir}, flags...)...))
	holder.expect("sharing")
	return holder
}

func startShell(t *testing.T, dir string) *terminal {
	t.Helper()
	term := startCommand(t, exec.Command("cgdb", dir))
	term.expect(prompt)
	return term
}

func (t *terminal) signal(which os.Signal) {
	t.Helper()
	if err := t.shell.Process.Signal(which); err != nil {
		t.Fatal(err)
	}
}

// The service keeps the sum of the balances at 0, so any snapshot can be checked.
func TestAShellAndABackupBesideAWritingService(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	dir, backup, restored := filepath.Join(top, "bank.db"), filepath.Join(top, "bank.backup"), filepath.Join(top, "restored.db")
	db, err := cgdb.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if printed, _ := exec.Command("cgdb", "check", dir).CombinedOutput(); !bytes.Contains(printed, []byte("server.Start")) {
		t.Errorf("nothing says how to share the database: %s", printed)
	}
	err = db.RegisterProcedure(cgdb.Procedure{
		Name: "bank.motto", Summary: "What the bank stands for.", Columns: []cgdb.Column{{Name: "motto"}},
		Run: func(_ context.Context, call *cgdb.Call) error { return call.Yield("thrift") },
	})
	shared, failure := server.Start(db, server.Options{})
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	const transfer = "CREATE (:Account {balance: -5})-[:PAID]->(:Account {balance: 5})"
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err = db.Exec(ctx, transfer, nil)
	stopped := make(chan error, 1)
	go func(err error) {
		for err == nil {
			_, err = db.Exec(ctx, transfer, nil)
		}
		stopped <- err
	}(err)

	const balanced = "MATCH (a:Account) RETURN sum(a.balance) = 0 AND count(a) > 0 AS balanced"
	term := startShell(t, dir)
	term.press(balanced+";\r", "│ true", prompt)
	term.press("CALL bank.m\t", "bank.motto")
	term.press("();\r", "thrift", prompt)
	term.press(".help bank.motto\r", "What the bank stands for.", prompt)
	term.press("CALL components.write('ring');\r", "communityCount", prompt)
	term.press("UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b);\r", "working")
	command(t, "backup", dir, backup)
	term.press("\x03", "error: interrupted", prompt)
	term.press("BEGIN; CREATE (:Account {balance: 1});\r", "cgdb*> ")
	term.signal(os.Kill)
	command(t, dir, "-c", transfer) // it waits for the rollback
	command(t, "check", dir)
	command(t, "vacuum", dir)
	command(t, "restore", backup, restored)
	command(t, "check", restored)
	for _, place := range []string{dir, restored} {
		if got := answer(t, place, balanced); got != "true" {
			t.Errorf("%s is not balanced: %s", place, got)
		}
	}
	stop()
	if err := <-stopped; !errors.Is(err, context.Canceled) {
		t.Errorf("the service failed: %v", err)
	}
}

func TestServeStopsCleanlyAndTheShellGoesOn(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40), "g.db")
	holder := startServing(t, dir)
	if printed, err := exec.Command("cgdb", "serve", dir).CombinedOutput(); err == nil || !bytes.Contains(printed, []byte("shared already")) {
		t.Errorf("a second holder gave %v: %s", err, printed)
	}
	term := startShell(t, dir)
	term.press("CREATE (); BEGIN; CREATE ();\r", "cgdb*> ")
	holder.signal(syscall.SIGTERM)
	holder.ends(0)
	for range 2 { // no later statement of it may commit alone
		term.press("CREATE ();\r", "the transaction was rolled back", "cgdb*> ")
	}
	term.press("COMMIT;\r", "the transaction was rolled back", prompt)
	term.press("MATCH (n) RETURN count(n) AS nodes;\r", "│     1 │", prompt)

	holder = startServing(t, dir) // the shell has not kept the database
	term.press("BEGIN; CREATE ();\r", "cgdb*> ")
	holder.signal(syscall.SIGTERM)
	holder.ends(0)
	term.press("ROLLBACK;\r", prompt)
	term.press(".quit\r")
	term.ends(0)

	term = startShell(t, dir) // which holds the database, and shares it
	command(t, dir, "-c", "CREATE ()-[:T]->()", "-c", "CALL components.write('ring', {live: true})")
	watch := startCommand(t, exec.Command("cgdb", "watch", dir, "ring", "--since", "1"))
	term.press("CREATE ({id: 'ann'});\r", prompt)
	watch.expect(`"joinedIds":["ann"]`)
	term.signal(os.Kill) // which leaves its socket behind
	_ = term.shell.Wait()
	command(t, dir, "-c", "CREATE ({id: 'bob'})")
	holder = startServing(t, dir)
	command(t, dir, "-c", "CREATE ({id: 'cy'})")
	if printed := watch.expect(`"joinedIds":["bob"]`, `"joinedIds":["cy"]`); strings.Count(printed, `"version"`) != 2 {
		t.Errorf("the watch printed %s", printed)
	}
	holder.press("\x03")
	holder.ends(0)
}

func TestAnImportFromAPipeShowsItsProgress(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "g.db")
	startServing(t, dir)
	edges, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer edges.Close()
	load := exec.Command("cgdb", "import", dir, "/dev/fd/3") // as the shell's <(...) gives it
	load.ExtraFiles = []*os.File{edges}
	term := startCommand(t, load)
	if _, err := feed.WriteString(strings.Repeat("1 2\n", 1000)); err != nil {
		t.Fatal(err)
	}
	term.expect("reading")
	feed.Close()
	term.expect("imported 2 nodes and 1,000 relationships")
	term.ends(0)
}

func TestAnInterruptedExportLeavesNoFile(t *testing.T) {
	t.Parallel()
	dir, out := filepath.Join(t.TempDir(), "g.db"), t.TempDir()
	startServing(t, dir)
	command(t, dir, "-c", "UNWIND range(1, 100000) AS i CREATE ({id: i})-[:T]->({id: -i})")
	edges := filepath.Join(out, "g.edges.csv") // it is written second, and as a pipe it makes the export wait
	if err := syscall.Mkfifo(edges, 0o600); err != nil {
		t.Fatal(err)
	}
	export := startCommand(t, exec.Command("cgdb", "export", dir, filepath.Join(out, "g.csv")))
	pipe, err := os.Open(edges)
	if err != nil {
		t.Fatal(err)
	}
	export.signal(os.Interrupt)
	pipe.Close()
	export.ends(1)
	if left, _ := os.ReadDir(out); len(left) != 1 {
		t.Errorf("the export left %v", left)
	}
}

// launched is a run of cgdb serve --on-demand.
type launched struct {
	*exec.Cmd
	lease        io.Closer
	announcement io.Reader
	Dir, Socket  string
	Error        struct{ Message string }
}

func launch(t *testing.T, arguments ...string) *launched {
	t.Helper()
	l := &launched{Cmd: exec.CommandContext(t.Context(), "cgdb", append([]string{"serve", "--on-demand"}, arguments...)...)}
	l.lease, _ = l.StdinPipe()
	l.announcement, _ = l.StdoutPipe()
	if err := l.Start(); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *launched) connect(t *testing.T) *client.Conn {
	t.Helper()
	defer l.lease.Close()
	if err := json.NewDecoder(l.announcement).Decode(l); err != nil || l.Socket == "" {
		t.Fatal(err, l.Error)
	}
	c, err := client.Dial(l.Dir, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Clients come in pairs, and each pair arrives while the holder of the last is leaving.
func TestOnDemandHoldersComeAndGoWithTheirClients(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "g.db")
	absent := launch(t, dir, "--existing")
	if err := json.NewDecoder(absent.announcement).Decode(absent); err != nil || absent.Wait() == nil || !strings.Contains(absent.Error.Message, "no database") {
		t.Errorf("got %v and %v", absent.Error, err)
	}
	var all []*launched
	var conns []*client.Conn
	for range 4 {
		pair := []*launched{launch(t, dir), launch(t, dir)}
		for _, c := range conns {
			c.Close()
		}
		all, conns = append(all, pair...), []*client.Conn{pair[0].connect(t), pair[1].connect(t)}
		for _, c := range conns {
			rows, err := c.Query(t.Context(), "CREATE ()", nil)
			if err != nil || rows.Close() != nil {
				t.Fatal(err)
			}
		}
	}
	temporary := launch(t)
	for _, c := range append(conns, temporary.connect(t)) {
		c.Close()
	}
	for _, l := range append(all, temporary) {
		if err := l.Wait(); err != nil {
			t.Error(err)
		}
	}
	if _, err := os.Stat(temporary.Dir); err == nil {
		t.Error("the folder of the temporary database is still there")
	}
	if got := answer(t, dir, "MATCH (n) RETURN count(n)"); got != "8" {
		t.Errorf("there are %s nodes", got)
	}
}
