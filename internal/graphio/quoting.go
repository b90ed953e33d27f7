package graphio

import (
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// quoting records which ids a JSON or GML file puts in quotes, and so calls text.
type quoting struct {
	nodes, ends quotedIDs
}

type quotedIDs struct {
	integers []string // the quoted ids that are spelt as integers
	anyBare  bool
}

func (q *quoting) note(id string, quoted, isEnd bool) {
	ids := &q.nodes
	if isEnd {
		ids = &q.ends
	}
	switch {
	case !quoted:
		ids.anyBare = true
	case isEnd && len(ids.integers) > 0: // one is enough
	case records.ParseID(id).Kind() == value.KindInt:
		ids.integers = append(ids.integers, id)
	}
}

// settle makes the ids text if all are quoted. The nodes decide, or the edges of a file that lists no nodes.
func (q *quoting) settle(in *input.File, nodes *records.Nodes) error {
	ids := q.nodes
	if len(nodes.Numbers) == 0 {
		ids = q.ends
	}
	if len(ids.integers) == 0 {
		return nil
	}
	if !ids.anyBare {
		nodes.Space.AllText = true
		return nil
	}
	bare := map[records.Ref]int{} // how many nodes have each id without quotes
	for _, node := range nodes.Numbers {
		bare[node]++
	}
	for _, id := range q.nodes.integers {
		bare[nodes.Space.Ref(id)]--
	}
	for _, id := range q.nodes.integers {
		if bare[nodes.Space.Ref(id)] > 0 {
			return in.Errorf(0, "one node has the id %s and another the id %q, and they would become one", id, id).WithHint("rename one of them")
		}
	}
	return nil
}
