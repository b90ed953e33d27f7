// Command explore times the page of cgdb explore in Chromium, which must be on the PATH, with a real mouse.
// Its arguments are the command to run. It prints one JSON object, with a list of milliseconds for each kind of step.
package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

//go:embed stopwatch.js
var stopwatch string

// A step clicks the button that an expression finds, if there is one. $round is the number of the round.
type step struct{ name, button string }

var tour = []step{
	{"community", `row("Communities", $round)`},
	{"node", `row("Members", 0)`}, // the hub
	{"drawing", `named("Draw its surroundings")`},
	{"node", `row("Neighbours", 5)`},
	{"community", `row("Communities", 0)`},
	{"community", `row("Ties", 0)`},
	{"level", `above()`},
	{"level", `row("Parts", 0)`},
	{"drawing", `named("Draw it alone")`},
	{"drawing", `named("All")`},
}

func main() {
	rounds := flag.Int("rounds", 5, "how many times to go through the clicks")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: explore [-rounds N] cgdb explore DB [FLAG...]")
	}
	times, err := measure(flag.Args(), *rounds)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(times)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(command []string, rounds int) (map[string][]float64, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1200, 800), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	defer stop()
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	defer quit()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	// The browser is open before the command starts, as a user's is.
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: stopwatch}); err != nil {
		return nil, err
	}
	time.Sleep(2 * time.Second) // until it has settled

	explorer := exec.Command(command[0], command[1:]...)
	explorer.Stderr = os.Stderr
	output, err := explorer.StdoutPipe()
	start := time.Now()
	if err = errors.Join(err, explorer.Start()); err != nil {
		return nil, err
	}
	defer func() { _, _ = explorer.Process.Signal(os.Interrupt), explorer.Wait() }()
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("the command printed no address: %w", err)
	}
	times := map[string][]float64{"address": {float64(time.Since(start).Milliseconds())}}
	if err := chromedp.Do(ctx, chromedp.Navigate(strings.TrimSpace(address))); err != nil {
		return nil, err
	}
	if _, err := evaluate[float64](ctx, "painted"); err != nil {
		return nil, err
	}
	times["first picture"] = []float64{float64(time.Since(start).Milliseconds())}
	for round := range rounds {
		for _, s := range tour {
			if err := s.take(ctx, round, times); err != nil {
				return nil, fmt.Errorf("%s: %w", s.button, err)
			}
		}
	}
	return times, nil
}

func (s step) take(ctx context.Context, round int, times map[string][]float64) error {
	place, err := evaluate[[]float64](ctx, "aim("+strings.ReplaceAll(s.button, "$round", fmt.Sprint(round))+")")
	if err != nil || len(place) == 0 {
		return err
	}
	if err := chromedp.Do(ctx, chromedp.MouseClickXY(place[0], place[1])); err != nil {
		return err
	}
	taken, err := evaluate[float64](ctx, "painted")
	times[s.name] = append(times[s.name], taken)
	return err
}

func evaluate[T any](ctx context.Context, expression string) (T, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}
