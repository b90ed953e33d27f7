package query

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/query/ast"
)

type queryRule struct {
	Clauses []*clauseRule `parser:"@@+"`
	Unions  []*unionRule  `parser:"@@*"`
}

type unionRule struct {
	All     bool          `parser:"'UNION' ( @'ALL' | 'DISTINCT' )?"`
	Clauses []*clauseRule `parser:"@@+"`
}

// clauseRule has one field set. Each alternative starts with its keyword, so that trying it costs little.
type clauseRule struct {
	Pos      lexer.Position
	Match    *matchRule      `parser:"  'MATCH' @@"`
	Return   *projectionRule `parser:"| 'RETURN' @@"`
	With     *projectionRule `parser:"| 'WITH' @@"`
	Where    ast.Expr        `parser:"  ( 'WHERE' @@ )?"`
	Create   []*patternRule  `parser:"| 'CREATE' @@ ( ',' @@ )*"`
	Unwind   ast.Expr        `parser:"| 'UNWIND' @@"`
	Unwound  lexer.Token     `parser:"  'AS' @Name"`
	Call     *callRule       `parser:"| 'CALL' ( @@"`
	Inner    *innerRule      `parser:"  | @@ )"`
	Optional *matchRule      `parser:"| 'OPTIONAL' ( 'MATCH' @@"`
	Attempt  *innerRule      `parser:"  | 'CALL' @@ )"`
	Order    *orderRule      `parser:"| (?= 'ORDER' | 'SKIP' | 'OFFSET' | 'LIMIT') @@"`
	Merge    *mergeRule      `parser:"| 'MERGE' @@"`
	Set      []*setRule      `parser:"| 'SET' @@ ( ',' @@ )*"`
	Remove   []operand       `parser:"| 'REMOVE' @@ ( ',' @@ )*"`
	Detach   bool            `parser:"| ( 'DELETE' | @'DETACH' 'DELETE' )"`
	Delete   []ast.Expr      `parser:"  @@ ( ',' @@ )*"`
	Foreach  *foreachRule    `parser:"| 'FOREACH' '(' @@ ')'"`
	Load     loadSource      `parser:"| 'LOAD' @@"`
}

type matchRule struct {
	Patterns []*patternRule `parser:"@@ ( ',' @@ )*"`
	Where    ast.Expr       `parser:"( 'WHERE' @@ )?"`
}

type projectionRule struct {
	Distinct bool        `parser:"@'DISTINCT'?"`
	Star     bool        `parser:"( @'*'"`
	Items    []*itemRule `parser:"| @@ ) ( ',' @@ )*"`
	Order    orderRule   `parser:"@@"`
}

// orderRule ends WITH or RETURN. Alone, it follows an implied WITH *.
type orderRule struct {
	OrderBy []*sortRule `parser:"( 'ORDER' 'BY' @@ ( ',' @@ )* )?"`
	Skip    ast.Expr    `parser:"( ( 'SKIP' | 'OFFSET' ) @@ )?"`
	Limit   ast.Expr    `parser:"( 'LIMIT' @@ )?"`
}

type itemRule struct {
	Tokens []lexer.Token
	Expr   ast.Expr    `parser:"@@"`
	Alias  lexer.Token `parser:"( 'AS' @Name )?"`
}

type sortRule struct {
	Expr       ast.Expr `parser:"@@"`
	Descending bool     `parser:"( @'DESC' | @'DESCENDING' | 'ASC' | 'ASCENDING' )?"`
}

type mergeRule struct {
	Pattern *patternRule  `parser:"@@"`
	Actions []*actionRule `parser:"( 'ON' @@ )*"`
}

type actionRule struct {
	OnCreate bool       `parser:"( @'CREATE' | 'MATCH' )"`
	Items    []*setRule `parser:"'SET' @@ ( ',' @@ )*"`
}

// operand is an expression with no binary operator, so that it stops before the = of SET.
type operand interface{ ast.Expr }

type setRule struct {
	Target   operand  `parser:"@@"`
	Operator string   `parser:"( @( '=' | '+=' )"`
	Value    ast.Expr `parser:"  @@ )?"`
}

type foreachRule struct {
	Variable lexer.Token   `parser:"@Name"`
	List     ast.Expr      `parser:"'IN' @@"`
	Clauses  []*clauseRule `parser:"'|' @@+"`
}

type callRule struct {
	Name     []string     `parser:"@Name ( '.' @Name )*"`
	Explicit bool         `parser:"( @'('"`
	Args     []ast.Expr   `parser:"  ( ')' | @@ ( ',' @@ )* ')' ) )?"`
	YieldAll bool         `parser:"( 'YIELD' ( @'*'"`
	Yields   []*yieldRule `parser:"  | @@ ( ',' @@ )* )"`
	Where    ast.Expr     `parser:"  ( 'WHERE' @@ )? )?"`
}

