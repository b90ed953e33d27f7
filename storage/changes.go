package storage

import (
	"cmp"
	"sync"
)

// Changes lists what a transaction has touched since [Tx.Track], perhaps more than once and perhaps to no effect.
// Compare [Tx.Before] with the transaction to see what differs.
type Changes struct {
	Rels       []Rel     // created, deleted, or given another property
	Nodes      []NodeID  // created, deleted, or given other labels
	Properties []NodeKey // set or removed
	// Overflow means that the limit was reached, and the lists are incomplete.
	Overflow bool
}

// Len returns the number of items in the lists.
func (c Changes) Len() int { return len(c.Rels) + len(c.Nodes) + len(c.Properties) }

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
	cleared *sync.Map // for each name given to AnyChange, how far it has read the three lists in vain
}

// Track starts a new list of up to limit changes. A limit of 0 turns tracking off.
func (tx *Tx) Track(limit int) {
	tx.tracker = tracker{since: tx.root.committed}
	if tx.changed {
		tx.since = tx.Freeze().state
	}
	if limit > 0 {
		tx.room, tx.cleared = limit+1, new(sync.Map)
	}
}

// Before returns a read-only view of the moment of the last Track or, failing that, the start of the transaction.
func (tx *Tx) Before() *Tx {
	return &Tx{state: cmp.Or(tx.since, tx.root.committed), store: tx.store, root: tx.root}
}

// Changes returns what has been touched since Track.
func (tx *Tx) Changes() Changes { return tx.changes }

// AnyChange reports whether matters is true of some part of the listed changes. It is given a read-only view whose
// Changes are that part. It is not given a part again that it has passed over under the same name, so asking after
// each statement of a long transaction costs no more than asking once.
func (tx *Tx) AnyChange(name string, matters func(part *Tx) bool) bool {
	const partSize = 64
	if tx.cleared == nil {
		return false
	}
	noted, _ := tx.cleared.Load(name)
	read, _ := noted.([3]int)
	for {
		part := &Tx{state: tx.state, tracker: tx.tracker, store: tx.store, root: tx.root}
		part.changes = Changes{
			Rels:       nextPart(tx.changes.Rels, &read[0], partSize),
			Nodes:      nextPart(tx.changes.Nodes, &read[1], partSize),
			Properties: nextPart(tx.changes.Properties, &read[2], partSize),
		}
		if part.changes.Len() == 0 {
			return false
		}
		if matters(part) {
			return true
		}
		tx.cleared.Store(name, read)
	}
}

// nextPart returns up to size items from a place in a list, and moves the place past them.
func nextPart[T any](list []T, place *int, size int) []T {
	part := list[min(*place, len(list)):min(*place+size, len(list))]
	*place += len(part)
	return part
}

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
