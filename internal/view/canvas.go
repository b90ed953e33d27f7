package view

import (
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cgdb/cgdb/internal/view/layout"
)

type point = layout.Point

func at(x, y float64) point { return point{X: x, Y: y} }

// A still picture is painted in these units, whatever its width in pixels.
const (
	stillWidth, stillHeight = 1200.0, 830.0
	pageMargin              = 28.0
	headingHeight           = 84.0
)

// canvas is what still pictures are painted on. It starts white.
type canvas interface {
	line(from, to point, width float64, c colour, alpha float64)
	// blob fills a convex polygon grown by a margin. With one corner it is a disc.
	blob(corners []point, margin float64, c colour, alpha float64)
	// pie fills a disc with equal slices, clockwise from the top, and gives it a white rim.
	pie(centre point, radius float64, slices []colour)
	// text writes a line whose baseline passes through a point.
	text(p point, text string, f font)
}

type font struct {
	size   float64
	colour colour
	anchor anchor
	bold   bool
	halo   bool // a white edge, to stand out from what is under it
}

// anchor is the share of a text that is left of its point.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// rim returns the width of a pie's rim.
func rim(radius float64) float64 { return min(radius/5, 1.2) }

// textWidth is an estimate, since the reader's font is unknown.
func textWidth(text string, size float64) float64 {
	return 0.56 * size * float64(runewidth.StringWidth(text))
}

func shorten(text string, size, width float64) string {
	return runewidth.Truncate(text, int(width/textWidth("x", size)), "…")
}

func rectangle(c canvas, a, b point, fill colour, alpha float64) {
	c.blob(layout.Hull([]point{a, b, at(a.X, b.Y), at(b.X, a.Y)}), 0, fill, alpha)
}

// frame writes the heading, and the notes at the foot.
func frame(c canvas, height float64, title, summary string, notes []string) {
	const room = stillWidth - 2*pageMargin
	c.text(at(pageMargin, 42), shorten(title, 22, room), font{size: 22, colour: black, bold: true})
	c.text(at(pageMargin, 66), shorten(summary, 14, room), font{size: 14, colour: slate})
	var lines []string
	for _, note := range notes {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+note, 12) < room {
			lines[last] += " " + note
		} else {
			lines = append(lines, shorten(note, 12, room))
		}
	}
	for i, line := range lines {
		c.text(at(pageMargin, height-4-17*float64(len(lines)-i)), line, font{size: 12, colour: slate})
	}
}

func appendNumber(dst []byte, v float64) []byte {
	return strconv.AppendFloat(dst, math.Round(v*100)/100, 'f', -1, 64)
}

// decimals spells a measure, or a dash if it is undefined.
func decimals(v float64, places int) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return "–"
	}
	return strings.Replace(strconv.FormatFloat(v, 'f', places, 64), "-", "−", 1)
}
