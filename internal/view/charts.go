package view

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view/layout"
)

const chartHeight = 640.0

// The corners of a chart's plot.
var plotLow, plotHigh = at(96, chartHeight-96), at(stillWidth-48, headingHeight+40)

// axis maps values to a range of the canvas.
type axis struct {
	low, high, from, to float64
	logarithmic         bool
	ticks               []float64
}

// An upright logarithmic axis has no place for 0, so that gets a line of its own this far below.
const zeroGap = 36

func (a axis) place(v float64) float64 {
	share := (v - a.low) / (a.high - a.low)
	if a.logarithmic && v == 0 {
		return a.from + zeroGap
	} else if a.logarithmic {
		share = math.Log(max(v, a.low)/a.low) / math.Log(a.high/a.low)
	}
	return a.from + share*(a.to-a.from)
}

// countAxis runs from 0 to a round number.
func countAxis(most, from, to float64) axis {
	step := math.Pow(10, math.Floor(math.Log10(max(most/6, 1))))
	for _, factor := range []float64{2, 2.5, 2} {
		if most/step > 6 {
			step *= factor
		}
	}
	a := axis{high: max(math.Ceil(most/step), 1) * step, from: from, to: to}
	for tick := 0.0; tick <= a.high; tick += step {
		a.ticks = append(a.ticks, tick)
	}
	return a
}

// logAxis runs between powers of ten.
func logAxis(least, most, from, to float64) axis {
	first := int(math.Floor(math.Log10(least)))
	last := max(int(math.Ceil(math.Log10(most))), first+1)
	a := axis{low: math.Pow10(first), high: math.Pow10(last), from: from, to: to, logarithmic: true}
	for power := first; power <= last; power++ {
		a.ticks = append(a.ticks, math.Pow10(power))
		if last-first <= 3 && power < last {
			a.ticks = append(a.ticks, math.Pow10(power+1)/5, math.Pow10(power+1)/2)
		}
	}
	return a
}

var tickFont, axisFont = font{size: 12, colour: slate, anchor: middle}, font{size: 13, colour: black, anchor: middle}

func spellTick(v float64) string {
	if v < 1 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return humanize.Commaf(v)
}

func paintAxes(c canvas, y axis, across, up string) {
	for _, tick := range y.ticks {
		c.line(at(plotLow.X, y.place(tick)), at(plotHigh.X, y.place(tick)), 1, faint, 1)
		c.text(at(plotLow.X-10, y.place(tick)+4), spellTick(tick), font{size: 12, colour: slate, anchor: end})
	}
	c.text(at(pageMargin, plotHigh.Y-18), up, font{size: 13, colour: black})
	c.text(at((plotLow.X+plotHigh.X)/2, plotLow.Y+52), across, axisFont)
}

// chart heads a picture with the clustering's summary, after any part that says what of it is shown.
func chart(s Subject, part string, height float64, notes []string, paint func(canvas)) *Picture {
	title := clean(s.Title)
	return &Picture{Notes: notes, title: title, height: height, paint: func(c canvas) {
		paintHeading(c, title, part+s.summary(&s.Clusterings[0]))
		paint(c)
	}}
}

// Sizes draws a bar for each community or, if there are many, for each doubling of the size.
func Sizes(s Subject) *Picture {
	const mostBars = 30
	clustering := &s.Clusterings[0]
	order := largestFirst(clustering)
	var labels, notes []string
	var heights []int
	across, up := "Community", "Members"
	if len(order) <= mostBars {
		for _, i := range order {
			labels, heights = append(labels, clean(clustering.Caption(i))), append(heights, clustering.size(i))
		}
	} else {
		across, up = "Members", "Communities"
		size := func(rank int) int { return clustering.size(order[rank]) }
		least, most := size(len(order)-1), size(0)
		notes = []string{"The smallest has " + diag.Count(least, "member") + ", the median " + commas(size(len(order)/2)) +
			" and the largest " + commas(most) + "."}
		first := bits.Len(uint(least))
		for bin := first; bin <= bits.Len(uint(most)); bin++ {
			label := commas(1 << (bin - 1))
			if bin > 1 {
				label += "–" + commas(1<<bin-1)
			}
			labels, heights = append(labels, label), append(heights, 0)
		}
		for rank := range order {
			heights[bits.Len(uint(size(rank)))-first]++
		}
	}
	slot := (plotHigh.X - plotLow.X) / float64(len(labels))
	if slices.ContainsFunc(labels, func(label string) bool { return tickFont.width(label) > slot-4 }) {
		return chart(s, "", plotHigh.Y+barPitch*float64(len(labels))+70, notes, func(c canvas) { paintLevelBars(c, labels, heights, across, up) })
	}
	return chart(s, "", chartHeight, notes, func(c canvas) { paintBars(c, labels, heights, across, up) })
}

