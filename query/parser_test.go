package query

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func mustParse(t *testing.T, text string) *ast.Statement {
	t.Helper()
	statement, err := Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return statement
}

func firstItem(t *testing.T, expression string) *ast.Item {
	t.Helper()
	return mustParse(t, "RETURN "+expression).Body.(*ast.Query).Parts[0].Clauses[0].(*ast.Projection).Items[0]
}

// groupings pairs an expression with the way that Format spells its tree.
var groupings = [][2]string{
	{"a OR b XOR c AND NOT d = e", "a OR (b XOR (c AND (NOT (d = e))))"},
	{"1 - 2 - 3 * 4 ^ 5 ^ 6 % 7", "(1 - 2) - ((3 * ((4 ^ 5) ^ 6)) % 7)"},
	{"-a ^ 2 + -3 ^ 2", "((-a) ^ 2) + (-3 ^ 2)"},
	{"[1] + 2 IN [3] + 4 = true", "(([1] + 2) IN ([3] + 4)) = true"},
	{"NOT a + 1 IS NOT NULL = b is null", "NOT (((a + 1) IS NOT NULL) = (b IS NULL))"},
	{"a < b <= c != d", "a < b <= c <> d"},
	{"(a < b) = c", "(a < b) = c"},
	{"a starts with b or a =~ c + d", "(a STARTS WITH b) OR (a =~ (c + d))"},
	{"a.b[1][..2][3..].match:X:`Y z`", "a.b[1][..2][3..].match:X:Y z"},
	{"a[1..2]", "a[1..2]"},
	{"[-9223372036854775808, 0x1e-5, 0o17, .5, 1e-2, 2E3]", "[-9223372036854775808, 30 - 5, 15, 0.5, 0.01, 2000.0]"},
	{`'a\'\n\u00e9\uD83D\uDE00\U0001F600' + "\""`, `'a\'\né😀😀' + '"'`},
	{"$a + $0 + $`b``c`", "($a + $0) + $b`c"},
	{"(a) - 1 + (a) - (b)", "((a - 1) + a) - b"},
	{"(a) < -1", "a < -1"},
	{"(a)--(1)", "a - (-1)"},
	{"(a)--(b)<-[r:X|:Y*..2 {k: 1}]-(:L)-[*3]->()", "(a)-[]-(b)<-[r:X|Y*1..2 {k: 1}]-(:L)-[*3..3]->()"},
	{"[p = (a)-[:X|Y]->(b) WHERE b:L | p]", "[p = (a)-[:X|Y]->(b) WHERE b:L | p]"},
	{"[x IN l WHERE x | x]", "[x IN l WHERE x | x]"},
	{"[x IN l, 2]", "[x IN l, 2]"},
	{"ANY(x in l where x)", "any(x IN l WHERE x)"},
	{"reduce(s = 0, x IN l | s + x)", "reduce(s = 0, x IN l | s + x)"},
	{"n {.*, .a, b, c: 1}", "n{.*, a: n.a, b: b, c: 1}"},
	{"CASE end WHEN 1 THEN order ELSE end END", "CASE end WHEN 1 THEN order ELSE end END"},
	{"count(*) + a.b(DISTINCT c, 1)", "count(*) + a.b(DISTINCT c, 1)"},
	{"length(shortestPath((a)-[*]-(b)))", "length(shortestPath((a)-[*1..]-(b)))"},
	{"COUNT { (a)-->() WHERE true } + exists((a)--()) + EXISTS { MATCH (a) RETURN a }", "(COUNT { ... } + EXISTS { ... }) + EXISTS { ... }"},
	{"1 /* a */ + // b\n 2", "1 + 2"},
}

func TestExpressions(t *testing.T) {
	for _, c := range groupings {
		item := firstItem(t, c[0]+" AS x")
		if got := ast.Format(item.Expr); got != c[1] || item.Text != c[0] {
			t.Errorf("%s: parsed as %s with text %q, want %s", c[0], got, item.Text, c[1])
		}
	}
}

func TestSame(t *testing.T) {
	for i, a := range groupings {
		for j, b := range groupings {
			if got := ast.Same(firstItem(t, a[0]).Expr, firstItem(t, "  ("+b[0]+")").Expr); got != (i == j) {
				t.Errorf("Same(%s, %s) = %v", a[0], b[0], got)
			}
		}
	}
}

