package durability

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

const importerVariable = "CGDB_IMPORTER"

// spillingBudget is too small for the rows, the ids or the changed chunks of [importLarge].
const spillingBudget = 1 << 20

// importLarge adds new nodes with text ids, and weighted edges among them and the workload's.
func importLarge(ctx context.Context, db *cgdb.DB, merge bool) error {
	const nodes, edges = 20_000, 60_000
	random := rand.New(rand.NewPCG(6, 6))
	rows := []byte("source,target,weight\n")
	for row := range edges {
		target := fmt.Sprint("user", random.IntN(nodes))
		if row%20 == 0 {
			target = fmt.Sprint(random.IntN(workloadNodes))
		}
		rows = fmt.Appendf(rows, "user%d,%s,%d\n", random.IntN(nodes), target, 1+random.IntN(1e6))
	}
	_, err := db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Stdin: strings.NewReader(string(rows)), Merge: merge})
	return err
}

// importer prints a line before and after an import, and then waits to be killed.
func importer(dir string) error {
	db, err := cgdb.Open(dir, cgdb.WithMemory(spillingBudget))
	if err != nil {
		return err
	}
	fmt.Println("started")
	if err := importLarge(context.Background(), db, false); err != nil {
		return err
	}
	fmt.Println("done")
	time.Sleep(time.Minute)
	return db.Close()
}

// killImporter starts an import, and kills it once wait returns. It reports whether the import was acknowledged.
func killImporter(t *testing.T, dir string, wait func(done <-chan struct{})) (acknowledged bool) {
	t.Helper()
	var complaint strings.Builder
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env, child.Stderr = append(os.Environ(), importerVariable+"="+dir), &complaint
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	lines, done := bufio.NewScanner(out), make(chan struct{})
	lines.Scan()
	go func() {
		acknowledged = lines.Scan()
		close(done)
	}()
	wait(done)
	_ = child.Process.Kill()
	<-done
	_ = child.Wait()
	if complaint.Len() > 0 {
		t.Fatalf("the importer failed by itself: %s", &complaint)
	}
	return acknowledged
}

// awaitCommit returns when the database's files start to change.
func awaitCommit(dir string, done <-chan struct{}) {
	list := func() []string {
		names, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
		return names
	}
	for before := list(); slices.Equal(list(), before); {
		select {
		case <-done:
			return
		case <-time.After(200 * time.Microsecond):
		}
	}
}

// digestsAroundImport builds a small database, and sums it up without and with the import, made in plenty of memory.
func digestsAroundImport(t *testing.T, dir string, merge bool) (before, after uint64) {
	t.Helper()
	db := open(t, dir)
	must(t, step(t.Context(), db, 0, 0))
	_, err := db.Exec(t.Context(), "CALL louvain.write('community')", nil)
	must(t, err)
	before = mustDigest(t, db)
	must(t, db.Close())
	roomy := open(t, copyOf(t, dir))
	must(t, importLarge(t.Context(), roomy, merge))
	return before, mustDigest(t, roomy)
}

// Half of the kills come at any time, and half during the commit.
func TestKillDuringAnImportThatSpills(t *testing.T) {
	t.Parallel()
	original, random := t.TempDir(), rand.New(rand.NewPCG(7, 7))
	before, after := digestsAroundImport(t, original, false)
	var whole, commit time.Duration
	outcomes := map[string]int{}
	for round := range 1 + rounds(8) {
		dir := copyOf(t, original)
		acknowledged := killImporter(t, dir, func(done <-chan struct{}) {
			switch start := time.Now(); {
			case round == 0:
				awaitCommit(dir, done)
				committing := time.Now()
				<-done
				whole, commit = time.Since(start), time.Since(committing)
			case round%2 == 0:
				awaitCommit(dir, done)
				time.Sleep(time.Duration(random.Float64() * float64(commit)))
			default:
				time.Sleep(time.Duration(random.Float64() * float64(whole)))
			}
		})
		if left, _ := filepath.Glob(filepath.Join(dir, "spill-*")); len(left) > 0 {
			t.Errorf("the kill left %v", left)
		}
		db := open(t, dir)
		must(t, db.Check(t.Context()))
		switch found := mustDigest(t, db); {
		case found == after:
			outcomes["all"]++
		case found == before && !acknowledged:
			outcomes["nothing"]++
		default:
			t.Fatalf("an import that was acknowledged (%v) left part of itself, or nothing", acknowledged)
		}
		must(t, db.Close())
	}
	t.Log(outcomes, whole, commit)
}
