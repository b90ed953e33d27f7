package view

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// characters are what a reader takes for one each.
var characters = []string{"W", "i", "é", "e\u0301", "张", "김", "👩\u200d👩\u200d👧", "🇫🇷", "👍🏽", "❤\ufe0f", "ж", "م"}

func TestTextIsCutBetweenCharactersAndFits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		starts, text := []string{""}, ""
		for range random.IntN(150) {
			text += characters[random.IntN(len(characters))]
			starts = append(starts, text)
		}
		f, room := font{size: 12, bold: random.IntN(2) == 0}, 30+200*random.Float64()
		short, lines := f.shorten(text, room), f.wrap(text, room, 3)
		for _, cut := range []string{short, strings.Join(lines, ""), lines[0], clean(text)} {
			if start, _ := strings.CutSuffix(cut, ellipsis); !slices.Contains(starts, start) {
				t.Fatalf("%q is cut to %q", text, cut)
			}
		}
		if widest := slices.MaxFunc(append(lines, short), func(a, b string) int { return int(100 * (f.width(a) - f.width(b))) }); f.width(widest) > room+0.02 {
			t.Fatalf("%q is wider than %g", widest, room)
		}
	}
}

// recorder keeps the texts of a picture, with their places.
type recorder struct {
	svgCanvas
	boxes map[string]box
}

func (r *recorder) text(p point, text string, f font) {
	half := at(f.width(text)/2, 0.36*f.size)
	r.boxes[text] = box{p.Plus(at(half.X*(1-2*float64(f.anchor)), -half.Y)), half}
}

func textBoxes(p *Picture) map[string]box {
	r := &recorder{boxes: map[string]box{}}
	p.paint(r)
	return r.boxes
}

func TestNamesAreInsideTheirNodesOrClearOfThem(t *testing.T) {
	s := ring(3, 4)
	s.Name = func(v uint32) string { return strings.Repeat(string(rune('张'+v)), 1+int(v%4)) }
	p := must(Network(t.Context(), s, Focus{}, 5000))
	boxes, inside := textBoxes(p), 0
	for _, n := range p.scenes[0].Nodes {
		b := boxes[n.Name]
		if b.centre.X < legendLeft && b.centre.Minus(n.placed()).Length() < float64(n.R) {
			inside++
			if size := b.half.Y / 0.36; size*float64(len([]rune(n.Name))) > 2*float64(n.R) { // each is a square
				t.Errorf("%s spills out of its node", n.Name)
			}
		}
	}
	if inside == 0 {
		t.Error("no name is inside its node")
	}
}

func TestLegendKeepsLongNames(t *testing.T) {
	s := ring(2, 3)
	s.Name = func(v uint32) string { return fmt.Sprint("Wolfeschlegelstein ", v) }
	s.Clusterings[0].Labels = []string{"Department of Physics", "7"}
	s.Clusterings[0].Names = []string{"", "The people who meet on Tuesdays to talk about graphs"}
	texts := strings.Join(svgText(t, must(Network(t.Context(), s, Focus{}, 2))), " ")
	for _, want := range []string{"Department of Physics", "Wolfeschlegelstein 0", "on Tuesdays to talk about graphs (7)"} {
		if !strings.Contains(strings.Join(strings.Fields(texts), " "), want) {
			t.Errorf("%q is not in %q", want, texts)
		}
	}
}

func TestStillsHaveNoRemarks(t *testing.T) {
	s, leaves := ring(40, 4), make([]int32, 160)
	for _, p := range []*Picture{
		must(Network(t.Context(), s, Focus{}, 5000)), must(Network(t.Context(), s, Focus{}, 10)), Sizes(s),
		Dendrogram(s, LevelTree([][]int64{make([]int64, 160)}, leaves)),
	} {
		if len(p.Notes) == 0 {
			t.Error("there is nothing to remark on")
		}
		for _, text := range svgText(t, p) {
			if strings.HasSuffix(text, ".") && text != "Cond." {
				t.Errorf("the picture says %q", text)
			}
		}
	}
}

func TestKindsHaveShapes(t *testing.T) {
	s := ring(3, 5)
	s.Kind = func(v uint32) string { return []string{"Account", "Account", "Account", "Device", "Account"}[v%5] }
	p := must(Network(t.Context(), s, Focus{}, 5000))
	r := newRaster(stillWidth, stillHeight, noFonts)
	p.paint(r)
	for _, n := range p.scenes[0].Nodes {
		corner := n.placed().Plus(at(-0.8, -0.8).Times(float64(n.R))) // in a square, and outside a circle
		pixel := r.image.RGBAAt(int(corner.X+0.5), int(corner.Y+0.5))
		filled := colour(pixel.R)<<16|colour(pixel.G)<<8|colour(pixel.B) == p.scenes[0].Groups[n.home()].Colour
		if filled != (s.Kind(n.id) == "Device") {
			t.Errorf("%s is of the kind %s, and square is %v", n.Name, s.Kind(n.id), filled)
		}
	}
	if texts := strings.Join(strings.Fields(strings.Join(svgText(t, p), " ")), " "); !strings.Contains(texts, "Account 12 Device 3") {
		t.Errorf("the legend is in %q", texts)
	}
}

