package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/cgdb/cgdb/internal/diag"
)

// FormatVersion is the version of the stored format that this release writes. It reads the earlier ones too.
const FormatVersion = 2

const (
	markerFile       = "CGDB"
	draftMarkerFile  = "CGDB.new" // stands in for the marker until the first generation is whole
	lockFile         = "CGDB.lock"
	recoveryLockFile = "CGDB.recovery"
	visitLockFile    = "CGDB.visit"
	generationPrefix = "data-"
	markerLayout     = "cgdb format %d\n"
)

func markerText() string { return fmt.Sprintf(markerLayout, FormatVersion) }

// claim locks dir, having made sure that it is a database or may become one. A foreign directory is left untouched.
// Errors call it name.
func claim(dir, name string, readOnly, awaitsVisitors bool) (*flock.Flock, error) {
	if !exists(dir, markerFile) {
		if err := prepare(dir, name, readOnly); err != nil {
			return nil, err
		}
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
	try := lock.TryLock
	if readOnly {
		try = lock.TryRLock
	}
	locked, err := try()
	if err == nil && !locked && awaitsVisitors && exists(dir, visitLockFile) {
		locked, err = afterVisitors(dir, try)
	}
	if err == nil && !locked {
		err = inUse(name)
	}
	return lock, err
}

func inUse(name string) error {
	return diag.New(diag.Locked, "", "the database %s is in use", name).
		WithHint("close it in the other program, such as a shell or a notebook; commands and Python can reach it if cgdb serve holds it, or a Go program that calls server.Start")
}

func prepare(dir, name string, readOnly bool) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return diag.New(diag.Format, "", "%s is a file, but a database is a directory", name)
	}
	names, err := fileNames(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	foreign := slices.ContainsFunc(names, func(name string) bool { return name != lockFile })
	if foreign && !exists(dir, draftMarkerFile) && !exists(dir, markerFile) {
		if _, err := newestGeneration(dir); err == nil && exists(dir, lockFile) {
			return Damaged("%s is missing", filepath.Join(name, markerFile))
		}
		return diag.New(diag.Format, "", "%s is not a cgdb database, and holds other files", name).
			WithHint("name a new or empty directory")
	}
	if readOnly {
		return diag.New(diag.Format, "", "there is no database at %s", name)
	}
	return os.MkdirAll(dir, 0o700)
}

// create fills dir, which is empty or was left by an interrupted create.
func create(dir string, source Source) error {
	if err := requireSpace(dir, spareBytes); err != nil {
		return err
	}
	draft := filepath.Join(dir, draftMarkerFile)
	if err := writeChecked(draft, markerText()); err != nil {
		return err
	}
	if err := syncDir(dir); err != nil {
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
	return syncDir(filepath.Dir(dir))
}

// abandon empties dir after a create that failed, so that a later read does not take it for a database.
func abandon(dir string) error {
	if exists(dir, markerFile) {
		return nil
	}
	if err := removeGenerations(dir, ""); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(dir, draftMarkerFile))
	_ = os.Remove(filepath.Join(dir, lockFile)) // Windows keeps it, as it is open
	return nil
}

// readFormat returns the format of the database in dir, if this release knows it.
func readFormat(dir string) (version int, err error) {
	text, err := readChecked(filepath.Join(dir, markerFile))
	if err != nil {
		return 0, err
	}
	if _, err := fmt.Sscanf(text, markerLayout, &version); err != nil {
		return 0, Damaged("%s names no format version", markerFile)
	}
	return version, CheckVersion(dir, version)
}

// CheckVersion refuses a format that this release does not know.
func CheckVersion(name string, version int) error {
	if version < 1 || version > FormatVersion {
		return diag.New(diag.Format, "", "%s has format %d, but this release reads formats 1 to %d", name, version, FormatVersion).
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
