package disk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const crashedCommits = 12

// crashed returns the files of a writer that was killed with two tables, and half of its commits in the log.
func crashed(t *testing.T) image {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	for n := 1; n <= crashedCommits; n++ {
		commitNumber(t, d, n)
		if n == 3 || n == 6 {
			must(t, d.Close())
			d = mustOpen(t, dir)
		}
	}
	files := imageOf(t, dir)
	must(t, d.Close())
	return files
}

func inBothFormats(t *testing.T, test func(t *testing.T, files image, format int)) {
	t.Parallel()
	files := crashed(t)
	t.Run("format 1", func(t *testing.T) { test(t, files.asFormat1(), 1) })
	t.Run("format 2", func(t *testing.T) { test(t, files, 2) })
}

func TestDamageToEachFileAfterACrash(t *testing.T) {
	inBothFormats(t, func(t *testing.T, files image, format int) {
		for _, name := range files.names() {
			base, length := filepath.Base(name), len(files[name].data)
			damages := map[string]image{"deleted": files.without(name)}
			if length > 0 {
				damages["flipped at the start"] = files.flipped(name, 0, 0)
				damages["flipped in the middle"] = files.flipped(name, length/2, 4)
				damages["cut by half"] = files.cut(name, length/2)
				damages["emptied"] = files.cut(name, 0)
			}
			needed := length > logHeaderBytes && base != lastCommitFile
			if format == 1 && base == keyRegistryFile {
				needed = false // most of it goes unused
			}
			for how, damaged := range damages {
				if format == 1 && isWriteAhead(name) && (how == "deleted" || how == "emptied" || how == "flipped at the start") {
					continue // format 1 has no record of its log
				}
				for _, readOnly := range []bool{false, true} {
					what := fmt.Sprintf("%s %s", name, how)
					if reported := damaged.judge(t, what, readOnly, crashedCommits, crashedCommits); needed && !reported {
						t.Errorf("%s was not reported", what)
					}
				}
			}
		}
	})
}

func TestManifestCutAnywhere(t *testing.T) {
	inBothFormats(t, func(t *testing.T, files image, _ int) {
		const name = "data-1/" + manifestFile
		for size := range len(files[name].data) {
			if !files.cut(name, size).judge(t, fmt.Sprint("cut to ", size), false, crashedCommits, crashedCommits) {
				t.Errorf("a cut to %d bytes was not reported", size)
			}
		}
	})
}

func TestBitInATable(t *testing.T) {
	t.Parallel()
	files := crashed(t)
	name := files.last(tableSuffix)
	table := files[name].data
	for at := range table {
		for bit := range 8 {
			flipped := files.flipped(name, at, bit)[name]
			data := make([]byte, flipped.size)
			copy(data, flipped.data)
			if _, _, ok := inspectTable(data); ok {
				t.Errorf("bit %d of byte %d of %d went unseen", bit, at, len(table))
			}
		}
	}
	for back := 1; back <= 16; back++ {
		for _, files := range []image{files, files.asFormat1()} {
			if !files.flipped(name, len(table)-back, back%8).judge(t, "the footer", back%2 == 0, 0, 0) {
				t.Errorf("a bit %d bytes from the end was not reported", back)
			}
		}
	}
}

// Without the note of the last commit, as after a power cut, only that commit may pass for torn. With it, none may.
func TestOnlyTheLastCommitMayBeTorn(t *testing.T) {
	t.Parallel()
	files := crashed(t)
	name := files.last(writeAheadSuffix)
	log := files[name].data
	commits := parseWriteAhead(append(bytes.Clone(log), make([]byte, 8)...))
	lastStart := commits[len(commits)-2].end
	for at := logHeaderBytes; at < len(log); at += 23 {
		flipped, what := files.flipped(name, at, at%8), fmt.Sprint("byte ", at)
		if !flipped.judge(t, what, false, 0, 0) {
			t.Errorf("%s was not reported", what)
		}
		for _, files := range []image{flipped.without("data-1/LAST"), flipped.asFormat1()} {
			if files.judge(t, what, false, crashedCommits-1, crashedCommits-1) != (at < lastStart) {
				t.Errorf("%s was misjudged; the last commit starts at %d", what, lastStart)
			}
		}
	}
	zeroed := files.with(name, contents{log[:commits[1].end], files[name].size})
	if !zeroed.judge(t, "a log that lost its end", false, 0, 0) {
		t.Error("a log that lost its end was not reported")
	}
}

