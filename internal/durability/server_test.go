package durability

import (
	"bufio"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cgdb/cgdb/server/client"
)

// serve starts cgdb serve, and returns once it takes clients. The function that it gives kills it.
func serve(t *testing.T, binary, dir string) (kill func()) {
	t.Helper()
	child := exec.CommandContext(t.Context(), binary, "serve", dir)
	log, err := child.StderrPipe()
	must(t, err)
	must(t, child.Start())
	kill = sync.OnceFunc(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "msg=sharing") {
			go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would stop the server
			return kill
		}
	}
	kill()
	t.Fatalf("the server did not start: %q", said)
	return nil
}

// loadAndKill has the writers, a reader and a vacuum work through connections of their own, and kills the server a
// random while after some commits have been acknowledged.
func loadAndKill(t *testing.T, l *ledger, dir string, random *rand.Rand, kill func()) {
	t.Helper()
	var clients sync.WaitGroup
	defer clients.Wait()
	defer kill()
	var commits, stopped atomic.Int64
	start := make(chan struct{})
	repeat := func(work func(*client.Conn, runner) error) {
		conn, err := client.Dial(dir, client.Options{})
		must(t, err)
		clients.Go(func() {
			defer stopped.Add(1)
			defer conn.Close()
			<-start
			var err error
			for err == nil {
				err = work(conn, runnerOf(t.Context(), conn.Query))
			}
			if !errors.Is(err, sql.ErrConnDone) {
				t.Errorf("a client failed by itself: %v", err)
			}
		})
	}
	begin := sync.OnceFunc(func() { close(start) })
	defer begin()
	for writer := range writers {
		own := rand.New(rand.NewPCG(random.Uint64(), 0))
		repeat(func(_ *client.Conn, run runner) error {
			defer commits.Add(1)
			return l.add(run, writer, own)
		})
	}
	repeat(func(_ *client.Conn, run runner) error { return l.look(run) })
	if random.IntN(5) == 0 {
		repeat(func(conn *client.Conn, _ runner) error {
			time.Sleep(5 * time.Millisecond)
			return conn.Vacuum(t.Context())
		})
	}
	begin()
	for fuse := random.Int64N(10 * writers); commits.Load() < fuse && stopped.Load() == 0; {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(time.Duration(random.Int64N(int64(5 * time.Millisecond))))
	if stopped.Load() > 0 {
		t.Error("a client stopped before the kill")
	}
}

// Each server recovers from the kill of the one before, and is checked before it takes its own load.
func TestKillingAServerLosesAndTearsNothing(t *testing.T) {
	t.Parallel()
	const killsPerDatabase = 10
	binary := filepath.Join(t.TempDir(), "cgdb.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../cmd/cgdb").CombinedOutput(); err != nil {
		t.Fatalf("cannot build the command: %v\n%s", err, output)
	}
	random := rand.New(rand.NewPCG(6, 6))
	var kills, commits int64
	for range rounds(killsPerDatabase) / killsPerDatabase {
		dir := t.TempDir()
		db := open(t, dir)
		l := newLedger(t, db)
		must(t, db.Close())
		for round := 0; round <= killsPerDatabase && !t.Failed(); round++ {
			kill := serve(t, binary, dir)
			conn, err := client.Dial(dir, client.Options{})
			must(t, err)
			must(t, conn.Check(t.Context()))
			l.verify(t, runnerOf(t.Context(), conn.Query), 1)
			must(t, conn.Close())
			if round < killsPerDatabase {
				loadAndKill(t, l, dir, random, kill)
				kills++
			}
			kill()
		}
		for _, count := range l.acknowledged {
			commits += count
		}
	}
	t.Logf("%d kills, %d commits", kills, commits)
}
