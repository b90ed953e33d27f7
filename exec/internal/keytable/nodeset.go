package keytable

import (
	"sync"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
)

// NodeSet is a [Table] for keys that are one node, in a third of its time and room.
type NodeSet struct {
	charged.Account
	slots []uint32 // open-addressed: a node plus one, or 0
	shift uint     // takes a hash to a place in slots
	used  []uint32 // the places that are filled
}

// A set starts with room for a typical neighbourhood, and that room is used again, since growing is most of the cost.
const firstSlotBits = 14

var spareSets = sync.Pool{New: func() any { return &NodeSet{slots: make([]uint32, 1<<firstSlotBits), shift: 32 - firstSlotBits} }}

// NewNodeSet returns an empty set.
func NewNodeSet(b *charged.Budget) *NodeSet {
	s := spareSets.Get().(*NodeSet)
	s.Account = b.NewAccount()
	return s
}

// Add reports whether a node is new.
func (s *NodeSet) Add(node value.NodeID) (fresh bool) {
	place := s.locate(node + 1)
	if s.slots[place] != 0 {
		return false
	}
	s.slots[place] = node + 1
	s.used = append(s.used, place)
	if 2*len(s.used) > len(s.slots) {
		s.grow()
	}
	return true
}

func (s *NodeSet) locate(entry uint32) (place uint32) {
	const goldenRatio = 0x9E3779B1
	place = entry * goldenRatio >> s.shift
	for s.slots[place] != 0 && s.slots[place] != entry {
		place = (place + 1) & uint32(len(s.slots)-1)
	}
	return place
}

func (s *NodeSet) grow() {
	const slotBytes = 4 + 4 // with its share of used
	old := s.slots
	s.Charge(2 * int64(len(old)) * slotBytes)
	s.slots = make([]uint32, 2*len(old))
	s.shift--
	for i, place := range s.used {
		s.used[i] = s.locate(old[place])
		s.slots[s.used[i]] = old[place]
	}
}

// All yields the nodes in the order of their arrival.
func (s *NodeSet) All(yield func(value.NodeID) bool) {
	for _, place := range s.used {
		if !yield(s.slots[place] - 1) {
			return
		}
	}
}

// Free drops the nodes and their charge. The set must not be used again.
func (s *NodeSet) Free() {
	s.Release()
	if len(s.slots) > 1<<firstSlotBits {
		return
	}
	for _, place := range s.used {
		s.slots[place] = 0
	}
	s.Account, s.used = charged.Account{}, s.used[:0]
	spareSets.Put(s)
}
