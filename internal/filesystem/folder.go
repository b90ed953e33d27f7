package filesystem

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/wholefile"
)

// Within returns the files in a folder, for reading. A relative path starts there, and no path can leave it, not even
// through a link.
func Within(dir string) (System, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, diag.BadOption("LOAD cannot be given the files in %s: there is no such folder", dir)
	}
	return folder(Own{}.FromTop(dir)), nil // the working directory may change
}

type folder string

func (f folder) Open(path string) (File, error) { return opened(inRoot(f, path, (*os.Root).Open)) }
func (f folder) Stat(path string) (Info, error) { return described(inRoot(f, path, (*os.Root).Stat)) }

func (f folder) List(path string) ([]string, error) {
	return named(inRoot(f, path, func(root *os.Root, path string) ([]fs.DirEntry, error) {
		return fs.ReadDir(root.FS(), filepath.ToSlash(filepath.Clean(path)))
	}))
}

func (f folder) FromTop(path string) string { return filepath.Clean(f.relative(path)) }

func (f folder) Create(string) (wholefile.Draft, error) { return nil, fs.ErrPermission }

func inRoot[T any](f folder, path string, do func(*os.Root, string) (T, error)) (found T, err error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return found, err
	}
	defer root.Close()
	return do(root, f.relative(path))
}

// relative spells an absolute path from the folder, if it is inside. It is the root that refuses a path that is not.
func (f folder) relative(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	relative, err := filepath.Rel(string(f), path)
	if err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return relative
}
