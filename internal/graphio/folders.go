package graphio

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// part is one file of a table that Spark, Hive, Arrow or DuckDB saved as a folder.
type part struct {
	path      string
	isParquet bool
	partition []value.Field // from the folders above it that are named key=value
}

// listParts finds the parts at any depth of a folder.
func listParts(r *input.Import, dir string) ([]part, error) {
	parts, err := appendParts(r, nil, dir, nil)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, newFile(r, dir, "").Errorf(0, "it is a directory with no Parquet file and no part-*.csv")
	}
	typePartitions(parts)
	return parts, nil
}

func appendParts(r *input.Import, parts []part, dir string, partition []value.Field) ([]part, error) {
	names, err := r.Files.List(dir)
	if err != nil {
		return nil, input.FileError(dir, err)
	}
	if kind := versionedTable(r.Files, dir); kind != "" {
		return nil, newFile(r, dir, "").Errorf(0, "this is a table in %s format, whose files also hold deleted and replaced rows", kind).
			WithHint("read it with Spark or DuckDB, and save its current rows as Parquet")
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		key, text, isPartition := strings.Cut(name, "=")
		if name[0] == '.' || name[0] == '_' && !isPartition { // _SUCCESS, _metadata, _temporary, checksums
			continue
		}
		info, err := r.Files.Stat(path)
		if err != nil {
			return nil, input.FileError(path, err)
		}
		switch {
		case info.Mode.IsDir() && isPartition:
			parts, err = appendParts(r, parts, path, append(slices.Clone(partition), partitionField(key, text)))
		case info.Mode.IsDir():
			parts, err = appendParts(r, parts, path, partition)
		case isCSVPart(name, len(partition) > 0) && info.Size > 0: // a partition may be empty
			parts = append(parts, part{path, false, slices.Clone(partition)})
			r.Total += info.Size
		case info.Mode.IsRegular() && isParquet(r.Files, path):
			parts = append(parts, part{path, true, slices.Clone(partition)})
			r.Total += info.Size
		}
		if err != nil {
			return nil, err
		}
	}
	return parts, r.Context.Err()
}

// versionedTable names the format of the table that a folder is, or holds the data of, if only a log tells which of its
// files are current.
func versionedTable(files filesystem.System, dir string) string {
	dir = files.FromTop(dir)
	for {
		metadata, _ := files.List(filepath.Join(dir, "metadata"))
		switch name := filepath.Base(dir); {
		case filesystem.Exists(files, filepath.Join(dir, "_delta_log")):
			return "Delta Lake"
		case filesystem.Exists(files, filepath.Join(dir, ".hoodie")):
			return "Hudi"
		case slices.ContainsFunc(metadata, func(file string) bool { return strings.Contains(file, ".metadata.json") }):
			return "Iceberg"
		case name != "data" && !strings.Contains(name, "="):
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func isCSVPart(name string, inPartition bool) bool {
	_, extension, _ := splitPath(name)
	return extension == ".csv" && (inPartition || strings.HasPrefix(name, "part-"))
}

// isParquet also looks at the first bytes, since Hive and others give their parts no extension.
func isParquet(files filesystem.System, path string) bool {
	if findFormat(filepath.Ext(path)).name == "parquet" {
		return true
	}
	file, err := files.Open(path)
	if err != nil {
		return true // reading it will say what is wrong
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	return string(start) == "PAR1" && !slices.Contains([]string{".crc", ".tmp", ".bak", ".inprogress"}, filepath.Ext(path))
}

func partitionField(key, text string) value.Field {
	unescape := func(escaped string) string {
		if plain, err := url.PathUnescape(escaped); err == nil {
			return strings.ToValidUTF8(plain, "\uFFFD")
		}
		return escaped
	}
	if text == "__HIVE_DEFAULT_PARTITION__" {
		return value.Field{Key: unescape(key)}
	}
	return value.Field{Key: unescape(key), Value: value.String(unescape(text))}
}

// typePartitions makes a key's values integers, or dates or times of one kind, if they are so in every part.
func typePartitions(parts []part) {
	kinds := map[string]value.Type{}
	for _, p := range parts {
		for _, f := range p.partition {
			kinds[f.Key] |= partitionValue(f.Value).Kind().Type() & value.TypeAny
		}
	}
	for _, p := range parts {
		for i, f := range p.partition {
			if typed := partitionValue(f.Value); kinds[f.Key] == typed.Kind().Type() {
				p.partition[i].Value = typed
			}
		}
	}
}

func partitionValue(v value.Value) value.Value {
	if m, ok := temporal.Recognize(v.Text()); ok {
		return value.Moment(m)
	}
	if v.IsNull() {
		return v
	}
	return records.ParseID(v.Text())
}

// readFolder joins the Parquet parts that have the same columns into one table, so that its shape is judged once.
func readFolder(r *input.Import, folder source) error {
	var tables table.ParquetTables
	var texts []part
	for _, p := range folder.parts {
		if !p.isParquet {
			texts = append(texts, p)
		} else if err := readParquetPart(r, &tables, p); err != nil {
			return input.FileError(p.path, err)
		}
	}
	r.FileCount += len(tables) + len(texts) - 1
	for _, t := range tables {
		in := newFile(r, t.Paths[0], "parquet")
		if len(t.Paths) > 1 {
			in.Path = folder.path
			in.Notef("%s, read as one table in the order of their names", diag.Count(len(t.Paths), "part"))
		}
		if err := addFile(in, t.AddTo); err != nil {
			return err
		}
	}
	first := len(r.Graph.Files)
	for _, p := range texts {
		if i := slices.IndexFunc(p.partition, func(f value.Field) bool { return table.NamesIDs(f.Key) }); i >= 0 {
			return newFile(r, folder.path, "").Errorf(0, "the CSV files are partitioned by %s, so they lack a column of ids", input.Excerpt(p.partition[i].Key)).
				WithHint("save the table as Parquet, or without that partition")
		}
		if err := readFile(r, p.path, p.partition); err != nil {
			return err
		}
	}
	r.Graph.Files = append(r.Graph.Files[:first], joinNotes(r.Graph.Files[first:])...)
	return nil
}

func readParquetPart(r *input.Import, tables *table.ParquetTables, p part) (err error) {
	in := newFile(r, p.path, "parquet")
	if in.Stream, err = r.Open(p.path); err != nil {
		return err
	}
	defer in.Stream.Close()
	return tables.Read(in, p.partition)
}

// joinNotes describes once the files that were read in the same way.
func joinNotes(files []records.FileNotes) (joined []records.FileNotes) {
	var others []int
	for _, file := range files {
		if i := slices.IndexFunc(joined, func(f records.FileNotes) bool { return slices.Equal(f.Notes, file.Notes) }); i >= 0 {
			others[i]++
		} else {
			joined, others = append(joined, file), append(others, 0)
		}
	}
	for i, n := range others {
		if n > 0 {
			joined[i].Path = fmt.Sprintf("%s and %s", joined[i].Path, diag.Count(n, "more part"))
		}
	}
	return joined
}

// addPartition gives all the rows of a file the values that its folders name.
func addPartition(in *input.File, partition []value.Field) {
	fill := func(p *records.Properties, rows int) {
		for _, f := range partition {
			if p.Find(f.Key) == nil {
				table.Repeat(p.Column(f.Key), 0, rows, f.Value)
			}
		}
	}
	for _, nodes := range in.Nodes {
		fill(&nodes.Properties, len(nodes.Numbers))
	}
	for _, edges := range in.Edges {
		fill(&edges.Properties, len(edges.Sources))
	}
}
