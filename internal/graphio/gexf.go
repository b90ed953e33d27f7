package graphio

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

type gexfReader struct {
	*xmlScanner
	collector
	declared [2]declarations // for nodes, and for edges
	edgeType string          // of the edges that state none
	dynamic  bool
	hasLists bool // from version 1.3, brackets are GEXF's own way to write a list, and not JSON
}

func readGEXF(s *xmlScanner, root element) error {
	c, err := newCollector(s.Document)
	if err != nil {
		return err
	}
	r := &gexfReader{xmlScanner: s, collector: c, edgeType: "undirected", hasLists: s.attributeText("version") >= "1.3"}
	r.edges.Undirected = true // until an edge has a direction
	err = s.children(root, r.readPart)
	for _, name := range []string{"start", "end", "timestamp"} {
		markTimes(&r.nodes.Properties, name, records.MaybeTimes)
		markTimes(&r.edges.Properties, name, records.MaybeTimes)
	}
	r.markDeclaredTimes(&r.declared)
	if r.dynamic {
		s.Notef("of an attribute's values over time, the last is kept")
	}
	return err
}

// readPart reads an element of the graph, or of a node that holds a graph.
func (r *gexfReader) readPart(e element) error {
	switch e.name {
	case "graph":
		r.edgeType = cmp.Or(r.attributeText("defaultedgetype"), r.edgeType)
		return r.children(e, r.readPart)
	case "attributes":
		return r.readAttributes(e)
	case "nodes", "edges":
		var it item
		return r.children(e, func(child element) error { return r.readItem(&it, child) })
	}
	return nil
}

func (r *gexfReader) readAttributes(list element) error {
	declared := &r.declared[nodeClass]
	switch r.attributeText("class") {
	case "edge":
		declared = &r.declared[edgeClass]
	case "graph":
		return nil
	}
	return r.children(list, func(e element) error {
		id := r.attributeText("id")
		items, isList := strings.CutPrefix(r.attributeText("type"), "list")
		d := declaration{name: cmp.Or(r.attributeText("title"), id), kind: cmp.Or(literal.DeclaredKind(items), value.KindString)}
		if isList {
			d.separator, d.neverJSON = "|", r.hasLists
		}
		if declared == &r.declared[edgeClass] && id == records.WeightProperty { // Gephi's changing weights
			d.name = records.WeightProperty
		}
		d.findTimes(r.xmlScanner)
		fallback, err := d.readDefault(r.xmlScanner, e)
		declared.declare(id, d, fallback)
		return err
	})
}

func (r *gexfReader) readItem(it *item, e element) error {
	if e.name != "node" && e.name != "edge" {
		return nil
	}
	declared := r.startItem(it, e, &r.declared)
	if it.isEdge && r.edges.Undirected {
		r.edges.Undirected = strings.EqualFold(cmp.Or(r.attributeText("type"), r.edgeType), "undirected")
	}
	for _, a := range r.attributes {
		switch a.name {
		case "label", "kind":
			it.set(a.name, value.String(a.value))
		case "pid":
			it.set("parent", records.ParseID(a.value))
		case "start", "end", "timestamp":
			it.set(a.name, literal.NumberOrText(a.value))
		case records.WeightProperty:
			weight := literal.ParseNumber(strings.TrimSpace(a.value))
			it.set(a.name, weight)
			if weight.IsNull() {
				it.bad = r.ErrorAt(e.start, "the weight %s is not a number", input.Excerpt(a.value))
			}
		}
	}
	readValue := func(v element) error {
		r.dynamic = r.dynamic || len(r.attributes) > 2
		declared.find(cmp.Or(r.attributeText("for"), r.attributeText("id"))).parseInto(it, r.attributeText("value"), r.Document, v.start)
		return nil
	}
	err := r.children(e, func(child element) error {
		switch child.name {
		case "attvalues":
			return r.children(child, readValue)
		case "attvalue":
			return readValue(child)
		}
		r.readAppearance(it, child)
		return r.readPart(child)
	})
	if err != nil {
		return err
	}
	return r.add(it)
}

