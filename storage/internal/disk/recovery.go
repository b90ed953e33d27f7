package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/cgdb/cgdb/internal/diag"
)

// Recovery goes back to the seal and replays the write-ahead log. It reads and checks everything before it changes
// anything, and it keeps all that it read until there is a new seal, so it can itself be interrupted at any point.

// keptSuffix hides a write-ahead log from Badger, which replays a copy and deletes that before its table is synced.
const keptSuffix = ".kept"

// keptManifestFile is sealed in place of the manifest while tables are merged.
const keptManifestFile = manifestFile + keptSuffix

// keptPath returns where a sealed file is now.
func keptPath(dir, name string) string {
	if isWriteAhead(name) && exists(dir, name+keptSuffix) {
		name += keptSuffix
	}
	return filepath.Join(dir, name)
}

// recovery is what survives of a crashed generation.
type recovery struct {
	dir     string
	seal    seal
	sizes   map[string]int64  // how much counts of each file, the write-ahead logs aside
	logs    map[string][]byte // the whole commits of each write-ahead log
	version uint64            // of the last whole commit
}

// planRecovery finds the commits in dir, and fails unless they include the version acknowledged. It changes nothing.
func planRecovery(dir string, s seal, acknowledged uint64) (*recovery, error) {
	if err := s.verify(dir); err != nil {
		return nil, err
	}
	r := &recovery{dir: dir, seal: s, sizes: map[string]int64{}, logs: map[string][]byte{}, version: s.version}
	for _, file := range s.files {
		if !isWriteAhead(file.name) && !file.isEmptyValueLog() {
			r.sizes[file.name] = file.size
		}
	}
	if !s.open {
		return r, nil
	}
	culprit := dir
	acknowledged = max(acknowledged, s.whole, s.reclaimed)
	for _, name := range s.names() {
		if !isWriteAhead(name) {
			continue
		}
		culprit = keptPath(dir, name)
		data, err := os.ReadFile(culprit)
		if err != nil {
			return nil, err
		}
		if !s.halted {
			// A commit starts only once the one before it is on disk.
			acknowledged = max(acknowledged+1, lastVersionEnded(data)) - 1
		}
		for _, commit := range parseWriteAhead(data) {
			if commit.version > r.version+1 || s.halted && commit.version > s.whole {
				break
			}
			if commit.version <= s.reclaimed {
				commit.pointers = slices.DeleteFunc(commit.pointers, func(p valuePointer) bool { return r.sizes[p.file] == 0 })
			}
			broken, err := findBrokenValueLog(dir, commit.pointers)
			if err != nil {
				return nil, err
			}
			if broken != "" {
				culprit = broken
				break
			}
			r.accept(commit)
			r.logs[name] = data[:commit.end]
		}
	}
	if r.version < acknowledged {
		return nil, Damaged("%s has lost commit %d, of at least %d", culprit, r.version+1, acknowledged)
	}
	return r, nil
}

// findBrokenValueLog returns the path of the value log that all of pointers lead to, if it lacks one of the values.
func findBrokenValueLog(dir string, pointers []valuePointer) (string, error) {
	if len(pointers) == 0 {
		return "", nil
	}
	path := filepath.Join(dir, pointers[0].file)
	log, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	if err != nil {
		return "", err
	}
	defer log.Close()
	for _, pointer := range pointers {
		if whole, err := pointer.isWhole(log); !whole {
			return path, err
		}
	}
	return "", nil
}

func (r *recovery) accept(commit loggedCommit) {
	r.version = max(r.version, commit.version)
	for _, pointer := range commit.pointers {
		r.sizes[pointer.file] = max(r.sizes[pointer.file], pointer.offset+pointer.size)
	}
}

