package diag

import (
	"reflect"
	"regexp"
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

// Messages call an option by its flag on the command line, and may give it a value, as in "use --text zip to keep it".
var (
	quotationOrFlag = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B--[a-z]+(?:-[a-z]+)*`)
	flagValue       = regexp.MustCompile(`^[ =]('[^']*'(?:\\''[^']*')*|[^\s,;)]+(?:,[^\s,;)]+)*|,)`)
	// proseAfterFlag has the words with which a sentence goes on after a flag that has no value.
	proseAfterFlag = regexp.MustCompile(
		`^ (?:--|(?:and|cannot|chooses?|contradicts?|do|follows|has|if|is|matches|must|name the|names|needs|or|reads|takes|to|would) )`)
)

// Flag is an option as a message names it.
type Flag struct {
	Name  string       // without its first two dashes
	Kind  reflect.Kind // of its field
	Value string       // unquoted; empty if the message gives none
}

// RespellFlags rewords a message for a caller that has no command line. It replaces each flag that is a field of the
// struct options, and leaves the user's text in double quotes alone.
func RespellFlags(message string, options any, spell func(Flag) string) string {
	var done strings.Builder
	for {
		at := quotationOrFlag.FindStringIndex(message)
		if at == nil {
			return done.String() + message
		}
		done.WriteString(message[:at[0]])
		found := message[at[0]:at[1]]
		message = message[at[1]:]
		letters := strings.ReplaceAll(found, "-", "")
		field, isOption := reflect.TypeOf(options).FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, letters) })
		if !isOption {
			done.WriteString(found)
			continue
		}
		flag := Flag{Name: found[2:], Kind: field.Type.Kind()}
		if value := flagValue.FindStringSubmatch(message); value != nil && flag.Kind != reflect.Bool && !proseAfterFlag.MatchString(message) {
			flag.Value, message = unquoteWord(value[1]), message[len(value[0]):]
		}
		done.WriteString(spell(flag))
	}
}

// unquoteWord is the inverse of [ShellWord].
func unquoteWord(word string) string {
	return strings.NewReplacer(`'\''`, "'", "'", "").Replace(word)
}
