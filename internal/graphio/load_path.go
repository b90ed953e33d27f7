package graphio

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
)

var (
	urlScheme     = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)
	fileURLPrefix = regexp.MustCompile(`^(?i)file:(//(localhost\b)?)?`)
)

// localPath turns what a LOAD names into a path in folder.
func localPath(folder input.Folder, given string) (string, error) {
	prefix := fileURLPrefix.FindString(given)
	switch {
	case prefix != "":
		return fileURLPath(folder, given[len(prefix):]), nil
	case urlScheme.MatchString(given):
		return "", diag.New(diag.Input, "", "LOAD reads only local files, never a URL").
			WithHint("download the file first, as with curl -O, and give its path")
	case given == "":
		return "", diag.New(diag.Input, "", "the path to load is empty")
	}
	return fromRoot(folder.Root, given), nil
}

// fileURLPath reads the path of a file: URL. In Neo4j, file:///name.csv starts at the import directory. So it starts
// at the folder or the working directory here, unless only its absolute reading leads to a file.
func fileURLPath(folder input.Folder, path string) string {
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	relative, absolute := strings.TrimLeft(path, "/"), fromRoot(folder.Root, path)
	if !folder.Exists(relative) && folder.Exists(absolute) {
		return absolute
	}
	return fromRoot(folder.Root, relative) // Windows's C:/name is absolute
}

// fromRoot spells an absolute path from root, if there is one. It is the root that refuses a path that leaves it.
func fromRoot(root *os.Root, path string) string {
	if root == nil || !filepath.IsAbs(path) {
		return path
	}
	relative, err := filepath.Rel(root.Name(), path)
	if err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return relative
}
