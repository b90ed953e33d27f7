package repl

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	progressDelay    = 400 * time.Millisecond // quicker work shows nothing
	progressInterval = 100 * time.Millisecond
	barWidth         = 24
	eraseLine        = "\r\x1b[K"
)

// progress keeps one line of a terminal up to date during long work, whether or not the work reports.
type progress struct {
	screen screen

	mu          sync.Mutex
	timer       *time.Timer // nil while no work is running
	started     time.Time
	drawn       bool
	stage       string
	done, total int64
}

func (p *progress) start() {
	if !p.screen.escapes {
		return
	}
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.stage, p.total = time.Now(), "", 0
	p.timer = time.AfterFunc(progressDelay, p.draw)
}

func (p *progress) report(stage string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage, p.done, p.total = stage, done, total
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.drawn {
		fmt.Fprint(p.screen, eraseLine)
	}
	p.timer, p.drawn = nil, false
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	elapsed := time.Since(p.started)
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	stage, bar := cmp.Or(diag.Printable(p.stage), "working"), ""
	if p.total > 0 && p.done >= p.total {
		stage = "working" // on whatever follows the stage
	} else if p.total > 0 {
		share := float64(max(p.done, 0)) / float64(p.total)
		filled := int(share * barWidth)
		bar = fmt.Sprintf(" %s%s %2d%%", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), int(share*100))
	}
	line := fmt.Sprintf("%c %s%s %.1f s", spinner[int(elapsed/progressInterval)%len(spinner)], stage, bar, elapsed.Seconds())
	if width := p.screen.width(); width > 0 {
		line = runewidth.Truncate(line, width-1, "")
	}
	fmt.Fprint(p.screen, eraseLine, p.screen.paint(cyan, line))
	p.drawn = true
	p.timer.Reset(progressInterval)
}
