package view

import (
	"math"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/view/layout"
)

type point = layout.Point

func at(x, y float64) point { return point{X: x, Y: y} }

// A still picture is painted in these units, whatever its width in pixels.
const (
	stillWidth, stillHeight = 1200.0, 790.0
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
	// ribbon fills a smooth band between two upright edges, given by their tops and their heights.
	ribbon(from, to point, fromHeight, toHeight float64, c colour, alpha float64)
	// mark makes one thing of what paint draws. A page tells its title, and relates it to those that share a thread.
	mark(class, title string, threads []int64, paint func())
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

// curve returns the four points of a Bézier curve that is level at both ends.
func curve(from, to point) [4]point {
	return [4]point{from, at((from.X+to.X)/2, from.Y), at((from.X+to.X)/2, to.Y), to}
}

func rectangle(c canvas, a, b point, fill colour, alpha float64) {
	c.blob(layout.Hull([]point{a, b, at(a.X, b.Y), at(b.X, a.Y)}), 0, fill, alpha)
}

// paintHeading writes all the prose that a still picture has. Remarks on it are [Picture.Notes].
func paintHeading(c canvas, title, summary string) {
	const room = stillWidth - 2*pageMargin
	large, small := font{size: 22, colour: black, bold: true}, font{size: 14, colour: slate}
	large.size *= min(max(room/large.width(title), 0.7), 1)
	small.size *= min(max(room/small.width(summary), 0.8), 1)
	c.text(at(pageMargin, 42), large.shorten(title, room), large)
	c.text(at(pageMargin, 66), small.shorten(summary, room), small)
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
