// Package records holds what the files of an import say, until it is stored: sets of nodes and of edges (graph.go),
// their properties by column (column.go), and their ids (ids.go), which are numbered in order at the end (numbering.go).
// All that grows with the rows lies in a [spill.Room], and so may be on the disk.
package records

import (
	"slices"
	"sort"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// Graph is what some files hold. Its nodes are numbered from 0 by label, then id.
type Graph struct {
	Room   *spill.Room
	IDs    Column // each node's id
	Groups []Group
	Nodes  []*Nodes
	Edges  []*Edges
	Merge  bool // the rows are to update what is stored, and the later of two wins

	Calendar timetext.Calendar // by which its times were read

	Files       []FileNotes
	SkippedRows int
	Skipped     []error // the first of them
}

// Group is a run of nodes whose ids are unique within one label.
type Group struct {
	Label    string
	From, To int
}

// FileNotes tells how one file was read.
type FileNotes struct {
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

	Space *Space
	Lines []int
}

// Edges is a set of rows that each describe one relationship, in the order of the file.
type Edges struct {
	Path             string
	Sources, Targets []uint32 // nodes; until they are numbered, refs
	Properties
	Types      *Column  // a type a row, or nil
	Undirected bool     // the file says that none of the rows has a direction
	MergeOn    []string // the properties that --merge-on names; one that no row has may lack a column
	// Aliases gives the property for each title of a table, in lower case, and for each column's number. An end has none.
	Aliases map[string]string

	Lines LineRuns // if the format has them

	From, To *Space
	lookups  *lookups // while the ends are added by name
}

// LineRuns gives the line of each row. It lists only the rows that are not on the line after the last.
type LineRuns []LineRun

// LineRun is a row and its line.
type LineRun struct{ Row, Line int }

// Breaks reports whether a row that follows those listed is on another line than they lead to.
func (runs LineRuns) Breaks(row, line int) bool {
	return len(runs) == 0 || runs[len(runs)-1].Line-runs[len(runs)-1].Row != line-row
}

// Of returns a row's line, or 0 if that is not known.
func (runs LineRuns) Of(row int) int {
	later := sort.Search(len(runs), func(i int) bool { return runs[i].Row > row })
	if later == 0 {
		return 0
	}
	return runs[later-1].Line + row - runs[later-1].Row
}

// Undirected reports whether the files say that no edge has a direction.
func (g *Graph) Undirected() bool {
	return !slices.ContainsFunc(g.Edges, func(e *Edges) bool { return len(e.Sources) > 0 && !e.Undirected })
}

// Add appends a row. It copies what it keeps.
func (n *Nodes) Add(id Ref, line int, fields []value.Field) {
	n.SetRow(len(n.Numbers), fields)
	n.Numbers = spill.Push(n.Room, n.Numbers, id)
	n.Lines = spill.Push(n.Room, n.Lines, line)
}

// Free gives back the room of the rows.
func (n *Nodes) Free() {
	spill.Drop(n.Room, &n.Numbers)
	spill.Drop(n.Room, &n.Lines)
	for _, column := range n.Columns {
		column.Free()
	}
}

// Add appends a row. It copies what it keeps.
func (e *Edges) Add(source, target Ref, fields []value.Field) {
	e.SetRow(len(e.Sources), fields)
	e.Sources = spill.Push(e.Room, e.Sources, source)
	e.Targets = spill.Push(e.Room, e.Targets, target)
}

// Properties is the columns of a set of rows.
type Properties struct {
	Room    *spill.Room
	Columns []*Column
	byName  map[string]*Column
}

func (p *Properties) SetRow(row int, fields []value.Field) {
	for i, field := range fields {
		if i < len(p.Columns) && p.Columns[i].Name == field.Key { // most rows repeat the first one's order
			p.Columns[i].Set(row, field.Value)
		} else if !field.Value.IsNull() {
			p.Column(field.Key).Set(row, field.Value)
		}
	}
}

// Column finds or adds a column.
func (p *Properties) Column(name string) *Column {
	if found := p.byName[name]; found != nil {
		return found
	}
	if p.byName == nil {
		p.byName = map[string]*Column{}
	}
	made := &Column{Name: strings.Clone(name), Room: p.Room} // a copy, so that the file's text can be freed
	p.byName[made.Name] = made
	p.Columns = append(p.Columns, made)
	return made
}

// Find returns the column of a name, or nil.
func (p *Properties) Find(name string) *Column {
	if i := slices.IndexFunc(p.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return p.Columns[i]
	}
	return nil
}

// Take removes and returns the column of a name, or returns nil.
func (p *Properties) Take(name string) *Column {
	found := p.Find(name)
	p.Columns = slices.DeleteFunc(p.Columns, func(c *Column) bool { return c == found })
	delete(p.byName, name)
	return found
}

// FreeName returns name, with underscores added until no column has it.
func (p *Properties) FreeName(name string) string {
	for p.Find(name) != nil {
		name += "_"
	}
	return name
}

// Keep drops all but some rows, which are in increasing order.
func (e *Edges) Keep(rows []int) {
	if len(rows) == len(e.Sources) {
		return
	}
	e.Lines = nil
	for row, old := range rows {
		e.Sources[row], e.Targets[row] = e.Sources[old], e.Targets[old]
	}
	e.Sources, e.Targets = e.Sources[:len(rows)], e.Targets[:len(rows)]
	for _, column := range e.Columns {
		column.Keep(rows)
	}
	if e.Types != nil {
		e.Types.Keep(rows)
	}
}
