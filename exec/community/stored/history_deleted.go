package stored

import (
	"iter"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// deletedArray has an entry for each deleted or unlabelled node that the history still names: the last version that had it, and its id.
const deletedArray = "deleted"

// rememberDeleted keeps the ids of the labelled nodes that the transaction has deleted. It must run while that is tracked.
func (s *Set) rememberDeleted() {
	changes := s.tx.Changes()
	if len(changes.Nodes) == 0 && !changes.Overflow {
		return
	}
	earlier := s.tx.Before()
	created := int(s.tx.NodeLimit() - earlier.NodeLimit())
	if s.tx.NodeCount() == earlier.NodeCount()+created {
		return
	}
	identifier, candidates := earlier.Identifier(), changes.Nodes
	if changes.Overflow {
		candidates = earlier.AppendNodes(nil, 0, earlier.NodeLimit(), nil)
	}
	for _, c := range s.All {
		latest, _ := c.open()
		for _, node := range candidates {
			if s.tx.NodeExists(node) || latest.Label(node) == nil {
				continue
			}
			c.rememberID(node, c.Version, identifier.ID(node))
		}
	}
}

// rememberUnlabelled keeps the ids of the nodes that the latest version leaves without a label. If they are deleted
// later, nothing will show that the history names them.
func (c *Clustering) rememberUnlabelled(moves iter.Seq[cluster.Move]) {
	for move := range moves {
		if len(move.After) == 0 && c.tx.NodeExists(move.Node) {
			c.rememberID(move.Node, c.Version-1, c.tx.Identifier().ID(move.Node))
		}
	}
}

func (c *Clustering) rememberID(node storage.NodeID, lastVersion int64, id value.Value) {
	if !id.IsNull() && id.Kind() != value.KindList && len(id.Text()) <= piece { // any other might not fit in an entry
		c.array(deletedArray).Set(node, value.List([]value.Value{value.Int(lastVersion), id}))
	}
}

// forgetDeleted drops the ids of the deleted nodes that no version after a forgotten one names.
func (c *Clustering) forgetDeleted(forgotten Record) {
	deleted := c.array(deletedArray)
	if deleted.Len() == 0 {
		return
	}
	for move := range forgotten.Moves {
		if move.After != nil {
			continue
		}
		entry := deleted.Get(move.Node).List()
		if len(entry) > 0 && entry[0].Int() < forgotten.Version {
			deleted.Set(move.Node, value.Null)
		}
	}
}

// IDs returns a function that gives the id of a node that the history names, even if it has been deleted.
func (c *Clustering) IDs() func(storage.NodeID) value.Value {
	identifier, deleted := c.tx.Identifier(), c.array(deletedArray)
	return func(node storage.NodeID) value.Value {
		if c.tx.NodeExists(node) {
			return identifier.ID(node)
		}
		entry := deleted.Get(node).List()
		if len(entry) < 2 {
			return value.Null
		}
		return entry[1]
	}
}
