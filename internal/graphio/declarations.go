package graphio

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// declaration is a property as a GraphML or GEXF file declares it.
type declaration struct {
	name      string
	kind      value.Kind
	separator string // between the items of a list that is not JSON; empty for a scalar
	neverJSON bool
	times     records.Times
}

// findTimes is called at the element that declares a property. Times are read as text, and typed once all are known.
func (d *declaration) findTimes(s *xmlScanner) {
	if s.attributeText(timesMark) == "true" {
		d.times = records.ExportedTimes
	}
	if !d.kind.IsTemporal() {
		return
	}
	d.kind, d.times = value.KindString, records.DeclaredTimes
	if d.separator != "" { // lists take only ISO 8601, as an export's do
		d.times = records.ExportedTimes
	}
}

func (c collector) markDeclaredTimes(declared *[2]declarations) {
	for class, set := range []*records.Properties{&c.nodes.Properties, &c.edges.Properties} {
		for _, d := range declared[class].byID {
			markTimes(set, d.name, d.times)
		}
	}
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
	ds.byID[id] = d
	if !fallback.IsNull() && !slices.ContainsFunc(ds.defaults, func(f value.Field) bool { return f.Key == d.name }) {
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
func (d declaration) parse(text string, doc *input.Document, at int) (value.Value, *diag.Error) {
	var v value.Value
	var ok bool
	switch {
	case d.separator == "":
		v, ok = literal.ParseDeclared(text, d.kind)
	case d.neverJSON || d.kind == value.KindString && !isExportedList(text):
		v, ok = literal.ParseItems(text, d.separator, d.kind)
	default:
		v, ok = literal.ParseDeclaredList(text, d.separator, d.kind)
	}
	if !ok {
		return value.Null, doc.ErrorAt(at, "%s is declared as %s, but is %s", input.Excerpt(d.name), d.kind, input.Excerpt(text)).
			WithHint("correct the value, or declare the attribute as a string")
	}
	return v, nil
}

// isExportedList reports whether text is a list as an export spells it, which declares any mixture as a list of strings.
// Other text, such as [007, 1.10], would change if it were read as JSON.
func isExportedList(text string) bool {
	list := literal.ParseList(text)
	return !list.IsNull() && (literal.PlainText(list) == text || slices.ContainsFunc(list.List(), func(item value.Value) bool {
		return item.Kind() == value.KindList
	}))
}

// parseInto gives an item a declared property, or marks it as bad.
func (d declaration) parseInto(it *item, text string, doc *input.Document, at int) {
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
		fallback, bad = d.parse(text, s.Document, child.start)
		if bad != nil {
			return bad
		}
		return nil
	})
	return fallback, err
}

// startItem begins an item at a node or edge element, with the defaults of its properties.
func (s *xmlScanner) startItem(it *item, e element, declared *[2]declarations) *declarations {
	own := &declared[0]
	it.reset(e.start, e.name == "edge")
	if it.isEdge {
		own, it.ends = &declared[1], [2]string{s.attributeText("source"), s.attributeText("target")}
	} else {
		it.ends[0] = s.attributeText("id")
	}
	it.fields = append(it.fields, own.defaults...)
	return own
}
