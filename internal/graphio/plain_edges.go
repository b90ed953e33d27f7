package graphio

import (
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// plainEdges reads the lines of Pajek and Matrix Market that are just two nodes and perhaps a weight. Nearly all are,
// and they need no context, so blocks of them are parsed in parallel.
type plainEdges struct {
	sources, targets int // the highest numbers allowed
	blocks           [8]plainBlock
}

type plainBlock struct {
	text  string // whole lines; once parsed, those from the first that is not plain
	edges []plainEdge
}

type plainEdge struct {
	source, target records.Ref
	weight         value.Value
}

// take adds the plain lines at the document's place, and leaves it at the first other.
func (p *plainEdges) take(d *input.Document, into *records.Edges) error {
	weight := []value.Field{{Key: records.WeightProperty}}
	// The first rounds are small, so that a file with few plain lines wastes little.
	for count, size := 1, 0; d.At < len(d.Text); count, size = min(2*count, len(p.blocks)), min(2*size+8, 32<<10) {
		var ends [len(p.blocks)]int
		for i, start := 0, d.At; i < count; i, start = i+1, ends[i] {
			_, ends[i] = input.LineEnd(d.Text, min(start+size, len(d.Text)))
			p.blocks[i].text = d.Text[start:ends[i]]
		}
		err := parallel.For(d.Context, parallel.Workers(0), count, func(_, i int) error {
			p.blocks[i] = p.parse(p.blocks[i].text, p.blocks[i].edges[:0])
			return nil
		})
		if err != nil {
			return err
		}
		for i, block := range p.blocks[:count] {
			for _, edge := range block.edges {
				weight[0].Value = edge.weight
				into.Add(edge.source, edge.target, weight)
			}
			d.At = ends[i] - len(block.text)
			if block.text != "" {
				return nil
			}
		}
	}
	return nil
}

func (p *plainEdges) parse(text string, edges []plainEdge) plainBlock {
	const blanks = table.Delimiter(' ')
	for text != "" {
		line, later, _ := strings.Cut(text, "\n")
		source, end, isSource := records.LeadingRef(line, blanks.SkipPadding(line, 0))
		target, end, isTarget := records.LeadingRef(line, blanks.SkipPadding(line, end))
		rest := table.TrimCell(line[blanks.SkipPadding(line, end):])
		weight := literal.ParseNumber(rest)
		if !isSource || source == 0 || int(source) > p.sources || !isTarget || target == 0 || int(target) > p.targets ||
			!blanks.EndsCell(line, end) || rest != "" && weight.IsNull() {
			break
		}
		edges, text = append(edges, plainEdge{source, target, weight}), later
	}
	return plainBlock{text, edges}
}
