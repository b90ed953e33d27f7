package disk

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// These tests hold Badger to what badger.go assumes. If one fails after an upgrade, the stored format has changed.

func TestBadgerVersionWasReviewed(t *testing.T) {
	const reviewed = "v4.9.6"
	module, err := os.ReadFile("../../../go.mod")
	must(t, err)
	if !bytes.Contains(module, []byte("github.com/dgraph-io/badger/v4 "+reviewed+"\n")) {
		t.Errorf("check that nothing but shortenManifest makes Badger rewrite its manifest, then replace %s here", reviewed)
	}
}

func TestBadgerLayout(t *testing.T) {
	dir := t.TempDir()
	g := generationAt(dir)
	must(t, g.openBadger(drafting))
	for n := 1; n <= 3; n++ {
		must(t, g.commit([]Record{numbered(n)}))
	}
	must(t, g.useReserve())
	requireNames := func(want ...string) {
		t.Helper()
		if names, err := fileNames(dir); !slices.Equal(names, want) {
			t.Fatalf("the files are %v (error: %v), want %v", names, err, want)
		}
	}
	requireNames("000001.vlog", "000002.vlog", "00001.mem", discardFile, keyRegistryFile, manifestFile)

	logs := findActiveLogs(g.db)
	if logs.writeAhead.name() != "00001.mem" || len(logs.writeAhead.mapping) != writeAheadFileBytes ||
		logs.values.name() != valueLogName(2) || len(logs.values.mapping) != valueLogFileBytes {
		t.Fatal("the active logs have other names or sizes")
	}
	commits := parseWriteAhead(logs.writeAhead.mapping)
	if len(commits) != 3 || commits[0].version != 1 || commits[2].version != 3 || int64(commits[2].end) != logs.writeAhead.written {
		t.Fatalf("the write-ahead log reads as %+v", commits)
	}
	if version := lastVersionEnded(logs.writeAhead.mapping); version != 3 {
		t.Errorf("the last commit to end is %d", version)
	}
	want := []valuePointer{{file: valueLogName(2), offset: logHeaderBytes, size: logs.values.written - logHeaderBytes}}
	if broken, err := findBrokenValueLog(dir, want); !slices.Equal(commits[2].pointers, want) || broken != "" || err != nil {
		t.Errorf("the pointers are %v, want %v; broken: %q; error: %v", commits[2].pointers, want, broken, err)
	}

	manifestBefore, err := os.ReadFile(filepath.Join(dir, manifestFile))
	must(t, err)
	unpin := pinFiles(g.db)
	must(t, g.closeBadger())
	requireNames("000001.sst", "000001.vlog", "000002.vlog", "00001.mem", discardFile, keyRegistryFile, manifestFile)
	unpin()
	requireNames("000001.sst", "000001.vlog", "000002.vlog", discardFile, keyRegistryFile, manifestFile)

	manifest, err := os.ReadFile(filepath.Join(dir, manifestFile))
	must(t, err)
	tables, size, err := readManifest(dir)
	if !slices.Equal(tables, []string{"000001.sst"}) || size != int64(len(manifest)) || !bytes.HasPrefix(manifest, manifestBefore) {
		t.Errorf("the manifest lists %v in %d bytes (error: %v), or was not appended to", tables, size, err)
	}
	table, err := os.ReadFile(filepath.Join(dir, tables[0]))
	must(t, err)
	if version, pointers, ok := inspectTable(table); !ok || version != 3 || !slices.Equal(pointers, want) {
		t.Errorf("the table has version %d and pointers %v", version, pointers)
	}
	if !keyRegistryIsWhole(dir) {
		t.Error("the key registry cannot be read")
	}
}
