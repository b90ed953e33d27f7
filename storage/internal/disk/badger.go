package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"

	"github.com/cgdb/cgdb/internal/spill"
)

// This file holds all that leans on what Badger does not promise: the names and layout of its files, when it deletes
// them, and a few private fields. badger_test.go fails if an upgrade changes any of it.

const (
	manifestFile    = badger.ManifestFilename
	keyRegistryFile = badger.KeyRegistryFileName
	discardFile     = "DISCARD" // statistics for a collector that we never run

	tableSuffix      = ".sst"
	valueLogSuffix   = ".vlog"
	writeAheadSuffix = ".mem"

	// Both kinds of log start with a key number, which is 0 without encryption, and 12 bytes that then go unused.
	logHeaderBytes = 20
	keyNumberBytes = 8

	// A log is made at twice the size at which it counts as full.
	writeAheadFileBytes = 2 * memtableBytes
	valueLogFileBytes   = 2 * LogBytes

	// The flags of a log entry.
	flagPointer   = 1 << 1 // the value says where in a value log the real one is
	flagCommitEnd = 1 << 7

	commitEndKey = "!badger!txn"
	versionBytes = 8 // at the end of each key
)

// largestFileBytes is the size of the largest file that Badger makes when it opens for writing.
func largestFileBytes(settings badger.Options) int64 {
	return 2 * max(settings.MemTableSize, settings.ValueLogFileSize)
}

func isTable(name string) bool      { return filepath.Ext(name) == tableSuffix }
func isValueLog(name string) bool   { return filepath.Ext(name) == valueLogSuffix }
func isWriteAhead(name string) bool { return filepath.Ext(name) == writeAheadSuffix }

func valueLogName(number uint32) string { return fmt.Sprintf("%06d%s", number, valueLogSuffix) }

// addEmptyValueLog must precede an open for writing. Badger rereads the newest value log then, and silently cuts it
// at the first damaged byte.
func addEmptyValueLog(dir string) error {
	names, err := fileNames(dir)
	if err != nil {
		return err
	}
	var newest uint32
	for _, name := range names {
		var number uint32
		if _, err := fmt.Sscanf(name, "%d"+valueLogSuffix, &number); err == nil {
			newest = max(newest, number)
		}
	}
	return os.WriteFile(filepath.Join(dir, valueLogName(newest+1)), make([]byte, logHeaderBytes), 0o600)
}

// pinFiles keeps Badger from deleting its present tables and write-ahead log, even at Close, until unpin is called.
// It deletes a file when the last reference goes, and an iterator refers to all of them.
func pinFiles(db *badger.DB) (unpin func()) {
	txn := db.NewTransaction(false)
	iterator := txn.NewIterator(badger.IteratorOptions{})
	return func() {
		iterator.Close()
		txn.Discard()
	}
}

// mappedLog is a log that Badger is appending to.
type mappedLog struct {
	file      *os.File
	mapping   []byte
	written   int64
	prefilled int64 // up to here, what is not written has blocks of zeros
}

func (l mappedLog) name() string { return filepath.Base(l.file.Name()) }

// activeLogs are the two logs that the next commit goes to.
type activeLogs struct{ values, writeAhead mappedLog }

// findActiveLogs reads private fields, since Badger neither hands out its logs nor says when it starts new ones.
// No commit may be under way.
func findActiveLogs(db *badger.DB) activeLogs {
	describe := func(log, written reflect.Value) mappedLog {
		return mappedLog{
			file:    fileOf(log),
			mapping: field(log, "MmapFile", "Data").Bytes(),
			written: int64(written.Uint()),
		}
	}
	writeAhead := field(reflect.ValueOf(db), "mt", "wal")
	values := field(reflect.ValueOf(db), "vlog")
	newest := reflect.ValueOf(uint32(field(values, "maxFid").Uint()))
	return activeLogs{
		values:     describe(field(values, "filesMap").MapIndex(newest), field(values, "writableLogOffset", "v")),
		writeAhead: describe(writeAhead, field(writeAhead, "writeAt")),
	}
}

// findValueLogs returns Badger's open value logs by name. No commit may be under way.
func findValueLogs(db *badger.DB) map[string]*os.File {
	files := map[string]*os.File{}
	for number, log := range field(reflect.ValueOf(db), "vlog", "filesMap").Seq2() {
		files[valueLogName(uint32(number.Uint()))] = fileOf(log)
	}
	return files
}