// Badger keeps a lock after some failed reads, and its Close would wait for ever.
func TestBitInTheHeaderOfAValue(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := mustOpen(t, dir)
	commitNumber(t, d, 1)
	commitNumber(t, d, 2)
	commitNumber(t, d, 3)
	must(t, d.Close())
	files := imageOf(t, dir)
	for at := logHeaderBytes; at < logHeaderBytes+6; at++ {
		for bit := range 8 {
			files.flipped(files.last(valueLogSuffix), at, bit).judge(t, fmt.Sprint("byte ", at), true, 3, 3)
		}
	}
}

func TestFormat1IsReadWithoutWritingAndUpgradedByAWriter(t *testing.T) {
	t.Parallel()
	files := crashed(t).asFormat1()
	dir := files.write(t)
	for _, readOnly := range []bool{true, false} {
		files.requireIn(t, dir)
		if count, err := countCommits(dir, readOnly); count != crashedCommits {
			t.Fatalf("%d commits, and error %v", count, err)
		}
	}
	if format, err := readFormat(dir); format != FormatVersion {
		t.Errorf("format %d, and error %v", format, err)
	}
}

// A reader keeps the old generation on disk after a rewrite. It must neither stand in for the new one nor be deleted
// in favour of a damaged one.
func TestCrashBeforeTheOldGenerationIsDeleted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := mustOpen(t, dir)
	commitNumber(t, d, 1)
	reader := d.Latest()
	must(t, d.Rewrite(firstCommits(2)))
	files := imageOf(t, dir)
	reader.Release()
	must(t, d.Close())
	if !files.cut("data-2/"+manifestFile, 10).judge(t, "a cut manifest", false, 0, 0) {
		t.Error("a cut manifest was not reported")
	}
	dir = files.write(t)
	must(t, os.RemoveAll(filepath.Join(dir, "data-2")))
	if !imageOf(t, dir).judge(t, "a lost generation", false, 0, 0) {
		t.Error("a lost generation was not reported")
	}
}

func TestManifestCutWhileOpenCostsNoTable(t *testing.T) {
	t.Parallel()
	files := crashed(t)
	dir := files.write(t)
	d := mustOpen(t, dir)
	commitNumber(t, d, crashedCommits+1)
	must(t, os.Truncate(filepath.Join(dir, "data-1", manifestFile), 16))
	if d.Close() == nil || !exists(dir, files.last(tableSuffix)) {
		t.Error("the close succeeded, or deleted a table")
	}
}

// One process fills enough write-ahead logs to compact their tables, beside a reader of its first commit.
func TestLongSession(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := mustOpen(t, dir)
	commitNumber(t, d, 1)
	reader := d.Latest()
	const commits = (tablesBeforeCompaction + 2) * (memtableBytes >> 20)
	for n := 2; n <= commits; n++ {
		commitNumber(t, d, n, ballast()...)
	}
	if value, err := reader.Get(counterKey); string(value) != "1" {
		t.Errorf("the reader finds %q and %v", value, err)
	}
	reader.Release()
	g := d.latest.generation
	if g.unmergedTables >= tablesBeforeCompaction {
		t.Errorf("%d tables have not been merged", g.unmergedTables)
	}
	if unsealed, err := leftovers(g.dir, g.seal.names()); slices.ContainsFunc(unsealed, isTable) || slices.ContainsFunc(unsealed, isWriteAhead) {
		t.Errorf("%v are left over (error: %v)", unsealed, err)
	}
	g.fail(errors.New("stop without sealing"))
	if d.Close() == nil {
		t.Error("a failed store closed cleanly")
	}
	if count, err := countCommits(dir, false); count != commits {
		t.Errorf("%d of %d commits, and error %v", count, commits, err)
	}
}
