package trust

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/cgdb/cgdb"
)

// sizes returns the paths under dir, relative to it, of the files that are not empty, and their sizes.
func sizes(t *testing.T, dir string) (paths []string, bytes []int64) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > 0 {
			paths, bytes = append(paths, path), append(bytes, info.Size())
		}
		return err
	}))
	return paths, bytes
}

// copyOf copies a small database. The logs of a crashed one are huge but sparse, so only their starts are read.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	const written = 8 << 20
	copied := t.TempDir()
	paths, bytes := sizes(t, dir)
	for i, path := range paths {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(copied, path)), 0o700))
		from, err := os.Open(filepath.Join(dir, path))
		must(t, err)
		to, err := os.Create(filepath.Join(copied, path))
		must(t, err)
		_, err = io.Copy(to, io.LimitReader(from, written))
		must(t, errors.Join(err, to.Truncate(bytes[i]), to.Close(), from.Close()))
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
