package query

import "github.com/cgdb/cgdb/query/ast"

// labelTest parses :A:B, or a label expression such as :A|B&!C, after subject. Unless that only asks for all of some
// labels, it gives the condition that it stands for: n:A OR n:B AND NOT n:C.
func (p *parser) labelTest(at ast.Offset, subject ast.Expr) ast.Expr {
	if p.peek(2).is(":") {
		test := &ast.HasLabels{Offset: at, Subject: subject}
		for p.accept(":") {
			test.Labels = append(test.Labels, p.label())
		}
		if p.atLabelBar() || p.peek(0).is("&") {
			panic(p.errorAt(p.peek(0).Offset, unexpectedSyntax, "labels joined by : cannot also be joined by | or &").WithHint("write & for each : but the first"))
		}
		return test
	}
	p.expect(":")
	test := labelParser{p, at, subject}.disjunction()
	_, isPlain := test.(*ast.HasLabels)
	if _, isVariable := subject.(*ast.Variable); !isPlain && !isVariable {
		panic(p.errorAt(at.Pos(), unexpectedSyntax, "a label expression must follow a variable"))
	}
	return test
}

func (p *parser) atLabelBar() bool { return p.peek(0).is("|") && p.cursor.Cursor() != p.resultBar }

// label refuses an empty label or type, which no file format could hold.
func (p *parser) label() string {
	at := p.offset()
	if p.peek(0).is("$") {
		panic(p.errorAt(at.Pos(), unexpectedSyntax, "a label or type cannot be computed here, only in SET n:$(label) and REMOVE n:$(label)").
			WithHint("to match one, write WHERE $label IN labels(n) or type(r) = $type; to create a type, spell it out"))
	}
	name := p.name()
	if name == "" {
		panic(p.errorAt(at.Pos(), unexpectedSyntax, "a label or type cannot be empty"))
	}
	return name
}

// computedLabels is n:$(labels), which only SET and REMOVE take.
type computedLabels struct {
	*ast.Variable
	labels ast.Expr
}

// target parses what an item of SET or REMOVE changes.
func (p *parser) target() operand {
	if !p.peek(0).isVariable() || !p.peek(1).is(":") || !p.peek(2).is("$") {
		return p.operand()
	}
	target := &computedLabels{Variable: p.variable()}
	p.expect(":")
	p.expect("$")
	target.labels = p.after("(")
	p.expect(")")
	return target
}

// labelParser parses a label expression. ! binds tightest, then &, then |.
type labelParser struct {
	*parser
	at      ast.Offset
	subject ast.Expr
}

func (p labelParser) disjunction() ast.Expr {
	test := p.conjunction()
	for p.atLabelBar() {
		p.next()
		p.accept(":") // as the types of a relationship may be written
		test = &ast.Binary{Offset: p.at, Op: ast.Or, Left: test, Right: p.conjunction()}
		p.deepen()
	}
	return test
}

func (p labelParser) conjunction() ast.Expr {
	test := p.primary()
	for p.accept("&") {
		next := p.primary()
		left, leftPlain := test.(*ast.HasLabels)
		if right, rightPlain := next.(*ast.HasLabels); leftPlain && rightPlain {
			left.Labels = append(left.Labels, right.Labels...)
		} else {
			test = &ast.Binary{Offset: p.at, Op: ast.And, Left: test, Right: next}
			p.deepen()
		}
	}
	return test
}

func (p labelParser) primary() ast.Expr {
	switch {
	case p.accept("!"):
		p.deepen()
		return &ast.Unary{Offset: p.at, Op: ast.Not, Operand: p.primary()}
	case p.accept("("):
		test := p.disjunction()
		p.expect(")")
		return test
	}
	return &ast.HasLabels{Offset: p.at, Subject: p.subject, Labels: []string{p.label()}}
}