// readAppearance keeps Gephi's layout, unless an attribute has the same name.
func (r *gexfReader) readAppearance(it *item, e element) {
	set := func(name string, v value.Value) {
		if !it.has(name) {
			it.set(name, v)
		}
	}
	switch e.name {
	case "position":
		for _, axis := range []string{"x", "y", "z"} {
			set(axis, literal.ParseNumber(r.attributeText(axis)))
		}
	case "size", "thickness":
		set(e.name, literal.ParseNumber(r.attributeText("value")))
	case "color":
		level := func(name string) uint8 { return uint8(literal.ParseNumber(r.attributeText(name)).Float()) }
		set(e.name, value.String(cmp.Or(r.attributeText("hex"), fmt.Sprintf("#%02x%02x%02x", level("r"), level("g"), level("b")))))
	}
}

var gexfWriter = writer{reserved: [2][]string{{"id"}, {"id", "key", "networkx_key"}}, holdsText: holdsInXML, write: writeGEXF}

func writeGEXF(x *export, w io.Writer) error {
	head := []byte(xml.Header + `<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">` + "\n" +
		`  <graph mode="static" defaultedgetype="` + x.direction() + `">` + "\n")
	var inTag, listed [2][]field // GEXF has places of its own for a label and a weight
	for class, name := range []string{"node", "edge"} {
		head = append(head, `    <attributes class="`+name+`" mode="static">`+"\n"...)
		for _, f := range x.fields[class] {
			if f.Name == "label" && f.kinds == value.TypeString || f.Name == records.WeightProperty && class == edgeClass && f.kinds&^value.TypeNumber == 0 {
				inTag[class] = append(inTag[class], f)
				continue
			}
			kind := xmlType(f.kind())
			if f.kind() == value.KindList {
				kind = "liststring"
			}
			head = appendXML(append(head, `      <attribute id="`+strconv.Itoa(len(listed[class]))+`" title="`...), f.Name)
			head, listed[class] = append(head, `" type="`+kind+`"`+xmlTimesMark(f)+`/>`+"\n"...), append(listed[class], f)
		}
		head = append(head, "    </attributes>\n"...)
	}
	finish := func(b []byte, class, row int, closing string) []byte {
		for _, f := range inTag[class] {
			if v := f.At(row); !v.IsNull() {
				b = appendXMLValue(append(append(append(b, `" `...), f.Name...), `="`...), v)
			}
		}
		bare := len(b)
		b = append(b, `"><attvalues>`...)
		opened := len(b)
		for i, f := range listed[class] {
			if v := f.At(row); !v.IsNull() {
				b = strconv.AppendInt(append(b, `<attvalue for="`...), int64(i), 10)
				b = append(appendXMLValue(append(b, `" value="`...), v), `"/>`...)
			}
		}
		if len(b) == opened {
			return append(b[:bare], "\"/>\n"...)
		}
		return append(append(b, "</attvalues>"...), closing...)
	}
	ids := x.spellIDs(appendXMLValue)
	return x.writeSections(w,
		fixedText(string(head)+"    <nodes>\n"),
		section{len(x.IDs), func(b []byte, row int) []byte {
			return finish(ids.append(append(b, `      <node id="`...), uint32(row)), nodeClass, row, "</node>\n")
		}},
		fixedText("    </nodes>\n    <edges>\n"),
		section{len(x.Sources), func(b []byte, row int) []byte {
			b = strconv.AppendInt(append(b, `      <edge id="`...), int64(row), 10)
			b = ids.append(append(b, `" source="`...), x.Sources[row])
			return finish(ids.append(append(b, `" target="`...), x.Targets[row]), edgeClass, row, "</edge>\n")
		}},
		fixedText("    </edges>\n  </graph>\n</gexf>\n"))
}
