package storage

import "cmp"

// Changes lists what a transaction has touched since [Tx.Track], perhaps more than once and perhaps to no effect.
// Compare [Tx.Before] with the transaction to see what differs.
type Changes struct {
	Rels       []Rel     // created, deleted, or given another property
	Nodes      []NodeID  // created, deleted, or given other labels
	Properties []NodeKey // set or removed
	// Overflow means that the limit was reached, and the lists are incomplete.
	Overflow bool
}

// NodeKey names one property of one node.
type NodeKey struct {
	Node NodeID
	Key  KeyID
}

// tracker is off, and free, while room is 0.
type tracker struct {
	changes Changes
	room    int
	since   *state
}

// Track starts a new list of up to limit changes. A limit of 0 turns tracking off.
func (tx *Tx) Track(limit int) {
	tx.tracker = tracker{since: tx.root.committed}
	if tx.changed {
		tx.since = tx.Freeze().state
	}
	if limit > 0 {
		tx.room = limit + 1
	}
}

// Before returns a read-only view of the moment of the last Track or, failing that, the start of the transaction.
func (tx *Tx) Before() *Tx {
	return &Tx{state: cmp.Or(tx.since, tx.root.committed), store: tx.store, root: tx.root}
}

// Changes returns what has been touched since Track.
func (tx *Tx) Changes() Changes { return tx.changes }

func (t *tracker) tracking() bool { return t.room > 0 }

func note[T any](t *tracker, list *[]T, item T) {
	if !t.tracking() {
		return
	}
	t.room--
	if t.room == 0 {
		t.changes.Overflow = true
	} else {
		*list = append(*list, item)
	}
}

func (t *tracker) noteRel(r Rel)        { note(t, &t.changes.Rels, r) }
func (t *tracker) noteNode(node NodeID) { note(t, &t.changes.Nodes, node) }
func (t *tracker) noteProperty(node NodeID, key KeyID) {
	note(t, &t.changes.Properties, NodeKey{node, key})
}