func TestStatements(t *testing.T) {
	v := func(name string) *ast.Variable { return &ast.Variable{Name: name} }
	one := &ast.Literal{Value: value.Int(1)}
	node := &ast.Pattern{Nodes: []*ast.NodePattern{{Variable: v("n")}}}
	clauses := func(list ...ast.Clause) ast.Body { return &ast.Query{Parts: []*ast.Part{{Clauses: list}}} }
	for text, want := range map[string]ast.Body{
		"\uFEFFbegin transaction;":                                          &ast.Transaction{Action: ast.Begin},
		"CREATE INDEX FOR (n:L) ON (n.k)":                                   &ast.CreateIndex{Label: "L", Keys: []string{"k"}},
		"CREATE INDEX ON :L(a, b)":                                          &ast.CreateIndex{Label: "L", Keys: []string{"a", "b"}},
		"CREATE RANGE INDEX range FOR ()<-[r:T]-() ON r.k":                  &ast.CreateIndex{Name: "range", OfRels: true, Label: "T", Keys: []string{"k"}},
		"CREATE CONSTRAINT ON (n:L) ASSERT (n.a, n.b) IS NODE UNIQUE":       &ast.CreateIndex{Label: "L", Keys: []string{"a", "b"}, Unique: true},
		"create constraint c if not exists for (n) require (n.k) is unique": &ast.CreateIndex{Name: "c", IfNotExists: true, Keys: []string{"k"}, Unique: true},
		"DROP CONSTRAINT `a b` IF EXISTS":                                   &ast.DropIndex{Name: "a b", IfExists: true, Constraint: true},
		"OPTIONAL MATCH (n) WHERE 1 DETACH DELETE n, 1": clauses(
			&ast.Match{Optional: true, Patterns: []*ast.Pattern{node}, Where: one},
			&ast.Delete{Detach: true, Targets: []ast.Expr{v("n"), one}}),
		"MERGE (n) ON MATCH SET n.k = 1, n:L ON CREATE SET n += 1 REMOVE n.k": clauses(
			&ast.Merge{
				Pattern:  node,
				OnMatch:  []*ast.SetItem{{Target: v("n"), Key: "k", Value: one}, {Kind: ast.AddLabels, Target: v("n"), Labels: []string{"L"}}},
				OnCreate: []*ast.SetItem{{Kind: ast.MergeProperties, Target: v("n"), Value: one}},
			},
			&ast.Set{Items: []*ast.SetItem{{Kind: ast.RemoveProperty, Target: v("n"), Key: "k"}}}),
		"CALL a.b(1) YIELD c AS d, e WHERE 1 CALL f CALL g() YIELD *": clauses(
			&ast.Call{Name: "a.b", Args: []ast.Expr{one}, Where: one, Yields: []*ast.Yield{{Column: "c", Variable: v("d")}, {Column: "e", Variable: v("e")}}},
			&ast.Call{Name: "f", Implicit: true}, &ast.Call{Name: "g", YieldAll: true}),
		"WITH DISTINCT *, 1 ORDER BY n DESC, 1 SKIP 1 LIMIT 1 WHERE n FOREACH (x IN n | CREATE (n))": clauses(
			&ast.Projection{
				Distinct: true, Star: true, Items: []*ast.Item{{Expr: one, Text: "1"}}, Skip: one, Limit: one, Where: v("n"),
				OrderBy: []*ast.SortItem{{Expr: v("n"), Descending: true}, {Expr: one}},
			},
			&ast.Foreach{Variable: v("x"), List: v("n"), Clauses: []ast.Clause{&ast.Create{Patterns: []*ast.Pattern{node}}}}),
		"UNWIND 1 AS n UNION ALL RETURN *": &ast.Query{Parts: []*ast.Part{
			{Clauses: []ast.Clause{&ast.Unwind{List: one, Variable: v("n")}}},
			{All: true, Clauses: []ast.Clause{&ast.Projection{Return: true, Star: true}}},
		}},
	} {
		if diff := cmp.Diff(want, mustParse(t, text).Body, cmpopts.IgnoreTypes(ast.Offset(0)), cmp.Comparer(value.Identical)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

// mistakes marks the place of each error with §.
var mistakes = [][3]string{
	{"§", unexpectedSyntax, "expected a clause such as"},
	{"MATCH (n) §RETRUN n", unexpectedSyntax, "did you mean RETURN?"},
	{"MATCH (n) RETURN n.a, count(*) §group by n.a", unexpectedSyntax, "no GROUP BY"},
	{"RETURN a =§= 1", unexpectedSyntax, "a single ="},
	{"CREATE (:§``)", unexpectedSyntax, "cannot be empty"},
	{"MATCH (n) SET n:§``", unexpectedSyntax, "cannot be empty"},
	{"MATCH (n §RETURN n", unexpectedSyntax, `expected ")", but found "RETURN"`},
	{"MATCH §n RETURN n", unexpectedSyntax, "expected a pattern"},
	{"MATCH (a), §RETURN a", unexpectedSyntax, "expected a pattern"},
	{"MATCH p = §1", unexpectedSyntax, "expected a pattern"},
	{"MATCH (a)-[r]§>(b)", unexpectedSyntax, `expected "-"`},
	{"MATCH (a)-->§b", unexpectedSyntax, "expected a node"},
	{"MATCH (a:§)", unexpectedSyntax, "expected a name"},
	{"MATCH (a) WHERE a.x > §RETURN a", unexpectedSyntax, "expected an expression"},
	{"MATCH (set) RETURN §set.x", unexpectedSyntax, "write `set`"},
	{"MERGE (a) ON §SET a.x = 1", unexpectedSyntax, "expected CREATE or MATCH"},
	{"UNWIND [1]§", unexpectedSyntax, `expected "AS", but the statement ends`},
	{"RETURN 1 UNION §1", unexpectedSyntax, "expected a clause"},
	{"RETURN 1 ORDER §x", unexpectedSyntax, `expected "BY"`},
	{"CALL §1", unexpectedSyntax, "expected a procedure's name"},
	{"CALL f() YIELD §1", unexpectedSyntax, "expected a column's name"},
	{"SET §n.x += 1", unexpectedSyntax, "n.key = value"},
	{"RETURN 1; §RETURN 2", unexpectedSyntax, "one statement"},
	{"RETURN\n [1 §2]", unexpectedSyntax, `expected "," or "]"`},
	{"RETURN {§1B2c3e67: 1}", unexpectedSyntax, "expected a name"},
	{"RETURN {k1§#k: 1}", unexpectedSyntax, "unexpected character"},
	{"RETURN {k1§.k: 1}", unexpectedSyntax, `expected ":"`},
	{"RETURN {§, }", unexpectedSyntax, "expected a name"},
	{"RETURN {k: {k: {}} §AS x", unexpectedSyntax, `"}"`},
	{"RETURN §'abc", unexpectedSyntax, "no closing '"},
	{`RETURN 'a§\d'`, unexpectedSyntax, "for a backslash"},
	{`RETURN '§\uD83D'`, "InvalidUnicodeLiteral", "hexadecimal"},
	{"RETURN §‘a’", "InvalidUnicodeCharacter", "plain"},
	{"RETURN §'\xff'", "InvalidUnicodeCharacter", "UTF-8"},
	{"RETURN §007", invalidNumber, "in quotes"},
	{"RETURN §1_0.5", invalidNumber, "valid number"},
	{"RETURN §9223372036854775808", "IntegerOverflow", "64-bit"},
	{"RETURN §1e999", "FloatingPointOverflow", "64-bit"},
	{"MATCH ()-[:T§..]-()", badRelationship, "starts with *"},
	{"MATCH ()-[*§-2]-()", badRelationship, "whole number"},
	{"CREATE INDEX FOR §()-[r]-() ON (r.k)", unexpectedSyntax, "one type"},
	{"CREATE INDEX FOR (n:L) ON (n.k, n.§k)", unexpectedSyntax, "listed twice"},
	{"CREATE INDEX FOR (n:L) ON (n.k) §OPTIONS {}", unexpectedSyntax, "no options"},
	{"§CREATE FULLTEXT INDEX names FOR (n:A|B) ON EACH [n.name]", unexpectedSyntax, "no full-text"},
	{"CREATE CONSTRAINT FOR (n:L) REQUIRE (n.a, n.b) §IS NODE KEY", unexpectedSyntax, "require that properties exist"},
	{"CREATE CONSTRAINT FOR (n:L) REQUIRE n.a §IS :: STRING", unexpectedSyntax, "require a type"},
	{"§DROP INDEX ON :L(k)", unexpectedSyntax, "by its name"},
	{"SHOW INDEXES YIELD §provider", "UndefinedVariable", "no column"},
	{"SHOW §FAST INDEXES", unexpectedSyntax, "INDEXES or CONSTRAINTS"},
	{"CREATE INDEX FOR (n:L) ON (§m.k)", "UndefinedVariable", "named m"},
	{"MATCH (n) §USING INDEX n:L(k) RETURN n", unexpectedSyntax, "leave out USING"},
	{"RETURN 1 LIMIT 5 §SKIP 2", unexpectedSyntax, "then SKIP, then LIMIT"},
	{"§USE other MATCH (n) RETURN n", unexpectedSyntax, "one graph"},
	{"MATCH (n:§$($label)) RETURN n", unexpectedSyntax, "cannot be computed"},
	{"RETURN §extract(x IN l | x)", "UnknownFunction", "write a comprehension"},
	{"MATCH (n {id: {id§}}) RETURN n", unexpectedSyntax, "written $id"},
	{"RETURN CASE x WHEN 1§, 2 THEN 3 END", unexpectedSyntax, "in full"},
	{"RETURN CASE x WHEN §> 2 THEN 3 END", unexpectedSyntax, "in full"},
	{"RETURN x IS §:: INTEGER", unexpectedSyntax, "try a conversion"},
	{"DROP §TABLE t", unexpectedSyntax, "INDEX or CONSTRAINT"},
}

func TestErrors(t *testing.T) {
	for _, c := range mistakes {
		text := strings.Replace(c[0], "§", "", 1)
		_, err := Parse(text)
		failure, ok := errors.AsType[*diag.Error](err)
		if !ok || failure.Class != diag.Syntax || failure.Phase != diag.CompileTime || failure.Detail != c[1] ||
			failure.Position != diag.Locate(text, strings.Index(c[0], "§")) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: want %s with %q, got %v", c[0], c[1], c[2], err)
		}
	}
}

func TestLimits(t *testing.T) {
	const many = 20_000
	for _, text := range []string{
		"RETURN " + strings.Repeat("[", many),
		"RETURN " + strings.Repeat("NOT ", many) + "true",
		"RETURN " + strings.Repeat("-", many) + "x",
		"RETURN " + strings.Repeat("CASE ", many),
		"RETURN 1" + strings.Repeat("+1", many),
		"RETURN 1" + strings.Repeat("<1", many),
		"RETURN a" + strings.Repeat(".b", many),
		"RETURN " + strings.Repeat("COUNT { RETURN ", 10) + "1" + strings.Repeat(strings.Repeat("+1", 1000)+"}", 10),
		strings.Repeat("FOREACH (x IN y | ", many),
		"RETURN [" + strings.Repeat("1,", MaxTokens/2) + "1]",
		"RETURN '" + strings.Repeat("x", MaxStatementBytes) + "'",
	} {
		if _, err := Parse(text); !errors.Is(err, diag.Limit) {
			t.Errorf("%.40s: got %.200v, want a limit", text, err)
		}
	}
	// Width is not depth, and the shape that makes a backtracking parser take exponential time is quick.
	mustParse(t, "RETURN ["+strings.Repeat("1+1,", many)+"1]")
	mustParse(t, "MATCH (a) SET "+strings.Repeat("a.b = 1,", MaxOperators)+"a:L")
	mustParse(t, "RETURN "+strings.Repeat("({a:", 90)+"1"+strings.Repeat("})", 90))
}

func TestConcurrentParses(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 100 {
				want := fmt.Sprintf("%d + %d", worker, i)
				if got := ast.Format(firstItem(t, want).Expr); got != want {
					t.Errorf("parsed %s as %s", want, got)
				}
			}
		})
	}
	group.Wait()
}

