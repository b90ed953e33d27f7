package repl

import (
	"context"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

const listIndexes = "SHOW INDEXES YIELD * RETURN name, entityType, labelsOrTypes, properties, owningConstraint IS NOT NULL AS unique, entries"

type showSchema struct{}

func (showSchema) run(ctx context.Context, s *Shell) error {
	schema, err := s.db.Schema(ctx)
	if err != nil {
		return err
	}
	s.note(plain, describe(schema))
	if schema.Nodes == 0 {
		return statement(listIndexes).run(ctx, s)
	}
	statements := []statement{"CALL db.schema()", listIndexes}
	if len(schema.Clusterings) > 0 {
		statements = append(statements, "CALL clustering.list() YIELD property, algorithm, live, pendingChanges, communityCount "+
			"RETURN property AS clustering, algorithm, live, pendingChanges, communityCount")
	}
	for _, text := range statements {
		if err := text.run(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// describe sums up a database in a line.
func describe(schema cgdb.Schema) string {
	line := diag.Count(schema.Nodes, "node") + " and " + diag.Count(schema.Relationships, "relationship")
	if len(schema.Clusterings) > 0 {
		line += ", clustered as " + diag.Printable(strings.Join(schema.Clusterings, ", "))
	}
	return line
}
