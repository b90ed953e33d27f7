package query

import (
	"github.com/cgdb/cgdb/query/ast"
)

// loadSource is what follows the word LOAD: an *ast.Load that lacks its place.
type loadSource interface{ ast.Clause }

func (p *parser) loadSource() loadSource {
	clause := &ast.Load{CSV: p.accept("CSV")}
	switch {
	case clause.CSV && p.accept("WITH"):
		p.expect("HEADERS")
		p.expect("FROM")
		clause.Headers = true
	case clause.CSV:
		p.expect("FROM", "WITH HEADERS")
	default:
		p.expect("FROM", "CSV")
	}
	clause.Path = p.expression()
	if !p.accept("AS") {
		panic(p.expected(`"AS"`).WithHint("name the row, as in LOAD FROM 'file.csv' AS row, and read a column as row.name"))
	}
	clause.Variable = p.variable()
	if p.peek(0).is("FIELDTERMINATOR") && !clause.CSV {
		panic(p.errorAt(p.peek(0).Offset, unexpectedSyntax, "FIELDTERMINATOR is only for LOAD CSV").
			WithHint("leave it out: LOAD FROM finds the delimiter"))
	}
	if p.accept("FIELDTERMINATOR") {
		clause.Delimiter = p.expression()
	}
	if p.peek(0).is("OPTIONS") && clause.CSV {
		panic(p.errorAt(p.peek(0).Offset, unexpectedSyntax, "OPTIONS is only for LOAD FROM").WithHint("write LOAD FROM in place of LOAD CSV"))
	}
	if p.accept("OPTIONS") {
		clause.Options = p.expression()
	}
	return clause
}

// inTransactions is an *ast.InTransactions.
type inTransactions interface{ Pos() int }

// inTransactions parses what may follow CALL { }. There is one writer, so concurrent transactions run in turn.
func (p *parser) inTransactions() inTransactions {
	batches := &ast.InTransactions{Offset: p.offset()}
	if !p.accept("IN") {
		return nil
	}
	if p.peek(1).is("CONCURRENT") || p.peek(0).is("-") {
		p.expression()
	}
	p.accept("CONCURRENT")
	p.expect("TRANSACTIONS")
	for {
		switch at := p.peek(0).Offset; {
		case batches.Rows == nil && p.accept("OF"):
			batches.Rows = p.expression()
			if !p.accept("ROW") {
				p.expect("ROWS")
			}
		case p.accept("ON"):
			p.expect("ERROR")
			if !p.accept("FAIL") {
				panic(p.errorAt(at, unexpectedSyntax, "only ON ERROR FAIL is supported").WithHint(skipBadRowsHint))
			}
		case p.peek(0).is("REPORT") && p.peek(1).is("STATUS"):
			panic(p.errorAt(at, unexpectedSyntax, "REPORT STATUS is not supported").WithHint(skipBadRowsHint))
		default:
			return batches
		}
	}
}

const skipBadRowsHint = "leave it out: an error stops the statement, and says how many rows were committed; " +
	"to pass over bad rows, filter them before the CALL, as in WITH row WHERE row.id IS NOT NULL"

// skipBatchingPrefix deals with the ways in which Neo4j's clients ask for a statement that commits as it goes.
func (p *parser) skipBatchingPrefix() {
	if p.peek(0).is(":") && p.peek(1).is("AUTO") { // here that needs no asking
		p.next()
		p.next()
	}
	if p.peek(0).is("USING") && p.peek(1).is("PERIODIC") {
		panic(p.errorAt(p.peek(0).Offset, unexpectedSyntax, "USING PERIODIC COMMIT is not supported").
			WithHint("leave it out, or write LOAD CSV ... AS row CALL (row) { ... } IN TRANSACTIONS OF 1000 ROWS"))
	}
}