// innerRule is the subquery of a CALL.
type innerRule struct {
	Scoped  bool           `parser:"( @'('"`
	All     bool           `parser:"  ( @'*'"`
	Imports []*importRule  `parser:"  | @@ ( ',' @@ )* )? ')' )?"`
	Query   *queryRule     `parser:"'{' @@ '}'"`
	Batches inTransactions `parser:"@@?"`
}

type importRule struct {
	Name lexer.Token `parser:"@Name"`
}

type yieldRule struct {
	Column lexer.Token `parser:"@Name"`
	Alias  lexer.Token `parser:"( 'AS' @Name )?"`
}

func convert[From, To any](rules []From, one func(From) To) []To {
	if len(rules) == 0 {
		return nil
	}
	converted := make([]To, len(rules))
	for i, rule := range rules {
		converted[i] = one(rule)
	}
	return converted
}

func (p *parser) query(rule *queryRule) *ast.Query {
	parts := []*ast.Part{p.part(&unionRule{Clauses: rule.Clauses})}
	return &ast.Query{Offset: parts[0].Offset, Parts: append(parts, convert(rule.Unions, p.part)...)}
}

func (p *parser) part(rule *unionRule) *ast.Part {
	for i, clause := range rule.Clauses[1:] {
		if clause.Order != nil && rule.Clauses[i].Return != nil {
			panic(p.errorAt(clause.Pos.Offset, unexpectedSyntax, "after RETURN, the order is ORDER BY, then SKIP, then LIMIT"))
		}
	}
	return &ast.Part{Offset: ast.Offset(rule.Clauses[0].Pos.Offset), All: rule.All, Clauses: convert(rule.Clauses, p.clause)}
}

func (p *parser) clause(rule *clauseRule) ast.Clause {
	switch at := ast.Offset(rule.Pos.Offset); {
	case rule.Match != nil:
		return p.match(at, false, rule.Match)
	case rule.Optional != nil:
		return p.match(at, true, rule.Optional)
	case rule.Return != nil:
		return p.projection(&ast.Projection{Offset: at, Return: true}, rule.Return)
	case rule.With != nil:
		return p.projection(&ast.Projection{Offset: at, Where: rule.Where}, rule.With)
	case rule.Order != nil:
		return p.projection(&ast.Projection{Offset: at}, &projectionRule{Star: true, Order: *rule.Order})
	case rule.Create != nil:
		return &ast.Create{Offset: at, Patterns: convert(rule.Create, p.pattern)}
	case rule.Unwind != nil:
		return &ast.Unwind{Offset: at, List: rule.Unwind, Variable: p.declared(rule.Unwound)}
	case rule.Call != nil:
		return p.procedureCall(at, rule.Call)
	case rule.Inner != nil:
		return p.queryCall(at, false, rule.Inner)
	case rule.Attempt != nil:
		return p.queryCall(at, true, rule.Attempt)
	case rule.Merge != nil:
		return p.merge(at, rule.Merge)
	case rule.Set != nil:
		return &ast.Set{Offset: at, Items: convert(rule.Set, p.setItem)}
	case rule.Remove != nil:
		return &ast.Set{Offset: at, Items: convert(rule.Remove, p.removeItem)}
	case rule.Load != nil:
		load := rule.Load.(*ast.Load)
		load.Offset = at
		return load
	case rule.Delete != nil:
		return &ast.Delete{Offset: at, Detach: rule.Detach, Targets: rule.Delete}
	default:
		loop := rule.Foreach
		return &ast.Foreach{Offset: at, Variable: p.declared(loop.Variable), List: loop.List, Clauses: convert(loop.Clauses, p.clause)}
	}
}

func (p *parser) match(at ast.Offset, optional bool, rule *matchRule) *ast.Match {
	return &ast.Match{Offset: at, Optional: optional, Patterns: convert(rule.Patterns, p.pattern), Where: rule.Where}
}

func (p *parser) projection(clause *ast.Projection, rule *projectionRule) ast.Clause {
	clause.Distinct, clause.Star, clause.Skip, clause.Limit = rule.Distinct, rule.Star, rule.Order.Skip, rule.Order.Limit
	clause.Items = convert(rule.Items, p.item)
	clause.OrderBy = convert(rule.Order.OrderBy, func(key *sortRule) *ast.SortItem {
		return &ast.SortItem{Expr: key.Expr, Descending: key.Descending}
	})
	return clause
}

