package graphio

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

func readText(text string, o input.Options) (*records.Graph, error) {
	o.Stdin = strings.NewReader(text)
	return Read(context.Background(), nil, []string{"-"}, o, nil)
}

// show spells a graph: each node with its rows, a bar, and each edge in the order of the file.
func show(g *records.Graph) string {
	names := make([]string, g.NodeCount())
	for _, group := range g.Groups {
		for node := group.From; node < group.To; node++ {
			names[node] = literal.PlainText(g.IDs.At(node))
			if group.Label != records.DefaultLabel {
				names[node] = group.Label + ":" + names[node]
			}
		}
	}
	parts := append([]string{}, names...)
	for _, nodes := range g.Nodes {
		for row, node := range nodes.Numbers {
			parts[node] += showRow(nodes.Properties, nodes.Labels, row)
		}
	}
	parts = append(parts, "|")
	for _, edges := range g.Edges {
		for row, source := range edges.Sources {
			parts = append(parts, names[source]+">"+names[edges.Targets[row]]+showRow(edges.Properties, edges.Types, row))
		}
	}
	return strings.Join(parts, " ")
}

func showRow(p records.Properties, extra *records.Column, row int) (text string) {
	if extra != nil {
		text = extra.At(row).String()
	}
	var fields []value.Field
	for _, column := range p.Columns {
		if v := column.At(row); !v.IsNull() {
			fields = append(fields, value.Field{Key: column.Name, Value: v})
		}
	}
	if fields != nil {
		text += value.Map(fields).String()
	}
	return text
}

// reads is a file, and its graph or the pieces of its error between bars.
type reads struct {
	text, want string
	options    input.Options
}

func expectGraphs(t *testing.T, cases []reads) {
	t.Helper()
	for _, c := range cases {
		if g, err := readText(c.text, c.options); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := show(g); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func expectErrors(t *testing.T, cases []reads) {
	t.Helper()
	for _, c := range cases {
		g, err := readText(c.text, c.options)
		if _, ours := errors.AsType[*diag.Error](err); !ours {
			if err == nil {
				err = fmt.Errorf("the graph %s", show(g))
			}
			t.Errorf("%.200q: got %v", c.text, err)
			continue
		}
		for piece := range strings.SplitSeq(c.want, "|") {
			if !strings.Contains(err.Error(), piece) {
				t.Errorf("%.200q: the error lacks %q: %v", c.text, piece, err)
			}
		}
	}
}
