package view

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	opentype "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

// emojiStyle asks for the character before it as an emoji.
const emojiStyle = '\uFE0F'

// typeface is a font that is built in, with Latin, Greek and Cyrillic letters.
type typeface struct {
	font     *opentype.Font
	advances map[rune]float64 // in ems
}

var regularTypeface, boldTypeface = lazyTypeface(goregular.TTF), lazyTypeface(gobold.TTF)

func lazyTypeface(file []byte) func() typeface {
	return sync.OnceValue(func() typeface {
		face, _ := opentype.ParseTTF(bytes.NewReader(file)) // it is embedded
		t := typeface{face.Font, map[rune]float64{}}
		for characters := face.Cmap.Iter(); characters.Next(); {
			r, glyph := characters.Char()
			t.advances[r] = float64(face.HorizontalAdvance(glyph)) / float64(face.Upem())
		}
		return t
	})
}

func builtIn(bold bool) typeface {
	if bold {
		return boldTypeface()
	}
	return regularTypeface()
}

// installedFonts lists the machine's fonts, the plainest first. The library keeps an index of them in the user's cache.
var installedFonts = sync.OnceValue(func() []fontscan.Footprint {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	fonts, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), filepath.Join(cache, "cgdb")) // a note tells of any that is missed
	ornament := func(f fontscan.Footprint) float64 {
		return math.Abs(float64(f.Aspect.Weight-opentype.WeightNormal)) + 1000*(float64(f.Aspect.Style)+math.Abs(float64(f.Aspect.Stretch-1)))
	}
	slices.SortStableFunc(fonts, func(a, b fontscan.Footprint) int {
		return cmp.Or(cmp.Compare(ornament(a), ornament(b)), cmp.Compare(a.Family, b.Family))
	})
	return fonts
})

// fontChooser finds a face for each character of a PNG: the built-in one or else, of the machine's, the first that has it.
type fontChooser struct {
	own       *opentype.Face
	installed func() []fontscan.Footprint
	loaded    map[fontscan.Location]*opentype.Face // nil for one that cannot be read
	chosen    map[rune]*opentype.Face
}

func newFontChooser(bold bool, installed func() []fontscan.Footprint) *fontChooser {
	return &fontChooser{opentype.NewFace(builtIn(bold).font), installed, map[fontscan.Location]*opentype.Face{}, map[rune]*opentype.Face{}}
}

// ResolveFace makes it a [shaping.Fontmap].
func (c *fontChooser) ResolveFace(r rune) *opentype.Face {
	if _, has := c.own.NominalGlyph(r); has {
		return c.own
	}
	if c.chosen[r] == nil {
		c.chosen[r] = cmp.Or(c.search(r), c.own)
	}
	return c.chosen[r]
}

// search prefers a font of emoji, since only that can join several into one.
func (c *fontChooser) search(r rune) *opentype.Face {
	const skinTone = '\U0001F3FD'
	for _, wanted := range []rune{skinTone, r} {
		for _, f := range c.installed() {
			if f.Runes.Contains(wanted) && f.Runes.Contains(r) && canDraw(c.load(f.Location), r) {
				return c.load(f.Location)
			}
		}
	}
	return nil
}

func (c *fontChooser) load(l fontscan.Location) *opentype.Face {
	if _, tried := c.loaded[l]; !tried {
		c.loaded[l] = nil
		if file, err := os.Open(l.File); err == nil {
			defer file.Close()
			if faces, err := opentype.ParseTTC(file); err == nil && int(l.Index) < len(faces) {
				c.loaded[l] = faces[l.Index]
			}
		}
	}
	return c.loaded[l]
}

// canDraw reports whether a face has a character as an outline or as a PNG.
func canDraw(face *opentype.Face, r rune) bool {
	if face == nil {
		return false
	}
	glyph, _ := face.NominalGlyph(r)
	outline, _ := face.GlyphDataOutline(glyph)
	bitmap, _ := face.GlyphDataBitmap(glyph)
	return len(outline.Segments) > 0 || bitmap.Format == opentype.PNG
}
