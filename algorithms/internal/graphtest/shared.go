package graphtest

import (
	"bufio"
	"compress/gzip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Shared loads the edge list graphs/NAME.txt.gz from the folder that CGDB_SHARED names, or skips the test without it.
func Shared(t testing.TB, name string) *graph.Graph {
	t.Helper()
	return readEdges(t, name, true)
}

// SharedRows is [Shared] for a file whose third column is no weight, such as a time. Each row weighs 1.
func SharedRows(t testing.TB, name string) *graph.Graph {
	t.Helper()
	return readEdges(t, name, false)
}

func readEdges(t testing.TB, name string, weighted bool) *graph.Graph {
	t.Helper()
	var edges []graph.Edge
	n := 0
	eachRow(t, name+".txt.gz", func(row []float64) {
		edge := graph.Edge{Source: uint32(row[0]), Target: uint32(row[1]), Weight: 1}
		if weighted && len(row) > 2 {
			edge.Weight = row[2]
		}
		edges = append(edges, edge)
		n = max(n, int(max(edge.Source, edge.Target))+1)
	})
	return Build(t, n, edges, false)
}

// SharedTruth loads the known communities of a graph from [Shared].
func SharedTruth(t testing.TB, name string) cluster.Cover {
	t.Helper()
	var truth cluster.Cover
	eachRow(t, name+".truth.txt.gz", func(row []float64) {
		members := make([]uint32, len(row))
		for i, v := range row {
			members[i] = uint32(v)
		}
		truth = append(truth, members)
	})
	return truth
}

func eachRow(t testing.TB, file string, use func(row []float64)) {
	t.Helper()
	folder := os.Getenv("CGDB_SHARED")
	if folder == "" {
		t.Skip("CGDB_SHARED is not set")
	}
	packed, err := os.Open(filepath.Join(folder, "graphs", file))
	check(t, err)
	defer func() { check(t, packed.Close()) }()
	text, err := gzip.NewReader(packed)
	check(t, err)
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<24)
	var row []float64
	for lines.Scan() {
		row = row[:0]
		for word := range strings.FieldsSeq(lines.Text()) {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, number)
		}
		use(row)
	}
	check(t, lines.Err())
}
