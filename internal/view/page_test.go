package view

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	searchBox  = `$("search")`
	statusText = `$("status").textContent`
	focused    = `document.activeElement.id || document.activeElement.textContent`
)

func openNodes(t *testing.T) *browser {
	t.Helper()
	s := ring(4, 6)
	name := s.Name
	s.Title, s.Clusterings[0].Labels[3] = hostile, hostile
	s.Name = func(v uint32) string { return map[bool]string{true: hostile, false: name(v)}[v == 18] }
	return openPage(t, must(Network(t.Context(), s, Focus{}, 5000)))
}

func TestPageOfNodesByMouse(t *testing.T) {
	b := openNodes(t)
	b.expect(`$("legend").rows[0].textContent`, "c0node 060.062")
	b.expect(`document.querySelectorAll("img").length`, "0")
	b.expect(`$("title").textContent.startsWith("</script></text><img")`, "true")
	colour := b.text(`state.scene.groups[1].colour`)
	b.expect(`colourAt(named("node 7"))`, colour)

	b.point(`named("node 7")`)
	b.expect(`$("tip").textContent`, "node 7\ncommunity c1\n5 neighbours")
	b.click(`named("node 7")`)
	b.expect(statusText, "Community c1: 6 members")
	b.expect(`colourAt(named("node 8"))`, colour)
	b.click(`$("reset")`)
	b.expect(statusText, "")

	x, y := b.middleOf(`named("node 2")`)
	b.do(chromedp.DragAndDropXY(x, y, x+40, y+20))
	if movedX, _ := b.middleOf(`named("node 2")`); movedX < x+39 || movedX > x+41 {
		t.Errorf("a drag of 40 pixels took a node from %v to %v", x, movedX)
	}
	b.expect(statusText, "") // a drag is no click
	b.click(`$("reset")`)

	b.scroll(`named("node 2")`, 1, -100, chromedp.ModifierCtrl)
	b.scroll(`named("node 2")`, 100, -5)
	b.expect(`state.camera.k / wholeScale()`, "1")
	b.expect(`cancelled`, "")
	b.scroll(`named("node 2")`, 1, -400)
	b.expect(`state.camera.k > 2 * wholeScale()`, "true")
	if zoomedX, _ := b.middleOf(`named("node 2")`); zoomedX < x-2 || zoomedX > x+2 {
		t.Errorf("zooming took the node under the pointer from %v to %v", x, zoomedX)
	}
	b.expect(`cancelled`, "wheel")
}

func TestPageOfNodesByKeyboard(t *testing.T) {
	b := openNodes(t)
	for _, next := range []string{"in", "out", "reset", "clustering", "keep", "search"} {
		b.press(kb.Tab)
		b.expect(focused, next)
	}
	b.press("NODE 3x" + kb.Backspace + kb.ArrowLeft + "1")
	b.expect(searchBox+".value", "NODE 13")
	b.expect(`$("matches").textContent`, "node 13")
	b.expect(`colourAt(named("node 8"))`, "faded")
	b.press(kb.Enter, chromedp.ModifierCtrl)
	b.expect(statusText, "")
	b.press(kb.Enter)
	const found = "node 13 · community c2 · 5 neighbours"
	b.expect(statusText, found)

	b.press(kb.Escape)
	b.expect(searchBox+".value", "")
	b.expect(statusText, found)
	b.press(kb.Escape)
	b.expect(statusText, "")

	b.press("<img")
	b.expect(`document.querySelectorAll("img").length`, "0")
	b.press("a", chromedp.ModifierCtrl)
	b.press("node 7" + kb.Tab)
	b.expect(focused, "node 7")
	b.press(kb.Enter)
	b.expect(statusText, "node 7 · community c1 · 5 neighbours")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.expect(statusText, "Community c1: 6 members")
	b.press(kb.Escape)
	b.expect(statusText, "")

	b.click(searchBox)
	b.press(kb.Escape)
	b.press(kb.Tab, chromedp.ModifierShift)
	b.press(" ")
	b.press(kb.Tab, chromedp.ModifierShift)
	b.press(kb.ArrowDown)
	b.expect(`$("summary").textContent.includes("circles")`, "true")
	b.expect(`state.layout === data.scenes[0]`, "true")
	b.expect(`[3, -3].map((aside) => colourAt(named("node 6"), aside))`, b.text(`[1, 0].map((g) => state.scene.groups[g].colour)`))
	b.expect(`cancelled`, "")
}

func TestPageOfCommunities(t *testing.T) {
	b := openPage(t, must(Network(t.Context(), ring(5, 130), Focus{}, 100)))
	const disc = `state.scene.groups[2]`
	b.expect(`$("notes").textContent.includes("left out")`, "true")
	b.expect(`seen.inView.length`, "0")
	b.expect(`colourAt(`+disc+`)`, b.text(disc+".colour"))
	b.point(disc)
	b.expect(`$("tip").textContent.startsWith("Community c2\n130 members")`, "true")
	b.click(disc)
	b.expect(statusText, "Community c2: the 120 best connected of 130 members")
	b.expect(`seen.inView.filter((i) => seen.lit[i]).length`, "120")
	b.click(searchBox)
	b.press("node 523")
	b.click(`$("matches").firstChild`)
	b.expect(statusText, "node 523 · community c4 · 129 neighbours")
	b.expect(`cancelled`, "")
}

func TestPageShowsAndFindsNames(t *testing.T) {
	s := ring(4, 6)
	s.Clusterings[0].Names = []string{"", "Bakers of Évry", "", hostile}
	b := openPage(t, must(Network(t.Context(), s, Focus{}, 5000)))
	b.expect(`[...$("legend").rows].map((row) => row.cells[0].textContent.slice(0, 14))`, "c0,Bakers of Évry,c2,</script></tex")
	b.expect(`document.querySelectorAll("img").length`, "0")
	b.point(`named("node 7")`)
	b.expect(`$("tip").textContent`, "node 7\ncommunity Bakers of Évry\n5 neighbours")
	b.click(`$("search")`)
	b.press("evry")
	b.expect(`$("matches").textContent`, "Bakers of Évry (c1)")
	b.click(`$("matches").firstChild`)
	b.expect(statusText, "Bakers of Évry (c1): 6 members")
}

func TestPageShowsAndFindsTheNamesOfOtherLevels(t *testing.T) {
	s := ring(4, 6)
	c := &s.Clusterings[0]
	c.OtherLevels = []Named{{"L0-6", "Ovens", c.Members[1][:3]}, {"204", "Trades", slices.Concat(c.Members[0], c.Members[1])}}
	b := openPage(t, must(Network(t.Context(), s, Focus{}, 5000)))
	b.point(`named("node 7")`)
	b.expect(`$("tip").textContent`, "node 7\ncommunity c1\npart of Trades › Ovens\n5 neighbours")
	b.click(`$("search")`)
	b.press("trad")
	b.click(`$("matches").firstChild`)
	b.expect(statusText, "Trades (204): 12 members, in c0, c1")
	b.expect(`state.matches.size`, "12")
	b.click(`$("legend").rows[1]`)
	b.expect(statusText, "Community c1: 6 members · part of Trades")
}
