package graphio

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// item is a node or an edge of a nested format, gathered in full so that a bad one can be left out whole.
type item struct {
	start  int // its offset in the document
	isEdge bool
	ends   [2]string // the source and target, or the id
	fields []value.Field
	bad    *diag.Error
}

// reset starts a new item, keeping the room of the old.
func (it *item) reset(start int, isEdge bool) {
	*it = item{start: start, isEdge: isEdge, fields: it.fields[:0]}
}

// set gives the item a property. Of two with one name, the later wins.
func (it *item) set(name string, v value.Value) {
	it.fields = append(it.fields, value.Field{Key: name, Value: v})
}

func (it *item) has(name string) bool {
	return slices.ContainsFunc(it.fields, func(f value.Field) bool { return f.Key == name && !f.Value.IsNull() })
}

// collector adds items to a file's nodes and edges.
type collector struct {
	doc   *input.Document
	nodes *records.Nodes
	edges *records.Edges
}

func newCollector(doc *input.Document) (collector, error) {
	nodes, edges, err := doc.NewGraph()
	return collector{doc, nodes, edges}, err
}

func (c collector) add(it *item) error {
	switch {
	case it.bad != nil:
		return c.doc.BadRow(it.bad)
	case it.isEdge && (it.ends[0] == "" || it.ends[1] == ""):
		return c.doc.BadRow(c.doc.ErrorAt(it.start, "the edge lacks a source or a target"))
	case it.isEdge:
		c.edges.AddNamed(it.ends, it.fields)
		return c.doc.Interrupted()
	case it.ends[0] == "":
		return c.doc.BadRow(c.doc.ErrorAt(it.start, "the node has no id"))
	default:
		c.nodes.Add(c.nodes.Space.Ref(it.ends[0]), c.doc.LineAt(it.start), it.fields)
		return c.doc.Interrupted()
	}
}
