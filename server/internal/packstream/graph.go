package packstream

import (
	"strconv"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
)

// elementID writes what elementId() gives.
func (e *encoder) elementID(kind value.Kind, id int64) {
	text := append(append(make([]byte, 0, 40), kind.String()...), ':')
	text = strconv.AppendInt(text, id, 10)
	e.header(tinyString, sizedString, len(text))
	e.out = append(e.out, text...)
}

func (e *encoder) node(n govalue.Node) {
	e.structure(tagNode, 4)
	e.integer(n.ID)
	e.texts(n.Labels)
	e.entries(n.Properties)
	e.elementID(value.KindNode, n.ID)
}

func (d *decoder) node() govalue.Node {
	d.open(tagNode, 4)
	n := govalue.Node{ID: d.integer(), Labels: listOf(d, d.text), Properties: d.entries()}
	d.text() // the element id
	return n
}

func (e *encoder) nodes(list []govalue.Node) {
	e.header(tinyList, sizedList, len(list))
	for _, n := range list {
		e.node(n)
	}
}

func (e *encoder) relationship(r govalue.Relationship) {
	e.structure(tagRelationship, 8)
	e.integer(r.ID)
	e.integer(r.Source)
	e.integer(r.Target)
	e.text(r.Type)
	e.entries(r.Properties)
	e.elementID(value.KindRel, r.ID)
	e.elementID(value.KindNode, r.Source)
	e.elementID(value.KindNode, r.Target)
}

func (d *decoder) relationship() govalue.Relationship {
	d.open(tagRelationship, 8)
	r := govalue.Relationship{ID: d.integer(), Source: d.integer(), Target: d.integer(), Type: d.text(), Properties: d.entries()}
	for range 3 { // the element ids
		d.text()
	}
	return r
}

func (e *encoder) relationships(list []govalue.Relationship) {
	e.header(tinyList, sizedList, len(list))
	for _, r := range list {
		e.relationship(r)
	}
}

// path writes the nodes, the relationships without their ends, and two numbers for each step: its relationship,
// counted from 1 and negative if it points back, and the node that it reaches, counted from 0.
func (e *encoder) path(p govalue.Path) {
	if len(p.Nodes) != len(p.Relationships)+1 {
		e.err = diag.New(diag.Argument, "", "a path must have one more node than relationships")
		return
	}
	e.structure(tagPath, 3)
	e.nodes(p.Nodes)
	e.header(tinyList, sizedList, len(p.Relationships))
	for _, r := range p.Relationships {
		e.structure(tagUnbound, 4)
		e.integer(r.ID)
		e.text(r.Type)
		e.entries(r.Properties)
		e.elementID(value.KindRel, r.ID)
	}
	e.header(tinyList, sizedList, 2*len(p.Relationships))
	for i, r := range p.Relationships {
		step := int64(i + 1)
		if r.Source == p.Nodes[i].ID {
			e.integer(step)
		} else {
			e.integer(-step)
		}
		e.integer(step)
	}
}

func (d *decoder) path() govalue.Path {
	d.open(tagPath, 3)
	nodes, unbound, steps := listOf(d, d.node), listOf(d, d.unbound), listOf(d, d.integer)
	if len(nodes) == 0 || len(steps)%2 != 0 {
		d.malformed("a path is incomplete")
	}
	if d.err != nil {
		return govalue.Path{}
	}
	p := govalue.Path{Nodes: []govalue.Node{nodes[0]}, Relationships: []govalue.Relationship{}}
	for i := 0; i < len(steps); i += 2 {
		number, next := max(steps[i], -steps[i]), steps[i+1]
		if number < 1 || number > int64(len(unbound)) || next < 0 || next >= int64(len(nodes)) {
			d.malformed("a path refers to a node or relationship that it lacks")
			break
		}
		r := unbound[number-1]
		r.Source, r.Target = p.Nodes[i/2].ID, nodes[next].ID
		if steps[i] < 0 {
			r.Source, r.Target = r.Target, r.Source
		}
		p.Nodes, p.Relationships = append(p.Nodes, nodes[next]), append(p.Relationships, r)
	}
	return p
}

func (d *decoder) unbound() govalue.Relationship {
	d.open(tagUnbound, 4)
	r := govalue.Relationship{ID: d.integer(), Type: d.text(), Properties: d.entries()}
	d.text() // the element id
	return r
}
