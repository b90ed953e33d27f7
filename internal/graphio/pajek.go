package graphio

import (
	"cmp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

// pajekReader reads a Pajek network, and the partitions and vectors that follow it in a project file.
type pajekReader struct {
	wordReader
	collector
	count, firstMode int // nodes; those of the first kind in a two-mode network
	hasVertices      bool
	freeIDs          bool        // the nodes need not run from 1 to count
	secondMode       value.Value // the first id of the second kind, in Infomap's *Bipartite

	readLine func(words []string, at int) *diag.Error // for the current section
	taken    int                                      // the values that the section has had
	needed   int                                      // those that it must have
	firstRow int                                      // the edges that came before the section
	directed bool
	relation value.Value
	plain    *plainEdges // in a section of edges that gives them no relation
	property string      // the name of a partition or vector
	fields   []value.Field
}

func readPajek(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	r := &pajekReader{wordReader: wordReader{doc}}
	hasSections, err := r.surveySections()
	if err != nil {
		return err
	}
	if !hasSections { // Infomap's link list
		in.Format = "edges"
		return table.ReadText(in, doc.Text)
	}
	if r.collector, err = newCollector(doc); err != nil {
		return err
	}
	r.edges.Undirected = true // until a section has arcs
	var line table.Record
	for {
		if r.plain != nil {
			if err := r.plain.take(doc, r.edges); err != nil {
				return err
			}
		}
		at, ok := r.nextWords(&line)
		switch {
		case !ok && !r.hasVertices:
			return r.Expected("*Vertices")
		case !ok:
			r.finishNodes()
			return r.endSection(len(r.Text))
		case strings.HasPrefix(line.Cells[0], "*"):
			err = r.startSection(strings.ToLower(line.Cells[0]), line.Cells[1:], at)
		case strings.HasPrefix(line.Cells[0], "#") || strings.HasPrefix(line.Cells[0], "/*"):
		case r.readLine == nil:
			r.At = at
			return r.Expected("*Vertices")
		default:
			if bad := r.readLine(line.Cells, at); bad != nil {
				err = r.BadRow(bad)
			}
		}
		if err = cmp.Or(err, r.Interrupted()); err != nil {
			return err
		}
	}
}

func (r *pajekReader) startSection(name string, words []string, at int) error {
	if name == "*vertices" && r.property != "" && r.taken == 0 { // the count of a partition or vector
		return nil
	}
	if err := r.endSection(at); err != nil {
		return err
	}
	r.taken, r.needed, r.relation, r.plain = 0, 0, value.Null, nil
	r.firstRow, r.directed = len(r.edges.Sources), !strings.HasPrefix(name, "*edges")
	if len(words) > 0 && strings.HasPrefix(words[0], ":") { // *Arcs :2 "likes"
		r.relation = records.ParseID(strings.TrimPrefix(words[len(words)-1], ":"))
	}
	isEdges := name == "*arcs" || name == "*edges" || name == "*links" || name == "*bipartite"
	if isEdges && !r.hasVertices {
		r.hasVertices, r.freeIDs = true, true
	}
	if name == "*bipartite" {
		if len(words) == 0 || literal.ParseNumber(words[0]).Kind() != value.KindInt {
			return r.ErrorAt(at, "*Bipartite lacks the first id of the second kind of node")
		}
		r.secondMode = literal.ParseNumber(words[0])
	}
	switch {
	case name == "*network" && !r.hasVertices:
	case name == "*vertices" && !r.hasVertices:
		return r.declareVertices(words, at)
	case name == "*network" || name == "*vertices":
		return r.ErrorAt(at, "the file has a second network, whose numbers would mix with those of the first")
	case !r.hasVertices:
		return r.ErrorAt(at, "expected *Vertices, but found %s", input.Excerpt(name))
	case isEdges:
		r.startEdges()
	case name == "*arcslist" || name == "*edgeslist":
		r.readLine = r.readList
	case r.freeIDs && (name == "*matrix" || name == "*partition" || name == "*vector" || name == "*permutation"):
		return r.ErrorAt(at, "the section %s needs nodes that are counted and numbered from 1", input.Excerpt(name))
	case name == "*matrix":
		r.readLine, r.needed = r.readMatrixRow, cmp.Or(r.firstMode, r.count)*(r.count-r.firstMode)
	case name == "*partition" || name == "*vector" || name == "*permutation":
		r.property = cmp.Or(strings.Join(words, " "), name[1:])
		r.property = strings.TrimSuffix(strings.TrimSuffix(r.property, ".clu"), ".vec")
		r.nodes, r.readLine, r.needed = r.NewNodes(r.nodes.Space), r.readNodeValues, r.count
	default:
		return r.ErrorAt(at, "unknown section %s", input.Excerpt(name))
	}
	return nil
}

func (r *pajekReader) startEdges() {
	r.readLine = r.readEdge
	last := r.count
	if r.freeIDs {
		last = records.DirectRefs
	}
	if r.relation.IsNull() {
		r.plain = &plainEdges{sources: last, targets: last}
	}
}

// endSection notes any arcs, and finds a matrix, partition or vector that is cut short.
func (r *pajekReader) endSection(at int) error {
	if r.directed && len(r.edges.Sources) > r.firstRow {
		r.edges.Undirected = false
	}
	if r.taken < r.needed {
		return r.ErrorAt(at, "the section ends after %d of its %d values", r.taken, r.needed)
	}
	return nil
}

func (r *pajekReader) declareVertices(words []string, at int) (err error) {
	r.hasVertices, r.readLine = true, r.readVertex
	if len(words) == 0 {
		r.freeIDs = true
		return nil
	}
	if r.count, err = r.nodeCount(words[0], at); err != nil {
		return err
	}
	if len(words) > 1 {
		first, bad := r.nodeNumber(words[1], r.count, at)
		if bad != nil && words[1] != "0" {
			return bad
		}
		r.firstMode = int(first)
	}
	return nil
}

// finishNodes adds the nodes that no line names, and tells apart the two kinds of node in a two-mode network.
func (r *pajekReader) finishNodes() {
	if r.freeIDs {
		r.finishFreeIDs()
	} else {
		r.nodes.Space.Numbered = max(r.nodes.Space.Numbered, r.count)
	}
	if r.firstMode == 0 {
		return
	}
	modes := r.NewNodes(r.nodes.Space)
	for node := 1; node <= r.count; node++ {
		addMode(modes, records.Ref(node), node > r.firstMode)
	}
}

func addMode(modes *records.Nodes, node records.Ref, isSecond bool) {
	mode := value.Int(1)
	if isSecond {
		mode = value.Int(2)
	}
	modes.Add(node, 0, []value.Field{{Key: "mode", Value: mode}})
}

// readVertex reads: number, label, and then Infomap's weight, or up to three coordinates, a shape, and named parameters.
func (r *pajekReader) readVertex(words []string, at int) *diag.Error {
	if words[0] == "0" && len(r.nodes.Numbers) == 0 && r.firstMode == 0 {
		r.freeIDs = true
	}
	node, bad := r.node(words[0], at)
	if bad != nil {
		return bad
	}
	r.fields = r.fields[:0]
	words = words[1:]
	if len(words) > 0 {
		r.fields, words = append(r.fields, value.Field{Key: "label", Value: value.String(input.ReplaceEntities(words[0]))}), words[1:]
	}
	if len(words) == 1 && literal.ParseNumber(words[0]).IsNumber() {
		r.fields = append(r.fields, value.Field{Key: records.WeightProperty, Value: literal.ParseNumber(words[0])})
		words = nil
	}
	for _, axis := range []string{"x", "y", "z"} {
		if len(words) > 0 && literal.ParseNumber(words[0]).IsNumber() {
			r.fields, words = append(r.fields, value.Field{Key: axis, Value: value.Float(literal.ParseNumber(words[0]).Float())}), words[1:]
		}
	}
	words = r.takeTimes(words)
	if len(words)%2 == 1 {
		r.fields, words = append(r.fields, value.Field{Key: "shape", Value: value.String(words[0])}), words[1:]
	}
	r.takeParameters(words)
	r.nodes.Add(node, r.LineAt(at), r.fields)
	return nil
}

// takeTimes takes a last word such as [1-5,7].
func (r *pajekReader) takeTimes(words []string) []string {
	if last := len(words) - 1; last >= 0 && strings.HasPrefix(words[last], "[") && strings.Trim(words[last], "[]0123456789,-*") == "" {
		r.fields = append(r.fields, value.Field{Key: "times", Value: value.String(words[last])})
		return words[:last]
	}
	return words
}

func (r *pajekReader) takeParameters(words []string) {
	for ; len(words) >= 2; words = words[2:] {
		v := literal.NumberOrText(words[1])
		if v.Kind() == value.KindInt { // a code such as 007 stays text
			v = records.ParseID(words[1])
		}
		r.fields = append(r.fields, value.Field{Key: words[0], Value: v})
	}
}

func (r *pajekReader) startEdge() {
	r.fields = r.fields[:0]
	if !r.relation.IsNull() {
		r.fields = append(r.fields, value.Field{Key: "relation", Value: r.relation})
	}
}

// readEdge reads: perhaps a relation and a colon, source, target, weight, and named parameters.
func (r *pajekReader) readEdge(words []string, at int) *diag.Error {
	r.startEdge()
	if relation, found := strings.CutSuffix(words[0], ":"); found {
		r.fields, words = append(r.fields, value.Field{Key: "relation", Value: records.ParseID(relation)}), words[1:]
	}
	if len(words) < 2 {
		return r.ErrorAt(at, "the edge lacks a source or a target")
	}
	source, badSource := r.node(words[0], at)
	target, bad := r.node(words[1], at)
	words = r.takeTimes(words[2:])
	if bad == nil && len(words) > 0 && (len(words)%2 == 1 || literal.ParseNumber(words[0]).IsNumber()) {
		r.fields, bad = r.weight(r.fields, words[0], at)
		words = words[1:]
	}
	bad = cmp.Or(badSource, bad)
	if bad == nil {
		r.takeParameters(words)
		r.edges.Add(source, target, r.fields)
	}
	return bad
}

// readList reads a source and its targets.
func (r *pajekReader) readList(words []string, at int) *diag.Error {
	nodes := make([]records.Ref, len(words))
	for i, word := range words {
		var bad *diag.Error
		nodes[i], bad = r.node(strings.TrimPrefix(word, "-"), at)
		if bad != nil {
			return bad
		}
	}
	r.startEdge()
	for _, target := range nodes[1:] {
		r.edges.Add(nodes[0], target, r.fields)
	}
	return nil
}

// readMatrixRow reads entries of the adjacency matrix, whose rows may be broken over lines.
func (r *pajekReader) readMatrixRow(words []string, at int) (bad *diag.Error) {
	rows, columns, first := cmp.Or(r.firstMode, r.count), r.count-r.firstMode, r.taken
	r.taken += len(words)
	if r.taken > rows*columns {
		return r.ErrorAt(at, "the matrix has more than %d rows of %d", rows, columns)
	}
	for i, word := range words {
		r.startEdge()
		fields, notNumber := r.weight(r.fields, word, at)
		bad = cmp.Or(bad, notNumber)
		if notNumber == nil && fields[len(fields)-1].Value.Float() != 0 {
			r.edges.Add(records.Ref((first+i)/columns+1), records.Ref((first+i)%columns+1+r.firstMode), fields)
		}
	}
	return bad
}

// readNodeValues reads a partition or a vector, which has a value for each node in turn.
func (r *pajekReader) readNodeValues(words []string, at int) *diag.Error {
	for _, word := range words {
		r.taken++
		if r.taken > r.count {
			return r.ErrorAt(at, "%s has more values than the network has nodes", input.Excerpt(r.property))
		}
		r.nodes.Add(records.Ref(r.taken), r.LineAt(at), []value.Field{{Key: r.property, Value: literal.NumberOrText(word)}})
	}
	return nil
}
