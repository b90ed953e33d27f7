package proc

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Notices gathers what a statement, an export or a picture has to tell its user besides the result. Whatever reads a
// node's property on the user's behalf reports that here, so that reading a stale label raises a notice however it is
// spelt. It is safe for concurrent use. A nil *Notices ignores every report.
type Notices struct {
	watches []*watch
	// unread has the bit of each key that is watched and not yet read, so most reads cost one test. Keys may share a bit.
	unread atomic.Uint64
	// waiting means that Take has something to give.
	waiting atomic.Bool

	mu     sync.Mutex
	raised []func() string
	taken  []string
}

// Stale is a node property whose values are out of date, or may become so. It must be safe for concurrent use.
type Stale interface {
	// IsStale reports whether a read at this moment deserves the notice. byName is false for a read of a whole node.
	IsStale(byName bool) bool
	// Covers reports whether a node's value, or its lack of one, is out of date.
	Covers(node storage.NodeID) bool
	// Notice words the notice. It is empty if the values have been brought up to date meanwhile.
	Notice() string
}

type watch struct {
	Stale
	property string
	key      storage.KeyID
	read     atomic.Bool
}

func keyBit(key storage.KeyID) uint64 { return 1 << (key % 64) }

// Watch has the first read of a property raise its notice. Call it before any read.
func (n *Notices) Watch(property string, key storage.KeyID, stale Stale) {
	n.watches = append(n.watches, &watch{Stale: stale, property: property, key: key})
	n.unread.Or(keyBit(key))
}

// Add raises a notice. One that is raised many times is given once.
func (n *Notices) Add(notice string) {
	if n != nil {
		n.raise(func() string { return notice })
	}
}

func (n *Notices) raise(notice func() string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.raised = append(n.raised, notice)
	n.waiting.Store(true)
}

// Take returns the notices that were raised since it was last called, safe to print on a terminal.
func (n *Notices) Take() []string {
	if !n.waiting.Load() {
		return nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	first := len(n.taken)
	for _, notice := range n.raised {
		if line := diag.Printable(notice()); line != "" && !slices.Contains(n.taken, line) {
			n.taken = append(n.taken, line)
		}
	}
	n.raised = nil
	n.waiting.Store(false)
	return n.taken[first:]
}

// Watching reports whether any read could still raise a notice.
func (n *Notices) Watching() bool { return n != nil && n.unread.Load() != 0 }

// Read reports that one property of a node was read.
func (n *Notices) Read(node storage.NodeID, key storage.KeyID) {
	if n != nil && n.unread.Load()&keyBit(key) != 0 {
		n.readOne(node, key)
	}
}

// readOne is apart from Read so that Read is inlined.
func (n *Notices) readOne(node storage.NodeID, key storage.KeyID) {
	n.report(func(w *watch) bool { return w.key == key && w.IsStale(true) && w.Covers(node) })
}

// ReadEach reports that one property of several nodes was read.
func (n *Notices) ReadEach(nodes []storage.NodeID, key storage.KeyID) {
	n.report(func(w *watch) bool { return w.key == key && w.IsStale(true) && slices.ContainsFunc(nodes, w.Covers) })
}

// ReadProperty reports that a property was read as a whole, as by a measure or through its index.
func (n *Notices) ReadProperty(property string) {
	n.report(func(w *watch) bool { return w.property == property && w.IsStale(true) })
}

// ReadNodes reports that all the properties were read of each node in v, which may be a list, map or path.
func (n *Notices) ReadNodes(v value.Value) {
	if !n.Watching() {
		return
	}
	if v.Kind() == value.KindNode {
		n.report(func(w *watch) bool { return w.IsStale(false) && w.Covers(v.Node()) })
	}
	for _, item := range v.List() {
		n.ReadNodes(item)
	}
	for _, field := range v.Fields() {
		n.ReadNodes(field.Value)
	}
}

// report raises the notice of each watched property that a read has touched for the first time.
func (n *Notices) report(touched func(*watch) bool) {
	if !n.Watching() {
		return
	}
	for _, w := range n.watches {
		if w.read.Load() || !touched(w) || w.read.Swap(true) {
			continue
		}
		n.raise(w.Notice)
		sharesBit := func(other *watch) bool { return keyBit(other.key) == keyBit(w.key) && !other.read.Load() }
		if !slices.ContainsFunc(n.watches, sharesBit) {
			n.unread.And(^keyBit(w.key))
		}
	}
}
