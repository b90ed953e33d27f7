package view

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

const hostile = "</script></text><img src=x onerror=alert(1)>&{{hash}}\x00\u202e\xff"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// ring joins cliques of a size, each to the next by one edge. The second clustering is a cover in which each clique
// also takes the first node of the next.
func ring(cliques, size int) Subject {
	var edges []graph.Edge
	whole, circles := Clustering{Property: "community", Modularity: 0.5}, Clustering{Property: "circles", Modularity: math.NaN()}
	for c := range cliques {
		var members []uint32
		for v := uint32(c * size); len(members) < size; v++ {
			for _, u := range members {
				edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 1})
			}
			members = append(members, v)
		}
		next := uint32((c + 1) % cliques * size)
		edges = append(edges, graph.Edge{Source: members[size-1], Target: next, Weight: 1})
		whole.Labels, whole.Members = append(whole.Labels, fmt.Sprint("c", c)), append(whole.Members, members)
		circles.Labels = append(circles.Labels, fmt.Sprint("o", c))
		circles.Members = append(circles.Members, slices.Compact(slices.Sorted(slices.Values(append(members, next)))))
	}
	return Subject{
		Title: "Ring", Graph: must(graph.New(cliques*size, edges)), Clusterings: []Clustering{whole, circles},
		Name: func(v uint32) string { return fmt.Sprint("node ", v) },
	}
}

func written(p *Picture, format string) []byte {
	var out bytes.Buffer
	return must(&out, p.Write(&out, format, 600)).Bytes()
}

// svgText parses an SVG strictly, and returns its texts.
func svgText(t *testing.T, p *Picture) (texts []string) {
	t.Helper()
	svg := written(p, "svg")
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Error("a coordinate is not finite")
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		} else if element, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "title", "g", "rect", "path", "circle", "text"}, element.Name.Local) {
			t.Errorf("there is an element %s", element.Name.Local)
		}
	}
}

func TestCommunitiesAreApart(t *testing.T) {
	s := must(Network(t.Context(), ring(14, 9), Focus{}, 5000)).scenes[0]
	for _, n := range s.Nodes {
		for g, group := range s.Groups {
			if inside := n.centre().Minus(group.centre()).Length() <= float64(group.R)+1e-6; inside != (g == n.home()) {
				t.Errorf("%s of group %d: inside group %d is %v", n.Name, n.home(), g, inside)
			}
		}
		if n.X < 0 || n.X > sceneWidth || n.Y < 0 || n.Y > sceneHeight {
			t.Errorf("%s is out of the picture", n.Name)
		}
	}
	// Two edges leave, of 9 * 8 + 2 ends.
	if g := s.Groups[0]; g.Conductance != "0.027" || g.Size != 9 {
		t.Errorf("got conductance %s and size %d", g.Conductance, g.Size)
	}
}

func TestSameOnAnyThreads(t *testing.T) {
	draw := func(threads int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return written(must(Network(t.Context(), ring(20, 6), Focus{}, 5000)), "html")
	}
	if !bytes.Equal(draw(1), draw(4)) {
		t.Error("the pages differ")
	}
}

func TestOverlappingNodesArePies(t *testing.T) {
	subject := ring(3, 5)
	subject.Clusterings = subject.Clusterings[1:]
	p := must(Network(t.Context(), subject, Focus{}, 5000))
	s, pixels := p.scenes[0], must(png.Decode(bytes.NewReader(written(p, "png"))))
	if shared := countFunc(s.Nodes, func(n node) bool { return len(n.Groups) == 2 }); shared != 3 {
		t.Fatalf("%d nodes are in two communities", shared)
	}
	for _, n := range s.Nodes {
		for slice, g := range n.Groups { // the first slice is on the right
			place := n.placed().Plus(at(float64(n.R)*(0.5-float64(slice)), 0)).Times(0.5)
			r, green, b, _ := pixels.At(int(place.X), int(place.Y)).RGBA()
			if got := colour(r>>8<<16 | green>>8<<8 | b>>8); got != s.Groups[g].Colour {
				t.Errorf("slice %d of %s is %s, not %s", slice, n.Name, got, s.Groups[g].Colour)
			}
		}
	}
}

