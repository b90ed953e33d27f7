package cgdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/storage"
)

// Result tells what a statement changed.
type Result struct {
	NodesCreated, NodesDeleted                 int
	RelationshipsCreated, RelationshipsDeleted int
	PropertiesSet, LabelsAdded, LabelsRemoved  int
	IndexesAdded, IndexesRemoved               int
	// Notices holds a line for each clustering that the statement read although it has pending changes.
	Notices []string
}

// String sums up the changes, as in "created 2 nodes, set 1 property". It is empty if there were none.
func (r Result) String() string {
	var parts []string
	add := func(verb string, count int, noun string) {
		if count > 0 {
			parts = append(parts, verb+" "+diag.Count(count, noun))
		}
	}
	add("created", r.NodesCreated, "node")
	add("created", r.RelationshipsCreated, "relationship")
	add("deleted", r.NodesDeleted, "node")
	add("deleted", r.RelationshipsDeleted, "relationship")
	add("set", r.PropertiesSet, "property")
	add("added", r.LabelsAdded, "label")
	add("removed", r.LabelsRemoved, "label")
	add("created", r.IndexesAdded, "index")
	add("dropped", r.IndexesRemoved, "index")
	return strings.Join(parts, ", ")
}

// notePending adds a notice for each of the properties that is a clustering with pending changes.
func (r *Result) notePending(tx *storage.Tx, properties []string) {
	for _, property := range properties {
		if pending := community.Pending(tx, property); pending > 0 {
			notice := diag.Printable(fmt.Sprintf("clustering %[1]s has %[2]s; CALL recluster(%[1]s) brings it up to date",
				value.String(property), diag.Count(pending, "pending change")))
			if !slices.Contains(r.Notices, notice) {
				r.Notices = append(r.Notices, notice)
			}
		}
	}
}

// noteOnFirstNode watches the rows for a whole node or path, which shows the labels of every clustering.
func (r *Result) noteOnFirstNode(tx *storage.Tx, yield rowFunc) rowFunc {
	noted := false
	return func(row []value.Value) error {
		for i := 0; i < len(row) && !noted; i++ {
			if noted = row[i].Kind() == value.KindNode || row[i].Kind() == value.KindPath; noted {
				r.notePending(tx, community.Properties(tx))
			}
		}
		return yield(row)
	}
}

// judgedClusterings returns the strings that a statement gives to the community procedures, which take properties.
func judgedClusterings(statement *ast.Statement) (names []string) {
	body, isQuery := statement.Body.(*ast.Query)
	if !isQuery || statement.Mode == ast.Explain {
		return nil
	}
	for _, part := range body.Parts {
		for _, clause := range part.Clauses {
			if call, ok := clause.(*ast.Call); ok && strings.HasPrefix(strings.ToLower(call.Name), "community.") {
				for _, arg := range call.Args {
					if literal, ok := arg.(*ast.Literal); ok {
						names = append(names, literal.Value.Text())
					}
				}
			}
		}
	}
	return names
}
