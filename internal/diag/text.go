package diag

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count gives a number with its noun, such as "1 row" or "2,500 communities".
func Count[N ~int | ~int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}

// Obeyed reports whether a terminal would obey a character rather than show it.
func Obeyed(r rune) bool {
	return r < ' ' || r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Printable escapes the characters that are [Obeyed].
func Printable(text string) string {
	if !strings.ContainsFunc(text, Obeyed) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if Obeyed(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