func TestScripts(t *testing.T) {
	const first = "RETURN ';\\';', `a;``;` /* ; */ // ;\n"
	if statement, rest, found := Cut(first + "; RETURN 2;"); statement != first || rest != " RETURN 2;" || !found {
		t.Errorf("Cut gave %q, %q, %v", statement, rest, found)
	}
	for text, want := range map[string][2]bool{"": {true, false}, "// a\n/* b */": {true, false}, "/* a;": {false, true}, "x 'a;": {false, true}} {
		if _, _, found := Cut(text); found || [2]bool{Start(text) == len(text), Unclosed(text)} != want {
			t.Errorf("%q: cut %v, blank %v, unclosed %v", text, found, Start(text) == len(text), Unclosed(text))
		}
	}
	for _, name := range []string{"plain", "größe", "match", "a b", "`", "1a"} {
		if got := ast.Format(firstItem(t, Quote(name)).Expr); got != name {
			t.Errorf("%q came back as %q", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range groupings {
		f.Add("MATCH p = (a:L {k: 1})-[r]->() WHERE " + c[0] + " RETURN a")
	}
	for _, c := range mistakes {
		f.Add(strings.Replace(c[0], "§", "", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		statement, err := Parse(text)
		if failure, ok := errors.AsType[*diag.Error](err); ok {
			if failure.Position.Line == 0 || strings.Contains(err.Error(), "Rule") && !strings.Contains(text, "Rule") {
				t.Errorf("unhelpful error: %v", err)
			}
		} else if err != nil || statement.Body == nil {
			t.Errorf("got %v, %v", statement, err)
		}
	})
}

func BenchmarkBuildGrammar(b *testing.B) {
	for b.Loop() {
		newParser()
	}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{
		"lookup": "MATCH (n:Node {id: $id}) RETURN n.community",
		"create": "CREATE " + strings.Repeat("(:A {id: 1})-[:T]->(:B {id: 2}), ", 9999) + "()",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
