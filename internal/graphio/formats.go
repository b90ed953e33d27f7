package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/table"
)

// format is one way to save a graph.
type format struct {
	name       string
	extensions string   // separated by spaces; also accepted as names
	starts     []string // how a file may begin, in lower case, to be known without an extension
	read       func(*input.File) error
	write      *writer
}

func formats() []format {
	known := []format{
		{name: "edges", extensions: "edgelist ncol snap konect", read: table.ReadDelimited},
		{name: "csv", read: table.ReadDelimited, write: &csvWriter},
		{name: "tsv", extensions: "tab", read: table.ReadDelimited},
		{name: "adjlist", read: table.ReadAdjacencyLists},
		{name: "graphml", extensions: "xml", starts: []string{"<?xml", "<graphml"}, read: readXML, write: &graphMLWriter},
		{name: "gexf", starts: []string{"<gexf"}, read: readXML, write: &gexfWriter},
		{name: "gml", starts: []string{"graph [", "graph\n[", "graph\r\n[", `creator "`}, read: readGML},
		{name: "pajek", extensions: "net paj", starts: []string{"*vertices", "*network", "*links"}, read: readPajek},
		{name: "sif", read: readSIF},
		{name: "mtx", extensions: "mm matrixmarket", starts: []string{"%%matrixmarket", "%matrixmarket"}, read: readMatrixMarket},
		{name: "metis", extensions: "graph", read: readMETIS},
		{name: "json", extensions: "node-link", starts: []string{`{"`, `{ "`, "{\n", "{\r", `[{"`}, read: readJSON, write: &jsonWriter},
		{name: "parquet", extensions: "pq", starts: []string{"par1\x15"}, read: table.ReadParquet, write: &parquetWriter},
		{name: "xlsx", extensions: "xlsm xltx xltm", read: readWorkbook},
		{name: "dot", extensions: "gv", starts: []string{"digraph ", "graph {", "strict graph", "strict digraph"}, write: &dotWriter},
	}
	if table.OpenArrow != nil {
		known = append(known, format{name: "arrow", extensions: "arrows feather ipc", starts: []string{"arrow1\x00"}, read: table.ReadArrow})
	}
	return known
}

// ReadFormats lists the formats that [Read] takes.
func ReadFormats() []string { return formatNames(func(f format) bool { return f.read != nil }) }

// WriteFormats lists the formats that a [Destination] takes.
func WriteFormats() []string { return formatNames(func(f format) bool { return f.write != nil }) }

func formatNames(wanted func(format) bool) (names []string) {
	for _, f := range formats() {
		if wanted(f) {
			names = append(names, f.name)
		}
	}
	return names
}

// findFormat looks up a name or an extension. It returns the zero format for an unknown one.
func findFormat(name string) format {
	name = strings.ToLower(strings.TrimPrefix(name, "."))
	for _, f := range formats() {
		if f.name == name || slices.Contains(strings.Fields(f.extensions), name) {
			return f
		}
	}
	return format{}
}

// unsupported gives, for the extensions of files that would be misread as edge lists, a way to get a file that is read.
func unsupported(extension string) (hint string) {
	switch strings.ToLower(extension) {
	case ".gdf", ".dl", ".tgf", ".vna", ".lgl", ".gw", ".dimacs", ".gr", ".clq", ".col":
		return "save it as GraphML, with the program that made it or with Gephi, igraph or NetworkX"
	case ".mat", ".rds", ".rda", ".rdata", ".pkl", ".pickle", ".gpickle", ".npy", ".feather", ".arrow", ".orc", ".avro", ".dta", ".sav":
		return "save it as CSV, Parquet or GraphML, with the program that made it"
	}
	return ""
}

// chooseFormat goes by the option, then the extension, then the file's first bytes. Anything else is an edge list.
func chooseFormat(in *input.File, path string) (format, error) {
	start := in.Stream.Start
	switch {
	case strings.HasPrefix(start, "PK\x03\x04"): // of all zip files, only a workbook is read
		return findFormat("xlsx"), nil
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return format{}, in.Errorf(0, "this is an Excel 97-2003 workbook (.xls), or one with a password, and neither is supported").
			WithHint("save it as .xlsx, with no password")
	case strings.HasPrefix(start, "\xfd7zXZ") || strings.HasPrefix(start[min(257, len(start)):], "ustar"):
		return format{}, in.Errorf(0, "this is an archive").WithHint("unpack it, and import the files in it")
	case in.Options.Format != "":
		return findFormat(in.Options.Format), nil
	}
	_, extension, _ := splitPath(path)
	chosen := findFormat(extension)
	if chosen.name == "" {
		if hint := unsupported(extension); hint != "" {
			return format{}, in.Errorf(0, "the %s format is not supported", extension).WithHint("%s", hint)
		}
		chosen = recognize(start)
	}
	if chosen.read == nil {
		return format{}, in.Errorf(0, "the %s format can be exported but not imported", chosen.name)
	}
	return chosen, nil
}

// recognize finds the format of a file from its first line that is not a comment, or from the comments above it.
func recognize(start string) format {
	if table.OpenArrow != nil && strings.HasPrefix(start, "\xff\xff\xff\xff") { // a stream has no other mark
		return findFormat("arrow")
	}
	start = strings.ToLower(start)
	for {
		start = strings.TrimLeft(start, "\uFEFF \t\r\n")
		for _, f := range formats() {
			if slices.ContainsFunc(f.starts, func(s string) bool { return strings.HasPrefix(start, s) }) {
				return f
			}
		}
		if !strings.HasPrefix(start, "#") && !strings.HasPrefix(start, "%") {
			return findFormat("edges")
		}
		_, next := input.LineEnd(start, 0)
		start = start[next:]
	}
}