// dropLogPages takes what Badger has written to its logs out of the process's memory. No commit may be under way.
func dropLogPages(db *badger.DB) {
	spill.DropPages(field(reflect.ValueOf(db), "mt", "wal", "MmapFile", "Data").Bytes())
	for _, log := range field(reflect.ValueOf(db), "vlog", "filesMap").Seq2() {
		spill.DropPages(field(log, "MmapFile", "Data").Bytes())
	}
}

// deleteValueLog closes and deletes a log that Badger is not writing, and makes it forget that. No commit may be under way.
func deleteValueLog(db *badger.DB, name string) error {
	private := field(reflect.ValueOf(db), "vlog", "filesMap")
	logs := reflect.NewAt(private.Type(), private.Addr().UnsafePointer()).Elem()
	for number, log := range logs.Seq2() {
		if valueLogName(uint32(number.Uint())) == name {
			logs.SetMapIndex(number, reflect.Value{})
			file, _ := reflect.TypeAssert[interface{ Delete() error }](log)
			return file.Delete()
		}
	}
	return fs.ErrNotExist
}

// findTables returns the mappings of Badger's tables. Badger must be idle.
func findTables(db *badger.DB) (mappings [][]byte) {
	for _, level := range field(reflect.ValueOf(db), "lc", "levels").Seq2() {
		for _, table := range field(level, "tables").Seq2() {
			mappings = append(mappings, field(table, "MmapFile", "Data").Bytes())
		}
	}
	return mappings
}

func fileOf(log reflect.Value) *os.File {
	return (*os.File)(field(log, "MmapFile", "Fd").UnsafePointer())
}

func field(v reflect.Value, path ...string) reflect.Value {
	for _, name := range path {
		v = reflect.Indirect(v).FieldByName(name)
	}
	return v
}

// Every read needs these fields of an item, so they are looked up once.
var (
	itemFlags, _ = reflect.TypeFor[badger.Item]().FieldByName("meta")
	itemValue, _ = reflect.TypeFor[badger.Item]().FieldByName("vptr")
)

// pointerOf returns the place of an item's value, if that is in a value log.
func pointerOf(item *badger.Item) (p valuePointer, isLogged bool) {
	fields := reflect.ValueOf(item).Elem()
	if fields.FieldByIndex(itemFlags.Index).Uint()&flagPointer == 0 {
		return valuePointer{}, false
	}
	return parseValuePointer(fields.FieldByIndex(itemValue.Index).Bytes()), true
}

// logEntry is a key and its value in either kind of log.
type logEntry struct {
	flags      byte
	key, value []byte
	size       int
}

// parseLogEntry is splitLogEntry for an entry that must pass its checksum.
func parseLogEntry(data []byte) (entry logEntry, ok bool) {
	entry, ok = splitLogEntry(data)
	end := entry.size - crc32.Size
	return entry, ok && crc32.Checksum(data[:end], castagnoli) == binary.BigEndian.Uint32(data[end:])
}

// splitLogEntry reads the entry at the start of data: two bytes of flags; the key's length, the value's length and an
// expiry time as varints; the key; the value; and a checksum of all these.
func splitLogEntry(data []byte) (entry logEntry, ok bool) {
	at := 2
	var numbers [3]uint64
	for i := range numbers {
		number, width := binary.Uvarint(data[min(at, len(data)):])
		if width <= 0 || number > uint64(len(data)) {
			return logEntry{}, false
		}
		numbers[i] = number
		at += width
	}
	keyEnd := at + int(numbers[0])
	end := keyEnd + int(numbers[1])
	if numbers[0] <= versionBytes || end+crc32.Size > len(data) {
		return logEntry{}, false
	}
	return logEntry{flags: data[0], key: data[at:keyEnd], value: data[keyEnd:end], size: end + crc32.Size}, true
}

// valuePointer is the place of an entry in a value log.
type valuePointer struct {
	file         string
	offset, size int64
}

func parseValuePointer(data []byte) valuePointer {
	return valuePointer{
		file:   valueLogName(binary.NativeEndian.Uint32(data)),
		size:   int64(binary.NativeEndian.Uint32(data[4:])),
		offset: int64(binary.NativeEndian.Uint32(data[8:])),
	}
}

// isWhole reports whether log has a sound header, and a sound entry where p points.
func (p valuePointer) isWhole(log io.ReaderAt) (bool, error) {
	var keyNumber [keyNumberBytes]byte
	data := make([]byte, p.size)
	_, err := log.ReadAt(keyNumber[:], 0)
	if err == nil {
		_, err = log.ReadAt(data, p.offset)
	}
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	_, ok := parseLogEntry(data)
	return ok && keyNumber == [keyNumberBytes]byte{}, err
}

