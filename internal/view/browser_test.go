package view

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browser uses a page in Chromium as a reader would, with real keys and a real mouse. Scripts only look.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openPage(t *testing.T, p *Picture) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, written(p, "html"), 0o600); err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1200, 800),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	// The test's own context ends before the last check, which is a cleanup.
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	b := &browser{t, ctx}
	watch := page.AddScriptToEvaluateOnNewDocumentParams{Source: string(must(os.ReadFile("testdata/watch.js")))}
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, watch); err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.Navigate("file://" + path))
	t.Cleanup(func() { b.expect(`faults.join("; ")`, "") })
	return b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// read returns the value of a script's expression, once the page has settled.
func read[T any](b *browser, expression string) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("settled().then(() => "+expression+")", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return v
}

func (b *browser) text(expression string) string {
	b.t.Helper()
	return read[string](b, "String("+expression+")")
}

func (b *browser) expect(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// middleOf finds the element or disc that an expression names, as do the actions below.
func (b *browser) middleOf(thing string) (x, y float64) {
	b.t.Helper()
	place := read[[2]float64](b, "middleOf("+thing+")")
	return place[0], place[1]
}

func (b *browser) point(thing string) {
	b.t.Helper()
	x, y := b.middleOf(thing)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (b *browser) click(thing string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.middleOf(thing)))
}

// scroll needs both distances to differ from 0, which chromedp would leave out of the message.
func (b *browser) scroll(thing string, right, down float64, held ...chromedp.Modifier) {
	b.t.Helper()
	x, y := b.middleOf(thing)
	by := func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = right, down }
	b.do(chromedp.MouseEvent(chromedp.MouseWheel, x, y, by, chromedp.ButtonModifiers(held...)))
}

func (b *browser) press(keys string, held ...chromedp.Modifier) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(held...)))
}
