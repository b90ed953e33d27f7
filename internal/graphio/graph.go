// Package graphio turns graph files into records and records into files. It knows nothing of storage.
//
// [Read] gathers any number of files into one [Graph]. Each reader only adds rows to a [Nodes] or [Edges] set;
// what is common to all formats happens once: opening and decoding (source.go, text.go), the reserved attribute names
// (attributes.go), and numbering the nodes in id order (ids.go, numbering.go). Delimited tables are the large inputs,
// so their reader (table*.go) parses pieces of the file in parallel. The other text formats are read whole
// (document.go), as nested items (items.go, lookups.go) or as lines of words (words.go, plain_edges.go).
//
// [Destination.Write] takes an [Output], which reads its values through functions. It chooses the ids and names that
// will read back (export.go), and formats blocks of rows in parallel (sections.go).
package graphio

import (
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// Graph is what some files hold. Its nodes are numbered from 0 by label, then id.
type Graph struct {
	IDs    Column // each node's id
	Groups []Group
	Nodes  []*Nodes
	Edges  []*Edges

	Files       []File
	SkippedRows int
	Skipped     []error // the first of them
}

// Group is a run of nodes whose ids are unique within one label.
type Group struct {
	Label    string
	From, To int
}

// File tells how one file was read.
type File struct {
	Path, Format string
	Notes        []string
}

// Nodes is a set of rows that describe nodes. A node may have several rows, or none.
type Nodes struct {
	Path    string
	Numbers []uint32 // each row's node; until the nodes are numbered, its ref
	Properties
	Labels      *Column // a list of labels a row, or nil
	ExactLabels bool    // whether Labels stands in place of the group's label rather than beside it

	space *idSpace
	lines []int
}

// Edges is a set of rows that each describe one relationship. Rows with one source keep the order of the file.
type Edges struct {
	Sources, Targets []uint32 // nodes; until they are numbered, refs
	Properties
	Types *Column // a type a row, or nil

	from, to *idSpace
	lookups  *lookups // while the ends are added by name
}

// add appends a row. It copies what it keeps.
func (n *Nodes) add(id ref, line int, fields []value.Field) {
	n.setRow(len(n.Numbers), fields)
	n.Numbers = append(n.Numbers, id)
	n.lines = append(n.lines, line)
}

// add appends a row. It copies what it keeps.
func (e *Edges) add(source, target ref, fields []value.Field) {
	e.setRow(len(e.Sources), fields)
	e.Sources = push(e.Sources, source)
	e.Targets = push(e.Targets, target)
}

// Properties is the columns of a set of rows.
type Properties struct {
	Columns []*Column
	byName  map[string]*Column
}

func (p *Properties) setRow(row int, fields []value.Field) {
	for i, field := range fields {
		if i < len(p.Columns) && p.Columns[i].Name == field.Key { // most rows repeat the first one's order
			p.Columns[i].set(row, field.Value)
		} else if !field.Value.IsNull() {
			p.column(field.Key).set(row, field.Value)
		}
	}
}

// column finds or adds a column.
func (p *Properties) column(name string) *Column {
	if found := p.byName[name]; found != nil {
		return found
	}
	if p.byName == nil {
		p.byName = map[string]*Column{}
	}
	made := &Column{Name: strings.Clone(name)} // a copy, so that the file's text can be freed
	p.byName[made.Name] = made
	p.Columns = append(p.Columns, made)
	return made
}

// Output is a graph to write. Its nodes and edges are rows, numbered from 0.
type Output struct {
	IDs              []value.Value // each node's id property, or null
	IDProperty       string
	Sources, Targets []uint32 // in order of source, then target
	// Labels gives a node's labels as a list, and Types an edge's type. Each is nil if all have the default.
	Labels, Types  func(row int) value.Value
	NodeProperties []Property
	EdgeProperties []Property
	Undirected     bool
}

// Property gives each row's value, or null. At is called from several goroutines.
type Property struct {
	Name string
	At   func(row int) value.Value
}
