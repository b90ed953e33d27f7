// Package wholefile writes files that appear complete or not at all.
package wholefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write puts what fill writes at path. After an error, whatever was at path is still there.
func Write(path string, fill func(io.Writer) error) error { return WriteWith(Create, path, fill) }

// WriteWith is [Write] for a file that create starts.
func WriteWith(create func(path string) (Draft, error), path string, fill func(io.Writer) error) error {
	file, err := create(path)
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // its path is the temporary one
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer file.Discard()
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := cmp.Or(fill(buffered), buffered.Flush(), file.Finish()); err != nil {
		return err
	}
	return file.Publish()
}

// Draft is a file that has yet to appear. Call Finish and Publish to keep it, and Discard in any case.
type Draft interface {
	io.Writer
	// Finish puts the contents on disk and closes the file.
	Finish() error
	// Publish gives a finished file its name, and puts that on disk.
	Publish() error
	// Discard removes the file unless it has been published.
	Discard()
}

// draft is written beside its path and renamed over it. A device or a pipe is written directly.
type draft struct {
	*os.File
	path string // empty if it is written directly, or has been renamed
}

// Create starts a file.
func Create(path string) (Draft, error) {
	mode := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return nil, errors.New("it is a directory")
		}
		if !info.Mode().IsRegular() {
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			return &draft{File: file}, err
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode = info.Mode().Perm() // a private file stays private
	}
	path, err := Locate(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".cgdb-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return &draft{File: file, path: path}, err
}

// Locate returns a form of path that names the same place after the working directory has changed.
func Locate(path string) (string, error) {
	if !strings.HasPrefix(filepath.Clean(path), "..") {
		return filepath.Abs(path)
	}
	// The working directory may be known by a link, from which ".." would lead elsewhere.
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, path), err
}

func (f *draft) Finish() error {
	if f.path == "" {
		return f.Close()
	}
	return cmp.Or(f.Sync(), f.Close())
}

func (f *draft) Publish() error {
	if f.path == "" {
		return nil
	}
	if err := os.Rename(f.Name(), f.path); err != nil {
		return err
	}
	dir := filepath.Dir(f.path)
	f.path = ""
	return SyncDir(dir)
}

// SyncDir puts the names in dir on disk, unless the file system cannot do that or the directory may not be read.
func SyncDir(dir string) error {
	file, err := openDir(dir)
	if err == nil {
		err = errors.Join(file.Sync(), file.Close())
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, errCannotSyncDir) {
		return nil
	}
	return err
}

func (f *draft) Discard() {
	_ = f.Close()
	if f.path != "" {
		_ = os.Remove(f.Name())
	}
}
