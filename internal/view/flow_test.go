package view

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
)

// historyOf has a version for each labelling of some nodes. A label of -1 is no community.
func historyOf(labellings ...[]int64) History {
	h := History{Title: hostile, Summary: hostile, Name: func(int64) string { return hostile }}
	for i, labels := range labellings {
		v := Version{Number: int64(i + 1), Sizes: map[int64]int{}, Joined: map[int64]int{}, Left: map[int64]int{}, Moves: map[[2]int64]Move{}}
		for node, id := range labels {
			v.Sizes[id]++
			if before := labellings[max(i-1, 0)][node]; before != id {
				v.Left[before]++
				v.Joined[id]++
				n := v.Moves[[2]int64{before, id}].Nodes + 1
				v.Moves[[2]int64{before, id}] = Move{n, float64(n), float64(n)}
			}
		}
		delete(v.Sizes, -1)
		v.Communities = len(v.Sizes)
		h.Versions = append(h.Versions, v)
	}
	return h
}

// Runs of a row of nodes can be drawn with no crossing, however their ids and sizes fall.
func TestMergesAndSplitsDoNotCross(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 50 {
		var labellings [][]int64
		for _, runs := range []int{8, 4, 2, 1, 2, 4, 8} {
			ids, labels := random.Perm(100), make([]int64, 16)
			for node := range labels {
				labels[node] = int64(100*len(labellings) + ids[node*runs/16])
			}
			labellings = append(labellings, labels)
		}
		var ribbons []*ribbon
		for _, column := range newFlow(historyOf(labellings...)).columns {
			ribbons = ribbons[:0]
			for _, b := range column {
				ribbons = append(ribbons, b.out...)
			}
			if !slices.IsSortedFunc(ribbons, func(a, b *ribbon) int { return int(a.toTop - b.toTop) }) {
				t.Fatalf("round %d: ribbons cross", round)
			}
		}
	}
}

func TestRandomFlows(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 60 {
		labellings := make([][]int64, 1+random.IntN(MostVersions))
		for i := range labellings {
			for range 2 * round {
				labellings[i] = append(labellings[i], random.Int64N(int64(2+round%7*round/4))-1)
			}
		}
		h := historyOf(labellings...)
		if round%3 == 0 {
			h.Only = new(int64(0))
		}
		colours := map[int64]colour{}
		f := newFlow(h)
		for _, column := range f.columns {
			bottom := flowTop - 1e-6
			for _, b := range column {
				if known, met := colours[b.id]; met && known != b.colour || b.top < bottom {
					t.Fatalf("round %d: community %d changes its colour, or overlaps another", round, b.id)
				}
				colours[b.id], bottom = b.colour, b.top+f.scale*float64(b.size)
			}
			if bottom > flowBottom+1e-6 {
				t.Fatalf("round %d: a column ends at %g", round, bottom)
			}
		}
		p := Flow(h)
		if !slices.Contains(svgText(t, p), clean(hostile)) || bytes.Contains(written(p, "html"), []byte("<img")) {
			t.Fatalf("round %d: text became markup", round)
		}
		if round%20 == 0 {
			must(png.Decode(bytes.NewReader(written(p, "png"))))
		}
	}
}
