package graphio

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

// listFiles expands directories, adds up the sizes, and finds a missing file before any time is spent.
func listFiles(r *input.Import, paths []string) (files []string, err error) {
	if len(paths) == 0 {
		return nil, input.BadOption("there is no file to import")
	}
	sized := true
	for _, path := range paths {
		if path == "-" {
			files, sized = append(files, path), false
			continue
		}
		parts := exportedParts(path)
		if entries, err := os.ReadDir(path); err == nil {
			if parts = sparkParts(path, entries); len(parts) == 0 {
				return nil, input.FileError(path, errors.New("it is a directory with no Parquet file and no part-*.csv"))
			}
		}
		for _, part := range parts {
			info, err := os.Stat(part)
			if err != nil {
				return nil, input.FileError(part, err)
			}
			files, sized = append(files, part), sized && info.Mode().IsRegular()
			r.Total += info.Size()
		}
	}
	if !sized {
		r.Total = 0
	}
	return files, nil
}

// exportedParts gives the two files that an export to path made, or else path itself.
func exportedParts(path string) []string {
	stem, extension, compression := splitPath(path)
	if w := findFormat(extension).write; w != nil && w.parts != nil && !exists(path) {
		if parts := partPaths(stem, extension+compression, w.parts); exists(parts[nodeClass]) && exists(parts[edgeClass]) {
			return parts
		}
	}
	return []string{path}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// sparkParts lists the files of a table that Spark saved as a directory.
func sparkParts(dir string, entries []os.DirEntry) (parts []string) {
	for _, entry := range entries {
		name := entry.Name()
		_, extension, _ := splitPath(name)
		info, err := entry.Info()
		isCSV := extension == ".csv" && strings.HasPrefix(name, "part-") && (err != nil || info.Size() > 0) // a partition may be empty
		if isCSV || strings.HasSuffix(name, ".parquet") && !strings.HasPrefix(name, ".") {
			parts = append(parts, filepath.Join(dir, name))
		}
	}
	return parts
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
