package graphio

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
)

var (
	urlScheme     = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)
	fileURLPrefix = regexp.MustCompile(`^(?i)file:(//(localhost\b)?)?`)
)

// localPath turns what a LOAD names into a path among files.
func localPath(files filesystem.System, given string) (string, error) {
	prefix := fileURLPrefix.FindString(given)
	switch {
	case prefix != "":
		return fileURLPath(files, given[len(prefix):]), nil
	case urlScheme.MatchString(given):
		return "", diag.New(diag.Input, "", "LOAD reads only local files, never a URL").
			WithHint("download the file first, as with curl -O, and give its path")
	case given == "":
		return "", diag.New(diag.Input, "", "the path to load is empty")
	}
	return given, nil
}

// fileURLPath reads the path of a file: URL. In Neo4j, file:///name.csv starts at the import directory. So it starts
// at the folder or the working directory here, unless only its absolute reading leads to a file.
func fileURLPath(files filesystem.System, path string) string {
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	relative := strings.TrimLeft(path, "/") // Windows's C:/name is still absolute
	if !filesystem.Exists(files, relative) && filesystem.Exists(files, path) {
		return path
	}
	return relative
}
