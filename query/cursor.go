package query

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/query/ast"
)

// token is a Token that, if it opens a bracket, knows about the group inside.
type token struct {
	Token
	length   int32 // tokens from this one to just past its closing bracket; 0 if there is none
	lastBar  int32 // the index of the last | directly inside the group; 0 if there is none
	hasComma bool  // directly inside the group
}

// load splits the text into tokens and puts the cursor on the first.
func (p *parser) load(text string) {
	if len(text) > MaxStatementBytes {
		panic(tooLong("%d MB", MaxStatementBytes>>20))
	}
	p.source = text
	p.tokens = make([]token, 0, min(len(text)/3+2, MaxTokens))
	var open []int
	last := 0
	for t := range Tokens(text) {
		switch {
		case t.Kind == Comment:
			continue
		case t.Kind == Unfinished || t.Kind == Invalid || !utf8.ValidString(t.Text):
			panic(p.badToken(t))
		case len(p.tokens) == MaxTokens:
			panic(tooLong("%d words and symbols", MaxTokens))
		}
		p.tokens = append(p.tokens, token{Token: t})
		open = p.pair(open)
		last = t.Offset + len(t.Text)
	}
	p.tokens = append(p.tokens, token{Token: Token{Kind: end, Offset: last}})
	p.cursor, _ = lexer.Upgrade(&tokenFeed{p.tokens}) // a feed cannot fail
}

// pair notes what the latest token means for the open brackets, whose indexes it takes and returns.
// It does not mind a bracket of the wrong shape: the grammar will.
func (p *parser) pair(open []int) []int {
	latest := len(p.tokens) - 1
	text := p.tokens[latest].Text
	if text == "(" || text == "[" || text == "{" {
		if len(open) == MaxNesting {
			panic(p.tooDeep(p.tokens[latest].Offset))
		}
		return append(open, latest)
	}
	if len(open) == 0 {
		return open
	}
	group := open[len(open)-1]
	switch text {
	case ")", "]", "}":
		p.tokens[group].length = int32(latest + 1 - group)
		return open[:len(open)-1]
	case ",":
		p.tokens[group].hasComma = true
	case "|":
		p.tokens[group].lastBar = int32(latest)
	}
	return open
}

// peek returns the token that lies so many ahead of the cursor.
func (p *parser) peek(ahead int) token {
	return p.tokens[min(p.cursor.Cursor()+ahead, len(p.tokens)-1)]
}

func (p *parser) next() token {
	t := p.peek(0)
	p.cursor.Next()
	return t
}

func (p *parser) offset() ast.Offset { return ast.Offset(p.peek(0).Offset) }

// accept moves past the next token if it is the given word or symbol.
func (p *parser) accept(text string) bool {
	found := p.peek(0).is(text)
	if found {
		p.cursor.Next()
	}
	return found
}

// expect moves past the given word or symbol. Others that could have stood there are named in the error.
func (p *parser) expect(text string, others ...string) {
	if p.accept(text) {
		return
	}
	choices := make([]string, 0, len(others)+1)
	for _, other := range others {
		choices = append(choices, strconv.Quote(other))
	}
	panic(p.expected(strings.Join(append(choices, strconv.Quote(text)), " or ")))
}

// name reads a label, key or other name, which may be a reserved word.
func (p *parser) name() string {
	if !p.peek(0).isName() {
		panic(p.expected(aName))
	}
	return unquote(p.next().Text)
}

// The types of token that the grammar's rules tell apart. They match all else by its text.
const (
	nameType lexer.TokenType = iota + 1
	otherType
)

// tokenTypes names the token types for participle, which is only ever given tokens, never text.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": nameType}
}

func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// tokenFeed hands tokens to participle.
type tokenFeed struct{ rest []token }

func (f *tokenFeed) Next() (lexer.Token, error) {
	t := f.rest[0]
	f.rest = f.rest[1:]
	converted := lexer.Token{Type: otherType, Value: t.Text, Pos: lexer.Position{Offset: t.Offset}}
	switch {
	case t.isName():
		converted.Type = nameType
	case t.Kind == end:
		converted.Type = lexer.EOF
	}
	return converted, nil
}
