package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// gmlReader reads the Graph Modelling Language: keys, each with a number, a text or a bracketed list of more.
type gmlReader struct {
	*input.Document
	collector
	item    item
	quoting quoting
	lists   map[int][]value.Value // for each of the item's fields whose key is repeated, its values
}

func readGML(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	r, graphs := &gmlReader{Document: doc, lists: map[int][]value.Value{}}, 0
	if r.collector, err = newCollector(doc); err != nil {
		return err
	}
	r.edges.Undirected = true // GML's default
	err = r.pairs(0, func(key string) error {
		if !strings.EqualFold(key, "graph") {
			return r.skip(1)
		}
		graphs++
		if graphs > 1 {
			return r.ErrorAt(r.At, "the file has a second graph, whose ids would mix with those of the first")
		}
		return r.pairs(1, r.readItem)
	})
	if err != nil {
		return err
	}
	if graphs == 0 {
		return r.Expected("graph [")
	}
	mayHoldTimes(&r.nodes.Properties, &r.edges.Properties)
	return r.quoting.settle(in, r.nodes)
}

// peekToken is peek, passing over comments too.
func (r *gmlReader) peekToken() byte {
	for r.Peek() == '#' {
		_, r.At = input.LineEnd(r.Text, r.At)
	}
	return r.Peek()
}

func (r *gmlReader) word() string {
	start, end := r.At, r.At
	for end < len(r.Text) && r.Text[end] > ' ' && r.Text[end] != '[' && r.Text[end] != ']' && r.Text[end] != '"' {
		end++
	}
	r.At = end
	return r.Text[start:end]
}

// pairs calls visit at the value of each key of a list. The list at depth 0 is the file, and has no brackets.
func (r *gmlReader) pairs(depth int, visit func(key string) error) error {
	r.peekToken()
	if depth > 0 && !r.Take('[') {
		return r.Expected("[")
	}
	if depth > input.MaxDepth {
		return r.TooDeep()
	}
	for {
		r.peekToken()
		if depth > 0 && r.Take(']') || depth == 0 && r.At == len(r.Text) {
			return nil
		}
		key := r.word()
		if key == "" || records.IsDigit(key[0]) || key[0] == '-' {
			r.At -= len(key)
			return r.Expected("a key")
		}
		if err := visit(key); err != nil {
			return err
		}
	}
}

func (r *gmlReader) scalar() (v value.Value, text string, err error) {
	if r.peekToken() != '"' {
		text = r.word()
		if text == "" {
			return v, "", r.Expected("a value")
		}
		return literal.NumberOrText(text), text, nil
	}
	text, _, closed := strings.Cut(r.Text[r.At+1:], `"`)
	if !closed {
		return v, "", r.ErrorAt(r.At, "a quote opens a text and is not closed")
	}
	r.At += len(text) + 2
	text = input.ReplaceEntities(text)
	return value.String(text), text, nil
}

// id reads a node's id or an edge's end. Without quotes it is a number, so +1, 01 and 1.0 are all node 1.
func (r *gmlReader) id() (string, error) {
	quoted := r.peekToken() == '"'
	if _, end, plain := records.LeadingRef(r.Text, r.At); plain && end < len(r.Text) && input.IsSpace(r.Text[end]) { // nearly all are
		r.quoting.note("", false, r.item.isEdge)
		return r.word(), nil
	}
	v, text, err := r.scalar()
	r.quoting.note(text, quoted, r.item.isEdge)
	v = literal.WholeNumber(v)
	if v.Kind() == value.KindInt {
		text = v.String()
	}
	return text, err
}

func (r *gmlReader) skip(depth int) error {
	if r.peekToken() == '[' {
		return r.pairs(depth, func(string) error { return r.skip(depth + 1) })
	}
	_, _, err := r.scalar()
	return err
}

func (r *gmlReader) readItem(key string) error {
	it, isEdge := &r.item, strings.EqualFold(key, "edge")
	if !isEdge && !strings.EqualFold(key, "node") {
		if strings.EqualFold(key, "directed") && r.peekToken() != '0' {
			r.edges.Undirected = false
		}
		return r.skip(2)
	}
	it.reset(r.At, isEdge)
	err := r.pairs(2, func(key string) (err error) {
		switch {
		case key == "id" && !isEdge, key == "source" && isEdge:
			it.ends[0], err = r.id()
		case key == "target" && isEdge:
			it.ends[1], err = r.id()
		default:
			err = r.readField(key, 3)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, items := range r.lists {
		items = slices.DeleteFunc(items, func(v value.Value) bool { return v.Text() == "_networkx_list_start" })
		for j, v := range items {
			if v.Kind() == value.KindString {
				items[j] = value.String(strings.Clone(v.Text()))
			}
		}
		it.fields[i].Value = value.List(items)
		delete(r.lists, i)
	}
	return r.add(it)
}

// readField flattens graphics [ x 1 ] to graphics_x, and gathers the values of a repeated key in a list.
func (r *gmlReader) readField(name string, depth int) error {
	const longestName = 1000
	if len(name) > longestName || len(r.item.fields) > maxProperties {
		return r.ErrorAt(r.At, "a node or edge may have at most %d keys, of at most %d bytes", maxProperties, longestName)
	}
	if r.peekToken() == '[' {
		return r.pairs(depth, func(key string) error { return r.readField(name+"_"+key, depth+1) })
	}
	v, _, err := r.scalar()
	i := slices.IndexFunc(r.item.fields, func(f value.Field) bool { return f.Key == name })
	switch {
	case i < 0:
		r.item.set(name, v)
	case r.lists[i] == nil:
		r.lists[i] = []value.Value{r.item.fields[i].Value, v}
	default:
		r.lists[i] = append(r.lists[i], v)
	}
	return err
}
