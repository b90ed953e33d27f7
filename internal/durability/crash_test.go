package durability

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

const victimVariable = "CGDB_VICTIM"

func TestMain(m *testing.M) {
	if job := os.Getenv(victimVariable); job != "" {
		fmt.Fprintln(os.Stderr, victim(job))
		os.Exit(1)
	}
	if dir := os.Getenv(importerVariable); dir != "" {
		fmt.Fprintln(os.Stderr, importer(dir))
		os.Exit(1)
	}
	m.Run()
}

// victim runs a workload until it is killed, and prints a line at its start and after each step.
func victim(job string) error {
	var dir string
	var seed uint64
	var number int
	if _, err := fmt.Sscanf(job, "%q %d %d", &dir, &seed, &number); err != nil {
		return err
	}
	fmt.Println("started")
	for {
		db, err := cgdb.Open(dir)
		if err != nil {
			return err
		}
		for range 1 + rand.IntN(8) {
			if err := step(context.Background(), db, seed, number); err != nil {
				return err
			}
			fmt.Println("done")
			number++
		}
		if err := db.Close(); err != nil {
			return err
		}
	}
}

// kill starts a victim at a step, kills it at a random moment, and returns how many steps it acknowledged.
func kill(t *testing.T, random *rand.Rand, dir string, seed uint64, from int) (acknowledged int) {
	t.Helper()
	var complaint strings.Builder
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env, child.Stderr = append(os.Environ(), fmt.Sprintf("%s=%q %d %d", victimVariable, dir, seed, from)), &complaint
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	fuse, delay := random.IntN(5), time.Duration(random.Float64()*random.Float64()*float64(40*time.Millisecond))
	acknowledged = -1
	for lines := bufio.NewScanner(out); lines.Scan(); {
		acknowledged++
		if acknowledged == fuse {
			time.AfterFunc(delay, func() { _ = child.Process.Kill() })
		}
	}
	_ = child.Wait()
	if complaint.Len() > 0 {
		t.Fatalf("the victim failed by itself: %s", &complaint)
	}
	return acknowledged
}

// After each kill, the database must equal one in memory that took the acknowledged steps, or those and the next.
func TestKillLosesAndTearsNothing(t *testing.T) {
	t.Parallel()
	const killsPerDatabase = 20
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(rounds(20) / killsPerDatabase) {
		dir, shadow, next := filepath.Join(t.TempDir(), "db"), temporary(t), 0
		advance := func() {
			must(t, step(t.Context(), shadow, seed, next))
			next++
		}
		for round := range killsPerDatabase {
			for range kill(t, random, dir, seed, next) {
				advance()
			}
			if round%4 == 3 {
				// The next victim gets to recover, and may be killed doing so; this one is judged on a copy.
				judge(t, copyOf(t, dir), shadow, advance)
			} else if round%4 == 2 && next > 0 {
				judge(t, dir, shadow, advance, cgdb.ReadOnly())
			} else {
				judge(t, dir, shadow, advance)
			}
		}
	}
}

func judge(t *testing.T, dir string, shadow *cgdb.DB, advance func(), options ...cgdb.Option) {
	t.Helper()
	db := open(t, dir, options...)
	must(t, db.Check(t.Context()))
	if found := mustDigest(t, db); found != mustDigest(t, shadow) {
		advance()
		if found != mustDigest(t, shadow) {
			t.Fatal("the database matches neither the acknowledged steps nor one more")
		}
	}
	must(t, db.Close())
}
