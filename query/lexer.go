package query

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind classifies a token.
type Kind uint8

// The kinds of token.
const (
	end        Kind = iota // follows the last token, inside the parser
	Word                   // a name, or a keyword that may also be a variable
	Keyword                // a reserved word
	QuotedName             // `in backticks`
	String
	Number // anything that starts like a number, valid or not
	Parameter
	Symbol
	Comment
	Unfinished // a string, quoted name or comment that runs to the end of the text
	Invalid    // a character that has no place in the language
)

// Token is a piece of a statement, spelt as it was typed.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
}

// is reports whether t is the symbol, or the word in any letter case.
func (t Token) is(text string) bool {
	return len(t.Text) == len(text) && strings.EqualFold(t.Text, text)
}

func (t Token) isName() bool { return t.Kind == Keyword || t.isVariable() }

func (t Token) isVariable() bool { return t.Kind == Word || t.Kind == QuotedName }

// Tokens splits any text into tokens, leaving out only white space.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for offset := span(text, isSpace); offset < len(text); offset += span(text[offset:], isSpace) {
			kind, length := scan(text[offset:])
			if !yield(Token{kind, text[offset : offset+length], offset}) {
				return
			}
			offset += length
		}
	}
}

// scan returns the kind and length of the token that starts s.
func scan(s string) (Kind, int) {
	first, width := utf8.DecodeRuneInString(s)
	switch {
	case startsName(first):
		length := span(s, continuesName)
		if isReserved(s[:length]) {
			return Keyword, length
		}
		return Word, length
	case isDigit(first), first == '.' && isDigit(runeAt(s, 1)):
		return Number, scanNumber(s)
	case first == '\'', first == '"':
		return scanString(s)
	case first == '`':
		return scanQuotedName(s, 0, QuotedName)
	case first == '$' && runeAt(s, 1) == '`':
		return scanQuotedName(s, 1, Parameter)
	case first == '$' && continuesName(runeAt(s, 1)):
		return Parameter, 1 + span(s[1:], continuesName)
	}
	switch s[:min(2, len(s))] {
	case "$(":
		return Symbol, 1
	case "//":
		return Comment, span(s, func(r rune) bool { return r != '\n' && r != '\r' })
	case "/*":
		if length := strings.Index(s[2:], "*/"); length >= 0 {
			return Comment, length + len("/**/")
		}
		return Unfinished, len(s)
	case "<=", ">=", "<>", "!=", "=~", "+=", "..":
		return Symbol, 2
	}
	if strings.ContainsRune("()[]{},.:;|&!+-*/%^=<>", first) {
		return Symbol, 1
	}
	return Invalid, width
}

func scanNumber(s string) int {
	length := span(s, isDigit)
	if runeAt(s, length) == '.' && isDigit(runeAt(s, length+1)) {
		length += 1 + span(s[length+1:], isDigit)
	}
	if sign := runeAt(s, length+1); unicode.ToLower(runeAt(s, length)) == 'e' && (sign == '+' || sign == '-') {
		length += len("e+")
	}
	return length + span(s[length:], continuesName)
}

func scanString(s string) (Kind, int) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return String, i + 1
		}
	}
	return Unfinished, len(s)
}

// scanQuotedName scans from the backtick at index open. Two backticks in a row stand for one.
func scanQuotedName(s string, open int, kind Kind) (Kind, int) {
	for i := open + 1; i < len(s); i++ {
		if s[i] == '`' {
			i++
			if runeAt(s, i) != '`' {
				return kind, i
			}
		}
	}
	return Unfinished, len(s)
}

// span returns the length of the longest prefix of s whose characters all pass.
func span(s string, passes func(rune) bool) int {
	for i, r := range s {
		if !passes(r) {
			return i
		}
	}
	return len(s)
}

func runeAt(s string, i int) rune {
	r, _ := utf8.DecodeRuneInString(s[min(i, len(s)):])
	return r
}

const byteOrderMark = '\uFEFF'

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func continuesName(r rune) bool {
	return startsName(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}
