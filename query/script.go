package query

// Cut divides a script at the first semicolon outside strings, quoted names and comments.
// If there is none, statement is the whole script.
func Cut(script string) (statement, rest string, found bool) {
	for token := range Tokens(script) {
		if token.Text == ";" {
			return script[:token.Offset], script[token.Offset+1:], true
		}
	}
	return script, "", false
}

// Start returns the offset of what follows white space and finished comments, or the length of text if nothing does.
func Start(text string) int {
	for token := range Tokens(text) {
		if token.Kind != Comment {
			return token.Offset
		}
	}
	return len(text)
}

// Unclosed reports whether text ends inside a string, a quoted name or a /* comment.
func Unclosed(text string) bool {
	for token := range Tokens(text) {
		if token.Kind == Unfinished {
			return true
		}
	}
	return false
}

// FindName returns the offset of a label, type or key in the pattern or expression that starts at from.
func FindName(text string, from int, name string) int {
	var before Token
	for t := range Tokens(text[from:]) {
		isVariable := before.Offset == 0 && before.is("(") || before.is("[") // of the node or relationship
		if t.isName() && unquote(t.Text) == name && before.Kind == Symbol && !isVariable {
			return from + t.Offset
		}
		before = t
	}
	return from
}