func paintBars(c canvas, labels []string, heights []int, across, up string) {
	most := 0
	for _, height := range heights {
		most = max(most, height)
	}
	y, slot := countAxis(float64(most), plotLow.Y, plotHigh.Y), (plotHigh.X-plotLow.X)/float64(len(heights))
	paintAxes(c, y, across, up)
	for i, height := range heights {
		x, top, half := plotLow.X+slot*(float64(i)+0.5), y.place(float64(height)), min(0.4*slot, 60)
		if height > 0 {
			rectangle(c, at(x-half, plotLow.Y), at(x+half, min(top, plotLow.Y-1)), palette[2], 1)
		}
		c.text(at(x, top-6), commas(height), font{size: 12, colour: black, anchor: middle, halo: true})
		c.text(at(x, plotLow.Y+20), labels[i], tickFont)
	}
}

const barPitch = 30.0

// paintLevelBars lays the bars on their sides, which leaves room for long labels.
func paintLevelBars(c canvas, labels []string, lengths []int, down, across string) {
	const longestLabel = 320
	room := axisFont.width(down)
	for _, label := range labels {
		room = max(room, min(plainFont.width(label), longestLabel))
	}
	left, bottom := pageMargin+room+10, plotHigh.Y+barPitch*float64(len(labels))
	x := countAxis(float64(slices.Max(lengths)), left, plotHigh.X-20)
	for _, tick := range x.ticks {
		c.line(at(x.place(tick), plotHigh.Y), at(x.place(tick), bottom), 1, faint, 1)
		c.text(at(x.place(tick), bottom+18), spellTick(tick), tickFont)
	}
	c.text(at(left-10, plotHigh.Y-10), down, font{size: axisFont.size, colour: black, anchor: end})
	c.text(at((x.from+x.to)/2, bottom+46), across, axisFont)
	for i, length := range lengths {
		y, right := plotHigh.Y+barPitch*(float64(i)+0.5), x.place(float64(length))
		if length > 0 {
			rectangle(c, at(left, y-0.36*barPitch), at(max(right, left+1), y+0.36*barPitch), palette[2], 1)
		}
		c.text(at(right+6, y+4), commas(length), font{size: 12, colour: black, halo: true})
		lines := plainFont.wrap(labels[i], room, 2)
		paintLines(c, at(left-10, y+4-lineHeight*float64(len(lines)-1)/2), lines, font{size: 12, colour: slate, anchor: end})
	}
}

// Profile draws the best conductance found at each size, as a line through points of (size, conductance), and the
// communities of the first clustering as dots.
func Profile(ctx context.Context, s Subject, best []layout.Point) (*Picture, error) {
	const mostDots = 5000
	clustering := &s.Clusterings[0]
	measurer := s.Measurer()
	order := largestFirst(clustering)
	var dots []point
	var notes []string
	part := ""
	if len(order) > mostDots {
		part = "The " + diag.Count(mostDots, "largest community") + " · "
		order, notes = order[:mostDots], []string{"Only the " + diag.Count(mostDots, "largest community") + " are drawn."}
	}
	for _, i := range order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if conductance := measurer.Measure(clustering.Members[i]).Conductance; conductance >= 0 && conductance <= 1 {
			dots = append(dots, at(float64(len(clustering.Members[i])), conductance))
		}
	}
	best = lowestNearby(best)
	largest, lowest, zero := 1.0, 0.1, false
	for _, p := range append(dots[:len(dots):len(dots)], best...) {
		largest = max(largest, p.X)
		if p.Y > 0 {
			lowest = min(lowest, p.Y)
		} else {
			zero = true
		}
	}
	x, y := logAxis(1, largest, plotLow.X, plotHigh.X), logAxis(lowest, 1, plotLow.Y, plotHigh.Y)
	if zero {
		y.from -= zeroGap
		y.ticks = append(y.ticks, 0)
	}
	place := func(p point) point { return at(x.place(p.X), y.place(p.Y)) }
	return chart(s, part, chartHeight, notes, func(c canvas) {
		paintAxes(c, y, "Members", "Conductance (lower is better set apart)")
		for _, tick := range x.ticks {
			c.line(at(x.place(tick), plotLow.Y), at(x.place(tick), plotHigh.Y), 1, faint, 1)
			c.text(at(x.place(tick), plotLow.Y+20), spellTick(tick), tickFont)
		}
		for _, dot := range dots {
			c.blob([]point{place(dot)}, 4, palette[1], 0.6)
		}
		for i, p := range best {
			c.line(place(best[max(i-1, 0)]), place(p), 2, palette[0], 1)
			c.blob([]point{place(p)}, 2, palette[0], 1)
		}
		key := at(plotHigh.X-330, plotHigh.Y-22)
		c.line(key, key.Plus(at(22, 0)), 2, palette[0], 1)
		c.text(key.Plus(at(28, 4)), "best set found of each size", font{size: 12, colour: black})
		if dots != nil {
			c.blob([]point{key.Plus(at(230, 0))}, 4, palette[1], 0.6)
			c.text(key.Plus(at(240, 4)), "a community", font{size: 12, colour: black})
		}
	}), nil
}

// lowestNearby keeps, of points in order of size, the lowest of those within a few percent of each other.
func lowestNearby(points []point) (kept []point) {
	bin := func(p point) int { return int(math.Log(p.X) / math.Log(1.04)) }
	for _, p := range points {
		if last := len(kept) - 1; last < 0 || bin(kept[last]) != bin(p) {
			kept = append(kept, p)
		} else if p.Y < kept[last].Y {
			kept[last] = p
		}
	}
	return kept
}
