package browser

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// expectTexts parses an SVG strictly, and looks for some texts in it.
func expectTexts(t *testing.T, svg []byte, wanted ...string) {
	t.Helper()
	var texts []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		check(err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for _, want := range wanted {
		if !slices.Contains(texts, want) {
			t.Errorf("the figure lacks %q: it has %q", want, texts)
		}
	}
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("<img")) {
		t.Error("the figure has a NaN or an image")
	}
}

func TestMembersAsCSV(t *testing.T) {
	g := stars(t)
	g.rename(0, formula)
	g.rename(149, chinese+",\n") // which is not drawn
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.click(`disc("c0")`)
		name, content := b.download(`control("Save members as CSV")`)
		text, marked := strings.CutPrefix(string(content), "\uFEFF")
		rows := must(csv.NewReader(strings.NewReader(text)).ReadAll())
		if name != "Community-c0.csv" || !marked || len(rows) != 151 {
			t.Fatalf("%s has %d rows, and a byte-order mark: %v", name, len(rows), marked)
		}
		for row, want := range map[int][]string{0: {"id", "name"}, 1: {"0", "'" + formula}, 150: {"149", chinese + ",\n"}} {
			if !slices.Equal(rows[row][:2], want) {
				t.Errorf("row %d is %q, want %q", row, rows[row], want)
			}
		}
	})
}

func TestFigures(t *testing.T) {
	g := ring(t, 4)
	g.Title = "Ring: a/b"
	g.run(`MATCH (n {id: 9}) REMOVE n:Account SET n:Device`, nil)
	b := open(t, g.file(), desktop)
	b.click(`rowIn("Communities", "Community c1")`)
	name, svg := b.download(`$("svg")`)
	expectTexts(t, svg, g.Title, b.text(`$("summary").textContent`), "Community c1: 6 members", "Community c1", "Device", "node 9")
	if name != "Ring-a-b.svg" || bytes.Contains(svg, []byte("Community c3")) {
		t.Errorf("%s should be named for its title, and list only what stands out", name)
	}

	_, content := b.download(`$("png")`)
	picture := must(png.Decode(bytes.NewReader(content)))
	pixels := map[string]int{}
	for y := 0; y < picture.Bounds().Dy(); y += 2 {
		for x := 0; x < picture.Bounds().Dx(); x += 2 {
			red, green, blue, _ := picture.At(x, y).RGBA()
			pixels[fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)]++
		}
	}
	chosen, faded := pixels[b.text(`colourOf("c1")`)], pixels[b.text(`colourOf("c3")`)]
	if picture.Bounds().Dx() != 2400 || chosen < 1000 || faded > 0 {
		t.Errorf("the PNG is %v, with %d pixels of the chosen community's colour and %d of another's", picture.Bounds(), chosen, faded)
	}
}

func TestPrint(t *testing.T) {
	b := open(t, ring(t, 4).file(), desktop)
	b.click(`rowIn("Communities", "Community c1")`)
	pdf := must(chromedp.Run(b.ctx, chromedp.PrintToPDF()))
	if pages := bytes.Count(pdf, []byte("/Type /Page\n")); pages != 1 {
		t.Errorf("it prints on %d pages", pages)
	}
	b.expectPart(`printed[0]`, "Community c1: 6 members")
	b.click(`$("print")`)
	b.expect(`printed.length`, "2")
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.expect(`[$("sheet"), listed("Members")[0], $("search"), $("clustering"), $("svg"), $("in")].map((part) => part.checkVisibility())`,
		"true,true,false,false,false,false")
}
