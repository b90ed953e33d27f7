package query

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"

	"github.com/cgdb/cgdb/internal/diag"
)

const unexpectedSyntax = "UnexpectedSyntax"

const (
	aClause  = "a clause such as MATCH, CREATE, CALL or RETURN"
	aPattern = "a pattern such as (a)-[r]->(b)"
	aName    = "a name"
)

// ruleWords puts the grammar's names for its rules in users' words.
var ruleWords = map[string]string{
	"<name>":      aName,
	"ClauseRule":  aClause,
	"PartRule":    aPattern,
	"ChainRule":   aPattern,
	"NodeRule":    "a node such as (n)",
	"SubjectRule": "a pattern such as (n:Label) or ()-[r:TYPE]-()",
	"KeyRule":     "a property such as n.name",
	"CallRule":    "a procedure's name",
	"QueryRule":   aClause,
	"ImportRule":  aName,
	"InnerRule":   "a subquery in { }",
	"YieldRule":   "a column's name",
	`"*"`:         "a column's name or *",
	"ForeachRule": aName,
	"ActionRule":  "CREATE or MATCH",
}

func (p *parser) errorAt(offset int, detail, format string, args ...any) *diag.Error {
	err := diag.New(diag.Syntax, detail, format, args...).At(diag.Locate(p.source, offset))
	err.Phase = diag.CompileTime
	return err
}

func (p *parser) limitAt(offset int, format string, limit int) *diag.Error {
	err := p.errorAt(offset, "", format, limit)
	err.Class = diag.Limit
	return err
}

func (p *parser) tooDeep(offset int) *diag.Error {
	return p.limitAt(offset, "a statement may nest at most %d deep", MaxNesting)
}

func tooLong(unit string, limit int) *diag.Error {
	err := diag.New(diag.Limit, "", "a statement may hold at most "+unit, limit).
		WithHint("pass the data as a parameter and UNWIND it, or import it")
	err.Phase = diag.CompileTime
	return err
}

func (p *parser) badToken(t Token) *diag.Error {
	switch {
	case t.Kind == Unfinished && strings.HasPrefix(t.Text, "/*"):
		return p.errorAt(t.Offset, unexpectedSyntax, "this comment has no closing */")
	case t.Kind == Unfinished:
		return p.errorAt(t.Offset, unexpectedSyntax, "this quote has no closing %c", strings.TrimPrefix(t.Text, "$")[0])
	case !utf8.ValidString(t.Text):
		return p.errorAt(t.Offset, "InvalidUnicodeCharacter", "the text here is not valid UTF-8")
	case len(t.Text) == 1:
		return p.errorAt(t.Offset, unexpectedSyntax, "unexpected character %q", t.Text)
	}
	err := p.errorAt(t.Offset, "InvalidUnicodeCharacter", "unexpected character %#U", runeAt(t.Text, 0))
	if strings.ContainsAny(t.Text, "‘’“”‐‑‒–—−") {
		err.Hint = `type quotes and dashes as plain ' " and -`
	}
	return err
}

// expected says what should have stood at the cursor.
func (p *parser) expected(wanted string) *diag.Error { return p.expectedAt(p.cursor.Cursor(), wanted) }

func (p *parser) expectedAt(index int, wanted string) *diag.Error {
	const longest = 40
	found := p.tokens[index]
	if found.Kind == end {
		return p.errorAt(found.Offset, unexpectedSyntax, "expected %s, but the statement ends", wanted)
	}
	if found.Kind == String {
		return p.errorAt(found.Offset, unexpectedSyntax, "expected %s, but found the string %.*s", wanted, longest, found.Text)
	}
	err := p.errorAt(found.Offset, unexpectedSyntax, "expected %s, but found %.*q", wanted, longest, found.Text)
	err.Hint = p.dialectHint(index)
	if err.Hint == "" && found.Kind == Word && len(found.Text) > 2 && !slices.ContainsFunc(unreserved, found.is) {
		// A slip seldom changes the first letter, and without that check a name such as "base" would suggest CASE.
		err = err.Suggest(found.Text, slices.DeleteFunc(Keywords(), func(word string) bool { return !strings.EqualFold(word[:1], found.Text[:1]) }))
	}
	return err
}

// translate rewords participle's error, which names the rest of the rule that failed, as in
// `unexpected token "x" (expected ")" RelRule*)`. Its first item is what was needed; otherwise wanted was.
func (p *parser) translate(err error, wanted string) *diag.Error {
	unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err)
	if !ok {
		return p.expected(wanted)
	}
	index, _ := slices.BinarySearchFunc(p.tokens, unexpected.Position().Offset, func(t token, offset int) int { return t.Offset - offset })
	unexpected.Unexpected.Value = ""
	if _, rest, named := strings.Cut(unexpected.Message(), "(expected "); named {
		first, _, _ := strings.Cut(strings.TrimLeft(rest, "("), " ")
		first = strings.TrimRight(first, ")+")
		if words, known := ruleWords[first]; known {
			wanted = words
		} else if strings.HasPrefix(first, `"`) {
			wanted = first
		}
	}
	if wanted == `"{"` && p.tokens[max(index-1, 0)].is("CALL") && !p.tokens[max(index-2, 0)].is("OPTIONAL") {
		wanted = ruleWords["CallRule"] + " or " + ruleWords["InnerRule"]
	}
	return p.expectedAt(index, wanted)
}
