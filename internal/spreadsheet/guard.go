// Package spreadsheet keeps text from being run as a formula when a CSV file is opened in a spreadsheet.
package spreadsheet

import (
	"strconv"
	"strings"
	"unicode"
)

// Guard puts an apostrophe before text that a spreadsheet would run. Text that already looks guarded
// gets one more, so that [Unguard] always gives the original back.
func Guard(text string) string {
	if isFormula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// Unguard removes the apostrophe that [Guard] adds, and no other.
func Unguard(text string) string {
	if strings.HasPrefix(text, "'") && isFormula(strings.TrimLeft(text, "'")) {
		return text[1:]
	}
	return text
}

func isFormula(text string) bool {
	text = strings.TrimLeftFunc(text, unicode.IsSpace) // some spreadsheets look past leading space
	if len(text) < 2 {
		return false
	}
	switch text[0] {
	case '=':
		return true
	case '+', '-':
		_, err := strconv.ParseFloat(text, 64)
		return err != nil || strings.Trim(text, "+-.0123456789eE") != ""
	case '@': // a handle such as @ann calls nothing
		return strings.ContainsFunc(text[1:], func(r rune) bool {
			return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_.-@", r)
		})
	}
	return false
}
