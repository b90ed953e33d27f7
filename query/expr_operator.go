package query

import "github.com/cgdb/cgdb/query/ast"

// precedence is how tightly an operator binds. All binary operators group from the left.
type precedence int

const (
	notAnOperator precedence = iota
	orLevel
	xorLevel
	andLevel
	comparisonLevel
	predicateLevel
	sumLevel
	productLevel
	powerLevel
)

type infix struct {
	first string // the token that it starts with
	op    ast.Op
	level precedence
}

var infixes = []infix{
	{"OR", ast.Or, orLevel}, {"XOR", ast.Xor, xorLevel}, {"AND", ast.And, andLevel},
	{"=", ast.Equal, comparisonLevel}, {"<>", ast.NotEqual, comparisonLevel}, {"!=", ast.NotEqual, comparisonLevel},
	{"<", ast.Less, comparisonLevel}, {"<=", ast.LessEqual, comparisonLevel},
	{">", ast.Greater, comparisonLevel}, {">=", ast.GreaterEqual, comparisonLevel},
	{"IN", ast.In, predicateLevel}, {"IS", ast.IsNull, predicateLevel}, {"=~", ast.Matches, predicateLevel},
	{"STARTS", ast.StartsWith, predicateLevel}, {"ENDS", ast.EndsWith, predicateLevel}, {"CONTAINS", ast.Contains, predicateLevel},
	{"+", ast.Add, sumLevel}, {"-", ast.Subtract, sumLevel},
	{"*", ast.Multiply, productLevel}, {"/", ast.Divide, productLevel}, {"%", ast.Modulo, productLevel},
	{"^", ast.Power, powerLevel},
}

func (p *parser) peekInfix() infix {
	if t := p.peek(0); t.Text != "," { // which ends each item of a long list
		for _, candidate := range infixes {
			if t.is(candidate.first) {
				return candidate
			}
		}
	}
	return infix{}
}

func (p *parser) expression() ast.Expr { return p.climb(orLevel) }

// climb parses an expression whose operators bind at least as tightly as lowest.
func (p *parser) climb(lowest precedence) ast.Expr {
	siblings := p.height
	p.height = 0
	at := p.offset()
	left := p.operand()
	for operator := p.peekInfix(); operator.level >= lowest; operator = p.peekInfix() {
		p.next()
		switch {
		case operator.op == ast.IsNull:
			left = p.nullTest(at, left)
		case operator.level == comparisonLevel:
			left = p.comparison(at, left, operator.op)
		default:
			if operator.op == ast.StartsWith || operator.op == ast.EndsWith {
				p.expect("WITH")
			}
			left = &ast.Binary{Offset: at, Op: operator.op, Left: left, Right: p.climb(operator.level + 1)}
		}
		p.deepen()
	}
	p.height = max(p.height, siblings)
	return left
}

// deepen counts a node that was put on top of the expression so far.
func (p *parser) deepen() {
	p.height++
	if p.height > MaxOperators {
		panic(p.limitAt(p.peek(0).Offset, "an expression may chain at most %d operators", MaxOperators).
			WithHint("use IN with a list, or reduce()"))
	}
}

func (p *parser) nullTest(at ast.Offset, subject ast.Expr) ast.Expr {
	test := &ast.Unary{Offset: at, Op: ast.IsNull, Operand: subject}
	if p.accept("NOT") {
		test.Op = ast.IsNotNull
	}
	p.expect("NULL")
	return test
}

func (p *parser) comparison(at ast.Offset, left ast.Expr, op ast.Op) ast.Expr {
	right := p.climb(comparisonLevel + 1)
	if p.peekInfix().level != comparisonLevel {
		return &ast.Binary{Offset: at, Op: op, Left: left, Right: right}
	}
	chain := &ast.Chain{Offset: at, Operands: []ast.Expr{left, right}, Ops: []ast.Op{op}}
	for operator := p.peekInfix(); operator.level == comparisonLevel; operator = p.peekInfix() {
		p.next()
		chain.Ops = append(chain.Ops, operator.op)
		chain.Operands = append(chain.Operands, p.climb(comparisonLevel+1))
		p.deepen()
	}
	return chain
}

// operand parses an atom with the operators before it and the look-ups after it.
// Every recursion of the expression parser passes through here.
func (p *parser) operand() ast.Expr {
	at := p.offset()
	p.nesting++
	if p.nesting > MaxNesting {
		panic(p.tooDeep(at.Pos()))
	}
	siblings := p.height
	p.height = 0
	var parsed ast.Expr
	switch {
	case p.accept("NOT"):
		parsed = &ast.Unary{Offset: at, Op: ast.Not, Operand: p.climb(comparisonLevel)}
	case p.accept("+"):
		parsed = &ast.Unary{Offset: at, Op: ast.Plus, Operand: p.operand()}
	case !p.accept("-"):
		parsed = p.lookups(at, p.atom())
	case p.peek(0).Kind == Number:
		parsed = p.lookups(at, &ast.Literal{Offset: at, Value: p.number("-", p.next().Token)})
	default:
		parsed = &ast.Unary{Offset: at, Op: ast.Negate, Operand: p.operand()}
	}
	p.nesting--
	p.deepen()
	p.height = max(p.height, siblings)
	return parsed
}

// lookups parses any .key, [index], [from..to] and :Label after subject.
func (p *parser) lookups(at ast.Offset, subject ast.Expr) ast.Expr {
	for {
		switch {
		case p.accept("."):
			subject = &ast.Property{Offset: at, Subject: subject, Key: p.name()}
		case p.accept("["):
			subject = p.subscript(at, subject)
		case p.peek(0).is(":"):
			return p.labelTest(at, subject)
		default:
			return subject
		}
		p.deepen()
	}
}

func (p *parser) subscript(at ast.Offset, subject ast.Expr) ast.Expr {
	slice := &ast.Slice{Offset: at, Subject: subject}
	if !p.accept("..") {
		slice.From = p.expression()
		if !p.accept("..") {
			p.expect("]", "..")
			return &ast.Binary{Offset: at, Op: ast.Index, Left: subject, Right: slice.From}
		}
	}
	if !p.accept("]") {
		slice.To = p.expression()
		p.expect("]")
	}
	return slice
}
