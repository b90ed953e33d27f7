package browser

import (
	"html"
	"os"
	"strings"
	"testing"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// whole is all that a view consists of.
const whole = `[$("clustering").value, $("keep").checked, $("summary").textContent, panelTitle(), litNodes(), zoomLevel(),
	placeOf(node("node 8")).map(Math.round), colourAt(node("node 8"))]`

func (b *tab) chooseNextClustering() {
	b.click(`$("search")`)
	b.press(kb.Tab+kb.Tab, chromedp.ModifierShift)
	b.press(kb.ArrowDown)
}

func TestChangingTheClustering(t *testing.T) {
	ring(t, 4).fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.search("node 1")
		b.chooseNextClustering()
		b.expect(`[shown().network.scene.property, litNodes(), $("found").hidden]`, "circles,24,true")
		b.travel(-1)

		b.search("node 7" + kb.Enter)
		b.click(`$("keep")`)
		x, y := b.placeOf(`node("node 7")`)
		b.chooseNextClustering()
		b.expect(`[panelTitle(), namesIn("Communities")]`, "node 7,Community o1")
		b.expectPlace(`node("node 7")`, x, y)
		b.click(`control("Show all")`)
		b.expect(`litNodes()`, "24")
		b.expectPart(`$("panel").textContent`, "Places and outlines are those of “team”.")
	})
}

func TestBackAndForward(t *testing.T) {
	ring(t, 4).fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		var views []string
		for _, step := range []func(){
			func() { b.click(`$("out")`) },
			func() { b.click(`rowIn("Communities", "Community c1")`) },
			func() { b.click(`node("node 7")`) },
			b.chooseNextClustering,
		} {
			step()
			views = append(views, b.text(whole))
		}
		for i := len(views) - 2; i >= 0; i-- {
			b.travel(-1)
			b.expect(whole, views[i])
		}
		b.travel(3)
		b.expect(whole, views[3])

		// A browser that comes back from another page fills in the menu by itself.
		b.do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
		b.expect(whole, views[3])
	})
}

func TestLinkRestoresTheView(t *testing.T) {
	ring(t, 4).fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		must(chromedp.CallBrowser(b.ctx, chrome.SetPermission, chrome.SetPermissionParams{
			Permission: &chrome.PermissionDescriptor{Name: "clipboard-read"}, Setting: chrome.PermissionSettingGranted,
		}))
		b.click(`$("keep")`)
		b.chooseNextClustering()
		b.click(`rowIn("Communities", "Community o1")`)
		b.click(`node("node 7")`)
		b.click(`$("out")`)
		b.click(`$("link")`)
		b.expectPart(`said`, "The link is copied.")
		view, link := b.text(whole), read[string](b, `navigator.clipboard.readText()`)
		open(t, link, desktop).expect(whole, view)
	})
}

func TestBrokenLinks(t *testing.T) {
	ring(t, 4).fromBoth(func(t *testing.T, address string) {
		b := open(t, address+"#by=gone&node=3", desktop)
		const outcome = `[panelTitle(), litNodes(), said.split(" is not in ")[0]]`
		b.expect(outcome, "Legend,24,The clustering “gone”")
		for fragment, want := range map[string]string{
			"community=c9": "Community c9", "node=999": "That node", "node=x&at=1_NaN&places=%zz": "",
		} {
			b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"#"+fragment))
			b.expect(outcome, "Legend,24,"+want)
		}
	})
}

func TestMenuHasTheStoredClusterings(t *testing.T) {
	g := ring(t, 4)
	g.run(`CALL louvain.write('b')`, nil)
	g.run(`CALL walktrap.write('a')`, nil)
	const menu = `all("option").map((option) => option.text)`
	open(t, g.file(), desktop).expect(menu, "team,circles")
	g.By = []string{"b"}
	open(t, g.file(), desktop).expect(menu, "b,a")
}

// A notebook holds the page in a frame, where it has no address.
func TestInANotebook(t *testing.T) {
	address := ring(t, 4).file()
	path := strings.TrimPrefix(address, "file://")
	frame := `<body style="margin: 0"><iframe style="width: 100vw; height: 100vh; border: 0" srcdoc="` + html.EscapeString(string(must(os.ReadFile(path)))) + `"></iframe>`
	check(os.WriteFile(path, []byte(frame), 0o600))
	b := open(t, address, desktop)
	const inner = `frames[0].settled().then(() => frames[0].document).then((page) => `
	row := read[[2]float64](b, inner+`frames[0].placeOf(page.querySelector("button.row")))`)
	b.do(chromedp.MouseClickXY(row[0], row[1]))
	got := read[string](b, inner+`String([page.querySelector("h2").textContent, page.getElementById("link").hidden]))`)
	if got != "Community c0,true" {
		t.Errorf("the frame's panel and hidden link are %q", got)
	}
}
