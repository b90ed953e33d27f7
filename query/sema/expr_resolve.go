package sema

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// typed resolves an expression that must be able to have the wanted type.
func (r *resolver) typed(source ast.Expr, want value.Type) *Expr {
	return r.require(r.exprFor(source, want), want)
}

// exprFor resolves an expression, which may be a bare pattern if a condition is wanted.
func (r *resolver) exprFor(source ast.Expr, want value.Type) *Expr {
	if pattern, ok := source.(*ast.PatternExpr); ok && want == value.TypeBool {
		return r.patternPredicate(pattern)
	}
	return r.expr(source)
}

const wrongType = "expected %s, but this is %s"

func (r *resolver) require(e *Expr, want value.Type) *Expr {
	if e.Type&want == 0 {
		r.fail(e.Source, "InvalidArgumentType", wrongType, want, e.Type)
	}
	return e
}

// optional is typed for a part that stands for a constant when it is absent.
func (r *resolver) optional(source ast.Expr, want value.Type, at place, absent value.Value) *Expr {
	if source == nil {
		return constant(at, absent)
	}
	return r.typed(source, want)
}

func (r *resolver) exprs(sources []ast.Expr) []*Expr {
	resolved := make([]*Expr, len(sources))
	for i, source := range sources {
		resolved[i] = r.expr(source)
	}
	return resolved
}

func (r *resolver) expr(source ast.Expr) *Expr {
	switch s := source.(type) {
	case *ast.Literal:
		return constant(s, s.Value)
	case *ast.Parameter:
		return r.parameter(s)
	case *ast.Variable:
		return r.variable(s)
	case *ast.List:
		return r.list(s)
	case *ast.Map:
		return r.entries(s, s.Entries)
	case *ast.MapProjection:
		args := []*Expr{r.typed(s.Subject, value.TypeKeyed), r.entries(s, s.Entries)}
		return finish(Expr{Kind: MapProjection, Source: s, Args: args, AllKeys: s.All, Type: value.TypeMap})
	case *ast.Property:
		return r.property(s, r.expr(s.Subject))
	case *ast.Slice:
		list := r.typed(s.Subject, value.TypeList)
		from, to := r.optional(s.From, value.TypeAny, s, value.Int(0)), r.optional(s.To, value.TypeAny, s, value.Int(math.MaxInt64))
		return finish(Expr{Kind: Slice, Source: s, Args: []*Expr{list, from, to}, Type: value.TypeList, Items: list.Items})
	case *ast.HasLabels:
		return r.hasLabels(s, r.typed(s.Subject, value.TypeEntity))
	case *ast.Unary:
		return r.operator(Unary, s, s.Op, s.Operand)
	case *ast.Binary:
		return r.operator(Binary, s, s.Op, s.Left, s.Right)
	case *ast.Chain:
		return r.chain(s)
	case *ast.Function:
		return r.function(s)
	case *ast.Case:
		return r.choice(s)
	default:
		return r.scoped(source)
	}
}

func (r *resolver) list(s *ast.List) *Expr {
	e := Expr{Kind: List, Source: s, Args: r.exprs(s.Items), Type: value.TypeList}
	var constants []value.Value
	for _, item := range e.Args {
		e.Items |= item.Type
		if item.Kind == Constant {
			constants = append(constants, item.Value)
		}
	}
	if len(constants) == len(e.Args) {
		e.Kind, e.Value, e.Args = Constant, value.List(constants), nil
	}
	return finish(e)
}

func (r *resolver) entries(source ast.Expr, entries []*ast.Entry) *Expr {
	e := Expr{Kind: Map, Source: source, Type: value.TypeMap}
	for _, entry := range entries {
		e.Names, e.Args = append(e.Names, entry.Key), append(e.Args, r.expr(entry.Value))
	}
	return finish(e)
}

func (r *resolver) property(s *ast.Property, subject *Expr) *Expr {
	r.noteColumn(s, subject)
	if subject.Type&(value.TypeKeyed|value.TypeTemporal) == 0 {
		class := diag.Type
		if subject.Type == value.TypePath {
			class = diag.Syntax // as openCypher has it
		}
		r.raise(s, diag.New(class, "InvalidArgumentType", "a %s has no properties", subject.Type))
	}
	r.noteKey(subject, s.Key)
	r.mentionKey(s, subject, s.Key)
	return finish(Expr{Kind: Property, Source: s, Args: []*Expr{subject}, Name: s.Key})
}

func (r *resolver) hasLabels(s *ast.HasLabels, subject *Expr) *Expr {
	r.mentionLabels(s, subject, s.Labels)
	return finish(Expr{Kind: HasLabels, Source: s, Args: []*Expr{subject}, Names: s.Labels, Type: value.TypeBool})
}

func (r *resolver) operator(kind Kind, source ast.Expr, op ast.Op, operands ...ast.Expr) *Expr {
	e := Expr{Kind: kind, Source: source, Op: op}
	types := slices.Repeat([]value.Type{value.TypeAny}, len(operands))
	accepts, _ := r.catalog.Operator(op, types...)
	for i, operand := range operands {
		e.Args = append(e.Args, r.typed(operand, accepts[i]))
		types[i] = e.Args[i].Type
	}
	if op == ast.Index && e.Args[1].Value.Kind() == value.KindString {
		r.noteKey(e.Args[0], e.Args[1].Value.Text())
	}
	if kind == Binary {
		r.noteComparison(e.Args[0], op, e.Args[1])
	}
	_, e.Type = r.catalog.Operator(op, types...)
	return finish(e)
}

