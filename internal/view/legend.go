package view

import (
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	legendLeft, legendRight = pageMargin + sceneWidth + 24, stillWidth - pageMargin
	legendRows              = 26
	legendIndent            = 18.0 // past a swatch
	lineHeight, rowGap      = 15.0, 7.0
	columnGap               = 10.0
)

var (
	plainFont  = font{size: 12, colour: black}
	boldFont   = font{size: 12, colour: black, bold: true}
	quietFont  = font{size: 12, colour: slate}
	figureFont = font{size: 12, colour: black, anchor: end}
)

// legend is the column beside a still picture: a table of the communities, and then a key to the other marks.
type legend struct {
	titles  [3]string // of the columns after the community's: a name and two figures
	entries []entry   // the most important first
	others  int       // communities that are not among the entries
	key     []keyEntry
}

type entry struct {
	colour      colour
	label, name string // name is empty if it has none
	columns     [3]string
}

type keyEntry struct {
	paint       func(c canvas, centre point)
	text, count string
}

func swatch(s shape, colours ...colour) func(canvas, point) {
	return func(c canvas, centre point) { s.paint(c, centre, 6, colours) }
}

// paint lists as many entries as there is room for.
func (l legend) paint(c canvas, bottom float64) {
	y := headingHeight + 16.0
	if len(l.entries) > 0 {
		y = l.paintTable(c, y, bottom-float64(len(l.key))*(lineHeight+rowGap))
	}
	if len(l.entries) > 0 && len(l.key) > 0 {
		c.line(at(legendLeft, y-lineHeight+2), at(legendRight, y-lineHeight+2), 1, faint, 1)
		y += rowGap
	}
	for _, k := range l.key {
		k.paint(c, at(legendLeft+6, y-4))
		c.text(at(legendLeft+legendIndent, y), plainFont.shorten(k.text, legendRight-legendLeft-legendIndent-plainFont.width(k.count+"  ")), plainFont)
		c.text(at(legendRight, y), k.count, figureFont)
		y += lineHeight + rowGap
	}
}

// paintTable puts each entry on one line if all fit there. Otherwise the names get lines of their own, and wrap.
func (l legend) paintTable(c canvas, y, bottom float64) float64 {
	const left = legendLeft + legendIndent
	labelWidth, widths := 0.0, [3]float64{}
	for _, e := range append(slices.Clip(l.entries), entry{columns: l.titles}) {
		labelWidth = max(labelWidth, boldFont.width(e.label)+columnGap)
		for i, text := range e.columns {
			widths[i] = max(widths[i], plainFont.width(text)+columnGap)
		}
	}
	firstFigure := legendRight - widths[2]
	textLeft, textRight := max(left+labelWidth, legendLeft+quietFont.width("Community")+columnGap), firstFigure-widths[1]
	oneLine := textLeft+widths[0]-columnGap <= textRight && !slices.ContainsFunc(l.entries, func(e entry) bool { return e.name != "" })
	figures := func(columns [3]string, f font) {
		f.anchor = end
		c.text(at(firstFigure, y), columns[1], f)
		c.text(at(legendRight, y), columns[2], f)
	}
	c.text(at(legendLeft, y), "Community", quietFont)
	if oneLine {
		c.text(at(textLeft, y), l.titles[0], quietFont)
	} else if l.titles[0] != "" {
		y += lineHeight
		c.text(at(left, y), l.titles[0], quietFont)
	}
	figures(l.titles, quietFont)
	c.line(at(legendLeft, y+7), at(legendRight, y+7), 1, faint, 1)
	y += lineHeight + rowGap + 2
	for i, e := range l.entries {
		heading, below := []string{e.label}, []string(nil)
		if !oneLine {
			heading, below = boldFont.wrap(e.caption(), legendRight-left, 3), quietFont.wrap(e.columns[0], textRight-left, 2)
		}
		if y+float64(len(heading)+len(below)+1)*lineHeight+rowGap > bottom {
			l.others += len(l.entries) - i
			break
		}
		c.pie(at(legendLeft+6, y-4), 6, []colour{e.colour})
		y = paintLines(c, at(left, y), heading, boldFont)
		if oneLine {
			y -= lineHeight
			figures(e.columns, plainFont)
			y = paintLines(c, at(textLeft, y), e.columns[:1], quietFont)
		} else {
			figures(e.columns, plainFont)
			y = paintLines(c, at(left, y), below, quietFont)
		}
		y += rowGap
	}
	if l.others > 0 {
		y = paintLines(c, at(left, y), []string{"and " + diag.Count(l.others, "smaller one")}, quietFont) + rowGap
	}
	return y
}

func (e entry) caption() string {
	if e.name == "" {
		return e.label
	}
	return e.name + " (" + e.label + ")"
}

// paintLines returns the baseline of the line after them.
func paintLines(c canvas, p point, lines []string, f font) float64 {
	for _, line := range lines {
		c.text(p, line, f)
		p.Y += lineHeight
	}
	return p.Y
}

func commas(n int) string { return humanize.Comma(int64(n)) }

// legend explains the scene. A coarse one leaves out some of the clustering's communities, which count among the others.
func (s *scene) legend(communities int) legend {
	l := legend{titles: [3]string{"Hub", "Size", "Cond."}}
	for _, g := range firstOf(s.Groups, legendRows) {
		e := entry{colour: g.Colour, label: g.Label, columns: [3]string{g.Hub, commas(g.Size), g.Conductance}}
		if g.isNamed() {
			e.name = g.Caption
		}
		l.entries = append(l.entries, e)
	}
	if s.Coarse {
		l.others = communities - len(l.entries)
		link := func(c canvas, p point) { c.line(p.Minus(at(6, 0)), p.Plus(at(6, 0)), 3, slate, 0.35) }
		l.key = []keyEntry{{swatch(shape{}, slate), "Community, with area by size", ""}, {link, "Each one's " + s.whichLinks() + ", by weight", ""}}
		return l
	}
	l.others = len(s.Groups) - len(l.entries)
	for _, shape := range s.Shapes {
		l.key = append(l.key, keyEntry{swatch(shape, slate), shape.Label, commas(shape.Count)})
	}
	if shared := countFunc(s.Nodes, func(n node) bool { return len(n.Groups) > 1 }); shared > 0 {
		l.key = append(l.key, keyEntry{swatch(shape{}, palette[0], palette[1]), "In several communities", commas(shared)})
	}
	if loose := countFunc(s.Nodes, func(n node) bool { return n.home() == none }); loose > 0 && s.Property != "" {
		l.key = append(l.key, keyEntry{swatch(shape{}, grey), "In no community", commas(loose)})
	}
	return l
}
