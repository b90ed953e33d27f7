package stored

import (
	"fmt"
	"sync"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// NewNotices returns notices that watch for a read of any clustering that has pending changes.
func NewNotices(tx *storage.Tx) *proc.Notices {
	notices := &proc.Notices{}
	for slot, property := range slots(tx) {
		if readPending(tx, slot) > 0 {
			key, _ := tx.Key(property)
			notices.Watch(property, key, &staleLabels{tx: tx, property: property})
		}
	}
	return notices
}

// staleLabels is a clustering with pending changes. Most statements never read it, so it is opened on demand.
type staleLabels struct {
	tx       *storage.Tx
	property string

	viewOpened, versionOpened sync.Once
	view                      *subgraph.View // nil if the statement has dropped the clustering
	labelled                  func(node storage.NodeID) bool
}

// Covers is true of the nodes of the subgraph, and of those that have left it since the latest version.
func (s *staleLabels) Covers(node storage.NodeID) bool {
	s.viewOpened.Do(func() { s.view = ownedNodes(s.tx, s.property) })
	if s.view == nil {
		return false
	}
	if s.view.Has(node) {
		return true
	}
	s.versionOpened.Do(func() {
		if c := lookUp(s.tx, s.property); c != nil {
			latest, _ := c.open()
			s.labelled = latest.Nodes()
		}
	})
	return s.labelled != nil && s.labelled(node)
}

func (s *staleLabels) Notice() string {
	pending := Pending(s.tx, s.property)
	if pending == 0 {
		return ""
	}
	return fmt.Sprintf("clustering %[1]s has %[2]s; CALL recluster(%[1]s) brings it up to date",
		value.String(s.property), diag.Count(pending, "pending change"))
}
