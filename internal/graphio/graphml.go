package graphio

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

type graphMLReader struct {
	*xmlScanner
	collector
	declared [2]declarations // for nodes, and for edges
	graphics map[string]bool // the keys of yEd's drawings
}

func readGraphML(s *xmlScanner, root element) error {
	c, err := newCollector(s.Document)
	if err != nil {
		return err
	}
	r := &graphMLReader{xmlScanner: s, collector: c, graphics: map[string]bool{}}
	r.edges.Undirected = true                    // until an edge has a direction
	earlier, listed := map[records.Ref]bool{}, 0 // the nodes of the graphs before this one
	err = s.children(root, func(e element) error {
		switch e.name {
		case "key":
			return r.readKey(e)
		case "graph":
			for _, node := range r.nodes.Numbers[listed:] {
				earlier[node] = true
			}
			listed = len(r.nodes.Numbers)
			err := r.readGraph(e)
			if err == nil && slices.ContainsFunc(r.nodes.Numbers[listed:], func(node records.Ref) bool { return earlier[node] }) {
				return r.ErrorAt(e.start, "the file has a second graph, whose ids would mix with those of the first")
			}
			return err
		}
		return nil
	})
	r.markDeclaredTimes(&r.declared)
	return err
}

func (r *graphMLReader) readKey(e element) error {
	id, owner := r.attributeText("id"), r.attributeText("for")
	_, r.graphics[id] = r.attribute("yfiles.type")
	d := declaration{name: id, kind: cmp.Or(literal.DeclaredKind(r.attributeText("attr.type")), value.KindString)}
	if name, named := r.attribute("attr.name"); named {
		d.name = name
	}
	if items, isList := r.attribute("attr.list"); isList { // as Neo4j's APOC marks a JSON array
		d.kind, d.separator = cmp.Or(literal.DeclaredKind(items), value.KindString), ","
	}
	d.findTimes(r.xmlScanner)
	fallback, err := d.readDefault(r.xmlScanner, e)
	for i, class := range []string{"node", "edge"} {
		if owner == class || owner == "all" || owner == "" {
			r.declared[i].declare(id, d, fallback)
		}
	}
	return err
}

// readGraph also takes the graphs that are nested in nodes, as part of the one graph.
func (r *graphMLReader) readGraph(graph element) error {
	var it item
	directed := strconv.FormatBool(r.attributeText("edgedefault") != "undirected")
	return r.children(graph, func(e element) error {
		if e.name == "hyperedge" {
			return r.BadRow(r.ErrorAt(e.start, "a hyperedge cannot be stored as a relationship"))
		}
		if e.name != "node" && e.name != "edge" {
			return nil
		}
		declared := r.startItem(&it, e, &r.declared)
		if it.isEdge && r.edges.Undirected {
			r.edges.Undirected = cmp.Or(r.attributeText("directed"), directed) == "false"
		}
		if label, found := r.attribute("label"); found { // TinkerPop and APOC
			it.set("label", value.String(label))
		}
		err := r.children(e, func(child element) error {
			if child.name == "graph" {
				return r.readGraph(child)
			}
			if child.name != "data" {
				return nil
			}
			key := r.attributeText("key")
			text, nested, err := r.content(child)
			if !nested && !r.graphics[key] {
				declared.find(key).parseInto(&it, text, r.Document, child.start)
			} else if nested && text != "" && !it.has("label") {
				it.set("label", value.String(text))
			}
			return err
		})
		if err != nil {
			return err
		}
		return r.add(&it)
	})
}

var graphMLWriter = writer{reserved: [2][]string{{"id"}, {"key"}}, holdsText: holdsInXML, write: writeGraphML}

func writeGraphML(x *export, w io.Writer) error {
	head := []byte(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	var opening [2][]string
	for class, name := range []string{"node", "edge"} {
		for i, f := range x.fields[class] {
			id := name[:1] + strconv.Itoa(i)
			opening[class] = append(opening[class], `<data key="`+id+`">`)
			head = append(appendXML(append(head, `  <key id="`+id+`" for="`+name+`" attr.name="`...), f.Name), `" attr.type="`+xmlType(f.kind())+`"`...)
			if f.kind() == value.KindList {
				head = append(head, ` attr.list="`+xmlType(records.SoleKind(f.items))+`"`...)
			}
			head = append(head, xmlTimesMark(f)+"/>\n"...)
		}
	}
	head = append(head, `  <graph edgedefault="`+x.direction()+`">`+"\n"...)
	finish := func(b []byte, class, row int, closing string) []byte {
		b = append(b, `">`...)
		bare := len(b)
		for i, f := range x.fields[class] {
			if v := f.At(row); !v.IsNull() {
				b = append(appendXMLValue(append(b, opening[class][i]...), v), "</data>"...)
			}
		}
		if len(b) == bare {
			return append(b[:bare-1], "/>\n"...)
		}
		return append(b, closing...)
	}
	ids := x.spellIDs(appendXMLValue)
	return x.writeSections(w,
		fixedText(string(head)),
		section{len(x.IDs), func(b []byte, row int) []byte {
			return finish(ids.append(append(b, `    <node id="`...), uint32(row)), nodeClass, row, "</node>\n")
		}},
		section{len(x.Sources), func(b []byte, row int) []byte {
			b = ids.append(append(b, `    <edge source="`...), x.Sources[row])
			return finish(ids.append(append(b, `" target="`...), x.Targets[row]), edgeClass, row, "</edge>\n")
		}},
		fixedText("  </graph>\n</graphml>\n"))
}
