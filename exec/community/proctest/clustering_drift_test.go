package proctest

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sharedEdges returns a shared graph's rows as words for [database.add], or skips the test.
func sharedEdges(t testing.TB, name string) (edges []string) {
	t.Helper()
	file, err := os.Open(filepath.Join(os.Getenv("CGDB_SHARED"), "graphs", name+".txt.gz"))
	if err != nil {
		t.Skip("CGDB_SHARED does not hold the graph")
	}
	defer func() { _ = file.Close() }()
	for lines := bufio.NewScanner(must(gzip.NewReader(file))); lines.Scan(); {
		if ends := strings.Fields(lines.Text()); len(ends) >= 2 && ends[0][0] != '#' {
			edges = append(edges, ends[0]+"-"+ends[1])
		}
	}
	return edges
}

// drift is how far the updated labels fell short of fresh runs during a replay.
type drift struct {
	mean, worst float64
	full        int // updates that were full runs
}

// replay adds a stream in batches. With a window, it keeps only that many of the latest.
func replay(t *testing.T, algorithm string, edges []string, batches, window, checks int) (d drift) {
	t.Helper()
	const seeds = 3
	db := open(t, "")
	db.call(algorithm+".write", "c")
	batch := func(i int) string { return strings.Join(edges[i*len(edges)/batches:(i+1)*len(edges)/batches], " ") }
	for i := range batches {
		db.add(batch(i))
		if window > 0 && i >= window {
			db.remove(batch(i - window))
		}
		update := db.call("recluster", "c")[0]
		if update["mode"].Text() == "full" {
			d.full++
		}
		if (i+1)%(batches/checks) != 0 {
			continue
		}
		modularity, disconnected := db.score(db.labels("c"), false)
		db.near(update["modularity"], modularity)
		if disconnected > 0 {
			t.Fatalf("batch %d leaves %d communities disconnected", i, disconnected)
		}
		short := -modularity
		for seed := range seeds {
			short += db.call(algorithm+".stats", config{"randomSeed": seed + 1})[0]["modularity"].Float() / seeds
		}
		d.mean, d.worst = d.mean+short/float64(checks), max(d.worst, short)
	}
	return d
}

func TestUpdatedLabelsDoNotDrift(t *testing.T) {
	edges := sharedEdges(t, "CollegeMsg.stream")
	for algorithm, window := range map[string]int{"louvain": 0, "leiden": 30} {
		if d := replay(t, algorithm, edges, 100, window, 10); d.mean > 0.005 || d.worst > 0.015 || d.full > 10 {
			t.Errorf("%s, with a window of %d: %+v", algorithm, window, d)
		}
	}
}

func TestFewRandomEdgesMoveFewLabels(t *testing.T) {
	db, random := open(t, strings.Join(sharedEdges(t, "wiki-Vote"), " ")), rand.New(rand.NewPCG(3, 4))
	var moved []int64
	for seed := range 4 {
		nodes := int(db.call([]string{"louvain", "leiden"}[seed%2]+".write", "c", config{"randomSeed": seed})[0]["nodeCount"].Int())
		var edges []string
		for range 100 {
			edges = append(edges, fmt.Sprintf("%d-%d", random.IntN(nodes), random.IntN(nodes)))
		}
		db.add(strings.Join(edges, " "))
		moved = append(moved, db.call("recluster", "c")[0]["moved"].Int())
		if moved[seed] > int64(nodes/50) {
			t.Errorf("%d of %d labels moved", moved[seed], nodes)
		}
		db.remove(strings.Join(edges, " "))
	}
	t.Log("labels moved:", moved)
}
