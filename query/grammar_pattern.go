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
	Selector selector    `parser:"@@?"`
	Parts    []*partRule `parser:"( @@+"`
	Shortest string      `parser:"| @('shortestPath' | 'allShortestPaths')"`
	Searched []*partRule `parser:"  '(' @@+ ')' )"`
}

type partRule struct {
	Group group      `parser:"  @@"`
	Chain *chainRule `parser:"| @@"`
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
	Types      relTypes    `parser:"  @@?"`
	Length     length      `parser:"  @@?"`
	Properties properties  `parser:"  @@?"`
	Where      ast.Expr    `parser:"  ( 'WHERE' @@ )? ']' )?"`
	Right      bool        `parser:"'-' @'>'?"`
	Quantifier quantifier  `parser:"@@?"`
	Node       *nodeRule   `parser:"@@"`
}

// The hand-written rules of a pattern, which give nil if what they parse is absent.
type (
	properties interface{ ast.Expr }
	nodeLabels interface{ ast.Expr }
	relTypes   interface{ ast.Expr }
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

func (p *parser) relTypes() relTypes {
	at := p.offset()
	if !p.accept(":") {
		return nil
	}
	siblings := p.height
	p.height = 0
	test := labelParser{p, at, &ast.Variable{Offset: at, Name: ast.Itself}}.disjunction()
	p.height = max(p.height, siblings)
	return test
}

// alternatives returns the types of a test such as :A|B, or nil if it asks for more than one of some types.
func alternatives(test ast.Expr) []string {
	switch test := test.(type) {
	case *ast.HasLabels:
		if len(test.Labels) == 1 {
			return test.Labels
		}
	case *ast.Binary:
		left, right := alternatives(test.Left), alternatives(test.Right)
		if test.Op == ast.Or && left != nil && right != nil {
			return append(left, right...)
		}
	}
	return nil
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
	if t.Kind != Number && t.Kind != Parameter && !t.is("-") {
		return ast.Unbounded, false
	}
	count, whole := p.wholeNumber()
	if !whole {
		panic(p.errorAt(t.Offset, badRelationship, "the length of a relationship must be written as a whole number, 0 or more"))
	}
	return count, true
}

// wholeNumber reads a count in a pattern. No graph can tell a larger one from the largest that it gives.
func (p *parser) wholeNumber() (count int, whole bool) {
	if p.peek(0).Kind != Number {
		return 0, false
	}
	number := p.number("", p.next().Token)
	if number.Kind() != value.KindInt {
		return 0, false
	}
	return int(min(number.Int(), math.MaxInt32)), true
}

func (p *parser) embeddedPattern() *ast.Pattern { return p.pattern(parseRule(p, p.patterns, aPattern)) }

func (p *parser) pattern(rule *patternRule) *ast.Pattern {
	pattern := &ast.Pattern{Offset: ast.Offset(rule.Pos.Offset)}
	if variable := p.declared(rule.Variable); variable != nil {
		pattern.Variables = []*ast.Variable{variable}
	}
	pattern.Shortest, _ = rule.Selector.(ast.Shortest)
	if rule.Shortest == "" {
		p.join(pattern, rule.Parts)
		return pattern
	}
	if rule.Selector != nil {
		panic(p.errorAt(pattern.Pos(), unexpectedSyntax, "%s() cannot follow SHORTEST, ANY or ALL", rule.Shortest))
	}
	pattern.Shortest = ast.Shortest{Count: 1, Groups: !strings.EqualFold(rule.Shortest, "shortestPath"), Function: true}
	p.join(pattern, rule.Searched)
	return pattern
}

func (p *parser) chain(pattern *ast.Pattern, rule *chainRule) {
	pattern.Nodes = append(pattern.Nodes, p.node(rule.First))
	for _, rel := range rule.Rels {
		pattern.Rels = append(pattern.Rels, p.rel(rel))
		pattern.Nodes = append(pattern.Nodes, p.node(rel.Node))
	}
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
		Types: alternatives(rule.Types), Properties: rule.Properties, Where: rule.Where,
	}
	if rel.Types == nil {
		rel.TypeTest = rule.Types
	}
	rel.Length, _ = rule.Length.(*ast.Length)
	if rule.Right && !rule.Left {
		rel.Direction = ast.Right
	} else if rule.Left && !rule.Right {
		rel.Direction = ast.Left
	}
	if times, ok := rule.Quantifier.(*ast.Length); ok {
		return quantified(rel, times)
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
	bracketed := skip("[")
	return opens && skip("-") && (skip(">") || p.looksLikeNode(ahead) || bracketed && startsQuantifier(p.peek(ahead)) && p.quantifiesNode(ahead))
}

// quantifiesNode reports whether a node follows the quantifier that lies so many tokens ahead.
func (p *parser) quantifiesNode(ahead int) bool {
	return p.looksLikeNode(ahead + max(int(p.peek(ahead).length), 1))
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
