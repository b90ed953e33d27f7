package graphio

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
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
	doc   *document
	nodes *Nodes
	edges *Edges
}

func newCollector(doc *document) (collector, error) {
	nodes, edges, err := doc.newGraph()
	return collector{doc, nodes, edges}, err
}

func (c collector) add(it *item) error {
	switch space := c.nodes.space; {
	case it.bad != nil:
		return c.doc.badRow(it.bad)
	case it.isEdge && (it.ends[0] == "" || it.ends[1] == ""):
		return c.doc.badRow(c.doc.errorAt(it.start, "the edge lacks a source or a target"))
	case it.isEdge:
		c.edges.add(space.ref(it.ends[0]), space.ref(it.ends[1]), it.fields)
		return c.doc.interrupted(len(c.edges.Sources))
	case it.ends[0] == "":
		return c.doc.badRow(c.doc.errorAt(it.start, "the node has no id"))
	default:
		c.nodes.add(space.ref(it.ends[0]), c.doc.lineAt(it.start), it.fields)
		return c.doc.interrupted(len(c.nodes.Numbers))
	}
}

// declaration is a property as a GraphML or GEXF file declares it.
type declaration struct {
	name      string
	kind      value.Kind
	separator string // between the items of a list that is not JSON; empty for a scalar
}

// declarations is the properties of nodes, or of edges.
type declarations struct {
	byID     map[string]declaration
	defaults []value.Field
}

func (ds *declarations) declare(id string, d declaration, fallback value.Value) {
	if ds.byID == nil {
		ds.byID = map[string]declaration{}
	}
	if ds.byID[id] = d; !fallback.IsNull() && !slices.ContainsFunc(ds.defaults, func(f value.Field) bool { return f.Key == d.name }) {
		ds.defaults = append(ds.defaults, value.Field{Key: d.name, Value: fallback})
	}
}

// find treats an undeclared id as the name of a text property.
func (ds *declarations) find(id string) declaration {
	if d, found := ds.byID[id]; found {
		return d
	}
	return declaration{name: id, kind: value.KindString}
}

// parse reads a value at an offset of the document.
func (d declaration) parse(text string, doc *document, at int) (value.Value, *diag.Error) {
	var v value.Value
	var ok bool
	if d.separator != "" {
		v, ok = parseDeclaredList(text, d.separator, d.kind)
	} else {
		v, ok = parseDeclared(text, d.kind)
	}
	if !ok {
		return value.Null, doc.errorAt(at, "%s is declared as %s, but is %s", excerpt(d.name), d.kind, excerpt(text))
	}
	return v, nil
}

// parseInto gives an item a declared property, or marks it as bad.
func (d declaration) parseInto(it *item, text string, doc *document, at int) {
	if v, bad := d.parse(text, doc, at); bad != nil {
		it.bad = bad
	} else {
		it.set(d.name, v)
	}
}

// readDefault reads the default inside the element that declares a property.
func (d declaration) readDefault(s *xmlScanner, e element) (fallback value.Value, err error) {
	err = s.children(e, func(child element) error {
		text, nested, err := s.content(child)
		if err != nil || child.name != "default" || nested || text == "" {
			return err
		}
		var bad *diag.Error
		if fallback, bad = d.parse(text, s.document, child.start); bad != nil {
			return bad
		}
		return nil
	})
	return fallback, err
}

// startItem begins an item at a node or edge element, with the defaults of its properties.
func (s *xmlScanner) startItem(it *item, e element, declared *[2]declarations) *declarations {
	own := &declared[0]
	if it.reset(e.start, e.name == "edge"); it.isEdge {
		own, it.ends = &declared[1], [2]string{s.attributeText("source"), s.attributeText("target")}
	} else {
		it.ends[0] = s.attributeText("id")
	}
	it.fields = append(it.fields, own.defaults...)
	return own
}
