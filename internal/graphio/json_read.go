package graphio

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// nodeLinkReader reads the JSON of NetworkX and D3: {"nodes": [...], "edges" or "links": [...]}.
type nodeLinkReader struct {
	literal.Scanner
	collector
	item    item
	quoting quoting

	idKey      string   // the member that identifies a node; empty if nodes are known by their places
	byPlace    []string // each node's id
	integerIDs bool     // whether some id is an integer, so that a number in a link is an id rather than a place

	timed map[string][]value.Value // in an export, the names of the properties of "nodes" and "edges" that hold times
}

func readJSON(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	r := &nodeLinkReader{Scanner: literal.Scanner{Document: doc}}
	if r.collector, err = newCollector(doc); err != nil {
		return err
	}
	if r.Peek() == '[' {
		return r.ErrorAt(r.At, `this is a list, but node-link JSON is an object`).WithHint(`if it lists edges, put it in {"edges": ...}`)
	}
	// The links can be read only once the nodes are, so those that come first are returned to.
	nodesAt, linksAt, linksRead, multigraph := 0, 0, false, false
	otherNodesAt := 0
	err = r.Members(func(key string) error {
		switch at := r.At; {
		case key == "nodes" && nodesAt == 0:
			nodesAt = at
			idKey := cmp.Or(r.ID, "id")
			if r.firstMember(at, idKey).IsNull() {
				break
			}
			r.idKey = idKey
			r.FoundColumn("--id", idKey)
			return r.readNodes(at)
		case (key == "links" || key == "edges") && linksAt == 0:
			linksAt, linksRead = at, r.idKey != ""
			if linksRead {
				return r.readLinks(at)
			}
		case key == "nodes" || key == "links" || key == "edges":
			return r.ErrorAt(at, "the file has a second list of nodes or links")
		case (key == "data" || key == "vertices") && r.Peek() == '[': // ECharts' and GraphSON's names for the nodes
			otherNodesAt = at
		case key == timesMark:
			return r.readTimesMark()
		case key == "adjacency":
			return r.ErrorAt(at, "this is NetworkX's adjacency form").WithHint("save it with node_link_data")
		case key == "elements" && r.Peek() == '{' && nodesAt+linksAt == 0:
			return r.ErrorAt(at, "this is Cytoscape's JSON, not node-link JSON").WithHint("export it as GraphML")
		case r.Peek() == '[' && len(r.Notes) < 10:
			r.Notef("the list %s is not nodes, links or edges, and is left out", input.Excerpt(key))
		}
		v, err := r.Value(1)
		if key == "directed" {
			r.edges.Undirected = value.Identical(v, value.Bool(false))
		}
		multigraph = multigraph || key == "multigraph" && value.Identical(v, value.Bool(true))
		return err
	})
	if nodesAt == 0 && linksAt > 0 {
		nodesAt = otherNodesAt
	} else if otherNodesAt > 0 {
		r.Notef("a list named data or vertices stands beside the nodes, and is left out")
	}
	r.Peek()
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(r.Text[r.At:], "{"):
		return r.ErrorAt(r.At, "this is one JSON object after another (JSON Lines), not node-link JSON").WithHint("save it as CSV or Parquet")
	case r.At < len(r.Text):
		return r.Expected("the end of the file")
	case nodesAt == 0 && linksAt == 0:
		return r.Errorf(0, `this is not node-link JSON: it has no "nodes", "links" or "edges"`)
	case nodesAt > 0 && r.idKey == "":
		r.idKey = r.chooseIDKey(nodesAt, linksAt)
		err = r.readNodes(nodesAt)
	}
	if err == nil && linksAt > 0 && !linksRead {
		err = r.readLinks(linksAt)
	}
	if keys := r.edges.Find("key"); multigraph && keys != nil && keys.Kinds == value.TypeInt {
		r.edges.Take("key") // NetworkX's numbering of parallel edges
	}
	if err != nil {
		return err
	}
	r.findTimes()
	return r.quoting.settle(in, r.nodes)
}

func (r *nodeLinkReader) readTimesMark() error {
	r.timed = map[string][]value.Value{}
	return r.Members(func(class string) error {
		names, err := r.Value(2)
		r.timed[class] = names.List()
		return err
	})
}

func (r *nodeLinkReader) findTimes() {
	for class, set := range map[string]*records.Properties{"nodes": &r.nodes.Properties, "edges": &r.edges.Properties} {
		if r.timed == nil {
			mayHoldTimes(set)
		}
		for _, name := range r.timed[class] {
			markTimes(set, name.Text(), records.ExportedTimes)
		}
	}
}

