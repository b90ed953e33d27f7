package query

import (
	"math"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

type patternRule struct {
	Pos      lexer.Position
	Variable lexer.Token `parser:"( (?= Name '=') @Name '=' )?"`
	Chain    *chainRule  `parser:"( @@"`
	Shortest string      `parser:"| @('shortestPath' | 'allShortestPaths')"`
	Searched *chainRule  `parser:"  '(' @@ ')' )"`
}

type chainRule struct {
	First *nodeRule  `parser:"@@"`
	Rels  []*relRule `parser:"@@*"`
}

type nodeRule struct {
	Pos        lexer.Position
	Variable   lexer.Token `parser:"'(' ( (?! 'WHERE') @Name )?"`
	Labels     nodeLabels  `parser:"@@?"`
	Properties properties  `parser:"@@?"`
	Where      ast.Expr    `parser:"( 'WHERE' @@ )? ')'"`
}

// relRule is a relationship and the node after it.
type relRule struct {
	Pos        lexer.Position
	Left       bool        `parser:"( '-' | @'<' '-' )"`
	Variable   lexer.Token `parser:"( '[' ( (?! 'WHERE') @Name )?"`
	Types      []string    `parser:"  ( ':' @Name ( '|' ':'? @Name )* )?"`
	Length     length      `parser:"  @@?"`
	Properties properties  `parser:"  @@?"`
	Where      ast.Expr    `parser:"  ( 'WHERE' @@ )? ']' )?"`
	Right      bool        `parser:"'-' @'>'?"`
	Node       *nodeRule   `parser:"@@"`
}

// The hand-written rules of a pattern, which give nil if what they parse is absent.
type (
	properties interface{ ast.Expr }
	nodeLabels interface{ ast.Expr }
	length     any // *ast.Length
)

func (p *parser) properties() properties {
	if p.peek(0).is("{") || p.peek(0).Kind == Parameter {
		return p.atom()
	}
	return nil
}

func (p *parser) nodeLabels() nodeLabels {
	if !p.peek(0).is(":") {
		return nil
	}
	siblings := p.height
	p.height = 0
	test := p.labelTest(p.offset(), &ast.Variable{Offset: p.offset(), Name: ast.Itself})
	p.height = max(p.height, siblings)
	return test
}

const badRelationship = "InvalidRelationshipPattern"

func (p *parser) length() length {
	if p.peek(0).is("..") || p.peek(0).Kind == Number {
		panic(p.errorAt(p.peek(0).Offset, badRelationship, "the length of a relationship starts with *, as in *1..3"))
	}
	if !p.accept("*") {
		return nil
	}
	bounds := &ast.Length{Min: 1, Max: ast.Unbounded}
	if hops, given := p.hops(); given {
		bounds.Min, bounds.Max = hops, hops
	}
	if p.accept("..") {
		bounds.Max, _ = p.hops()
	}
	return bounds
}

func (p *parser) hops() (count int, given bool) {
	t := p.peek(0)
	if t.Kind == Number {
		if hops := p.number("", p.next().Token); hops.Kind() == value.KindInt {
			return int(min(hops.Int(), math.MaxInt32)), true
		}
	} else if t.Kind != Parameter && !t.is("-") {
		return ast.Unbounded, false
	}
	panic(p.errorAt(t.Offset, badRelationship, "the length of a relationship must be written as a whole number, 0 or more"))
}

func (p *parser) embeddedPattern() *ast.Pattern { return p.pattern(parseRule(p, p.patterns, aPattern)) }

func (p *parser) pattern(rule *patternRule) *ast.Pattern {
	pattern := &ast.Pattern{Offset: ast.Offset(rule.Pos.Offset), Variable: p.declared(rule.Variable)}
	chain := rule.Chain
	if chain == nil {
		chain, pattern.Shortest = rule.Searched, ast.AllShortest
		if strings.EqualFold(rule.Shortest, "shortestPath") {
			pattern.Shortest = ast.OneShortest
		}
	}
	pattern.Nodes = append(pattern.Nodes, p.node(chain.First))
	for _, rel := range chain.Rels {
		pattern.Rels = append(pattern.Rels, p.rel(rel))
		pattern.Nodes = append(pattern.Nodes, p.node(rel.Node))
	}
	return pattern
}

func (p *parser) node(rule *nodeRule) *ast.NodePattern {
	node := &ast.NodePattern{
		Offset: ast.Offset(rule.Pos.Offset), Variable: p.declared(rule.Variable), Properties: rule.Properties, Where: rule.Where,
	}
	if plain, ok := rule.Labels.(*ast.HasLabels); ok {
		node.Labels = plain.Labels
	} else {
		node.LabelTest = rule.Labels
	}
	return node
}

func (p *parser) rel(rule *relRule) *ast.RelPattern {
	rel := &ast.RelPattern{
		Offset: ast.Offset(rule.Pos.Offset), Variable: p.declared(rule.Variable),
		Types: p.labels(rule.Pos.Offset, convert(rule.Types, unquote)), Properties: rule.Properties, Where: rule.Where,
	}
	rel.Length, _ = rule.Length.(*ast.Length)
	if rule.Right && !rule.Left {
		rel.Direction = ast.Right
	} else if rule.Left && !rule.Right {
		rel.Direction = ast.Left
	}
	return rel
}

// declared returns the variable that a rule captured, or nil if it captured none.
func (p *parser) declared(name lexer.Token) *ast.Variable {
	if name.Value == "" {
		return nil
	}
	return p.variableAt(ast.Offset(name.Pos.Offset), unquote(name.Value))
}

// startsPattern tells a pattern from an expression at the cursor: it is a node, a relationship and another node.
func (p *parser) startsPattern() bool {
	if t := p.peek(0); t.is("shortestPath") || t.is("allShortestPaths") {
		return p.peek(1).is("(")
	}
	if !p.looksLikeNode(0) {
		return false
	}
	ahead := int(p.peek(0).length)
	skip := func(symbol string) bool {
		t := p.peek(ahead)
		if t.is(symbol) {
			ahead += max(int(t.length), 1)
		}
		return t.is(symbol)
	}
	skip("<")
	opens := skip("-")
	skip("[")
	return opens && skip("-") && (skip(">") || p.looksLikeNode(ahead))
}

func (p *parser) looksLikeNode(ahead int) bool {
	if !p.peek(ahead).is("(") {
		return false
	}
	ahead++
	if p.peek(ahead).isName() {
		ahead++
	}
	t := p.peek(ahead)
	return t.is(")") || t.is(":") || t.is("{") || t.is("WHERE") || t.Kind == Parameter
}
