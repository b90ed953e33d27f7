package browser

import (
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b *tab) expectPlace(thing string, wantX, wantY float64) {
	b.t.Helper()
	if x, y := b.placeOf(thing); math.Hypot(x-wantX, y-wantY) > 2 {
		b.t.Errorf("%s is at %.0f, %.0f, want %.0f, %.0f", thing, x, y, wantX, wantY)
	}
}

func TestMouse(t *testing.T) {
	b := open(t, ring(t, 4).file(), desktop)
	b.expect(`colourAt(node("node 7"))`, b.text(`colourOf("c1")`))
	b.point(`node("node 7")`)
	b.expect(`$("tip").textContent`, "node 7\nCommunity c1\n5 neighbours")

	x, y := b.placeOf(`node("node 2")`)
	b.do(chromedp.DragAndDropXY(x, y, x+40, y+20))
	b.expectPlace(`node("node 2")`, x+40, y+20)
	b.expect(`panelTitle()`, "Legend") // a drag is no click
	b.click(`control("Show all")`)
	b.expectPlace(`node("node 2")`, x, y)

	b.scroll(`node("node 2")`, 1, -100, chromedp.ModifierCtrl)
	b.scroll(`node("node 2")`, 100, -5)
	b.expect(`[zoomLevel(), ...cancelled]`, "1.0")
	b.scroll(`node("node 2")`, 1, -400)
	b.expect(`[zoomLevel(), ...cancelled]`, "2.2,wheel")
	b.expectPlace(`node("node 2")`, x, y)

	b.click(`node("node 2")`)
	b.expect(`panelTitle()`, "node 2")
	b.expectPlace(`node("node 2")`, x, y)
	b.click(`disc("c0")`) // within its outline
	b.expect(`[panelTitle(), litNodes()]`, "Community c0,6")
	b.click(`{x: 3, y: 3}`)
	b.expect(`panelTitle()`, "Legend")
}

func TestResizingKeepsTheView(t *testing.T) {
	b := open(t, ring(t, 4).file(), desktop)
	b.click(`rowIn("Communities", "Community c1")`)
	b.click(`$("in")`)
	camera := b.text(`JSON.stringify(shown().lens.camera)`)
	b.do(chromedp.EmulateViewport(900, 600))
	b.expect(`JSON.stringify(shown().lens.camera)`, camera)
	b.expect(`$("network").width === $("picture").clientWidth`, "true")
}

func TestPhone(t *testing.T) {
	b := open(t, ring(t, 25).file(), phone)
	const pictureInSight = `[scrollY, $("picture").getBoundingClientRect().bottom < innerHeight, $("picture").clientHeight > 300]`
	b.expect(`[document.documentElement.scrollWidth, document.documentElement.scrollHeight]`, "390,760")

	x, y := b.placeOf(`disc("c7")`)
	x = min(max(x, 70), 320) // for both fingers to be on the screen
	b.pinch(x, y, 40, 120)
	b.expect(`[zoomLevel(), visualViewport.scale, panelTitle()]`, "3.0,1,Legend")
	b.tap(`control("Show all")`)

	b.tap(`node("node 140")`)
	b.expect(`[panelTitle(), $("tip").hidden]`, "node 140,true")
	b.expect(pictureInSight, "0,true,true")
	b.tap(`control("All")`)
	b.tap(`listed("Communities").at(-1)`)
	b.expect(`[litNodes(), $("panel").scrollTop]`, "6,0")
	b.expect(pictureInSight, "0,true,true")

	b.tap(`$("search")`)
	b.press("node 99")
	b.expect(`listed("Matches")[0].getBoundingClientRect().bottom < innerHeight / 2`, "true") // above the screen's keyboard
	b.tap(`listed("Matches")[0]`)
	b.expect(`panelTitle()`, "node 99")
	b.expect(pictureInSight, "0,true,true")
}

