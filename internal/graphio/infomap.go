package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// This file holds what Infomap adds to Pajek's format: any whole number may be an id, whatever *Vertices counts.

// surveySections reports whether the file has a section at all, and notes those that only Infomap writes.
func (r *pajekReader) surveySections() (found bool, err error) {
	for at := 0; ; {
		star := strings.IndexByte(r.Text[at:], '*')
		if star < 0 {
			return found, nil
		}
		star += at
		_, at = input.LineEnd(r.Text, star)
		if before := strings.TrimRight(r.Text[:star], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
			continue
		}
		found = true
		switch name := strings.Fields(r.Text[star:at])[0]; strings.ToLower(name) {
		case "*links", "*bipartite":
			r.freeIDs = true
		case "*states":
			return true, r.ErrorAt(star, "this is Infomap's state network (%s), whose links join states and not nodes, and it is not supported", name)
		case "*multilayer", "*multiplex", "*intra", "*inter":
			return true, r.ErrorAt(star, "this is Infomap's multilayer network (%s), which is not supported", name).
				WithHint("save its links as a table with the columns source, target, layer and weight")
		}
	}
}

// node reads the number of a node.
func (r *pajekReader) node(word string, at int) (records.Ref, *diag.Error) {
	word = strings.TrimPrefix(word, "+")
	if !r.freeIDs {
		node, bad := r.nodeNumber(word, r.count, at)
		if bad != nil && literal.AllDigits(word) {
			bad.Hint = "if the nodes are numbered in another way, remove the count after *Vertices"
		}
		return node, bad
	}
	if node, ok := records.DirectRef(word); ok {
		return node, nil
	}
	number := literal.ParseNumber(word)
	if number.Kind() != value.KindInt || number.Int() < 0 {
		return 0, r.ErrorAt(at, "expected the number of a node, but found %s", input.Excerpt(word))
	}
	return r.nodes.Space.Ref(number.String()), nil
}

// finishFreeIDs adds the nodes that are counted but never named, if the ids run from 0 or 1, and marks the two kinds of
// node in a bipartite network.
func (r *pajekReader) finishFreeIDs() {
	nodes, last := slices.Concat(r.nodes.Numbers, r.edges.Sources, r.edges.Targets), r.count
	if slices.Contains(nodes, 0) {
		last--
	}
	if slices.ContainsFunc(nodes, func(node records.Ref) bool { return int(node) > last }) {
		last = 0
	}
	space := r.nodes.Space
	space.Numbered = max(space.Numbered, last)
	if r.secondMode.IsNull() {
		return
	}
	for node := 1; node <= last; node++ {
		nodes = append(nodes, records.Ref(node))
	}
	large := map[records.Ref]int64{} // the ids that are not their own refs
	space.Each(func(node records.Ref, id string) { large[node] = literal.ParseNumber(id).Int() })
	slices.Sort(nodes)
	modes := r.NewNodes(space)
	for _, node := range slices.Compact(nodes) {
		id := int64(node)
		if node >= records.DirectRefs {
			id = large[node]
		}
		addMode(modes, node, id >= r.secondMode.Int())
	}
}
