package diag

import (
	"strings"
	"unicode"
)

// ShellWord spells a name for a flag in a hint, so that it can be pasted.
func ShellWord(name string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.,-", r)
	}
	if name != "" && !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