func TestLargeGraphSaysWhatIsLeftOut(t *testing.T) {
	p := must(Network(t.Context(), ring(maxCommunities+50, 2), Focus{}, 100))
	if s := p.scenes[0]; !s.Coarse || len(s.Groups) != maxCommunities {
		t.Fatalf("drew %d groups", len(s.Groups))
	}
	if !strings.Contains(strings.Join(p.Notes, "\n"), "Left out: 50 smaller ones, and 100 nodes (4%)") {
		t.Errorf("the notes are %q", p.Notes)
	}
	if texts := strings.Join(svgText(t, p), "\n"); !strings.Contains(texts, "The 1,200 largest communities · ") || !strings.Contains(texts, "and 1,224 smaller ones") {
		t.Errorf("the picture says %q", texts)
	}
}

func TestAround(t *testing.T) {
	if got := slices.Sorted(slices.Values(Around(ring(4, 3).Graph, []uint32{1}, 2))); !slices.Equal(got, []uint32{0, 1, 2, 3, 11}) {
		t.Errorf("got %v", got)
	}
}

func TestSizes(t *testing.T) {
	p := Sizes(ring(40, 5))
	if texts := svgText(t, p); !slices.Contains(texts, "4–7") || !slices.Contains(p.Notes, "The smallest has 5 members, the median 5 and the largest 5.") {
		t.Errorf("got %q", texts)
	}
}

func TestDendrogramKeepsBranchesTogether(t *testing.T) {
	// The last leaf's node is gone.
	merges := &cluster.Dendrogram{N: 5, Merges: []cluster.Merge{{A: 0, B: 3}, {A: 1, B: 2}, {A: 5, B: 4}, {A: 6, B: 7}}}
	texts := svgText(t, Dendrogram(ring(2, 2), MergeTree(merges, []int32{0, 2, 3, 1, none})))
	texts = slices.DeleteFunc(texts, func(text string) bool { return !strings.HasPrefix(text, "node") && len(text) != 2 })
	if want := []string{"node 1", "node 0", "c0", "node 3", "node 2", "c1"}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
}

func TestLargeHierarchyAccountsForEveryNode(t *testing.T) {
	s, leaves, levels := ring(50, 4), make([]int32, 200), [][]int64{make([]int64, 200), make([]int64, 200)}
	for v := range leaves {
		leaves[v], levels[0][v] = int32(v), int64(v/4)
	}
	// Three of the fifty cliques open to their four nodes.
	if texts := svgText(t, Dendrogram(s, LevelTree(levels, leaves))); !slices.Contains(texts, "188 nodes in 47 more groups") {
		t.Errorf("got %q", texts)
	}
}

// Any graph with any cover gives well-formed pictures, in which text stays text.
func TestRandomSubjects(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 120 {
		n := random.IntN(round/4 + 1)
		var edges []graph.Edge
		for range random.IntN(2*n + 1) {
			edges = append(edges, graph.Edge{Source: random.Uint32N(uint32(n)), Target: random.Uint32N(uint32(n)), Weight: float64(random.IntN(3))})
		}
		c := Clustering{Property: hostile, Algorithm: hostile, Modularity: math.NaN()}
		leaves, level := make([]int32, n), make([]int64, n)
		for v := range leaves {
			leaves[v], level[v] = int32(v), random.Int64N(3)
		}
		for range random.IntN(n + 1) {
			var members []uint32
			for _, v := range random.Perm(n)[:1+random.IntN(min(n, 5))] {
				members = append(members, uint32(v))
			}
			c.Labels, c.Members = append(c.Labels, hostile), append(c.Members, slices.Sorted(slices.Values(members)))
		}
		s := Subject{Title: hostile, Graph: must(graph.New(n, edges)), Name: func(uint32) string { return hostile }, Clusterings: []Clustering{c}}
		for _, p := range []*Picture{
			must(Network(t.Context(), s, Focus{}, 5000)), must(Network(t.Context(), s, Focus{}, 3)),
			Sizes(s), Dendrogram(s, LevelTree([][]int64{level}, leaves)), must(Profile(t.Context(), s, []point{at(1, 1), at(2, 0)})),
		} {
			if texts := svgText(t, p); !slices.Contains(texts, clean(hostile)) {
				t.Fatalf("round %d: the title is not among %q", round, texts)
			}
			if bytes.Contains(written(p, "html"), []byte("<img")) {
				t.Fatalf("round %d: text became markup", round)
			}
			if round%20 == 0 {
				must(png.Decode(bytes.NewReader(written(p, "png"))))
			}
		}
	}
}
