// Package disk keeps checksummed records in Badger, and closes the gaps that Badger leaves open:
// foreign directories, damaged files, full disks, and space that is never given back.
//
// A database directory holds a marker with the format version, a lock, and one generation: a Badger directory named
// data-N. Space is reclaimed a value log at a time (reclaim.go), or by copying the live records into generation N+1.
// A generation's seal lists its synced files: checkpoint.go keeps it current, and recovery.go goes back to it after a
// crash. Badger is opened read-only until the first commit, so a process that only reads changes no file.
package disk

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/wholefile"
)

// Record is a key and its value. In a commit, an empty value deletes the key.
type Record struct {
	Key, Value []byte
	Deferred   *Deferred // stands in place of Value, if it is set
	framed     bool      // Value is as it was stored, and is only being moved
}

// Deferred is a value that is read only as it is written, so that a commit need not fit in memory.
type Deferred struct {
	Size int
	Read func() ([]byte, error)
}

// Size returns the length of the value.
func (r Record) Size() int {
	if r.Deferred != nil {
		return r.Deferred.Size
	}
	return len(r.Value)
}

// Source hands each of a set of records to emit.
type Source func(emit func(Record) error) error

// Disk is an open database directory. Only its views may be used concurrently.
type Disk struct {
	dir       string // absolute and free of links, so that it names one place for good
	format    int
	lock      *flock.Flock
	latest    *View
	retired   []*generation // replaced, but perhaps still being read
	recovered bool
	leave     func() // ends the visit of a stand-in
}

// Open opens the directory name, and makes a database there if it is absent or empty and readOnly is not set.
func Open(name string, readOnly bool) (*Disk, error) { return openDirectory(name, readOnly, !readOnly) }

func openDirectory(name string, readOnly, awaitsVisitors bool) (*Disk, error) {
	dir, err := Locate(name)
	if err != nil {
		return nil, err
	}
	lock, err := claim(dir, name, readOnly, awaitsVisitors)
	if err != nil {
		return nil, err
	}
	d := &Disk{lock: lock, leave: func() {}}
	d.dir, err = filepath.EvalSymlinks(dir)
	if err == nil {
		err = d.open(readOnly)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return d, nil
}

// Locate returns a path for the directory name that does not depend on the working directory.
func Locate(name string) (string, error) {
	if name == "" {
		return "", diag.New(diag.Format, "", "the name of the database is empty")
	}
	return wholefile.Locate(name)
}

func (d *Disk) open(readOnly bool) (err error) {
	if !exists(d.dir, markerFile) {
		if err := create(d.dir, func(func(Record) error) error { return nil }); err != nil {
			return errors.Join(err, abandon(d.dir))
		}
	}
	if d.format, err = readFormat(d.dir); err != nil {
		return err
	}
	number, err := newestGeneration(d.dir)
	if err != nil {
		return err
	}
	g := newGeneration(d.dir, number)
	d.recovered = !isClosedCleanly(g.dir)
	switch {
	case !d.recovered:
	case readOnly:
		err = d.recoverForReading(g)
	default:
		err = d.recoverForWriting(g)
	}
	if err != nil {
		return err
	}
	d.latest, err = g.openSealed()
	if err != nil && g.retired.Load() {
		_ = os.RemoveAll(g.dir) // a private copy
	}
	if err != nil || readOnly {
		return err
	}
	// Only now is the newest generation known to be sound.
	if err := removeGenerations(d.dir, g.dir); err != nil {
		return errors.Join(err, g.close())
	}
	return nil
}

// Dir returns the absolute path of the directory.
func (d *Disk) Dir() string { return d.dir }

// Recovered reports whether the last process to write had not closed the database.
func (d *Disk) Recovered() bool { return d.recovered }

// Latest returns a view of the newest commit, which the caller must release.
func (d *Disk) Latest() *View { return d.latest.Retain() }

// Commit writes records, all or none, and syncs them.
func (d *Disk) Commit(records []Record) error {
	g := d.latest.generation
	if err := g.makeWritable(d.latest); err != nil {
		return err
	}
	if err := d.upgrade(); err != nil {
		return err
	}
	d.DeleteEmptied()
	if err := g.commit(records); err != nil {
		return err
	}
	d.advance(g.newView())
	return nil
}

func (d *Disk) advance(view *View) {
	d.latest.Release()
	d.latest = view
}

// Bytes returns about what the generation takes up, without the emptied logs that old views hold on to.
func (d *Disk) Bytes() int64 { return d.latest.generation.bytes }

// Usage returns those bytes, and how many files it has besides its tables.
// Both are 0 until this process has written to it.
func (d *Disk) Usage() (bytes int64, files int) {
	if g := d.latest.generation; g.mode == committing {
		return g.bytes, g.files
	}
	return 0, 0
}

// Rewrite replaces all records with those of source, in a new generation. Existing views keep the old one.
func (d *Disk) Rewrite(source Source) error {
	old := d.latest.generation
	next := newGeneration(d.dir, old.number+1)
	next.mostBytes = old.mostBytes
	err := next.build(func(emit func(Record) error) error {
		if err := source(emit); err != nil {
			return err
		}
		return d.upgrade()
	})
	var view *View
	if err == nil {
		view, err = next.openSealed()
	}
	if err != nil {
		// Were the new generation left behind, the next open would prefer it and miss later commits.
		if undo := next.remove(); undo != nil {
			old.fail(undo)
		}
		return err
	}
	d.retired = append(slices.DeleteFunc(d.retired, (*generation).isClosed), old)
	old.retire()
	d.advance(view)
	return nil
}

// Close seals the database and lets go of it. Reads through remaining views fail.
func (d *Disk) Close() error {
	defer d.leave()
	var errs []error
	for _, g := range append(d.retired, d.latest.generation) {
		errs = append(errs, g.close())
	}
	return errors.Join(append(errs, d.lock.Close())...)
}

// Create makes a database that holds the records of source in dir, which comes from [Locate] and must not exist.
// It appears whole or not at all.
func Create(dir string, source Source) error {
	if _, err := os.Lstat(dir); err == nil {
		return diag.New(diag.Format, "", "%s already exists", dir).WithHint("name a new directory")
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), filepath.Base(dir)+".partial-")
	if err != nil {
		return err
	}
	if err = create(draft, source); err == nil {
		err = renameDurably(draft, dir)
	}
	return errors.Join(err, os.RemoveAll(draft))
}

// Damaged makes the error for stored bytes that are not what was written.
func Damaged(format string, args ...any) error {
	return diag.New(diag.Damaged, "", "the database is damaged: "+format, args...).WithHint("restore it from a backup")
}

// Closed makes the error for use after Close.
func Closed() error { return diag.New(diag.Transaction, "", "the database is closed") }
