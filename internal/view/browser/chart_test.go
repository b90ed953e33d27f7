package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const fadedMarks = `all(".mark").filter((mark) => getComputedStyle(mark).opacity < 1).length`

// changing has a clustering in whose second version two cliques have become one.
func changing(t *testing.T) *graph {
	g := ring(t, 4)
	g.run(`CALL louvain.write('community')`, nil)
	g.run(`MATCH (a {team: 'c0'}), (b {team: 'c1'}) CREATE (a)-[:EDGE]->(b)`, nil)
	g.run(`CALL louvain.write('community')`, nil)
	g.By = []string{"community"}
	return g
}

func TestFlow(t *testing.T) {
	g := changing(t)
	g.Kind, g.Title = "flow", markup
	b := open(t, g.file(), desktop)
	const band = `all(".band").at(-1)`
	b.point(band)
	b.expect(`$("tip").textContent`, b.text(band+`.ariaLabel`))
	b.click(band)
	b.expect(`[$("caption").textContent === `+band+`.ariaLabel, `+fadedMarks+` > 0, `+band+`.getAttribute("opacity")]`, "true,true,1")
	faded := b.text(fadedMarks)
	b.reload()
	b.expect(fadedMarks, faded)
	_, svg := b.download(`$("svg")`)
	expectTexts(t, svg, markup)
	b.travel(-1)
	b.expect(fadedMarks, "0")

	const place = `all(".band").indexOf(document.activeElement)`
	b.press(kb.Tab + kb.Tab + kb.Tab + kb.Tab)
	b.expect(`[`+place+`, $("tip").hidden]`, "0,false")
	b.press(kb.ArrowDown + kb.Enter)
	b.expect(`[`+place+`, document.activeElement.ariaPressed, $("tip").hidden]`, "1,true,true") // the caption has taken over from the tip
	b.press(kb.Escape)
	b.expect(fadedMarks, "0")

	b = open(t, g.file(), phone)
	b.tap(`all(".band")[0]`)
	b.expect(`$("caption").textContent`, b.text(`all(".band")[0].ariaLabel`))
}

func TestARibbonCanBeReadAndTheFlowPrinted(t *testing.T) {
	g := newGraph(t, 2, 3, [][2]int{{0, 1}, {1, 2}, {3, 4}})
	g.run(`CALL components.write('part', {live: true})`, nil)
	g.run(`MATCH (a {id: 2}), (b {id: 3}) CREATE (a)-[:EDGE]->(b)`, nil)
	g.run(`CALL community.set('part', 0, {name: $name})`, map[string]any{"name": chinese})
	g.Kind, g.By = "flow", []string{"part"}
	const merging = `all(".ribbon").find((one) => one.dataset.threads === "1 0")`
	const told = "1 → " + chinese + " (0)\n2 members moved from version 1 to 2"

	b := open(t, g.file(), desktop)
	b.point(merging)
	b.expect(`$("tip").textContent`, told)
	b.click(`all(".band").find((one) => one.dataset.threads === "1")`)
	b.expectPart(`$("caption").textContent`, "Merged into 0 in version 2")
	b.press(kb.ArrowRight + kb.Enter)
	b.expect(`$("caption").textContent`, told)
	b.click(`$("print")`)
	b.expectPart(`printed`, chinese)

	b = open(t, g.file(), phone)
	b.tap(merging)
	b.expect(`$("caption").textContent`, told)
}

func TestServerLinksToTheFlow(t *testing.T) {
	b := open(t, changing(t).serve(), desktop)
	b.click(`listed("Communities")[0]`)
	b.follow(`control("See its history")`)
	b.expect(`all(".band").length > 1`, "true")
}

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
