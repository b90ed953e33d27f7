package keytable

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
)

// Nodes finds nodes by a key that the graph holds, and so keeps only the key's hash: 20 to 40 bytes a node, whatever
// the key. It gives a node for each key that the node has had, and for any key with the same hash, so the caller checks.
type Nodes struct {
	charged.Account
	slots  []nodeEntry // open-addressed: for each hash, its latest node
	used   int
	others []nodeEntry          // the earlier nodes of the hashes that have several
	latest []*[pageNodes]uint32 // by node, the hash under which it was last added
}

type nodeEntry struct {
	hash    uint32 // 0 in a free slot
	node    value.NodeID
	earlier uint32 // a place in others plus one, or 0
}

const nodeEntryBytes = 12

const pageNodes = 256

// NewNodes makes an empty table.
func NewNodes(b *charged.Budget) *Nodes { return &Nodes{Account: b.NewAccount()} }

// nodeHash is never 0.
func nodeHash(key []value.Value) uint32 {
	var hash uint64
	for _, v := range key {
		hash = value.MixHash(hash, value.Hash(v))
	}
	return uint32(hash>>32) | 1<<31
}

// Add files a node under a key, unless that is the one under which it was last added.
func (t *Nodes) Add(key []value.Value, node value.NodeID) {
	hash, latest := nodeHash(key), t.latestOf(node)
	if *latest == hash {
		return
	}
	*latest = hash
	if 4*t.used >= 3*len(t.slots) {
		t.grow()
	}
	slot, added := t.locate(hash), nodeEntry{hash: hash, node: node}
	if slot.hash == 0 {
		t.used++
	} else {
		t.Charge(charged.AppendGrowth * nodeEntryBytes)
		t.others = append(t.others, *slot)
		added.earlier = uint32(len(t.others))
	}
	*slot = added
}

// Append appends the nodes that may have a key, in no order and perhaps more than once.
func (t *Nodes) Append(dst []value.NodeID, key []value.Value) []value.NodeID {
	if t.used == 0 {
		return dst
	}
	entry := t.locate(nodeHash(key))
	if entry.hash == 0 {
		return dst
	}
	for ; entry.earlier > 0; entry = &t.others[entry.earlier-1] {
		dst = append(dst, entry.node)
	}
	return append(dst, entry.node)
}

// locate returns the slot that has a hash or, failing that, the one that would.
func (t *Nodes) locate(hash uint32) *nodeEntry {
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if slot := &t.slots[i]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

func (t *Nodes) grow() {
	const least = 64
	old, size := t.slots, max(2*len(t.slots), least)
	t.Charge(int64(size-len(old)) * nodeEntryBytes)
	t.slots = make([]nodeEntry, size)
	for _, entry := range old {
		if entry.hash != 0 {
			*t.locate(entry.hash) = entry
		}
	}
}

func (t *Nodes) latestOf(node value.NodeID) *uint32 {
	page := int(node / pageNodes)
	if missing := page + 1 - len(t.latest); missing > 0 {
		t.latest = append(t.latest, make([]*[pageNodes]uint32, missing)...)
	}
	if t.latest[page] == nil {
		t.Charge(4 * pageNodes)
		t.latest[page] = new([pageNodes]uint32)
	}
	return &t.latest[page][node%pageNodes]
}
