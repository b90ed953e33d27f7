package disk

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// A commit is durable once it is in synced logs that the seal leads to. So whenever Badger starts a new file, the
// writer makes a checkpoint: it syncs the new files and the directory, replaces the seal, and only then lets Badger
// delete what the old seal listed. Badger's own syncs of its tables and manifest are not relied on.

const (
	// lastCommitFile has the version of the last commit that was acknowledged, so that recovery can tell a damaged
	// commit from a torn one. It is never synced: after a power cut it may be behind, but it cannot be ahead.
	lastCommitFile   = "LAST"
	lastCommitLayout = "%020d\n"
)

// makeDurable follows each of Badger's commits. Badger's own msync would sync the value log even if nothing went there,
// stops at the drive's cache on macOS, and does nothing on Windows.
func (g *generation) makeDurable(version uint64) error {
	before := g.logs
	g.logs = findActiveLogs(g.db)
	start := before.writeAhead.written
	var err error
	switch {
	case g.logs.writeAhead.file != before.writeAhead.file:
		start = logHeaderBytes
		err = g.awaitFlush(version - 1)
		if err == nil {
			err = g.checkpoint()
		}
	case g.logs.values.file != before.values.file:
		err = g.checkpoint()
	default:
		err = g.syncAdded(&g.logs.values, before.values)
		if err == nil {
			err = g.syncAdded(&g.logs.writeAhead, before.writeAhead)
		}
	}
	if err = cmp.Or(err, g.failed()); err != nil {
		g.logs.writeAhead.erase(start)
		return err
	}
	g.acknowledge(version)
	return nil
}

func (g *generation) acknowledge(version uint64) {
	text := fmt.Sprintf(lastCommitLayout, version)
	_, _ = g.lastCommit.WriteAt([]byte(text+checksumLine(text)), 0) // the commit stands without it
}

// syncAdded syncs a log if it has grown since it was as before.
func (g *generation) syncAdded(log *mappedLog, before mappedLog) error {
	log.prefilled = before.prefilled
	if log.written == before.written {
		return nil
	}
	g.prefill(log, log.written-before.written)
	return log.sync()
}

// readLastCommit returns a version that was acknowledged, or 0 if none is known.
func readLastCommit(dir string) (version uint64) {
	if text, err := readChecked(filepath.Join(dir, lastCommitFile)); err == nil {
		_, _ = fmt.Sscanf(text, "%d", &version)
	}
	return version
}

func (l mappedLog) sync() error {
	if err := flushMapping(l.mapping[:l.written]); err != nil {
		return err
	}
	return syncLog(l.file)
}

// erase takes back a failed commit, which begins at start, so that recovery does not find it. That is only as sure as
// the disk that has just failed.
func (l mappedLog) erase(start int64) {
	clear(l.mapping[start:l.written])
	_ = l.sync()
}

// awaitFlush waits until Badger has turned its full write-ahead log, which ends with version, into a table.
func (g *generation) awaitFlush(version uint64) error {
	for g.failed() == nil && lastVersionInTables(g.db) < version {
		time.Sleep(time.Millisecond)
	}
	return g.failed()
}

func lastVersionInTables(db *badger.DB) (version uint64) {
	for _, table := range db.Tables() {
		version = max(version, table.MaxVersion)
	}
	return version
}

// checkpoint seals the generation as open. Badger must be idle.
func (g *generation) checkpoint() error {
	g.logs = findActiveLogs(g.db)
	g.valueLogs.Store(new(findValueLogs(g.db)))
	advisePages(g.logs.writeAhead.mapping, true)
	g.unmergedTables = g.db.Levels()[0].NumTables
	if err := g.logs.values.sync(); err != nil {
		return err
	}
	files, err := g.syncFiles(g.logs.values)
	if err != nil {
		return err
	}
	log := g.logs.writeAhead
	if err := log.sync(); err != nil {
		return err
	}
	sealedLog, err := describe(log.file.Name(), log.name(), int64(len(log.mapping)))
	if err != nil {
		return err
	}
	unpinOld := g.unpin
	unpinNew := pinFiles(g.db)
	g.measure(files, log.written)
	version := max(g.seal.version, lastVersionInTables(g.db)) // a merge leaves nothing of a commit that only deleted
	err = g.replaceSeal(seal{open: true, version: version, whole: g.whole, reclaimed: g.reclaimed, files: append(files, sealedLog)})
	if err != nil {
		// Either seal may be the one on disk, so the files of both must stay.
		g.unpin = func() {
			unpinOld()
			unpinNew()
		}
		return err
	}
	g.unpin = unpinNew
	g.tables.replace(findTables(g.db))
	unpinOld()
	return nil
}

// sealClosed seals the generation once Badger is closed, and deletes what is then of no use.
func (g *generation) sealClosed() error {
	files, err := g.syncFiles(mappedLog{})
	if err != nil {
		return err
	}
	if err := g.replaceSeal(seal{files: files}); err != nil {
		return err
	}
	g.releasePin()
	return removeLeftovers(g.dir, g.seal.names())
}

func (g *generation) releasePin() {
	g.unpin()
	g.unpin = func() {}
}

func (g *generation) replaceSeal(s seal) error {
	if err := s.write(g.dir); err != nil {
		return err
	}
	g.seal = s
	return nil
}

// syncFiles syncs and describes the value logs, the tables in use and their manifest.
// Of the active value log, if there is one, it describes what has been written.
func (g *generation) syncFiles(active mappedLog) (files []sealedFile, err error) {
	all, err := fileNames(g.dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range all {
		if _, emptied := g.emptied[name]; isValueLog(name) && !emptied {
			names = append(names, name)
		}
	}
	// Were the manifest damaged while it was open, the tables that it lost would be deleted.
	if known, ok := g.synced[manifestFile]; ok {
		if err := known.verify(g.dir, true); err != nil {
			return nil, err
		}
	}
	tables, _, err := readManifest(g.dir)
	if err != nil {
		return nil, err
	}
	names = append(names, tables...)
	for _, name := range append(names, keyRegistryFile, manifestFile) {
		var file sealedFile
		if active.file != nil && name == active.name() {
			file, err = describe(active.file.Name(), name, active.written)
		} else {
			file, err = g.syncFinished(name)
		}
		if err != nil {
			return nil, err
		}
		if !file.isEmptyValueLog() {
			files = append(files, file)
		}
	}
	return files, nil
}

// syncFinished syncs and describes a file that Badger is not writing, unless that has been done.
func (g *generation) syncFinished(name string) (sealedFile, error) {
	path := filepath.Join(g.dir, name)
	info, err := os.Stat(path)
	if err != nil {
		return sealedFile{}, missingIsDamage(err)
	}
	if known, ok := g.synced[name]; ok && known.size == info.Size() {
		return known, nil
	}
	file, err := describe(path, name, info.Size())
	if err != nil || file.isEmptyValueLog() {
		return file, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return sealedFile{}, err
	}
	if isTable(name) {
		if err := flushMappedFile(path); err != nil {
			return sealedFile{}, err
		}
	}
	if err := syncPath(path); err != nil {
		return sealedFile{}, err
	}
	g.synced[name] = file
	return file, nil
}
