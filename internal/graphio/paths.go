package graphio

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
)

// source is a file to import, or a folder and its parts.
type source struct {
	path  string
	parts []part
}

// listSources looks into directories, adds up the sizes, and finds a missing file before any time is spent.
func listSources(r *input.Import, paths []string) (sources []source, err error) {
	if len(paths) == 0 {
		return nil, input.BadOption("there is no file to import")
	}
	sized := true
	for _, given := range paths {
		if given == "-" {
			sources, sized = append(sources, source{path: given}), false
			continue
		}
		for _, path := range exportedParts(r.Files, given) {
			info, err := r.Files.Stat(path)
			if err != nil {
				return nil, input.FileError(path, err)
			}
			found := source{path: path}
			if info.Mode.IsDir() {
				found.parts, err = listParts(r, path)
			} else {
				r.Total += info.Size
				sized = sized && info.Mode.IsRegular()
			}
			if err != nil {
				return nil, err
			}
			sources = append(sources, found)
		}
	}
	r.FileCount = len(sources)
	if !sized {
		r.Total = 0
	}
	return sources, nil
}

// exportedParts gives the two files that an export to path made, or else path itself.
func exportedParts(files filesystem.System, path string) []string {
	exists := func(path string) bool { return filesystem.Exists(files, path) }
	stem, extension, compression := splitPath(path)
	if w := findFormat(extension).write; w != nil && w.parts != nil && !exists(path) {
		if parts := partPaths(stem, extension+compression, w.parts); exists(parts[nodeClass]) && exists(parts[edgeClass]) {
			return parts
		}
	}
	return []string{path}
}

// splitPath cuts a path such as graph.csv.gz into its three parts.
func splitPath(path string) (stem, extension, compression string) {
	if last := filepath.Ext(path); slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2"}, strings.ToLower(last)) {
		path, compression = strings.TrimSuffix(path, last), last
	}
	extension = filepath.Ext(path)
	return strings.TrimSuffix(path, extension), extension, compression
}

func partPaths(stem, ending string, parts []string) []string {
	return []string{stem + "." + parts[nodeClass] + ending, stem + "." + parts[edgeClass] + ending}
}
