package exec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/neo4j"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// catalog tells the resolver about the functions, operators and procedures.
type catalog struct{ procedures *proc.Registry }

func (catalog) Function(name string) (*sema.Signature, *diag.Error) {
	f, err := function.Lookup(name)
	if err != nil {
		err.Hint = cmp.Or(neo4j.ForCall(name), err.Hint)
		return nil, err
	}
	signature := &sema.Signature{
		Name: f.Name, Optional: f.Optional, Variadic: f.Variadic, Result: f.Result,
		Aggregate: f.Aggregate != nil, Volatile: f.Volatile, ReadsElement: f.ReadsElement,
	}
	for _, typ := range f.Params {
		signature.Params = append(signature.Params, sema.Field{Type: typ})
	}
	return signature, nil
}

func (c catalog) Procedure(name string) (*sema.Signature, *diag.Error) {
	p, err := c.procedures.Find(name)
	if err != nil {
		err.Hint = cmp.Or(c.algorithmHint(name), neo4j.ForCall(name), err.Hint)
		return nil, err
	}
	signature := &sema.Signature{Name: p.Name, Example: p.Example, Writes: p.Writes, IgnoresGraph: p.IgnoresGraph}
	for _, param := range p.Params {
		signature.Params = append(signature.Params, sema.Field{Name: param.Name, Type: param.Type})
		signature.Optional++
		if !param.Optional {
			signature.Optional = 0
		}
	}
	for _, column := range p.Columns {
		signature.Columns = append(signature.Columns, sema.Field(column))
	}
	return signature, nil
}

// algorithmHint names the procedure, if there is one, that does the work of one of GDS's algorithms.
func (c catalog) algorithmHint(name string) string {
	p, err := c.procedures.Find(neo4j.Algorithm(name))
	if err != nil || p.Example == "" {
		return ""
	}
	var columns []string
	for _, column := range p.Columns[:min(2, len(p.Columns))] {
		columns = append(columns, column.Name)
	}
	example := p.Example
	if len(columns) > 0 && !strings.Contains(example, " YIELD ") {
		example += " YIELD " + strings.Join(columns, ", ")
	}
	return neo4j.Hint{Advice: fmt.Sprintf("use %s, which reads the stored graph and takes no graph name", p.Name), Example: example}.String()
}

func (catalog) Operator(op ast.Op, operands ...value.Type) (accepts []value.Type, result value.Type) {
	if len(operands) == 1 {
		unary := function.Unary(op)
		return []value.Type{unary.Operand}, unary.Result
	}
	binary := function.Binary(op)
	return []value.Type{binary.Left, binary.Right}, function.ResultType(op, operands[0], operands[1])
}
