package sema

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func (r *resolver) load(c *ast.Load) {
	step := &Load{Source: c, Path: r.typed(c.Path, value.TypeString)}
	step.Delimiter = r.optional(c.Delimiter, value.TypeString, c, value.String(""))
	step.Options = r.optional(c.Options, value.TypeMap, c, value.Map(nil))
	if c.CSV && !c.Headers {
		step.Row = r.declare(c.Variable, value.TypeList, value.TypeString)
	} else {
		step.Row = r.declare(c.Variable, value.TypeMap, value.TypeAny)
	}
	step.File, step.Line = r.newSlot(""), r.newSlot("")
	r.procedures++ // like a procedure, a file need not give the same rows twice
	r.Loads, r.loaded = append(r.Loads, step), step
	r.add(step)
}

// noteColumn records that a key is read from subject, if that is the row of a LOAD.
func (r *resolver) noteColumn(s *ast.Property, subject *Expr) {
	for _, load := range r.Loads {
		switch {
		case !subject.Is(load.Row) || slices.Contains(load.Keys, s.Key):
		case subject.Type == value.TypeList:
			r.raise(s, diag.New(diag.Type, "InvalidArgumentType", "without headers a row is a list, which has no properties").
				WithHint("write LOAD CSV WITH HEADERS, or number the cell, as in %s[0]", subject))
		default:
			load.Keys = append(load.Keys, s.Key)
		}
	}
}

// rowPlace resolves linenumber() and file(), which are null outside a LOAD. It gives nil for any other function.
func (r *resolver) rowPlace(s *ast.Function) *Expr {
	isLine, isFile := strings.EqualFold(s.Name, "linenumber"), strings.EqualFold(s.Name, "file")
	switch {
	case !isLine && !isFile:
		return nil
	case len(s.Args) > 0 || s.Star:
		r.fail(s, "InvalidNumberOfArguments", "%s() takes no arguments", s.Name)
	case r.loaded == nil:
		return constant(s, value.Null)
	}
	found := symbol{r.loaded.Line, value.TypeInt, value.TypeAny}
	if isFile {
		found = symbol{r.loaded.File, value.TypeString, value.TypeAny}
	}
	r.use(found.slot)
	return reference(s, found)
}

// defaultBatchRows is Neo4j's.
const defaultBatchRows = 1000

// batchRows resolves IN TRANSACTIONS to the number of rows in each. It gives nil if that is absent.
func (r *resolver) batchRows(c *ast.InTransactions) *Expr {
	if c == nil {
		return nil
	}
	if r.nesting > 0 {
		r.raise(c, diag.New(diag.Syntax, "InvalidClauseComposition", "IN TRANSACTIONS cannot be inside a subquery or a UNION"))
	}
	rows := r.optional(c.Rows, value.TypeInt, c, value.Int(defaultBatchRows))
	if len(rows.Free) > 0 || rows.HasSubquery {
		r.fail(c.Rows, "NonConstantExpression", "the number of rows in a transaction cannot depend on a variable or on the graph")
	}
	return rows
}
