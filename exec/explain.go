package exec

import (
	"context"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
)

func planColumns(mode ast.Mode) []string {
	if mode == ast.Profile {
		return []string{"operator", "details", "estimatedRows", "rows"}
	}
	return []string{"operator", "details", "estimatedRows"}
}

// explain yields a row for each operator. For PROFILE it first runs the statement, and ends with the time taken.
func (p *Program) explain(ctx context.Context, ready *prepared, request Request) (counts Counts, err error) {
	lines, yield := ready.Plan.Explain(), request.Yield
	profile := map[*plan.Step]*atomic.Int64{}
	for _, line := range lines {
		profile[line.Step] = new(atomic.Int64)
	}
	if p.mode == ast.Profile {
		began := time.Now()
		counts, err = ready.Profile(ctx, request, profile)
		if err != nil {
			return counts, err
		}
		lines = append(lines, plan.Line{Operator: "Time", Details: time.Since(began).Round(time.Microsecond).String()})
	}
	for i := 0; i < len(lines) && yield != nil; i++ {
		line := lines[i]
		row := []value.Value{value.String(strings.Repeat("  ", line.Depth) + line.Operator), value.String(line.Details), value.Null, value.Null}
		if line.Step != nil {
			counted := line.Step
			if op, ok := counted.Op.(*plan.Parallel); ok { // its rows may be grouped before they reach it
				counted = op.Body[len(op.Body)-1]
			}
			row[2], row[3] = value.Int(int64(math.Ceil(counted.Rows))), value.Int(profile[counted].Load())
		}
		if err := yield(row[:len(planColumns(p.mode))]); err != nil {
			return counts, err
		}
	}
	return counts, nil
}
