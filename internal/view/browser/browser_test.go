// Package browser tests the pages in Chromium as a reader would use them, from a real database.
// All input is real keys, clicks and touches. Scripts only look (testdata/watch.js).
package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// patience only ends a test that hangs. A busy machine must never reach it.
const patience = 5 * time.Minute

var quitChromium = func() {}

// chromium starts the one browser that all tests share.
var chromium = sync.OnceValue(func() context.Context {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-smooth-scrolling", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.StartTimeout(patience))
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	quitChromium = quit
	check(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	return ctx
})

func TestMain(m *testing.M) {
	defer func() { quitChromium() }()
	m.Run()
}

// tab is one open page.
type tab struct {
	t   *testing.T
	ctx context.Context
}

var (
	desktop = chromedp.EmulateViewport(1280, 800)
	phone   = chromedp.EmulateViewport(390, 760, chromedp.EmulateScale(2), chromedp.EmulateMobile, chromedp.EmulateTouch)
)

func open(t *testing.T, address string, device chromedp.Action[chromedp.Void]) *tab {
	t.Helper()
	if chromium() == nil {
		t.Skip("there is no chromium on the PATH")
	}
	ctx, closeTab := chromedp.NewContext(chromium())
	t.Cleanup(closeTab)
	ctx, stop := context.WithTimeout(ctx, patience)
	t.Cleanup(stop)
	b := &tab{t, ctx}
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: string(must(os.ReadFile("testdata/watch.js")))})
	call(b, page.BringToFront, cdp.Empty{})
	b.do(device, chromedp.Navigate(address))
	b.settle()
	t.Cleanup(func() {
		call(b, page.BringToFront, cdp.Empty{})
		b.expect(`faults`, "")
	})
	return b
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	result, err := chromedp.Call(b.ctx, command, params)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// read returns the value of a script's expression, once the page has settled.
func read[T any](b *tab, expression string) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("settled().then(() => "+expression+")", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return v
}

func (b *tab) settle() { read[bool](b, "true") }

func (b *tab) text(expression string) string {
	b.t.Helper()
	return read[string](b, "String("+expression+")")
}

func (b *tab) expect(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b *tab) expectPart(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); !strings.Contains(got, want) {
		b.t.Errorf("%s is %q, which lacks %q", expression, got, want)
	}
}

// placeOf finds the element or disc that an expression names, as do the actions below.
func (b *tab) placeOf(thing string) (x, y float64) {
	b.t.Helper()
	place := read[[2]float64](b, "placeOf("+thing+")")
	return place[0], place[1]
}

func (b *tab) point(thing string) {
	b.t.Helper()
	x, y := b.placeOf(thing)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (b *tab) click(thing string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.placeOf(thing)))
}

// follow clicks something that loads a page.
func (b *tab) follow(thing string) {
	b.t.Helper()
	must(chromedp.RunResponse(b.ctx, chromedp.MouseClickXY(b.placeOf(thing))))
}

func (b *tab) tap(thing string) {
	b.t.Helper()
	b.do(chromedp.TapXY(b.placeOf(thing)))
}

// pinch spreads two fingers about a point, from one distance to another.
func (b *tab) pinch(x, y, from, to float64) {
	b.t.Helper()
	touch := func(kind input.DispatchTouchEventType, apart float64) {
		fingers := []*input.TouchPoint{{X: x - apart/2, Y: y, ID: new(0.0)}, {X: x + apart/2, Y: y, ID: new(1.0)}}
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
	}
	touch(input.DispatchTouchEventTypeTouchStart, from)
	touch(input.DispatchTouchEventTypeTouchMove, (from+to)/2)
	touch(input.DispatchTouchEventTypeTouchMove, to)
	call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
}

// scroll needs both distances to differ from 0, which chromedp would leave out of the message.
func (b *tab) scroll(thing string, right, down float64, held ...chromedp.Modifier) {
	b.t.Helper()
	x, y := b.placeOf(thing)
	by := func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = right, down }
	b.do(chromedp.MouseEvent(chromedp.MouseWheel, x, y, by, chromedp.ButtonModifiers(held...)))
}

func (b *tab) press(keys string, held ...chromedp.Modifier) {
	b.t.Helper()
	b.settle()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(held...)))
}

// strike sends a key and its character as one event, as a keyboard does, so that a page can cancel the character.
func (b *tab) strike(key string) {
	b.t.Helper()
	b.settle()
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key, Text: key})
}

func (b *tab) reload() {
	b.t.Helper()
	b.settle()
	b.do(chromedp.Reload())
}

// search types over whatever the box has.
func (b *tab) search(text string) {
	b.t.Helper()
	b.click(`$("search")`)
	b.press("a", chromedp.ModifierCtrl)
	b.press(text)
}

// travel is the browser's Back, with -1, or Forward.
func (b *tab) travel(steps int) {
	b.t.Helper()
	b.settle()
	history := call(b, page.GetNavigationHistory, cdp.Empty{})
	entry := history.Entries[int(history.CurrentIndex)+steps]
	call(b, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID})
	for b.text("location.href") != entry.URL {
		b.settle()
	}
}

// download clicks something, and returns the name and the content of the file that it saves.
func (b *tab) download(thing string) (name string, content []byte) {
	b.t.Helper()
	dir := b.t.TempDir()
	must(chromedp.CallBrowser(b.ctx, chrome.SetDownloadBehavior, chrome.SetDownloadBehaviorParams{Behavior: chrome.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true)}))
	events := chromedp.BrowserEvents(b.ctx, chrome.DownloadProgress)
	b.click(thing)
	for event, err := range events {
		if err != nil {
			b.t.Fatal(err)
		}
		if event.State == chrome.DownloadProgressStateCompleted {
			return filepath.Base(event.FilePath), must(os.ReadFile(event.FilePath))
		}
	}
	return "", nil
}
