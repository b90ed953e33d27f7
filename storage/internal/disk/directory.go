package disk

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cgdb/cgdb/internal/diag"
)

// FormatVersion is the version of the stored format that this release reads and writes.
const FormatVersion = 1

const (
	markerFile       = "CGDB"
	draftMarkerFile  = "CGDB.new" // stands in for the marker until the first generation is whole
	lockFile         = "CGDB.lock"
	recoveryLockFile = "CGDB.recovery"
	generationPrefix = "data-"
	markerLayout     = "cgdb format %d\n"
)

// claim locks dir, having made sure that it is a database or may become one. A foreign directory is left untouched.
func claim(dir string, readOnly bool) (*flock.Flock, error) {
	if !exists(dir, markerFile) {
		if err := prepare(dir, readOnly); err != nil {
			return nil, err
		}
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
	try := lock.TryLock
	if readOnly {
		try = lock.TryRLock
	}
	locked, err := try()
	if err == nil && !locked {
		err = diag.New(diag.Locked, "", "the database %s is in use", dir).
			WithHint("close it in the other program; several programs can share it only if all open it read-only")
	}
	return lock, err
}

func prepare(dir string, readOnly bool) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return diag.New(diag.Format, "", "%s is a file, but a database is a directory", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	foreign := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != lockFile })
	if foreign && !exists(dir, draftMarkerFile) && !exists(dir, markerFile) {
		return diag.New(diag.Format, "", "%s is not a cgdb database, and holds other files", dir).
			WithHint("name a new or empty directory")
	}
	if readOnly {
		return diag.New(diag.Format, "", "there is no database at %s", dir)
	}
	return os.MkdirAll(dir, 0o700)
}

// create fills dir, which is empty or was left by an interrupted create.
func create(dir string, source Source) error {
	if err := requireSpace(dir, spareBytes); err != nil {
		return err
	}
	draft := filepath.Join(dir, draftMarkerFile)
	if err := writeChecked(draft, fmt.Sprintf(markerLayout, FormatVersion)); err != nil {
		return err
	}
	if err := removeGenerations(dir, ""); err != nil {
		return err
	}
	if err := newGeneration(dir, 1).build(source); err != nil {
		return err
	}
	if err := renameDurably(draft, filepath.Join(dir, markerFile)); err != nil {
		return err
	}
	return syncDir(filepath.Dir(filepath.Clean(dir)))
}

func checkMarker(dir string) error {
	text, err := readChecked(filepath.Join(dir, markerFile))
	if err != nil {
		return err
	}
	var version int
	if _, err := fmt.Sscanf(text, markerLayout, &version); err != nil {
		return Damaged("%s names no format version", markerFile)
	}
	return CheckVersion(dir, version)
}

// CheckVersion refuses a format that this release does not know.
func CheckVersion(name string, version int) error {
	if version != FormatVersion {
		return diag.New(diag.Format, "", "%s has format %d, but this release reads format %d", name, version, FormatVersion).
			WithHint("use a newer cgdb")
	}
	return nil
}

func newestGeneration(dir string) (int, error) {
	entries, err := os.ReadDir(dir)
	newest := 0
	for _, entry := range entries {
		if digits, ok := strings.CutPrefix(entry.Name(), generationPrefix); ok {
			if number, err := strconv.Atoi(digits); err == nil {
				newest = max(newest, number)
			}
		}
	}
	if err == nil && newest == 0 {
		err = Damaged("%s has no data directory", dir)
	}
	return newest, err
}

// removeGenerations deletes what interrupted rewrites left: every generation, whole or draft, but the one at keep.
func removeGenerations(dir, keep string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		digits, ours := strings.CutPrefix(strings.TrimSuffix(entry.Name(), draftSuffix), generationPrefix)
		_, notNumber := strconv.Atoi(digits)
		if path := filepath.Join(dir, entry.Name()); ours && notNumber == nil && path != keep {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}

// recoverAmongReaders lets one of several read-only processes recover g while the others wait.
// Their shared lock keeps writers out, and no reader opens a generation before it is sealed.
func recoverAmongReaders(dir string, g *generation) error {
	const retry, patience = 5 * time.Millisecond, time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	turn := flock.New(filepath.Join(dir, recoveryLockFile), flock.SetPermissions(0o600))
	if _, err := turn.TryLockContext(ctx, retry); err != nil {
		return diag.New(diag.Locked, "", "cannot recover the database %s after a crash: %w", dir, err)
	}
	return errors.Join(g.recoverFromCrash(), turn.Close())
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksumLine(text string) string {
	return fmt.Sprintf("%08x\n", crc32.Checksum([]byte(text), castagnoli))
}

// writeChecked writes text and a line with its checksum, and syncs the file.
func writeChecked(path, text string) error { return writeSynced(path, []byte(text+checksumLine(text))) }

func readChecked(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	end := max(len(data)-len(checksumLine("")), 0)
	if text := string(data[:end]); checksumLine(text) == string(data[end:]) {
		return text, nil
	}
	return "", Damaged("%s fails its checksum", path)
}

func writeSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a directory
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