// loggedCommit is a commit in a write-ahead log. Each commit's version is one more than that of the one before.
type loggedCommit struct {
	version  uint64
	end      int            // the offset just past it
	pointers []valuePointer // all into one value log
}

// parseWriteAhead returns the commits of a write-ahead log, up to the first entry that is not sound.
func parseWriteAhead(data []byte) (commits []loggedCommit) {
	var pointers []valuePointer
	for at := logHeaderBytes; at < len(data); {
		entry, ok := parseLogEntry(data[at:])
		if !ok {
			break
		}
		at += entry.size
		switch {
		case entry.flags&flagPointer != 0:
			pointers = append(pointers, parseValuePointer(entry.value))
		case entry.flags&flagCommitEnd != 0:
			commits = append(commits, loggedCommit{version: y.ParseTs(entry.key), end: at, pointers: pointers})
			pointers = nil
		}
	}
	return commits
}

// lastVersionEnded returns the highest version whose last entry is anywhere in a write-ahead log, even past damage.
func lastVersionEnded(data []byte) (version uint64) {
	const headerBytes = 5 // of that entry, whose numbers are all small
	for at := headerBytes; at < len(data); at++ {
		found := bytes.Index(data[at:], []byte(commitEndKey))
		if found < 0 {
			break
		}
		at += found
		if entry, ok := parseLogEntry(data[at-headerBytes:]); ok && entry.flags&flagCommitEnd != 0 {
			version = max(version, y.ParseTs(entry.key))
		}
	}
	return version
}

// readManifest returns the tables that are in use, and the size of the manifest without a torn end.
// Badger only appends to it, so that an earlier state is a prefix, until a merge makes it write a shorter one.
func readManifest(dir string) (tables []string, size int64, err error) {
	file, err := os.Open(filepath.Join(dir, manifestFile))
	if err != nil {
		return nil, 0, missingIsDamage(err)
	}
	defer file.Close()
	manifest, size, err := badger.ReplayManifestFile(file, 0, badger.Options{})
	if err != nil {
		return nil, 0, Damaged("%s cannot be read", file.Name())
	}
	for number := range manifest.Tables {
		tables = append(tables, table.IDToFilename(number))
	}
	slices.Sort(tables)
	return tables, size, nil
}

// shortenManifest says whether Badger is to replace its manifest with a shorter one at the next change, or only append.
// Left alone it would go by its count of deleted tables, which starts again at each open.
func shortenManifest(db *badger.DB, wanted bool) {
	set := func(count int, path ...string) {
		*(*int)(field(reflect.ValueOf(db), path...).Addr().UnsafePointer()) = count
	}
	set(math.MaxInt, "manifest", "deletionsRewriteThreshold")
	if wanted {
		const many = 1 << 30
		set(0, "manifest", "deletionsRewriteThreshold")
		set(many, "manifest", "manifest", "Creations")
		set(many, "manifest", "manifest", "Deletions")
	}
}

// compactAtClose turns on an option that Badger takes at its open, and reads only at its close.
func compactAtClose(db *badger.DB) {
	*(*bool)(field(reflect.ValueOf(db), "opt", "CompactL0OnClose").Addr().UnsafePointer()) = true
}

// inspectTable verifies a table's own checksums, and returns its highest version and its pointers.
func inspectTable(data []byte) (version uint64, pointers []valuePointer, ok bool) {
	defer func() {
		if recover() != nil { // Badger trusts the lengths in a table's footers
			ok = false
		}
	}()
	t, err := table.OpenInMemoryTable(data, 0, &table.Options{ChkMode: options.OnBlockRead})
	if err != nil || t.VerifyChecksum() != nil {
		return 0, nil, false
	}
	entries := t.NewIterator(table.NOCACHE)
	defer entries.Close()
	for entries.Rewind(); entries.Valid(); entries.Next() {
		if value := entries.Value(); value.Meta&flagPointer != 0 {
			pointers = append(pointers, parseValuePointer(value.Value))
		}
	}
	return t.MaxVersion(), pointers, true
}

// keyRegistryIsWhole reports whether Badger can read the key registry in dir.
func keyRegistryIsWhole(dir string) bool {
	_, err := badger.OpenKeyRegistry(badger.KeyRegistryOptions{Dir: dir, ReadOnly: true})
	return err == nil
}
