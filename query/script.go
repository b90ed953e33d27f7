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

// Blank reports whether text holds only white space and finished comments.
func Blank(text string) bool {
	for token := range Tokens(text) {
		if token.Kind != Comment {
			return false
		}
	}
	return true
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
