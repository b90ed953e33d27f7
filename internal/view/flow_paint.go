package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	flowLeft  = pageMargin + 108 // the middle of the first column
	bandWidth = 22.0
	keyPitch  = 26.0
	nameRoom  = 220.0
	// A thinner ribbon could be neither seen nor pointed at.
	thinnestRibbon = 0.25
)

// rows returns the lines under the columns.
func (f *flow) rows() []AxisRow {
	versions, all, drawn, lone := AxisRow{Title: "Version"}, AxisRow{Title: "Communities"}, AxisRow{Title: "Drawn"}, AxisRow{Title: "Lone nodes"}
	for i, v := range f.Versions {
		versions.Texts = append(versions.Texts, label(v.Number))
		all.Texts, drawn.Texts = append(all.Texts, commas(v.Communities-v.hiddenLone())), append(drawn.Texts, commas(len(f.columns[i])))
		lone.Texts = append(lone.Texts, commas(v.hiddenLone()))
	}
	rows := slices.Concat([]AxisRow{versions}, f.Axis, []AxisRow{all})
	if f.leavesOut() {
		rows = append(rows, drawn)
	}
	if f.countsLone() {
		rows = append(rows, lone)
	}
	return rows
}

func (f *flow) height() float64 {
	_, lines := f.key()
	return flowBottom + lineHeight*float64(len(f.rows())) + keyPitch*float64(lines) + 56
}

// labelFont returns the font of the id in a band, whose size is 0 if there is no room.
func (f *flow) labelFont(b *band) font {
	size := min(11, f.scale*float64(b.size), (bandWidth-2)/font{size: 1}.width(label(b.id)))
	if size < 7 {
		size = 0
	}
	return font{size: size, colour: b.colour.ink(), anchor: middle}
}

// ending returns what is written after a band of the last column.
func (f *flow) ending(b *band) (name, size string) {
	name = boldFont.shorten(clean(f.Name(b.id)), nameRoom)
	if name == "" && f.labelFont(b).size == 0 {
		name = label(b.id)
	}
	return name, diag.Count(b.size, "member")
}

// across returns the middle of each column, and the distance between two.
func (f *flow) across() (xs []float64, pitch float64) {
	room := 24.0
	for _, b := range f.columns[len(f.columns)-1] {
		name, size := f.ending(b)
		room = max(room, boldFont.width(name+"  ")+quietFont.width(size))
	}
	width := stillWidth - pageMargin - room - bandWidth/2 - flowLeft
	pitch = width / float64(max(len(f.columns)-1, 1))
	for i := range f.columns {
		xs = append(xs, flowLeft+pitch*float64(i))
	}
	if len(xs) == 1 {
		xs[0] += width / 2
	}
	return xs, pitch
}

func (f *flow) paint(c canvas) {
	paintHeading(c, clean(f.Title), clean(f.Summary))
	xs, pitch := f.across()
	for i := 1; i < len(xs); i++ {
		f.paintRibbons(c, i, xs[i-1]+bandWidth/2, xs[i]-bandWidth/2)
	}
	for i, column := range f.columns {
		for _, b := range column {
			c.mark("band", f.describe(i, b), []int64{b.id}, func() { f.paintBand(c, i, b, xs[i], min(pitch/5, 30)) })
		}
	}
	f.paintEndings(c, xs[len(xs)-1])
	corner := at(pageMargin, f.paintAxis(c, xs, pitch)+12)
	key, _ := f.key()
	for _, k := range key {
		k.paint(c, corner.Plus(k.place))
		c.text(corner.Plus(k.place).Plus(at(bandWidth+8, 4)), k.text, plainFont)
	}
}

// paintRibbons paints the ribbons into a column, the widest last.
func (f *flow) paintRibbons(c canvas, column int, left, right float64) {
	var ribbons []*ribbon
	for _, b := range f.columns[column] {
		ribbons = append(ribbons, b.in...)
	}
	slices.SortStableFunc(ribbons, func(a, b *ribbon) int { return a.Nodes - b.Nodes })
	for _, r := range ribbons {
		if f.scale*max(r.Out, r.In) < thinnestRibbon {
			continue
		}
		what := fmt.Sprintf("%s → %s\n%s moved", f.caption(r.from.id), f.caption(r.to.id), diag.Count(r.Nodes, "member"))
		if r.from.id == r.to.id {
			what = fmt.Sprintf("%s\n%s stayed", f.caption(r.from.id), diag.Count(r.Nodes, "member"))
		}
		what += fmt.Sprintf(" from version %d to %d", f.Versions[column-1].Number, f.Versions[column].Number)
		c.mark("ribbon", what, slices.Compact([]int64{r.from.id, r.to.id}), func() {
			c.ribbon(at(left, r.fromTop), at(right, r.toTop), f.scale*r.Out, f.scale*r.In, r.from.colour, f.opacity(r))
		})
	}
}

// opacity brings out the ribbons that are much of a band, and those of the one community that was asked for.
func (f *flow) opacity(r *ribbon) float64 {
	if f.Only != nil && r.from.id != *f.Only && r.to.id != *f.Only {
		return 0.1
	}
	share := max(r.Out/float64(r.from.size), r.In/float64(r.to.size))
	return min(0.16+0.8*share, 0.5)
}