func (p *parser) item(rule *itemRule) *ast.Item {
	item, tokens := &ast.Item{Expr: rule.Expr, Alias: p.declared(rule.Alias)}, rule.Tokens
	if item.Alias != nil {
		tokens = tokens[:len(tokens)-2]
	}
	last := tokens[len(tokens)-1]
	item.Text = p.source[tokens[0].Pos.Offset : last.Pos.Offset+len(last.Value)]
	return item
}

func (p *parser) merge(at ast.Offset, rule *mergeRule) ast.Clause {
	merge := &ast.Merge{Offset: at, Pattern: p.pattern(rule.Pattern)}
	for _, action := range rule.Actions {
		items := convert(action.Items, p.setItem)
		if action.OnCreate {
			merge.OnCreate = append(merge.OnCreate, items...)
		} else {
			merge.OnMatch = append(merge.OnMatch, items...)
		}
	}
	return merge
}

func (p *parser) setItem(rule *setRule) *ast.SetItem {
	item := &ast.SetItem{Offset: ast.Offset(rule.Target.Pos()), Target: rule.Target, Value: rule.Value}
	property, isProperty := rule.Target.(*ast.Property)
	labels, isLabels := rule.Target.(*ast.HasLabels)
	_, isVariable := rule.Target.(*ast.Variable)
	index, isIndex := rule.Target.(*ast.Binary)
	computed, isComputed := rule.Target.(*computedLabels)
	switch {
	case isComputed && rule.Operator == "":
		item.Kind, item.Target, item.Value = ast.AddLabels, computed.Variable, computed.labels
	case isIndex && index.Op == ast.Index && rule.Operator == "=":
		item.Kind, item.Target, item.ComputedKey = ast.SetProperty, index.Left, index.Right
	case isProperty && rule.Operator == "=":
		item.Kind, item.Target, item.Key = ast.SetProperty, property.Subject, property.Key
	case isVariable && rule.Operator == "=":
		item.Kind = ast.ReplaceProperties
	case isVariable && rule.Operator == "+=":
		item.Kind = ast.MergeProperties
	case isLabels && rule.Operator == "":
		item.Kind, item.Target, item.Labels = ast.AddLabels, labels.Subject, labels.Labels
	default:
		panic(p.errorAt(item.Pos(), unexpectedSyntax, "expected n.key = value, n = map, n += map or n:Label after SET"))
	}
	return item
}

func (p *parser) removeItem(target operand) *ast.SetItem {
	switch target := target.(type) {
	case *ast.Property:
		return &ast.SetItem{Offset: target.Offset, Kind: ast.RemoveProperty, Target: target.Subject, Key: target.Key}
	case *ast.Binary:
		if target.Op == ast.Index {
			return &ast.SetItem{Offset: target.Offset, Kind: ast.RemoveProperty, Target: target.Left, ComputedKey: target.Right}
		}
	case *computedLabels:
		return &ast.SetItem{Offset: target.Offset, Kind: ast.RemoveLabels, Target: target.Variable, Value: target.labels}
	case *ast.HasLabels:
		return &ast.SetItem{Offset: target.Offset, Kind: ast.RemoveLabels, Target: target.Subject, Labels: target.Labels}
	}
	panic(p.errorAt(target.Pos(), unexpectedSyntax, "expected n.key or n:Label after REMOVE"))
}

func (p *parser) procedureCall(at ast.Offset, rule *callRule) ast.Clause {
	return &ast.Call{
		Offset: at, Name: strings.Join(convert(rule.Name, unquote), "."), Args: rule.Args, Implicit: !rule.Explicit,
		YieldAll: rule.YieldAll, Yields: convert(rule.Yields, p.yield), Where: rule.Where,
	}
}

func (p *parser) queryCall(at ast.Offset, optional bool, rule *innerRule) ast.Clause {
	imports := convert(rule.Imports, func(i *importRule) *ast.Variable { return p.declared(i.Name) })
	call := &ast.CallQuery{Offset: at, Optional: optional, Scoped: rule.Scoped, ImportAll: rule.All, Imports: imports, Query: p.query(rule.Query)}
	call.Batches, _ = rule.Batches.(*ast.InTransactions)
	return call
}

func (p *parser) yield(rule *yieldRule) *ast.Yield {
	yield := &ast.Yield{Offset: ast.Offset(rule.Column.Pos.Offset), Column: unquote(rule.Column.Value), Variable: p.declared(rule.Alias)}
	if yield.Variable == nil {
		yield.Variable = p.declared(rule.Column)
	}
	return yield
}
