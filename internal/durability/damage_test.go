package durability

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// sizes returns the paths under dir, relative to it, of the files that are not empty, and their sizes.
func sizes(t *testing.T, dir string) (paths []string, lengths []int64) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > 0 {
			paths, lengths = append(paths, path), append(lengths, info.Size())
		}
		return err
	}))
	return paths, lengths
}

// start reads a file of a small database. The logs of a crashed one are huge but sparse, so it leaves out the zeros
// at the end.
func start(t *testing.T, path string) []byte {
	t.Helper()
	const written = 4 << 20
	file, err := os.Open(path)
	must(t, err)
	data, err := io.ReadAll(io.LimitReader(file, written))
	must(t, errors.Join(err, file.Close()))
	return bytes.TrimRight(data, "\x00")
}

// fingerprint describes the files of a small database.
func fingerprint(t *testing.T, dir string) string {
	t.Helper()
	var text strings.Builder
	paths, lengths := sizes(t, dir)
	for i, path := range paths {
		fmt.Fprintln(&text, path, lengths[i], crc32.ChecksumIEEE(start(t, filepath.Join(dir, path))))
	}
	return text.String()
}

// copyOf copies a small database.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := t.TempDir()
	paths, lengths := sizes(t, dir)
	for i, path := range paths {
		target := filepath.Join(copied, path)
		must(t, os.MkdirAll(filepath.Dir(target), 0o700))
		must(t, os.WriteFile(target, start(t, filepath.Join(dir, path)), 0o600))
		must(t, os.Truncate(target, lengths[i]))
	}
	return copied
}

func TestDamageIsNeverSilent(t *testing.T) {
	t.Parallel()
	original, random := t.TempDir(), rand.New(rand.NewPCG(2, 2))
	want := build(t, original)
	paths, _ := sizes(t, original)
	harmless := 0
	for round := range rounds(60) {
		dir := copyOf(t, original)
		path := filepath.Join(dir, paths[round%len(paths)])
		data, err := os.ReadFile(path)
		must(t, err)
		at := random.IntN(len(data))
		if random.IntN(4) == 0 {
			data = data[:at]
		} else {
			data[at] ^= byte(1 + random.IntN(255))
		}
		must(t, os.WriteFile(path, data, 0o600))

		switch found, err := useAfterDamage(t, dir); {
		case err == nil && found == want:
			harmless++
		case !errors.Is(err, cgdb.ErrDamaged):
			t.Fatalf("with %s damaged at %d: right answer %v, error %v", path, at, found == want, err)
		}
		must(t, os.RemoveAll(dir))
	}
	t.Logf("%d of %d were harmless, and the rest were reported", harmless, rounds(60))
}

// useAfterDamage writes something that the digest ignores, so that Badger opens its logs for writing, and then reads.
func useAfterDamage(t *testing.T, dir string) (uint64, error) {
	db, err := cgdb.Open(dir)
	if err != nil {
		return 0, err
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(t.Context(), "MATCH (n) WITH n LIMIT 1 SET n.ignored = true", nil); err != nil {
		return 0, err
	}
	found, err := digest(t.Context(), db)
	if checked := db.Check(t.Context()); err != nil && checked == nil {
		t.Errorf("check passed, but a read gave %v", err)
	}
	return found, err
}

// A copy of what each kill leaves has one file flipped or cut. It must give an error, or what the whole files give.
func TestDamageAfterAKill(t *testing.T) {
	t.Parallel()
	const killsPerDatabase = 20
	random := rand.New(rand.NewPCG(3, 3))
	outcomes := map[string]int{}
	for seed := range uint64(max(rounds(20)/killsPerDatabase, 1)) {
		dir, shadow, next := filepath.Join(t.TempDir(), "db"), temporary(t), 0
		advance := func() {
			must(t, step(t.Context(), shadow, seed, next))
			next++
		}
		must(t, open(t, dir).Close())
		for round := range killsPerDatabase {
			for range kill(t, random, dir, seed, next) {
				advance()
			}
			damaged, whole := copyOf(t, dir), copyOf(t, dir)
			acknowledged := mustDigest(t, shadow)
			judge(t, whole, shadow, advance) // dir itself is left for the next victim to recover

			how := damage(t, random, damaged)
			var options []cgdb.Option
			if round%2 == 0 {
				options = append(options, cgdb.ReadOnly())
			}
			found, stage, err := readAfterDamage(t, damaged, options)
			switch {
			case errors.Is(err, cgdb.ErrDamaged):
				outcomes["reported by "+stage]++
			case err == nil && found == mustDigest(t, shadow):
				outcomes["right answer"]++
			case err == nil && found == acknowledged:
				outcomes["right answer, less an unacknowledged commit"]++
			default:
				t.Fatalf("after %s, %s gave a wrong answer or the error %v", how, stage, err)
			}
			must(t, errors.Join(os.RemoveAll(damaged), os.RemoveAll(whole)))
		}
		must(t, errors.Join(shadow.Close(), os.RemoveAll(dir)))
	}
	t.Log(outcomes)
}

// damage flips a bit of one file's data, or cuts the file there.
func damage(t *testing.T, random *rand.Rand, dir string) string {
	paths, _ := sizes(t, dir)
	for {
		path := filepath.Join(dir, paths[random.IntN(len(paths))])
		data := start(t, path)
		if len(data) == 0 {
			continue
		}
		at := random.IntN(len(data))
		if random.IntN(3) == 0 {
			must(t, os.Truncate(path, int64(at)))
			return fmt.Sprintf("a cut in %s at %d", path, at)
		}
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		must(t, err)
		_, err = file.WriteAt([]byte{data[at] ^ 1<<random.IntN(8)}, int64(at))
		must(t, errors.Join(err, file.Close()))
		return fmt.Sprintf("a flip in %s at %d", path, at)
	}
}

func readAfterDamage(t *testing.T, dir string, options []cgdb.Option) (found uint64, stage string, err error) {
	before := fingerprint(t, dir)
	db, err := cgdb.Open(dir, options...)
	if err != nil {
		if after := fingerprint(t, dir); after != before {
			t.Errorf("an open that failed with %v changed\n%sinto\n%s", err, before, after)
		}
		return 0, "the open", err
	}
	defer db.Close()
	if found, err = digest(t.Context(), db); err != nil {
		return 0, "a read", err
	}
	return found, "the check", db.Check(t.Context())
}
