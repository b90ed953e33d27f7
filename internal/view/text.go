package view

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/width"

	"github.com/cgdb/cgdb/internal/diag"
)

// Text is measured and cut by graphemes: what a reader takes for one character, such as a flag, or a letter with its accents.

const ellipsis = "…"

// clean makes a user's text fit to show: valid, with nothing that steers the text around it, and not endless.
func clean(text string) string { return cleanUpTo(text, longestName) }

const longestName = 120

func cleanUpTo(text string, mostGraphemes int) string {
	mostBytes := 32 * mostGraphemes
	if len(text) > mostGraphemes {
		each := graphemes.FromString(text)
		for count := 1; each.Next(); count++ {
			if count > mostGraphemes || each.End() > mostBytes {
				text = text[:each.Start()] + ellipsis
				break
			}
		}
	}
	return diag.Printable(strings.ToValidUTF8(text, "\uFFFD"))
}

// advance returns the width of a grapheme, in ems. The built-in font is about as wide as the Helvetica and Arial of an
// SVG. What it lacks is given the room that such characters take in most fonts.
func (f font) advance(grapheme string) float64 {
	first, _ := utf8.DecodeRuneInString(grapheme)
	advance, known := builtIn(f.bold).advances[first]
	switch {
	case unicode.Is(unicode.So, first) && !known || strings.ContainsRune(grapheme, emojiStyle):
		return 1.3
	case known:
		return advance
	case isWide(first):
		return 1
	}
	return 0.7 * float64(countFunc([]rune(grapheme), func(r rune) bool { return !unicode.In(r, unicode.Mn, unicode.Cf) }))
}

// isWide holds for the characters of Chinese, Japanese and Korean, which are squares.
func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// measures reports whether the width of a text is known, and no guess.
func (f font) measures(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return builtIn(f.bold).advances[r] == 0 && !isWide(r) })
}

func (f font) width(text string) (sum float64) {
	for each := graphemes.FromString(text); each.Next(); {
		sum += f.size * f.advance(each.Value())
	}
	return sum
}

// fitting returns the longest start of a text that is no wider than room.
func (f font) fitting(text string, room float64) string {
	for each := graphemes.FromString(text); each.Next(); {
		room -= f.size * f.advance(each.Value())
		if room < -1e-6 {
			return text[:each.Start()]
		}
	}
	return text
}

// shorten ends a text with an ellipsis where it would be wider than room.
func (f font) shorten(text string, room float64) string {
	if f.fitting(text, room) == text {
		return text
	}
	return strings.TrimRight(f.fitting(text, room-f.width(ellipsis)), " ") + ellipsis
}

// wrap breaks a text into so many lines at most, between words where it can, and shortens the last.
func (f font) wrap(text string, room float64, most int) (lines []string) {
	for len(lines) < most-1 {
		line := f.fitting(text, room)
		if line == text || line == "" {
			break
		}
		if gap := strings.LastIndexAny(line, " -_/"); gap > len(line)/3 && text[len(line)] != ' ' {
			line = line[:gap+1]
		}
		lines = append(lines, strings.TrimRight(line, " "))
		text = strings.TrimLeft(text[len(line):], " ")
	}
	return append(lines, f.shorten(text, room))
}
