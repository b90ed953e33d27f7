// Package query turns the text of a statement into a syntax tree.
//
// A hand-written lexer makes tokens and pairs their brackets. participle parses clauses and patterns from the rules
// in grammar_*.go. Expressions (expr_*.go) are parsed by precedence climbing, which re-enters participle
// for the patterns and subqueries inside them. Nothing is ever parsed twice: where one token cannot decide, as
// between (a)-[r]->(b) and (a)-1, the paired brackets let the parser look past a group in one step.
//
// errors.go words the syntax errors, dialects.go adds hints for other languages' habits, and script.go
// cuts a script into statements.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package query

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query/ast"
)

// The limits on one statement. Together they bound the memory that parsing takes and the depth of the tree.
const (
	MaxStatementBytes = 16 << 20
	MaxTokens         = 1_000_000
	// MaxNesting bounds brackets, CASE, NOT and signs inside one another.
	MaxNesting = 200
	// MaxOperators bounds the operators applied one after another, as in a + b + c.
	MaxOperators = 5000
)

// parser holds a grammar and the state of the one statement that it is parsing.
// Its methods report an error by a panic with a *diag.Error, which Parse recovers.
type parser struct {
	queries  *participle.Parser[queryRule]
	patterns *participle.Parser[patternRule]
	matches  *participle.Parser[matchRule]
	state
}

type state struct {
	source    string
	tokens    []token
	cursor    *lexer.PeekingLexer // participle's place in tokens
	nesting   int                 // operands being parsed
	height    int                 // of the tallest expression finished inside the current one
	resultBar int                 // the index of a | that belongs to the comprehension being parsed
}

// idleParsers keeps grammars between statements, since building one costs as much as fifty parses.
var idleParsers = make(chan *parser, 16)

// Parse parses one statement, which may end in a semicolon. Its errors are *diag.Error, with a position.
func Parse(text string) (*ast.Statement, error) { return parse(text, (*parser).statement) }

// ParseExpression parses a text that is one expression.
func ParseExpression(text string) (ast.Expr, error) {
	return parse(text, func(p *parser) ast.Expr {
		parsed := p.expression()
		if p.peek(0).Kind != end {
			panic(p.expected("an operator or the end of the expression"))
		}
		return parsed
	})
}

func parse[Tree any](text string, rule func(*parser) Tree) (tree Tree, err error) {
	var p *parser
	select {
	case p = <-idleParsers:
	default:
		p = newParser()
	}
	defer func() {
		p.state = state{}
		select {
		case idleParsers <- p:
		default:
		}
		if stopped := recover(); stopped != nil {
			failure, ok := stopped.(*diag.Error)
			if !ok {
				panic(stopped)
			}
			err = failure
		}
	}()
	p.load(text)
	return rule(p), nil
}

func newParser() *parser {
	p := &parser{}
	p.queries = grammar[queryRule](
		byHand(p, p.expression), byHand(p, p.properties), byHand(p, p.length), byHand(p, p.nodeLabels),
		byHand(p, p.relTypes), byHand(p, p.group), byHand(p, p.quantifier), byHand(p, p.selector),
		byHand(p, p.loadSource), byHand(p, p.inTransactions),
		byHand(p, p.target))
	p.patterns, p.matches = production[patternRule](p), production[matchRule](p)
	return p
}

func grammar[Rule any](options ...participle.Option) *participle.Parser[Rule] {
	return participle.MustBuild[Rule](append(options,
		participle.Lexer(tokenTypes{}), participle.CaseInsensitive("Name"), participle.UseLookahead(0))...)
}

func production[Rule any](p *parser) *participle.Parser[Rule] {
	rule, err := participle.ParserForProduction[Rule](p.queries)
	if err != nil {
		panic(err)
	}
	return rule
}

// byHand lets participle call a hand-written rule, which gives nil if it does not match.
func byHand[Result comparable](p *parser, rule func() Result) participle.Option {
	return participle.ParseTypeWith(func(cursor *lexer.PeekingLexer) (Result, error) {
		outer := p.cursor
		p.cursor = cursor // participle gives each branch its own copy
		parsed := rule()
		p.cursor = outer
		var none Result
		if parsed == none {
			return none, participle.NextMatch
		}
		return parsed, nil
	})
}

// parseRule runs one of participle's rules from the cursor.
func parseRule[Rule any](p *parser, rule *participle.Parser[Rule], wanted string) *Rule {
	parsed, err := rule.ParseFromLexer(p.cursor, participle.AllowTrailing(true))
	if err != nil {
		panic(p.translate(err, wanted))
	}
	return parsed
}

func (p *parser) statement() *ast.Statement {
	statement := &ast.Statement{Source: p.source}
	p.skipBatchingPrefix()
	if p.accept("EXPLAIN") {
		statement.Mode = ast.Explain
	} else if p.accept("PROFILE") {
		statement.Mode = ast.Profile
	}
	if statement.Mode == ast.Run {
		statement.Body = p.command()
	}
	follows := "the end of the statement"
	if statement.Body == nil {
		statement.Body = p.query(parseRule(p, p.queries, aClause))
		follows = "another clause or " + follows
	}
	if p.accept(";") && p.peek(0).Kind != end {
		panic(p.errorAt(p.peek(0).Offset, unexpectedSyntax, "expected one statement, but found a second").
			WithHint("run them one at a time"))
	}
	if p.peek(0).Kind != end {
		panic(p.expected(follows))
	}
	return statement
}
