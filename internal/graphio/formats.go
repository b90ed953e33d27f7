package graphio

import (
	"errors"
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
	return []format{
		{name: "edges", extensions: "edgelist ncol snap konect", read: table.ReadDelimited},
		{name: "csv", read: table.ReadDelimited, write: &csvWriter},
		{name: "tsv", extensions: "tab", read: table.ReadDelimited},
		{name: "graphml", extensions: "xml", starts: []string{"<?xml", "<graphml"}, read: readXML, write: &graphMLWriter},
		{name: "gexf", starts: []string{"<gexf"}, read: readXML, write: &gexfWriter},
		{name: "gml", starts: []string{"graph [", "graph\n[", "graph\r\n[", `creator "`}, read: readGML},
		{name: "pajek", extensions: "net paj", starts: []string{"*vertices", "*network"}, read: readPajek},
		{name: "mtx", extensions: "mm matrixmarket", starts: []string{"%%matrixmarket", "%matrixmarket"}, read: readMatrixMarket},
		{name: "metis", extensions: "graph", read: readMETIS},
		{name: "json", extensions: "node-link", starts: []string{`{"`, `{ "`, "{\n", "{\r", `[{"`}, read: readJSON, write: &jsonWriter},
		{name: "parquet", extensions: "pq", starts: []string{"par1\x15"}, read: table.ReadParquet, write: &parquetWriter},
		{name: "dot", extensions: "gv", starts: []string{"digraph ", "graph {", "strict graph", "strict digraph"}, write: &dotWriter},
	}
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

// chooseFormat goes by the option, then the extension, then the file's first bytes. Anything else is an edge list.
func chooseFormat(option, path, start string) (format, error) {
	if strings.HasPrefix(start, "PK\x03\x04") || strings.HasPrefix(start, "\xd0\xcf\x11\xe0") ||
		strings.HasPrefix(start, "\xfd7zXZ") || strings.HasPrefix(start[min(257, len(start)):], "ustar") {
		return format{}, errors.New("this is an archive or a workbook: unpack it, or save it as CSV")
	}
	if option != "" {
		return findFormat(option), nil
	}
	_, extension, _ := splitPath(path)
	chosen := findFormat(extension)
	if slices.Contains([]string{".adjlist", ".lgl", ".gdf", ".dl", ".tgf", ".dimacs", ".gw", ".sif", ".gr", ".clq", ".col"}, strings.ToLower(extension)) {
		return format{}, errors.New("this format is not supported, and would be misread as an edge list; --format edges reads it as one")
	}
	if chosen.name == "" {
		chosen = findFormat("edges")
		start = strings.ToLower(strings.TrimLeft(start, "\uFEFF \t\r\n"))
		for _, f := range formats() {
			if slices.ContainsFunc(f.starts, func(s string) bool { return strings.HasPrefix(start, s) }) {
				chosen = f
			}
		}
	}
	if chosen.read == nil {
		return format{}, errors.New("the " + chosen.name + " format can be exported but not imported")
	}
	return chosen, nil
}