func noFonts() []fontscan.Footprint { return nil }

func TestPNGTakesMissingCharactersFromInstalledFonts(t *testing.T) {
	const hebrew = "שלום"
	write := func(installed func() []fontscan.Footprint) (*image.RGBA, []string) {
		r := newRaster(stillWidth, 40, installed)
		r.text(at(10, 30), "Zoë", plainFont)
		r.text(at(100, 30), hebrew, plainFont)
		return r.image, r.unwritten
	}
	without, unwritten := write(noFonts)
	if !slices.Equal(unwritten, []string{hebrew}) {
		t.Errorf("with no fonts, it could not write %q", unwritten)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if !slices.ContainsFunc(installedFonts(), func(f fontscan.Footprint) bool { return f.Runes.Contains('ש') }) {
		t.Skip("no font with Hebrew letters is installed")
	}
	if with, unwritten := write(installedFonts); unwritten != nil || slices.Equal(with.Pix, without.Pix) {
		t.Errorf("it could not write %q", unwritten)
	}
}

func TestASpaceIsAsWideAfterAnyFont(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := newRaster(stillWidth, 40, installedFonts)
	width := func(text string) float64 {
		_, ems := r.set(text, false)
		return ems
	}
	for _, character := range []string{"i", "😀", "张"} {
		if space := width(character+" i") - width(character+"i"); math.Abs(space-builtIn(false).advances[' ']) > 0.01 {
			t.Errorf("after %s a space is %.2f ems wide", character, space)
		}
	}
}

func TestADendrogramNumbersItsLevels(t *testing.T) {
	s, leaves, levels := ring(1, 8), make([]int32, 8), [][]int64{{0, 0, 1, 1, 2, 2, 3, 3}, {0, 0, 0, 0, 1, 1, 1, 1}, make([]int64, 8)}
	for v := range leaves {
		leaves[v] = int32(v)
	}
	s.Name, s.Clusterings[0].Labels = func(uint32) string { return "tip" }, []string{"all"}
	boxes := textBoxes(Dendrogram(s, LevelTree(levels, leaves)))
	if x := []float64{boxes["tip"].centre.X, boxes["0"].centre.X, boxes["1"].centre.X, boxes["2"].centre.X}; !slices.IsSorted(x) || x[1] == 0 {
		t.Errorf("the tips and the levels are at %v", x)
	}
}

func TestChartsKeepLongNames(t *testing.T) {
	s, leaves, level := ring(20, 2), make([]int32, 40), make([]int64, 40)
	for v := range leaves {
		leaves[v], level[v] = int32(v), int64(v/2)
	}
	s.Clusterings[0].Names = slices.Repeat([]string{"Department of Computer Science"}, 20)
	for _, p := range []*Picture{Sizes(s), Dendrogram(s, LevelTree([][]int64{level}, leaves))} {
		if b, whole := textBoxes(p)[s.Clusterings[0].Names[0]]; !whole || b.centre.X < b.half.X || b.centre.X+b.half.X > stillWidth {
			t.Errorf("the name is at %v, among %q", b, svgText(t, p))
		}
	}
}

func TestAProfileHasALineForZero(t *testing.T) {
	boxes := textBoxes(must(Profile(t.Context(), ring(3, 3), []point{at(2, 0)})))
	if zero, lowest := boxes["0"].centre.Y, boxes["0.1"].centre.Y; zero <= lowest || zero > plotLow.Y {
		t.Errorf("0 is at %g, and 0.1 at %g", zero, lowest)
	}
}

func TestAStillLeavesOutACrowdOfLoneNodes(t *testing.T) {
	for lone, want := range map[int]int{5: 7, 500: 2} {
		s := Subject{Graph: must(graph.New(2+lone, []graph.Edge{{Source: 0, Target: 1, Weight: 1}})), Name: ring(1, 2).Name, Clusterings: []Clustering{{}}, Still: true}
		if p := must(Network(t.Context(), s, Focus{}, 5000)); len(p.scenes[0].Nodes) != want {
			t.Errorf("with %d lone nodes, %d are drawn", lone, len(p.scenes[0].Nodes))
		}
	}
}