func (r *resolver) chain(s *ast.Chain) *Expr {
	args := r.exprs(s.Operands)
	if middle := args[1]; len(args) == 3 && (middle.isPlain() || middle.Kind == Function && middle.Name == "id" && middle.Args[0].isPlain()) {
		// As two comparisons, each can bound an index seek, or be tested as soon as its variables are bound.
		return impliedTest(r.impliedComparison(args[0], s.Ops[0], args[1]), ast.And, r.impliedComparison(args[1], s.Ops[1], args[2]))
	}
	e := Expr{Kind: Chain, Source: s, Args: args, Type: value.TypeBool}
	for _, op := range s.Ops {
		e.Names = append(e.Names, string(op))
	}
	return finish(e)
}

func (r *resolver) choice(s *ast.Case) *Expr {
	e, when := Expr{Kind: Case, Source: s}, value.TypeBool
	if s.Subject != nil {
		e.HasSubject, e.Args, when = true, []*Expr{r.expr(s.Subject)}, value.TypeAny
	}
	for _, branch := range s.Branches {
		condition, result := r.typed(branch.When, when), r.expr(branch.Then)
		e.Args, e.Type = append(e.Args, condition, result), e.Type|result.Type
	}
	otherwise := r.optional(s.Else, value.TypeAny, s, value.Null)
	e.Args, e.Type = append(e.Args, otherwise), e.Type|otherwise.Type
	return finish(e)
}

// aggregation tells whether an aggregate may stand at the place being resolved.
type aggregation uint8

const (
	aggregatesRefused aggregation = iota
	aggregatesAllowed
	insideAggregate
)

// withAggregation sets the rule for aggregates, and returns what puts the old one back.
func (r *resolver) withAggregation(rule aggregation) (restore func()) {
	old := r.aggregates
	r.aggregates = rule
	return func() { r.aggregates = old }
}

func (r *resolver) function(s *ast.Function) *Expr {
	if place := r.rowPlace(s); place != nil {
		return place
	}
	f, err := r.catalog.Function(s.Name)
	if err != nil {
		r.raise(s, err)
	}
	e := Expr{Kind: Function, Source: s, Name: f.Name, Distinct: s.Distinct, Type: f.Result, Volatile: f.Volatile, ReadsElement: f.ReadsElement}
	if f.Volatile {
		r.volatiles++
	}
	switch {
	case s.Star && f.Name != "count", s.Distinct && !f.Aggregate:
		r.fail(s, "UnexpectedSyntax", "%s() takes neither * nor DISTINCT", f.Name)
	case f.Aggregate && r.aggregates == insideAggregate:
		r.fail(s, "NestedAggregation", "an aggregate cannot be inside another")
	case f.Aggregate && r.aggregates == aggregatesRefused:
		r.raise(s, diag.New(diag.Syntax, "InvalidAggregation", "%s() is an aggregate, which cannot be used here", f.Name).
			WithHint("compute it as a column of WITH or RETURN"))
	case f.Aggregate:
		e.Kind = Aggregate
		defer r.withAggregation(insideAggregate)()
	}
	if !s.Star {
		e.Args = r.arguments(s, f, s.Args)
	}
	e.Items = itemsOf(&e)
	resolved := finish(e)
	if f.Aggregate && resolved.Volatile && !resolved.HasSubquery {
		r.raise(s, diag.New(diag.Syntax, "NonConstantExpression", "an aggregate cannot take a random value").
			WithHint("compute the value in an earlier WITH"))
	}
	return resolved
}

// itemsOf returns what the items may be of the list that a function gives.
func itemsOf(call *Expr) value.Type {
	switch {
	case call.Name == "nodes":
		return value.TypeNode
	case call.Name == "relationships":
		return value.TypeRel
	case call.Name == "collect" && call.Args[0].isElement():
		return call.Args[0].Type
	}
	return value.TypeAny
}

func (r *resolver) arguments(at place, f *Signature, sources []ast.Expr) []*Expr {
	switch least, most := len(f.Params)-f.Optional, len(f.Params); {
	case len(sources) < least:
		r.misuse(at, f, "InvalidNumberOfArguments", "too few arguments: %s() needs %d, but got %d", f.Name, least, len(sources))
	case len(sources) > most && !f.Variadic:
		r.misuse(at, f, "InvalidNumberOfArguments", "too many arguments: %s() takes %d, but got %d", f.Name, most, len(sources))
	}
	args := make([]*Expr, len(sources))
	for i, source := range sources {
		want := f.Params[min(i, len(f.Params)-1)].Type
		if want&value.TypeFloat != 0 {
			want |= value.TypeInt
		}
		args[i] = r.exprFor(source, want)
		if args[i].Type&want == 0 {
			r.misuse(source, f, "InvalidArgumentType", wrongType, want, args[i].Type)
		}
	}
	return args
}

// misuse fails a call whose arguments are wrong, and shows a right one if there is an example.
func (r *resolver) misuse(at place, f *Signature, detail, format string, args ...any) {
	err := diag.New(diag.Syntax, detail, format, args...)
	if f.Example != "" {
		err = err.WithHint("call it as in %s", f.Example)
	}
	r.raise(at, err)
}
