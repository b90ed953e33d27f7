package cgdb

import (
	"strings"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Result tells what a statement changed.
type Result struct {
	NodesCreated, NodesDeleted                 int
	RelationshipsCreated, RelationshipsDeleted int
	PropertiesSet, LabelsAdded, LabelsRemoved  int
	IndexesAdded, IndexesRemoved               int
	// Notices holds a line for each clustering that the statement read although it has pending changes, for a
	// procedure that found no weights where other properties could serve, and for each likely slip: a label, type or
	// property that does not exist, or a stored time that is compared with a number or text.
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

func (r *Result) setCounts(counts exec.Counts) {
	r.NodesCreated, r.NodesDeleted = counts.NodesCreated, counts.NodesDeleted
	r.RelationshipsCreated, r.RelationshipsDeleted = counts.RelationshipsCreated, counts.RelationshipsDeleted
	r.PropertiesSet, r.LabelsAdded, r.LabelsRemoved = counts.PropertiesSet, counts.LabelsAdded, counts.LabelsRemoved
	r.IndexesAdded, r.IndexesRemoved = counts.IndexesAdded, counts.IndexesRemoved
}

// watchRows returns yield with the notices kept up to date at each row, as the reader may stop at any.
// A node in a row shows all of its properties.
func (r *Result) watchRows(notices *proc.Notices, yield rowFunc) rowFunc {
	return func(row []value.Value) error {
		if notices.Watching() {
			for _, v := range row {
				notices.ReadNodes(v)
			}
		}
		r.takeNotices(notices)
		return yield(row)
	}
}

func (r *Result) takeNotices(notices *proc.Notices) { r.Notices = append(r.Notices, notices.Take()...) }