func TestKeyboardAlone(t *testing.T) {
	b := open(t, ring(t, 4).file(), desktop)
	tabTo := func(stops ...string) {
		t.Helper()
		for _, stop := range stops {
			b.press(kb.Tab)
			b.expect(`focused()`, stop)
		}
	}
	tabTo("svg", "png", "print", "link", "picture")
	x, y := b.placeOf(`node("node 2")`)
	b.press(kb.ArrowLeft + kb.ArrowDown)
	b.expectPlace(`node("node 2")`, x+60, y-60)
	b.press("++-")
	b.press("+", chromedp.ModifierAlt)
	b.expect(`zoomLevel()`, "1.6")
	tabTo("in", "out", "reset", "clustering", "keep", "search", "largest first", "Community c0", "Community c1")

	b.press(kb.Enter)
	b.expect(`[document.activeElement.tagName, focused(), $("choice").textContent]`, "H2,Community c1,Community c1: 6 members")
	tabTo("Save members as CSV", "node 6")
	b.press(" ")
	b.expect(`[document.activeElement.tagName, focused()]`, "H2,node 6")
	b.press(kb.Escape)
	b.expect(`focused()`, "Community c1")
	b.press(kb.Escape)
	b.expect(`[focused(), zoomLevel(), litNodes()]`, "Legend,1.0,24")

	b.strike("/")
	b.press("node 1")
	b.strike("/") // which in the box is a character
	b.press(kb.Backspace)
	b.expect(`[focused(), $("search").value, $("search").ariaExpanded]`, "search,node 1,true")
	b.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	b.expect(`$($("search").getAttribute("aria-activedescendant")).querySelector("bdi").textContent`, "node 10")
	b.press(kb.Enter)
	b.expect(`[focused(), $("search").ariaExpanded]`, "node 10,false")
	b.strike("/")
	b.press(kb.Escape)
	b.expect(`[$("search").value, panelTitle()]`, ",node 10")
}

func TestShapesTellLabelsApart(t *testing.T) {
	g := ring(t, 4)
	g.run(`MATCH (n) WHERE n.id % 6 = 3 REMOVE n:Account SET n:Device`, nil)
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.expect(`listed("Labels").map((row) => row.textContent + " " + all("circle, polygon", row)[0].tagName)`, "Account20 nodes circle,Device4 nodes polygon")
		const cornerIsFilled = `["node 8", "node 9"].map((name) => colourAt(node(name), 0.78, 0.78) === colourOf("c1"))`
		b.click(`$("in")`)
		b.click(`rowIn("Communities", "Community c1")`)
		b.expect(cornerIsFilled, "false,true")
		b.click(`node("node 9")`)
		b.expect(`fact("Label")`, "Device")
	})
}

func TestNamesFit(t *testing.T) {
	g := ring(t, 4)
	long := "The Worshipful Company of Spectacle Makers and Allied Trades"
	g.rename(1, chinese)
	g.rename(2, "北京")
	g.rename(3, strings.Repeat(family, 14))
	g.run(`MATCH (n {team: 'c0'}) SET n.team = $name`, map[string]any{"name": long})
	b := open(t, g.file(), desktop)
	b.expect(`all("bdi", rowIn("Communities", "Community `+long+`")).map((name) => name.getBoundingClientRect().right < innerWidth)`, "true")
	b.click(`rowIn("Communities", "Community ` + long + `")`)
	for _, name := range []string{chinese, "北京"} {
		b.expect(`written.filter(({text}) => text === "`+name+`").map(({x, y, width}) => {
			const own = node("`+name+`");
			return Math.hypot(x - own.x, y - own.y) > own.r || width < 2 * own.r;
		})`, "true")
	}
	b.expect(`written.filter(({text}) => text.startsWith("👩")).map(({text}) => text.replaceAll("`+family+`", ""))`, "…")
}

func TestUsersTextStaysText(t *testing.T) {
	g := ring(t, 4)
	g.Title, g.Properties = markup, []string{"*"}
	g.rename(7, markup)
	g.run(`MATCH (n {team: 'c1'}) SET n.team = $text, n.remark = $text`, map[string]any{"text": markup})
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.expect(`[document.title, all("h1")[0].textContent]`, markup+","+markup)
		b.search("<img")
		b.expect(`namesIn("Matches")`, "Community "+markup+","+markup)
		b.click(`listed("Matches")[0]`)
		b.click(`listed("Members").find((row) => row.textContent.includes("<img"))`)
		b.reload()
		b.expect(`[panelTitle(), fact("remark"), all("nav bdi")[0].textContent]`, markup+","+markup+",Community "+markup)
		b.point(`shown().nodes[shown().emphasis.node]`)
		b.expectPart(`$("tip").textContent`, markup)
		b.expect(`all("img").length`, "0")
		_, figure := b.download(`$("svg")`)
		expectTexts(t, figure, markup)
	})
}
