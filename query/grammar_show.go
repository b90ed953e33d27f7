package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// listing is the procedure behind one form of SHOW. Its extra columns are given only by YIELD.
type listing struct {
	procedure      string
	columns, extra []string
}

var (
	indexListing = listing{
		"db.showIndexes", []string{"name", "type", "entityType", "labelsOrTypes", "properties", "owningConstraint", "entries"},
		[]string{"state", "populationPercent", "createStatement"},
	}
	constraintListing = listing{
		"db.showConstraints", []string{"name", "type", "entityType", "labelsOrTypes", "properties"},
		[]string{"ownedIndex", "createStatement"},
	}
	listings = map[string]listing{"INDEX": indexListing, "INDEXES": indexListing, "CONSTRAINT": constraintListing, "CONSTRAINTS": constraintListing}
)

// show parses SHOW INDEXES or SHOW CONSTRAINTS as a query that calls a procedure, or returns nil.
func (p *parser) show() ast.Body {
	const mostKindWords = 3 // as in SHOW NODE PROPERTY EXISTENCE CONSTRAINTS
	at := p.offset()
	for kindWords := 0; kindWords <= mostKindWords && p.peek(0).is("SHOW"); kindWords++ {
		shown, found := listings[strings.ToUpper(p.peek(kindWords+1).Text)]
		if !found {
			continue
		}
		p.next()
		call := &ast.Call{Offset: at, Name: shown.procedure, Where: p.shownKind(kindWords)}
		p.next()
		for _, column := range slices.Concat(shown.columns, shown.extra) {
			call.Yields = append(call.Yields, &ast.Yield{Offset: at, Column: column, Variable: &ast.Variable{Offset: at, Name: column}})
		}
		with := p.shownRows(at, shown)
		part := &ast.Part{Offset: at, Clauses: []ast.Clause{call, with, p.shownResult(with, shown)}}
		return &ast.Query{Offset: at, Parts: []*ast.Part{part}}
	}
	return nil
}

// shownKind parses the words that pick a kind of index or constraint, and returns their condition or nil.
func (p *parser) shownKind(words int) (condition ast.Expr) {
	for range words {
		at := p.offset()
		hasEntityType := func(name string) ast.Expr {
			column, wanted := &ast.Variable{Offset: at, Name: "entityType"}, &ast.Literal{Offset: at, Value: value.String(name)}
			return &ast.Binary{Offset: at, Op: ast.Equal, Left: column, Right: wanted}
		}
		switch strings.ToUpper(p.peek(0).Text) {
		case "ALL", "RANGE", "BTREE", "PROPERTY", "UNIQUE", "UNIQUENESS":
		case "NODE":
			condition = hasEntityType("NODE")
		case "REL", "RELATIONSHIP":
			condition = hasEntityType("RELATIONSHIP")
		case "TEXT", "FULLTEXT", "POINT", "VECTOR", "LOOKUP", "KEY", "EXIST", "EXISTENCE", "TYPE": // there are none of these
			condition = &ast.Literal{Offset: at, Value: value.Bool(false)}
		default:
			panic(p.expected("INDEXES or CONSTRAINTS"))
		}
		p.next()
	}
	return condition
}

// shownRows parses the YIELD and WHERE of a SHOW, which act as a WITH.
func (p *parser) shownRows(at ast.Offset, shown listing) *ast.Projection {
	with, all := &ast.Projection{Offset: at, Star: true}, slices.Concat(shown.columns, shown.extra)
	if p.accept("YIELD") {
		p.projection(with, parseRule(p, production[projectionRule](p), ruleWords[`"*"`]))
		if with.Star {
			with.Star, with.Items = false, append(columnItems(at, all), with.Items...)
		}
	}
	for _, item := range with.Items {
		if column, isName := item.Expr.(*ast.Variable); !isName || !slices.Contains(all, column.Name) {
			panic(p.errorAt(item.Expr.Pos(), "UndefinedVariable", "there is no column named %s", item.Text).
				WithHint("the columns are %s", strings.Join(all, ", ")))
		}
	}
	if p.accept("WHERE") {
		with.Where = p.expression()
	}
	return with
}

// shownResult parses the RETURN of a SHOW, or makes one of the columns that were yielded.
func (p *parser) shownResult(with *ast.Projection, shown listing) ast.Clause {
	result := &ast.Projection{Offset: p.offset(), Return: true}
	if p.accept("RETURN") {
		return p.projection(result, parseRule(p, production[projectionRule](p), "an expression"))
	}
	names := shown.columns
	if !with.Star {
		names = convert(with.Items, func(item *ast.Item) string { return cmp.Or(item.Alias, item.Expr.(*ast.Variable)).Name })
	}
	result.Items = columnItems(with.Offset, names)
	return result
}

func columnItems(at ast.Offset, names []string) []*ast.Item {
	return convert(names, func(name string) *ast.Item { return &ast.Item{Expr: &ast.Variable{Offset: at, Name: name}, Text: name} })
}
