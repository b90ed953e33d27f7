package graphio

import (
	"errors"
	"regexp"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/value"
)

// largeCount matches a number of nodes that is allowed, but would make each run take most of a second.
var largeCount = regexp.MustCompile(`[1-9][0-9]{5}`)

// fuzzReader checks that any bytes give either an error for users or a graph that is consistent.
func fuzzReader(f *testing.F, format string, seeds []reads) {
	for _, seed := range seeds {
		f.Add(seed.text, false)
	}
	f.Fuzz(func(t *testing.T, text string, skipBadRows bool) {
		if (format == "pajek" || format == "mtx" || format == "metis") && largeCount.MatchString(text) {
			t.Skip()
		}
		g, err := readText(text, input.Options{Format: format, SkipBadRows: skipBadRows})
		if _, ours := errors.AsType[*diag.Error](err); ours {
			return
		} else if err != nil {
			t.Fatalf("the error names no place: %v", err)
		}
		show(g) // which reads every row, and fails on a node that does not exist
		for _, group := range g.Groups {
			for node := group.From + 1; node < group.To; node++ {
				if value.Order(g.IDs.At(node-1), g.IDs.At(node)) >= 0 {
					t.Fatalf("the ids are out of order: %s", show(g))
				}
			}
		}
	})
}

func FuzzTable(f *testing.F) {
	for _, text := range ordinaryLists {
		f.Add(text, true)
	}
	fuzzReader(f, "edges", goodTables)
}

func FuzzGraphML(f *testing.F)      { fuzzReader(f, "graphml", goodDocuments["graphml"]) }
func FuzzGEXF(f *testing.F)         { fuzzReader(f, "gexf", goodDocuments["gexf"]) }
func FuzzGML(f *testing.F)          { fuzzReader(f, "gml", goodDocuments["gml"]) }
func FuzzPajek(f *testing.F)        { fuzzReader(f, "pajek", goodDocuments["pajek"]) }
func FuzzMatrixMarket(f *testing.F) { fuzzReader(f, "mtx", goodDocuments["mtx"]) }
func FuzzMETIS(f *testing.F)        { fuzzReader(f, "metis", goodDocuments["metis"]) }
func FuzzJSON(f *testing.F)         { fuzzReader(f, "json", goodDocuments["json"]) }
