package keytable

import (
	"github.com/cgdb/cgdb/exec/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

// Nodes finds nodes by a key that the graph holds, and so keeps only the key's hash: 20 to 36 bytes a node, whatever
// the key. It gives a node for each key that the node has had, and for any key with the same hash, so the caller checks.
type Nodes struct {
	memory.Account
	chains  []uint32 // by hash, the latest entry's number plus one
	entries []nodeEntry
	latest  []*[pageNodes]uint32 // by node, the hash under which it was last added
}

type nodeEntry struct {
	hash    uint32
	node    value.NodeID
	earlier uint32 // the entry before it in its chain
}

const pageNodes = 256

// NewNodes makes an empty table.
func NewNodes(b *memory.Budget) *Nodes { return &Nodes{Account: b.NewAccount()} }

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
	if len(t.entries) == len(t.chains) {
		t.grow()
	}
	t.entries = append(t.entries, nodeEntry{hash: hash, node: node})
	t.link(len(t.entries) - 1)
}

// Append appends the nodes that may have a key, in no order and perhaps more than once.
func (t *Nodes) Append(dst []value.NodeID, key []value.Value) []value.NodeID {
	if len(t.chains) == 0 {
		return dst
	}
	hash := nodeHash(key)
	for number := *t.chain(hash); number > 0; number = t.entries[number-1].earlier {
		if entry := &t.entries[number-1]; entry.hash == hash {
			dst = append(dst, entry.node)
		}
	}
	return dst
}

func (t *Nodes) chain(hash uint32) *uint32 { return &t.chains[hash&uint32(len(t.chains)-1)] }

func (t *Nodes) link(number int) {
	chain := t.chain(t.entries[number].hash)
	t.entries[number].earlier, *chain = *chain, uint32(number+1)
}

func (t *Nodes) grow() {
	const least, bytesPerEntry = 64, 16
	size := max(2*len(t.chains), least)
	t.Charge(int64(size-len(t.chains)) * bytesPerEntry)
	t.chains, t.entries = make([]uint32, size), append(make([]nodeEntry, 0, size), t.entries...)
	for number := range t.entries {
		t.link(number)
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