// paintBand gives a band a fringe for the members that no ribbon accounts for.
func (f *flow) paintBand(c canvas, column int, b *band, x, fringe float64) {
	bottom := b.top + f.scale*float64(b.size)
	in, out := b.top, b.top
	if n := len(b.in); n > 0 {
		in = b.in[n-1].toTop + f.scale*b.in[n-1].In
	}
	if n := len(b.out); n > 0 {
		out = b.out[n-1].fromTop + f.scale*b.out[n-1].Out
	}
	if column > 0 && bottom-in > thinnestRibbon {
		paintFringe(c, at(x-bandWidth/2, in), at(-fringe, bottom-in), b.colour)
	}
	if column < len(f.columns)-1 && bottom-out > thinnestRibbon {
		paintFringe(c, at(x+bandWidth/2, out), at(fringe, bottom-out), b.colour)
	}
	rectangle(c, at(x-bandWidth/2, b.top), at(x+bandWidth/2, max(bottom, b.top+1)), b.colour, 1)
	if id := f.labelFont(b); id.size > 0 {
		c.text(at(x, (b.top+bottom)/2+0.36*id.size), label(b.id), id)
	}
}

// paintFringe paints a box that fades away from its corner.
func paintFringe(c canvas, corner, extent point, tint colour) {
	const steps = 6
	for step := 1.0; step <= steps; step++ {
		rectangle(c, corner, corner.Plus(at(extent.X*step/steps, extent.Y)), tint, 0.065)
	}
}

// describe is what a reader gets by pointing at a band.
func (f *flow) describe(column int, b *band) string {
	v := f.Versions[column]
	lines := []string{"Community " + f.caption(b.id), fmt.Sprintf("%s in version %d", diag.Count(b.size, "member"), v.Number), v.When}
	if column > 0 {
		lines = append(lines, fmt.Sprintf("%s joined and %s left since version %d", commas(v.Joined[b.id]), commas(v.Left[b.id]), f.Versions[column-1].Number))
	}
	events := v.Events[b.id]
	if column+1 < len(f.Versions) && f.Versions[column+1].Sizes[b.id] == 0 { // it has no later band to tell of its end
		events = slices.Concat(events, f.Versions[column+1].Events[b.id])
	}
	const mostEvents = 6
	lines = append(lines, events[max(len(events)-mostEvents, 0):]...)
	if len(events) > mostEvents {
		lines = append(lines, "and "+diag.Count(len(events)-mostEvents, "earlier event"))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// paintEndings names the bands of the last column, and gives their sizes.
func (f *flow) paintEndings(c canvas, x float64) {
	y := 0.0
	for _, b := range f.columns[len(f.columns)-1] {
		name, size := f.ending(b)
		y = max(y+13, b.top+f.scale*float64(b.size)/2+4)
		p := at(x+bandWidth/2+6, y)
		if name != "" {
			c.text(p, name, boldFont)
			p.X += boldFont.width(name + "  ")
		}
		c.text(p, size, quietFont)
	}
}

// paintAxis returns the baseline after its last row.
func (f *flow) paintAxis(c canvas, xs []float64, pitch float64) (y float64) {
	y = flowBottom + 16
	c.line(at(pageMargin, y), at(xs[len(xs)-1]+bandWidth, y), 1, faint, 1)
	y += 18
	for r, row := range f.rows() {
		cell := font{size: 11, colour: slate, anchor: middle}
		if r == 0 {
			cell.colour = black
		}
		c.text(at(pageMargin, y), row.Title, font{size: 11, colour: cell.colour})
		for _, text := range row.Texts {
			cell.size *= min(1, (min(pitch, 76)-8)/cell.width(text))
		}
		for i, text := range row.Texts {
			c.text(at(xs[i], y), text, cell)
		}
		y += lineHeight
	}
	return y
}

// flowKeyEntry is painted from the middle of its left side.
type flowKeyEntry struct {
	paint func(c canvas, p point)
	text  string
	place point
}

// key starts with a band of a round size, for the scale. It ends with the names of the communities that the last column lacks.
func (f *flow) key() (entries []flowKeyEntry, lines int) {
	bar := func(height float64, tint colour) func(canvas, point) {
		return func(c canvas, p point) {
			rectangle(c, p.Minus(at(0, height/2)), p.Plus(at(bandWidth, height/2)), tint, 1)
		}
	}
	round := math.Pow(10, max(math.Floor(math.Log10(keyPitch/f.scale)), 0))
	for _, factor := range []float64{2, 2.5} {
		if round*factor*f.scale <= keyPitch {
			round *= factor
		}
	}
	elsewhere := "Members that come from or go to no community"
	if f.leavesOut() || f.countsLone() {
		elsewhere += " that is drawn"
	}
	entries = []flowKeyEntry{
		{paint: bar(round*f.scale, slate), text: "A community of " + diag.Count(int(round), "member") + "; its number is its id"},
		{paint: func(c canvas, p point) { c.ribbon(p.Minus(at(0, 8)), p.Plus(at(bandWidth, 0)), 8, 8, slate, 0.45) }, text: "Members that stay or move"},
		{paint: func(c canvas, p point) { paintFringe(c, p.Minus(at(0, 6)), at(bandWidth, 12), slate) }, text: elsewhere},
	}
	met := map[int64]bool{}
	for i, column := range slices.Backward(f.columns) {
		for _, b := range column {
			if !met[b.id] && i < len(f.columns)-1 && f.Name(b.id) != "" {
				entries = append(entries, flowKeyEntry{paint: bar(12, b.colour), text: plainFont.shorten(f.caption(b.id), 2*nameRoom)})
			}
			met[b.id] = true
		}
	}
	x := 0.0
	for i, e := range entries {
		width := bandWidth + 8 + plainFont.width(e.text)
		if x+width > stillWidth-2*pageMargin {
			x, lines = 0, lines+1
		}
		entries[i].place, x = at(x, keyPitch*float64(lines)), x+width+30
	}
	return entries, lines + 1
}