// firstMember looks ahead at a member of the first object in the array at an offset.
func (r *nodeLinkReader) firstMember(at int, name string) (found value.Value) {
	ahead := literal.Scanner{Document: &input.Document{File: r.File, Text: r.Text, At: at}}
	if at > 0 && ahead.Take('[') {
		_ = ahead.Members(func(key string) error { // any error is met again when the array is read
			v, err := ahead.Value(2)
			if key == name {
				found = v
			}
			return err
		})
	}
	return found
}

// chooseIDKey settles what identifies nodes that have no id: a key, a name if links use names, or their places.
func (r *nodeLinkReader) chooseIDKey(nodesAt, linksAt int) string {
	source := r.firstMember(linksAt, "source")
	switch given := cmp.Or(r.ID, "id"); {
	case !r.firstMember(nodesAt, given).IsNull():
		r.FoundColumn("--id", given)
		return given
	case !r.firstMember(nodesAt, "key").IsNull() && source.Kind() == value.KindString:
		return "key"
	case source.Kind() == value.KindString && records.ParseID(source.Text()).Kind() == value.KindString && !strings.HasPrefix(source.Text(), "{"):
		return "name"
	}
	return ""
}

// id reads a node's id or a link's end as text, so that a link finds its node with or without quotes.
func (r *nodeLinkReader) id() (id string, isNumber bool, err error) {
	if r.Peek() == '{' { // D3 replaces a link's ends by the nodes themselves
		err = r.Members(func(key string) (err error) {
			if wanted := key == r.idKey || key == "index" && r.idKey == ""; wanted && r.Peek() != '{' {
				id, isNumber, err = r.id()
			} else {
				_, err = r.Value(3)
			}
			return err
		})
		return id, isNumber, err
	}
	start := r.At
	v, err := r.Value(3)
	if err == nil && !v.IsNull() {
		r.quoting.note(v.Text(), r.Text[start] == '"', r.item.isEdge)
	}
	switch {
	case v.IsNull() || v.Kind() == value.KindString:
		return v.Text(), false, err
	case v.Kind() == value.KindInt && r.Text[start] != '0' && records.IsDigit(r.Text[start]):
		return r.Text[start:r.At], true, err
	}
	return string(literal.AppendJSON(nil, literal.WholeNumber(v))), v.IsNumber(), err
}

func (r *nodeLinkReader) readNodes(at int) error {
	it := &r.item
	r.At = at
	return r.Sequence('[', ']', func() (err error) {
		bare := r.Peek() != '{'
		it.reset(r.At, false)
		if bare {
			it.ends[0], _, err = r.id()
		} else {
			if r.idKey == "" {
				it.ends[0] = strconv.Itoa(len(r.byPlace))
			}
			err = r.Members(r.readNodeMember)
		}
		if err != nil {
			return err
		}
		r.byPlace = append(r.byPlace, it.ends[0])
		r.integerIDs = r.integerIDs || records.ParseID(it.ends[0]).Kind() == value.KindInt
		return r.add(it)
	})
}

func (r *nodeLinkReader) readNodeMember(key string) error {
	r.Peek()
	start := r.At
	if key == r.idKey && key != "" {
		var err error
		if r.item.ends[0], _, err = r.id(); err != nil || key != "name" {
			return err
		}
		r.At = start // a name is a property too
	}
	v, err := r.Value(3)
	r.item.set(key, v)
	return err
}

func (r *nodeLinkReader) readLinks(at int) error {
	it, names := &r.item, [2]string{"source", "target"}
	if r.firstMember(at, "source").IsNull() && !r.firstMember(at, "from").IsNull() {
		names = [2]string{"from", "to"}
	}
	r.At = at
	return r.Sequence('[', ']', func() error {
		r.Peek()
		it.reset(r.At, true)
		err := r.Members(func(key string) error {
			for end, name := range names {
				if key == name {
					return r.readEnd(end)
				}
			}
			v, err := r.Value(3)
			it.set(key, v)
			return err
		})
		if err != nil {
			return err
		}
		if it.bad == nil && (it.ends[0] == "" || it.ends[1] == "") && len(it.fields) > 0 {
			it.bad = r.ErrorAt(it.start, "the link lacks a source or a target").
				WithHint(`a link names its ends with "source" and "target", or with "from" and "to"`)
		}
		return r.add(it)
	})
}

func (r *nodeLinkReader) readEnd(end int) error {
	id, isNumber, err := r.id()
	isPlace := len(r.byPlace) > 0 && (isNumber && !r.integerIDs || r.idKey == "" && r.byPlace[0] == "0")
	if place, ok := records.DirectRef(id); isPlace && ok && int(place) < len(r.byPlace) {
		id = r.byPlace[place]
	} else if isPlace {
		r.item.bad = r.ErrorAt(r.item.start, "the link names node %s, but the nodes are numbered from 0 to %d", input.Excerpt(id), len(r.byPlace)-1).
			WithHint(`give each node the "id" by which the links name it`)
	}
	r.item.ends[end] = id
	return err
}
