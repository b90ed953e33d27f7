package browser

import "testing"

func TestChartCanBeSavedAndPrinted(t *testing.T) {
	g := ring(t, 4)
	g.Kind = "sizes"
	b := open(t, g.file(), desktop)
	if name, content := b.download(`$("png")`); name != "Community-sizes.png" || string(content[1:4]) != "PNG" {
		t.Errorf("it saved %s, which starts with %q", name, content[:4])
	}
	b.click(`$("print")`)
	b.expectPart(`printed`, "Community sizes")
}
