package query

import (
	"strings"

	"github.com/cgdb/cgdb/internal/neo4j"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// atom parses an expression that has no operator outside its brackets.
func (p *parser) atom() ast.Expr {
	at := p.offset()
	switch t := p.peek(0); {
	case t.Kind == Number:
		return &ast.Literal{Offset: at, Value: p.number("", p.next().Token)}
	case t.Kind == String:
		return &ast.Literal{Offset: at, Value: value.String(p.text(p.next().Token))}
	case t.Kind == Parameter:
		return &ast.Parameter{Offset: at, Name: unquote(p.next().Text[1:])}
	case p.startsPattern():
		return &ast.PatternExpr{Offset: at, Pattern: p.embeddedPattern()}
	case t.isVariable():
		return p.named()
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		return inner
	case t.is("["):
		return p.bracketed()
	case p.accept("{"):
		return p.mapLiteral(at)
	case p.accept("NULL"):
		return &ast.Literal{Offset: at}
	case p.accept("TRUE"), p.accept("FALSE"):
		return &ast.Literal{Offset: at, Value: value.Bool(t.is("TRUE"))}
	case p.accept("CASE"):
		return p.conditional(at)
	}
	err := p.expected("an expression")
	if t, next := p.peek(0), p.peek(1); t.Kind == Keyword && (next.Kind == end || next.Kind == Keyword || next.is(".") || next.is(",") || next.is(")")) {
		err = err.WithHint("%s is a reserved word; for a variable, write `%s`", strings.ToUpper(t.Text), t.Text)
	}
	panic(err)
}

// commas parses items, perhaps none, up to and past the closing bracket.
func (p *parser) commas(closing string, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(","); {
		item()
	}
	p.expect(closing, ",")
}

func (p *parser) expressions(closing string) (items []ast.Expr) {
	p.commas(closing, func() { items = append(items, p.expression()) })
	return items
}

// optional parses the expression after a word or symbol, if that comes next.
func (p *parser) optional(before string) ast.Expr {
	if p.accept(before) {
		return p.expression()
	}
	return nil
}

// after parses the expression after a word or symbol that must come next.
func (p *parser) after(before string) ast.Expr {
	p.expect(before)
	return p.expression()
}

func (p *parser) variable() *ast.Variable {
	at := p.offset()
	return p.variableAt(at, p.name())
}

func (p *parser) variableAt(at ast.Offset, name string) *ast.Variable {
	if name == "" {
		panic(p.errorAt(at.Pos(), unexpectedSyntax, "a variable's name cannot be empty"))
	}
	return &ast.Variable{Offset: at, Name: name}
}

// bracketed parses a list or a comprehension.
func (p *parser) bracketed() ast.Expr {
	at := p.offset()
	group := p.next()
	var parsed ast.Expr
	switch first, second := p.peek(0), p.peek(1); {
	case group.hasComma:
		return &ast.List{Offset: at, Items: p.expressions("]")}
	case first.isVariable() && second.is("IN"):
		parsed = &ast.Comprehension{Offset: at, Variable: p.variable(), List: p.after("IN"), Where: p.whereBeforeBar(group), Result: p.optional("|")}
	case group.lastBar > 0 && (first.is("(") || p.startsPattern() || second.is("=")):
		parsed = &ast.PatternComprehension{Offset: at, Pattern: p.embeddedPattern(), Where: p.whereBeforeBar(group), Result: p.after("|")}
	default:
		return &ast.List{Offset: at, Items: p.expressions("]")}
	}
	p.expect("]")
	return parsed
}

// whereBeforeBar parses a comprehension's condition. The last | in its brackets starts the result, even after a label.
func (p *parser) whereBeforeBar(brackets token) ast.Expr {
	outer := p.resultBar
	p.resultBar = int(brackets.lastBar)
	condition := p.optional("WHERE")
	p.resultBar = outer
	return condition
}

func (p *parser) mapLiteral(at ast.Offset) ast.Expr {
	literal := &ast.Map{Offset: at}
	p.commas("}", func() { literal.Entries = append(literal.Entries, p.entry()) })
	return literal
}

func (p *parser) entry() *ast.Entry {
	key := p.name()
	if p.peek(0).is("}") && p.peek(-2).is("{") {
		panic(p.expected(`":"`).WithHint("a parameter is written $%s", Quote(key)))
	}
	return &ast.Entry{Key: key, Value: p.after(":")}
}

func (p *parser) mapProjection(subject *ast.Variable) ast.Expr {
	projection := &ast.MapProjection{Offset: subject.Offset, Subject: subject}
	p.commas("}", func() {
		var entry *ast.Entry
		switch at := p.offset(); {
		case p.accept("."):
			if p.accept("*") {
				projection.All = true
				return
			}
			key := p.name()
			entry = &ast.Entry{Key: key, Value: &ast.Property{Offset: at, Subject: new(*subject), Key: key}}
		case p.peek(1).is(":"):
			entry = p.entry()
		default:
			variable := p.variable()
			entry = &ast.Entry{Key: variable.Name, Value: variable}
		}
		projection.Entries = append(projection.Entries, entry)
	})
	return projection
}

func (p *parser) conditional(at ast.Offset) ast.Expr {
	conditional := &ast.Case{Offset: at}
	if !p.peek(0).is("WHEN") {
		conditional.Subject = p.expression()
	}
	for len(conditional.Branches) == 0 || p.peek(0).is("WHEN") {
		when := p.after("WHEN")
		if p.peek(0).is(",") {
			panic(p.expected(`"THEN"`).WithHint(wholeConditions))
		}
		conditional.Branches = append(conditional.Branches, &ast.Branch{When: when, Then: p.after("THEN")})
	}
	conditional.Else = p.optional("ELSE")
	p.expect("END")
	return conditional
}

// named parses whatever starts with a name: a variable, a map projection, a subquery or a call.
func (p *parser) named() ast.Expr {
	if first := p.peek(0); p.peek(1).is("{") && (first.is("EXISTS") || first.is("COUNT") || first.is("COLLECT")) {
		return p.subquery()
	}
	length := 1
	for p.peek(length).is(".") && p.peek(length+1).isName() {
		length += 2
	}
	if p.peek(length).is("(") {
		return p.call()
	}
	variable := p.variable()
	if p.accept("{") {
		return p.mapProjection(variable)
	}
	return variable
}

func (p *parser) subquery() ast.Expr {
	subquery := &ast.Subquery{Offset: p.offset(), Count: p.peek(0).is("COUNT"), Collect: p.peek(0).is("COLLECT")}
	p.next()
	p.expect("{")
	at := p.offset()
	if p.peek(0).is("(") || p.peek(1).is("=") || p.startsPattern() {
		subquery.Query = onlyClause(p.match(at, false, parseRule(p, p.matches, aPattern)))
	} else {
		subquery.Query = p.query(parseRule(p, p.queries, "a pattern or "+aClause))
	}
	p.expect("}")
	return subquery
}

func onlyClause(match *ast.Match) *ast.Query {
	return &ast.Query{Offset: match.Offset, Parts: []*ast.Part{{Offset: match.Offset, Clauses: []ast.Clause{match}}}}
}

// call parses a function call, or one of the forms that look like one.
func (p *parser) call() ast.Expr {
	at := p.offset()
	parts := []string{p.name()}
	for p.accept(".") {
		parts = append(parts, p.name())
	}
	name := strings.Join(parts, ".")
	p.expect("(")
	var parsed ast.Expr
	switch lower := strings.ToLower(name); {
	case lower == "count" && p.accept("*"):
		parsed = &ast.Function{Offset: at, Name: name, Star: true}
	case lower == "all", lower == "any", lower == "none", lower == "single":
		parsed = &ast.Quantifier{Offset: at, Quantity: ast.Quantity(lower), Variable: p.variable(), List: p.after("IN"), Where: p.after("WHERE")}
	case (lower == "filter" || lower == "extract") && p.peek(1).is("IN"):
		panic(p.errorAt(at.Pos(), "UnknownFunction", "there is no function named %s", name).WithHint("%s", neo4j.ForCall(name)))
	case lower == "reduce":
		reduce := &ast.Reduce{Offset: at, Accumulator: p.variable(), Initial: p.after("=")}
		p.expect(",")
		reduce.Variable, reduce.List, reduce.Step = p.variable(), p.after("IN"), p.after("|")
		parsed = reduce
	case lower == "exists" && p.startsPattern():
		parsed = &ast.Subquery{Offset: at, Query: onlyClause(&ast.Match{Offset: at, Patterns: []*ast.Pattern{p.embeddedPattern()}})}
	default:
		return &ast.Function{Offset: at, Name: name, Distinct: p.accept("DISTINCT"), Args: p.expressions(")")}
	}
	p.expect(")")
	return parsed
}
