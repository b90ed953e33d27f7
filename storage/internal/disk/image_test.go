package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
)

// No test here needs a real sync, and they make thousands.
func TestMain(m *testing.M) {
	syncFile = func(*os.File) error { return nil }
	syncDir = func(string) error { return nil }
	syncLog = syncFile
	m.Run()
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func mustOpen(t testing.TB, dir string) *Disk {
	t.Helper()
	d, err := Open(dir, false)
	must(t, err)
	return d
}

// Commit n sets a counter to n, and adds a value under a key of its own. Every third value goes to the value log.
var counterKey = []byte("counter")

func numbered(n int) Record {
	size := 20
	if n%3 == 0 {
		size = InlineBytes
	}
	return Record{Key: fmt.Appendf(nil, "value %d", n), Value: bytes.Repeat([]byte{byte(1 + n%255)}, size)}
}

func counter(n int) Record { return Record{Key: counterKey, Value: fmt.Append(nil, n)} }

func commitNumber(t testing.TB, d *Disk, n int, more ...Record) {
	t.Helper()
	must(t, d.Commit(append(more, counter(n), numbered(n))))
}

func firstCommits(count int) Source {
	return func(emit func(Record) error) error {
		err := emit(counter(count))
		for n := 1; n <= count; n++ {
			err = errors.Join(err, emit(numbered(n)))
		}
		return err
	}
}

// ballast is about a megabyte for the write-ahead log.
func ballast() (records []Record) {
	for i := range 500 {
		records = append(records, Record{Key: fmt.Appendf(nil, "ballast %d", i), Value: bytes.Repeat([]byte{'b'}, 2000)})
	}
	return records
}

// countCommits returns how many commits dir holds, having checked that it holds exactly those.
func countCommits(dir string, readOnly bool) (count int, err error) {
	d, err := Open(dir, readOnly)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	text, err := d.latest.Get(counterKey)
	if err != nil {
		return 0, err
	}
	_, _ = fmt.Sscan(string(text), &count)
	for n := 1; n <= count+1; n++ {
		want := numbered(n)
		if n > count {
			want.Value = nil
		}
		got, err := d.latest.Get(want.Key)
		if err != nil {
			return 0, err
		}
		if !bytes.Equal(got, want.Value) {
			return 0, fmt.Errorf("value %d of %d is wrong", n, count)
		}
	}
	return count, nil
}

// contents is a file whose data is followed by zeros.
type contents struct {
	data []byte
	size int64
}

// readContents stops at the first block of zeros, since the logs are huge and sparse.
func readContents(t testing.TB, file *os.File) contents {
	info, err := file.Stat()
	must(t, err)
	c := contents{size: info.Size()}
	block := make([]byte, 64<<10)
	for {
		n, err := file.ReadAt(block, int64(len(c.data)))
		if !errors.Is(err, io.EOF) {
			must(t, err)
		}
		if bytes.Count(block[:n], []byte{0}) == n {
			c.data = bytes.TrimRight(c.data, "\x00")
			return c
		}
		c.data = append(c.data, block[:n]...)
	}
}

// image is the files under a directory. That of an open database is what a kill would leave.
type image map[string]contents

func imageOf(t testing.TB, dir string) image {
	files := image{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(filepath.Join(dir, name))
		must(t, err)
		files[name] = readContents(t, file)
		return file.Close()
	}))
	return files
}

func (files image) write(t testing.TB) string {
	dir := t.TempDir()
	for name, c := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, c.data, 0o600))
		must(t, os.Truncate(path, c.size))
	}
	return dir
}

func (files image) names() []string { return slices.Sorted(maps.Keys(files)) }

// last returns the last name that ends so.
func (files image) last(suffix string) (found string) {
	for _, name := range files.names() {
		if filepath.Ext(name) == suffix {
			found = name
		}
	}
	return found
}

func (files image) with(name string, c contents) image {
	changed := maps.Clone(files)
	changed[name] = c
	return changed
}

func (files image) without(name string) image {
	changed := maps.Clone(files)
	delete(changed, name)
	return changed
}

func (files image) flipped(name string, at, bit int) image {
	data := bytes.Clone(files[name].data)
	data[at] ^= 1 << bit
	return files.with(name, contents{bytes.TrimRight(data, "\x00"), files[name].size})
}

func (files image) cut(name string, size int) image {
	return files.with(name, contents{bytes.TrimRight(files[name].data[:size], "\x00"), int64(size)})
}

// asFormat1 returns what format 1 would have left in place of a crashed generation 1.
func (files image) asFormat1() image {
	const text = "cgdb format 1\n"
	marker := []byte(text + checksumLine(text))
	return files.without("data-1/SEAL").without("data-1/LAST").with(markerFile, contents{marker, int64(len(marker))})
}

func (files image) requireIn(t testing.TB, dir string) {
	t.Helper()
	found := imageOf(t, dir).without(recoveryLockFile).without(lockFile)
	want := files.without(recoveryLockFile).without(lockFile)
	if !maps.EqualFunc(found, want, func(a, b contents) bool { return a.size == b.size && bytes.Equal(a.data, b.data) }) {
		t.Fatalf("the files have changed: there were %v, and there are %v", want.names(), found.names())
	}
}

// judge requires that files give between least and most commits, or else an error for damage. It reports which.
// An open that fails must change nothing.
func (files image) judge(t testing.TB, what string, readOnly bool, least, most int) (damaged bool) {
	t.Helper()
	dir := files.write(t)
	defer os.RemoveAll(dir)
	d, err := Open(dir, readOnly)
	count := 0
	if err != nil {
		files.requireIn(t, dir)
	} else {
		must(t, d.Close())
		count, err = countCommits(dir, readOnly)
	}
	if errors.Is(err, diag.Damaged) {
		return true
	}
	if err != nil || count < least || count > most {
		t.Fatalf("%s: %d commits and error %v, want %d to %d", what, count, err, least, most)
	}
	return false
}
