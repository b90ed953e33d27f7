package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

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

// declaredKind maps the type names of GraphML, GEXF and neo4j-admin to kinds. It returns null for an unknown name.
func declaredKind(name string) value.Kind {
	switch strings.ToLower(name) {
	case "int", "integer", "long", "short", "byte":
		return value.KindInt
	case "float", "double", "bigdecimal":
		return value.KindFloat
	case "boolean", "bool":
		return value.KindBool
	case "string", "char", "anyuri", "biginteger", "date", "time", "datetime", "localtime", "localdatetime", "duration", "point":
		return value.KindString
	}
	return value.KindNull
}

// parseDeclared reads text whose kind the file declares. An empty number or boolean is null.
func parseDeclared(text string, kind value.Kind) (v value.Value, ok bool) {
	if kind == value.KindString {
		return value.String(text), true
	}
	if text = strings.TrimSpace(text); text == "" {
		return value.Null, true
	}
	switch v = parseNumber(text); {
	case kind == value.KindBool && (text == "0" || text == "1"):
		v = value.Bool(text == "1")
	case kind == value.KindBool:
		v = parseBool(text)
	case kind == value.KindFloat && v.IsNumber():
		v = value.Float(v.Float())
	case kind == value.KindInt && v.Kind() == value.KindFloat:
		v = wholeNumber(v)
		return v, v.Kind() == value.KindInt
	}
	return v, !v.IsNull()
}

// parseDeclaredList reads a JSON array, or else items of a kind between separators.
func parseDeclaredList(text, separator string, kind value.Kind) (value.Value, bool) {
	if list := parseList(text); !list.IsNull() {
		return list, true
	}
	if strings.TrimSpace(text) == "" {
		return value.Null, true
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text, separator = text[1:len(text)-1], ","
	}
	var items []value.Value
	for part := range strings.SplitSeq(strings.Clone(text), separator) {
		item, ok := parseDeclared(strings.TrimSpace(part), kind)
		if !ok || item.IsNull() {
			return value.Null, false
		}
		items = append(items, item)
	}
	return value.List(items), true
}
