package view

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/go-text/typesetting/di"
	opentype "github.com/go-text/typesetting/font"
	segment "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
	"golang.org/x/text/unicode/bidi"

	"github.com/cgdb/cgdb/internal/view/layout"
)

// typesetter turns text into glyphs. It joins letters and writes from right to left in the scripts that do.
type typesetter struct {
	regular, bold *fontChooser
	segmenter     shaping.Segmenter
	shaper        shaping.HarfbuzzShaper
	wrapper       shaping.LineWrapper
	// unwritten holds the texts that have a character which no font has.
	unwritten []string
}

// glyph is placed in ems from the start of its line, with y upward.
type glyph struct {
	face  *opentype.Face
	id    opentype.GID
	place point
}

// set returns the glyphs of a line, and its width in ems.
func (t *typesetter) set(text string, bold bool) (glyphs []glyph, width float64) {
	const em = 1 << 14 // large, so that nothing is lost in rounding
	runes, fonts := []rune(text), t.regular
	if bold {
		fonts = t.bold
	}
	direction := directionOf(runes)
	var runs []shaping.Output
	for _, run := range t.segmenter.Split(shaping.Input{Text: runes, RunEnd: len(runes), Direction: direction, Size: em}, fonts) {
		runs = append(runs, t.shaper.Shape(run))
	}
	lines, _ := t.wrapper.WrapParagraphF(shaping.WrapConfig{Direction: direction}, fixed.Int26_6(math.MaxInt32), runes, shaping.NewSliceIterator(runs))
	for _, line := range lines {
		slices.SortFunc(line, func(a, b shaping.Output) int { return int(a.VisualIndex - b.VisualIndex) })
		for _, run := range line {
			for _, g := range run.Glyphs {
				glyphs = append(glyphs, glyph{run.Face, g.GlyphID, at(width+float64(g.XOffset)/em, float64(g.YOffset)/em)})
				if runes[g.TextIndex()] == ' ' { // it has the font of what it follows, and in a font of emoji is as wide as one
					width += builtIn(bold).advances[' ']
				} else {
					width += float64(g.Advance) / em
				}
			}
		}
	}
	if slices.ContainsFunc(glyphs, func(g glyph) bool { return g.id == 0 }) && !slices.Contains(t.unwritten, text) {
		t.unwritten = append(t.unwritten, text)
	}
	return glyphs, width
}

// directionOf returns the direction of a text's first letter.
func directionOf(text []rune) di.Direction {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return di.DirectionLTR
		case bidi.R, bidi.AL:
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

func (r *raster) text(p point, text string, f font) {
	if text == "" {
		return
	}
	glyphs, width := r.set(text, f.bold)
	em := r.scale * min(f.size, f.width(text)/width) // it keeps to the room that it was given, whatever the font
	start := at(p.X*r.scale-width*em*float64(f.anchor), math.Round(p.Y*r.scale))
	box := image.Rect(int(start.X-em), int(start.Y-2*em), int(start.X+(width+1)*em), int(start.Y+em))
	corner := at(float64(box.Min.X), float64(box.Min.Y))
	outlines := vector.NewRasterizer(box.Dx(), box.Dy())
	for _, g := range glyphs {
		origin, unit := start.Plus(at(g.place.X, -g.place.Y).Times(em)), em/float64(g.face.Upem())
		if !r.paintBitmap(g, origin, unit) {
			outline, _ := g.face.GlyphDataOutline(g.id)
			trace(outlines, outline, origin.Minus(corner), unit)
		}
	}
	mask := image.NewAlpha(outlines.Bounds())
	outlines.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	stamp := func(shift point, c colour, alpha uint8) {
		ink := image.NewUniform(color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), alpha})
		draw.DrawMask(r.image, box.Add(image.Pt(int(math.Round(shift.X)), int(math.Round(shift.Y)))), ink, image.Point{}, mask, image.Point{}, draw.Over)
	}
	for eighth := 0.0; f.halo && eighth < 8; eighth++ {
		stamp(layout.Polar(1.3*r.scale, eighth*math.Pi/4), white, 170)
	}
	stamp(point{}, f.colour, 255)
}

// trace adds an outline, whose units are so many pixels.
func trace(to *vector.Rasterizer, outline opentype.GlyphOutline, origin point, unit float64) {
	for _, s := range outline.Segments {
		var x, y [3]float32
		for i, p := range s.Args {
			x[i], y[i] = float32(origin.X+unit*float64(p.X)), float32(origin.Y-unit*float64(p.Y))
		}
		switch s.Op {
		case segment.SegmentOpMoveTo:
			to.ClosePath()
			to.MoveTo(x[0], y[0])
		case segment.SegmentOpLineTo:
			to.LineTo(x[0], y[0])
		case segment.SegmentOpQuadTo:
			to.QuadTo(x[0], y[0], x[1], y[1])
		case segment.SegmentOpCubeTo:
			to.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	to.ClosePath()
}

// paintBitmap paints a glyph that is a PNG, as a coloured emoji is, and reports whether it was one.
func (r *raster) paintBitmap(g glyph, origin point, unit float64) bool {
	bitmap, found := g.face.GlyphDataBitmap(g.id)
	if !found {
		return false
	}
	picture, err := png.Decode(bytes.NewReader(bitmap.Data))
	if err != nil {
		return false
	}
	extents, _ := g.face.GlyphExtents(g.id)
	low := origin.Plus(at(float64(extents.XBearing), -float64(extents.YBearing)).Times(unit))
	high := low.Plus(at(float64(extents.Width), -float64(extents.Height)).Times(unit))
	draw.CatmullRom.Scale(r.image, image.Rect(int(low.X), int(low.Y), int(high.X), int(high.Y)), picture, picture.Bounds(), draw.Over, nil)
	return true
}
