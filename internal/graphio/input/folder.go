package input

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is where paths lead. The zero value is the whole file system.
type Folder struct {
	// Root, if not nil, is where every path starts. None can leave it, not even through a link.
	Root *os.Root
}

func (f Folder) Open(path string) (*os.File, error) {
	if f.Root != nil {
		return f.Root.Open(path)
	}
	return os.Open(path)
}

func (f Folder) Stat(path string) (fs.FileInfo, error) {
	if f.Root != nil {
		return f.Root.Stat(path)
	}
	return os.Stat(path)
}

func (f Folder) Exists(path string) bool {
	_, err := f.Stat(path)
	return err == nil
}

// ReadDir lists a directory in the order of its names.
func (f Folder) ReadDir(path string) ([]fs.DirEntry, error) {
	if f.Root != nil {
		return fs.ReadDir(f.Root.FS(), filepath.ToSlash(filepath.Clean(path)))
	}
	return os.ReadDir(path)
}

// FromTop spells a path so that it names every directory above it that can be reached.
func (f Folder) FromTop(path string) string {
	if f.Root != nil {
		return filepath.Clean(path)
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}
