package stored

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// NewNotices returns notices that watch for a read of any clustering that has pending changes, or is given some by
// the transaction.
func NewNotices(tx *storage.Tx) *proc.Notices {
	notices := &proc.Notices{}
	earlierChanges := tx.Changes().Len()
	for slot, property := range slots(tx) {
		pending := readPending(tx, slot) > 0
		if pending || earlierChanges > 0 || tx.Writable() {
			labels := &staleLabels{tx: tx, property: property, earlierChanges: earlierChanges}
			labels.stale.Store(pending)
			key, _ := tx.Key(property)
			notices.Watch(property, key, labels)
		}
	}
	return notices
}

// staleLabels is a clustering that may have pending changes. Most statements never read it, so it is opened on demand.
type staleLabels struct {
	tx             *storage.Tx
	property       string
	earlierChanges int // the transaction's, when the statement began

	stale    atomic.Bool
	looking  sync.Mutex
	nextLook atomic.Int64 // the number of the statement's changes at which to look at them again

	viewOpened, versionOpened sync.Once
	owns                      func(node storage.NodeID) bool // nil if the statement has dropped the clustering
	labelled                  func(node storage.NodeID) bool
}

// IsStale spares a transaction's first changes when they only return their nodes, as in CREATE (n) RETURN n.
func (s *staleLabels) IsStale(byName bool) bool {
	if s.stale.Load() {
		return true
	}
	changes := s.tx.Changes()
	own := int64(max(changes.Len()-s.earlierChanges, 0))
	if own < s.nextLook.Load() || !byName && s.earlierChanges == 0 {
		return false
	}
	s.looking.Lock()
	defer s.looking.Unlock()
	s.stale.Store(Pending(s.tx, s.property) > 0 || s.isChangedByTransaction())
	s.nextLook.Store(own + own/8 + 1) // a statement that reads and writes many rows should not look at each
	return s.stale.Load()
}

// isChangedByTransaction reports whether the transaction has changes that will be pending. Unlike [Read], it stops at the first.
func (s *staleLabels) isChangedByTransaction() bool {
	found := s.tx.AnyChange(s.property, func(part *storage.Tx) bool {
		c := lookUp(part, s.property)
		if c == nil {
			return false
		}
		logged := c.Pending
		return c.noteChanges(context.Background()) != nil || c.Pending > logged
	})
	if found || !s.tx.Changes().Overflow {
		return found
	}
	// The rest of the changes are not listed, and comparing the whole graph is too much for a notice.
	c := lookUp(s.tx, s.property)
	return c != nil && countChosen(s.tx, c.Selection) != countChosen(s.tx.Before(), c.Selection)
}

// countChosen counts the nodes and the relationships that have a selection's labels and types.
func countChosen(tx *storage.Tx, chosen subgraph.Selection) [2]int {
	return [2]int{
		countNamed(chosen.Labels, tx.NodeCount(), tx.LabelNames(), tx.LabelCount),
		countNamed(chosen.Types, tx.RelCount(), tx.TypeNames(), tx.TypeCount),
	}
}

func countNamed[ID ~uint32](chosen []string, all int, names []string, count func(ID) int) (sum int) {
	if chosen == nil {
		return all
	}
	for id, name := range names {
		if slices.Contains(chosen, name) {
			sum += count(ID(id))
		}
	}
	return sum
}

// Covers is true of the nodes of the subgraph, and of those that have left it since the latest version.
func (s *staleLabels) Covers(node storage.NodeID) bool {
	s.viewOpened.Do(func() { s.owns = ownedNodes(s.tx, s.property) })
	if s.owns == nil {
		return false
	}
	if s.owns(node) {
		return true
	}
	s.versionOpened.Do(func() {
		if c := lookUp(s.tx, s.property); c != nil {
			latest, _ := c.open()
			s.labelled = func(node storage.NodeID) bool { return latest.Label(node) != nil }
		}
	})
	return s.labelled != nil && s.labelled(node)
}

func (s *staleLabels) Notice() string {
	const notice = "clustering %[1]s has %[2]s; %[3]s brings it up to date"
	name := value.String(s.property)
	remedy := fmt.Sprintf("CALL recluster(%s)", name)
	if IsLive(s.tx, s.property) {
		remedy = "the commit, or " + remedy + " before it,"
	}
	pending := Pending(s.tx, s.property)
	changed := s.isChangedByTransaction()
	switch {
	case pending > 0 && changed:
		return fmt.Sprintf(notice, name, diag.Count(pending, "pending change")+", and more from this transaction", remedy)
	case pending > 0:
		return fmt.Sprintf(notice, name, diag.Count(pending, "pending change"), remedy)
	case changed:
		return fmt.Sprintf(notice, name, "pending changes from this transaction", remedy)
	}
	return ""
}