// inPlace throws away what the plan does not count, replays the rest, and seals the directory.
func (r *recovery) inPlace() error {
	if !r.seal.open {
		// The crash came just before the first commit or just after the close.
		closed := seal{files: slices.DeleteFunc(r.seal.files, sealedFile.isEmptyValueLog)}
		if err := closed.write(r.dir); err != nil {
			return err
		}
		return removeLeftovers(r.dir, closed.names())
	}
	keep := []string{lastCommitFile}
	for _, name := range slices.DeleteFunc(r.seal.names(), func(name string) bool { return !isWriteAhead(name) }) {
		if !exists(r.dir, name+keptSuffix) {
			if err := renameDurably(filepath.Join(r.dir, name), filepath.Join(r.dir, name+keptSuffix)); err != nil {
				return err
			}
		}
		keep = append(keep, name+keptSuffix)
	}
	for name, size := range r.sizes {
		if err := os.Truncate(filepath.Join(r.dir, name), size); err != nil {
			return err
		}
		keep = append(keep, name)
	}
	if err := removeLeftovers(r.dir, keep); err != nil {
		return err
	}
	return r.replay(r.dir)
}

// inCopy recovers into a new temporary directory, and returns its path.
func (r *recovery) inCopy() (string, error) {
	dir, err := os.MkdirTemp("", "cgdb-recovered-")
	if err != nil {
		return "", err
	}
	for name, size := range r.sizes {
		if err == nil {
			err = copyStart(filepath.Join(r.dir, name), filepath.Join(dir, name), size)
		}
	}
	if err == nil {
		err = r.replay(dir)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

// replay has Badger turn the logs into tables in dir, which holds the other files.
func (r *recovery) replay(dir string) error {
	needed := int64(spareBytes / 2)
	for _, log := range r.logs {
		needed += 2 * int64(len(log))
	}
	if err := requireSpace(dir, needed); err != nil {
		return err
	}
	for name, log := range r.logs {
		clear(log[:logHeaderBytes]) // no checksum of format 1 covers it
		if err := os.WriteFile(filepath.Join(dir, name), log, 0o600); err != nil {
			return err
		}
	}
	if size, kept := r.sizes[keptManifestFile]; kept {
		manifest := filepath.Join(dir, manifestFile)
		if err := errors.Join(os.RemoveAll(manifest), copyStart(filepath.Join(dir, keptManifestFile), manifest, size)); err != nil {
			return err
		}
	}
	g := generationAt(dir)
	if err := g.openBadger(replaying); err != nil {
		return err
	}
	return g.close()
}

// recoverForWriting brings a crashed generation to a clean close.
func (d *Disk) recoverForWriting(g *generation) error {
	r, err := d.planRecovery(g.dir)
	if err != nil {
		return err
	}
	if d.format == 1 && r.seal.open {
		// From here on, an interrupted recovery is one of the present format.
		if err := r.seal.syncAndWrite(g.dir); err != nil {
			return err
		}
		if err := d.upgrade(); err != nil {
			return err
		}
	}
	return r.inPlace()
}

// recoverForReading does so too if it may. A database of an older format, or one that cannot be written, is left as it
// is, and g moves to a private copy.
func (d *Disk) recoverForReading(g *generation) error {
	if d.format == FormatVersion {
		err := d.recoverAmongReaders(g)
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
			return err
		}
	}
	r, err := d.planRecovery(g.dir)
	if err != nil {
		return err
	}
	copied, err := r.inCopy()
	if err != nil {
		return err
	}
	g.dir = copied
	g.retired.Store(true)
	return nil
}

// recoverAmongReaders lets one of several read-only processes recover g while the others wait.
// Their shared lock keeps writers out, and no reader opens a generation before it is closed cleanly.
func (d *Disk) recoverAmongReaders(g *generation) error {
	const retry, patience = 5 * time.Millisecond, time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	turn := flock.New(filepath.Join(d.dir, recoveryLockFile), flock.SetPermissions(0o600))
	if _, err := turn.TryLockContext(ctx, retry); err != nil {
		return diag.New(diag.Locked, "", "cannot recover the database %s after a crash: %w", d.dir, err)
	}
	defer turn.Close()
	if isClosedCleanly(g.dir) {
		return nil
	}
	return d.recoverForWriting(g)
}

func (d *Disk) planRecovery(dir string) (*recovery, error) {
	if d.format == 1 && !exists(dir, sealFile) {
		return planFormat1Recovery(dir)
	}
	s, err := readSeal(dir)
	if err != nil {
		return nil, err
	}
	return planRecovery(dir, s, readLastCommit(dir))
}
