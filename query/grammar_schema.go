package query

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/query/ast"
)

type schemaRule struct {
	Index      *indexRule      `parser:"  'CREATE' ( 'INDEX' @@"`
	Constraint *constraintRule `parser:"  | 'CONSTRAINT' @@ )"`
	Drop       *dropRule       `parser:"| 'DROP' @@"`
}

type indexRule struct {
	Naming  namingRule  `parser:"@@"`
	Subject subjectRule `parser:"'FOR' @@"`
	Key     keyRule     `parser:"'ON' '(' @@ ')'"`
}

type constraintRule struct {
	Naming  namingRule  `parser:"@@"`
	Subject subjectRule `parser:"'FOR' @@"`
	Key     keyRule     `parser:"'REQUIRE' ( @@ | '(' @@ ')' ) 'IS' 'UNIQUE'"`
}

type namingRule struct {
	Name        string `parser:"( (?! 'FOR' | 'IF' | 'ON') @Name )?"`
	IfNotExists bool   `parser:"( @'IF' 'NOT' 'EXISTS' )?"`
}

type subjectRule struct {
	Variable string `parser:"'(' @Name"`
	Label    string `parser:"( ':' @Name )? ')'"`
}

type keyRule struct {
	Variable lexer.Token `parser:"@Name"`
	Key      string      `parser:"'.' @Name"`
}

type dropRule struct {
	Constraint bool   `parser:"( 'INDEX' | @'CONSTRAINT' )"`
	Name       string `parser:"@Name"`
	IfExists   bool   `parser:"( @'IF' 'EXISTS' )?"`
}

// schemaGrammar is apart from the grammar of queries so that most programs never pay to build it.
var schemaGrammar = sync.OnceValue(func() *participle.Parser[schemaRule] { return grammar[schemaRule]() })

// command parses a statement that is not a query, or returns nil.
func (p *parser) command() ast.Body {
	at := p.offset()
	for _, action := range []ast.Action{ast.Begin, ast.Commit, ast.Rollback} {
		if p.accept(string(action)) {
			p.accept("TRANSACTION")
			return &ast.Transaction{Offset: at, Action: action}
		}
	}
	creates := p.peek(0).is("CREATE") && (p.peek(1).is("INDEX") || p.peek(1).is("CONSTRAINT")) && !p.peek(2).is("=")
	if !creates && !p.peek(0).is("DROP") {
		return nil
	}
	switch rule := parseRule(p, schemaGrammar(), "INDEX or CONSTRAINT"); {
	case rule.Index != nil:
		return p.createIndex(&ast.CreateIndex{Offset: at}, *rule.Index)
	case rule.Constraint != nil:
		return p.createIndex(&ast.CreateIndex{Offset: at, Unique: true}, indexRule(*rule.Constraint))
	default:
		return &ast.DropIndex{Offset: at, Name: unquote(rule.Drop.Name), IfExists: rule.Drop.IfExists, Constraint: rule.Drop.Constraint}
	}
}

func (p *parser) createIndex(index *ast.CreateIndex, rule indexRule) ast.Body {
	if used := p.declared(rule.Key.Variable); used.Name != unquote(rule.Subject.Variable) {
		panic(p.errorAt(used.Pos(), "UndefinedVariable", "there is no variable named %s", used.Name))
	}
	index.Name, index.IfNotExists = unquote(rule.Naming.Name), rule.Naming.IfNotExists
	index.Label, index.Key = unquote(rule.Subject.Label), unquote(rule.Key.Key)
	return index
}
