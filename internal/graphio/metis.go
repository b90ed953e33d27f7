package graphio

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

// metisReader reads METIS, where line i lists the neighbours of node i. An edge is listed at both ends and kept once.
type metisReader struct {
	wordReader
	collector
	count, edgeCount     int
	hasSizes, hasWeights bool
	nodeWeights          int
	imbalance            uint64 // a sum over the listings that is zero if each edge has both
	neighbors            []records.Ref
	weights              []value.Field
}

func readMETIS(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	r, skipped := &metisReader{wordReader: wordReader{doc}}, in.Graph.SkippedRows
	if r.collector, err = newCollector(doc); err != nil {
		return err
	}
	r.edges.Undirected = true
	if err := r.readHeader(); err != nil {
		return err
	}
	var line table.Record
	for node := 1; ; node++ {
		at, ok := r.nextLine(&line)
		if !ok {
			break
		}
		if node > r.count && len(line.Cells) > 0 {
			return r.ErrorAt(at, "the file declares %d nodes, but has more lines", r.count).WithHint("use --format edges for a plain edge list")
		}
		if bad := r.readNode(records.Ref(node), line.Cells, at); bad != nil {
			err = r.BadRow(bad)
		}
		if err = cmp.Or(err, r.Interrupted()); err != nil {
			return err
		}
	}
	switch found := len(r.edges.Sources); {
	case in.Graph.SkippedRows > skipped:
	case r.imbalance != 0:
		return r.Errorf(0, "some edge is listed at only one of its ends").WithHint("an empty line stands for a node with no neighbours")
	case found != r.edgeCount && found*2 != r.edgeCount: // some writers count the listings
		return r.Errorf(0, "the file declares %d edges, but has %d", r.edgeCount, found)
	}
	return nil
}

// readHeader reads: nodes, edges, three flags (sizes, node weights, edge weights), and weights a node.
func (r *metisReader) readHeader() (err error) {
	var line table.Record
	at, ok := r.nextWords(&line)
	words := line.Cells
	if !ok || len(words) < 2 || len(words) > 4 || !literal.AllDigits(strings.Join(words, "")) {
		r.At = at
		return r.Expected("the numbers of nodes and edges")
	}
	if r.count, err = r.nodeCount(words[0], at); err != nil {
		return err
	}
	words = append(words, "0", "0")
	edges, badEdges := strconv.Atoi(words[1])
	flags, badFlags := strconv.ParseUint(words[2], 2, 3)
	weights, badWeights := strconv.ParseUint(words[3], 10, 16)
	if cmp.Or(badEdges, badFlags, badWeights) != nil {
		return r.ErrorAt(at, "the header is not: nodes, edges, up to three binary flags, and the weights a node")
	}
	r.edgeCount, r.hasSizes, r.hasWeights = edges, flags&4 != 0, flags&1 != 0
	if flags&2 != 0 {
		r.nodeWeights = max(int(weights), 1)
	}
	r.nodes.Space.Numbered = max(r.nodes.Space.Numbered, r.count)
	return nil
}

func (r *metisReader) readNode(node records.Ref, words []string, at int) *diag.Error {
	if len(words) == 0 {
		return nil
	}
	fields, words, bad := r.nodeFields(words, at)
	step := 1
	if r.hasWeights {
		step = 2
	}
	if bad == nil && len(words)%step != 0 {
		bad = r.ErrorAt(at, "the last neighbour has no weight")
	}
	r.neighbors, r.weights = r.neighbors[:0], r.weights[:0]
	for i := 0; i < len(words) && bad == nil; i += step {
		var neighbor records.Ref
		neighbor, bad = r.nodeNumber(words[i], r.count, at)
		if bad == nil && r.hasWeights {
			r.weights, bad = r.weight(r.weights, words[i+1], at)
		}
		r.neighbors = append(r.neighbors, neighbor)
	}
	if bad != nil {
		return bad
	}
	if fields != nil {
		r.nodes.Add(node, r.LineAt(at), fields)
	}
	for i, neighbor := range r.neighbors {
		r.imbalance += scramble(node, neighbor) - scramble(neighbor, node)
		if neighbor >= node {
			r.edges.Add(node, neighbor, r.weights[min(i, len(r.weights)):min(i+1, len(r.weights))])
		}
	}
	return nil
}

func scramble(a, b records.Ref) uint64 {
	x := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}

// nodeFields takes the node's size and weights off the front of its line.
func (r *metisReader) nodeFields(words []string, at int) (fields []value.Field, rest []string, bad *diag.Error) {
	take := func(name string, count int) {
		if bad != nil || count == 0 {
			return
		}
		var values []value.Value
		for _, word := range words[:min(count, len(words))] {
			if v := literal.ParseNumber(word); !v.IsNull() {
				values = append(values, v)
			}
		}
		if len(values) < count {
			bad = r.ErrorAt(at, "the line does not start with the node's %s", name)
			return
		}
		field := value.Field{Key: name, Value: value.List(values)}
		if count == 1 {
			field.Value = values[0]
		}
		fields, words = append(fields, field), words[count:]
	}
	if r.hasSizes {
		take("size", 1)
	}
	take(records.WeightProperty, r.nodeWeights)
	return fields, words, bad
}
