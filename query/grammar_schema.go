package query

import (
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/cgdb/cgdb/query/ast"
)

// MaxIndexKeys bounds the properties of one index.
const MaxIndexKeys = 32

type schemaRule struct {
	Index      *indexRule      `parser:"  'CREATE' ( ( 'RANGE' | 'BTREE' )? 'INDEX' @@"`
	Constraint *constraintRule `parser:"  | 'CONSTRAINT' @@ )"`
	Drop       *dropRule       `parser:"| 'DROP' @@"`
}

// indexRule has a Subject or, in the older form ON :Label(key), a Label.
type indexRule struct {
	Naming  namingRule   `parser:"@@"`
	Subject *subjectRule `parser:"( 'FOR' @@"`
	Keys    []keyRule    `parser:"  'ON' ( @@ | '(' @@ ( ',' @@ )* ')' )"`
	Label   string       `parser:"| 'ON' ':' @Name"`
	Names   []importRule `parser:"  '(' @@ ( ',' @@ )* ')' )"`
}

type constraintRule struct {
	Naming  namingRule  `parser:"@@"`
	Subject subjectRule `parser:"( 'FOR' | 'ON' ) @@"`
	Keys    []keyRule   `parser:"( 'REQUIRE' | 'ASSERT' ) ( @@ | '(' @@ ( ',' @@ )* ')' ) 'IS' ( 'NODE' | 'RELATIONSHIP' | 'REL' )? 'UNIQUE'"`
}

type namingRule struct {
	Name        string `parser:"( (?! 'FOR' | 'IF' | 'ON') @Name )?"`
	IfNotExists bool   `parser:"( @'IF' 'NOT' 'EXISTS' )?"`
}

// subjectRule is (n:Label) or ()-[r:TYPE]-(), whose arrow means nothing.
type subjectRule struct {
	Pos    lexer.Position
	Node   string `parser:"'(' ( @Name"`
	Label  string `parser:"  ( ':' @Name )? ')'"`
	OfRels bool   `parser:"| @')' '<'? '-' '['"`
	Rel    string `parser:"  @Name"`
	Type   string `parser:"  ( ':' @Name )? ']' '-' '>'? '(' ')' )"`
}

type keyRule struct {
	Variable lexer.Token `parser:"@Name"`
	Key      lexer.Token `parser:"'.' @Name"`
}

type dropRule struct {
	Constraint bool   `parser:"( 'INDEX' | @'CONSTRAINT' )"`
	Name       string `parser:"@Name"`
	IfExists   bool   `parser:"( @'IF' 'EXISTS' )?"`
}

// schemaGrammar is apart from the grammar of queries so that most programs never pay to build it.
var schemaGrammar = sync.OnceValue(func() *participle.Parser[schemaRule] { return grammar[schemaRule]() })

// command parses a statement that does not start with a clause, or returns nil.
func (p *parser) command() ast.Body {
	at := p.offset()
	for _, action := range []ast.Action{ast.Begin, ast.Commit, ast.Rollback} {
		if p.accept(string(action)) {
			p.accept("TRANSACTION")
			if action == ast.Begin && p.accept("READ") {
				p.expect("ONLY")
				action = ast.BeginRead
			}
			return &ast.Transaction{Offset: at, Action: action}
		}
	}
	if show := p.show(); show != nil {
		return show
	}
	if !p.startsSchemaChange() {
		return nil
	}
	p.refuseForeignSchema()
	switch rule := parseRule(p, schemaGrammar(), "INDEX or CONSTRAINT"); {
	case rule.Index != nil:
		return p.createIndex(&ast.CreateIndex{Offset: at}, rule.Index)
	case rule.Constraint != nil:
		c := rule.Constraint
		return p.createIndex(&ast.CreateIndex{Offset: at, Unique: true}, &indexRule{Naming: c.Naming, Subject: &c.Subject, Keys: c.Keys})
	default:
		return &ast.DropIndex{Offset: at, Name: unquote(rule.Drop.Name), IfExists: rule.Drop.IfExists, Constraint: rule.Drop.Constraint}
	}
}

// startsSchemaChange tells CREATE INDEX and its like from CREATE index = (a)-->(b).
func (p *parser) startsSchemaChange() bool {
	if !p.peek(0).is("CREATE") {
		return p.peek(0).is("DROP")
	}
	if p.peek(1).is("INDEX") || p.peek(1).is("CONSTRAINT") {
		return !p.peek(2).is("=")
	}
	return p.peek(1).isName() && p.peek(2).is("INDEX")
}

func (p *parser) createIndex(index *ast.CreateIndex, rule *indexRule) ast.Body {
	index.Name, index.IfNotExists = unquote(rule.Naming.Name), rule.Naming.IfNotExists
	index.Label = unquote(rule.Label)
	if subject := rule.Subject; subject != nil {
		index.OfRels, index.Label = subject.OfRels, unquote(subject.Label+subject.Type)
		if index.OfRels && index.Label == "" {
			panic(p.errorAt(subject.Pos.Offset, unexpectedSyntax, "an index or constraint covers the relationships of one type").
				WithHint("name it, as in ()-[r:TYPE]-()"))
		}
	}
	names := convert(rule.Names, func(key importRule) lexer.Token { return key.Name })
	for _, key := range rule.Keys {
		if used := p.declared(key.Variable); used.Name != unquote(rule.Subject.Node+rule.Subject.Rel) {
			panic(p.errorAt(used.Pos(), "UndefinedVariable", "there is no variable named %s", used.Name))
		}
		names = append(names, key.Key)
	}
	for _, name := range names {
		if slices.Contains(index.Keys, unquote(name.Value)) {
			panic(p.errorAt(name.Pos.Offset, unexpectedSyntax, "the property %s is listed twice", name.Value))
		}
		if len(index.Keys) == MaxIndexKeys {
			panic(p.limitAt(name.Pos.Offset, "an index or constraint may cover at most %d properties", MaxIndexKeys))
		}
		index.Keys = append(index.Keys, unquote(name.Value))
	}
	return index
}
