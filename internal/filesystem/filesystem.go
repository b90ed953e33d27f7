// Package filesystem says where the paths of an import, an export, a picture or a LOAD lead: to the process's own
// files, into one folder, or, through package server, to the files of a client.
package filesystem

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cgdb/cgdb/internal/wholefile"
)

// System is a set of files.
type System interface {
	Open(path string) (File, error)
	Stat(path string) (Info, error)
	// List returns the names in a directory, in order.
	List(path string) ([]string, error)
	// FromTop spells a path so that it names every directory above it that can be reached.
	FromTop(path string) string
	// Create starts a file that appears whole or not at all.
	Create(path string) (wholefile.Draft, error)
}

// File is open for reading. ReadAt works only if it is a regular one.
type File interface {
	io.ReadCloser
	io.ReaderAt
	Info() Info
}

// Info describes what a path leads to.
type Info struct {
	Size int64
	Mode fs.FileMode
}

// Exists reports whether a path leads to anything.
func Exists(in System, path string) bool {
	_, err := in.Stat(path)
	return err == nil
}

// Own is all the files that the process can reach.
type Own struct{}

func (Own) Open(path string) (File, error)     { return opened(os.Open(path)) }
func (Own) Stat(path string) (Info, error)     { return described(os.Stat(path)) }
func (Own) List(path string) ([]string, error) { return named(os.ReadDir(path)) }

func (Own) Create(path string) (wholefile.Draft, error) { return wholefile.Create(path) }

func (Own) FromTop(path string) string {
	absolute, _ := filepath.Abs(path)
	return absolute
}

type osFile struct{ *os.File }

func (f osFile) Info() Info {
	info, err := described(f.Stat())
	if err != nil {
		return Info{Mode: fs.ModeIrregular}
	}
	return info
}

func opened(file *os.File, err error) (File, error) {
	if err != nil {
		return nil, err
	}
	return osFile{file}, nil
}

func described(info fs.FileInfo, err error) (Info, error) {
	if err != nil {
		return Info{}, err
	}
	return Info{Size: info.Size(), Mode: info.Mode()}, nil
}

func named(entries []fs.DirEntry, err error) ([]string, error) {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}
