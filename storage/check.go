package storage

import (
	"cmp"
	"context"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// Check reads every record from disk, and verifies its checksum and that the nodes, both directions of the
// relationships, the properties, the indexes and the counts all agree. Writes go on meanwhile.
func (s *Store) Check(ctx context.Context) error {
	tx, err := s.Read()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if tx.view != nil {
		if tx.state, err = loadState(tx.view); err != nil { // shares no chunk with the cache
			return err
		}
	}
	c := checker{Tx: tx, ctx: ctx, liveRels: make([]bool, tx.relLimit)}
	for _, step := range []func() error{c.checkNodes, c.checkRels, c.checkRelNumbers, c.checkProperties, c.checkIndexes, c.checkPrivate} {
		// A failed read explains whatever else looks wrong.
		if err := step(); cmp.Or(tx.Err(), ctx.Err(), err) != nil {
			return cmp.Or(tx.Err(), ctx.Err(), err)
		}
	}
	return nil
}

type checker struct {
	*Tx
	ctx      context.Context
	liveRels []bool
}

// checkColumn verifies a column's count, and that each value is valid at its place.
func (c *checker) checkColumn(name string, t *column, valid func(uint32, value.Value) bool) error {
	count := 0
	for place, v := range t.all(c.Tx) {
		count++
		if !valid(place, v) {
			return disk.Damaged("%s has a stray value at %d", name, place)
		}
		if count%columnSlots == 0 && c.ctx.Err() != nil {
			break
		}
	}
	return checkCount(name, count, t.count)
}

// checkAdjacency verifies an adjacency's order and count, and that each arc is valid at its node.
func (c *checker) checkAdjacency(name string, t *adjacency, valid func(NodeID, arc) bool) error {
	count := 0
	for number := uint32(0); number < t.extent && c.ctx.Err() == nil; number++ {
		arcs := t.layout.entries(t.chunk(c.Tx, number))
		for i, e := range arcs {
			node := number*ChunkNodes + e.entry.row
			if e.gone || i > 0 && compareArcs(arcs[i-1].entry, e.entry) >= 0 || !valid(node, e.entry) {
				return disk.Damaged("%s has a stray entry at %d", name, node)
			}
		}
		count += len(arcs)
	}
	return checkCount(name, count, t.count)
}

func checkCount(name string, found, recorded int) error {
	if found != recorded {
		return disk.Damaged("%s has %d entries, but should have %d", name, found, recorded)
	}
	return nil
}

func (c *checker) checkNodes() error {
	counts := make([]int, len(c.labelSetCounts))
	err := c.checkColumn("the list of nodes", &c.nodes, func(node NodeID, set value.Value) bool {
		if node >= c.nodeLimit || set.Kind() != value.KindInt || set.Bits() >= uint64(len(counts)) {
			return false
		}
		counts[set.Int()]++
		return true
	})
	if err == nil && !slices.Equal(counts, c.labelSetCounts) {
		return disk.Damaged("the counts of labels are wrong")
	}
	return err
}

func (c *checker) checkRels() error {
	seed, counts := maphash.MakeSeed(), make([]int, len(c.typeCounts))
	var balance uint64 // the hashes of the outgoing relationships, less those of the incoming
	outErr := c.checkAdjacency("the list of outgoing relationships", &c.arcs[Out], func(node NodeID, a arc) bool {
		if a.rel >= c.relLimit || c.liveRels[a.rel] || int(a.relType) >= len(counts) {
			return false
		}
		c.liveRels[a.rel] = true
		counts[a.relType]++
		balance += maphash.Comparable(seed, a.relationship(node, Out))
		return c.NodeExists(node)
	})
	inErr := c.checkAdjacency("the list of incoming relationships", &c.arcs[In], func(node NodeID, a arc) bool {
		balance -= maphash.Comparable(seed, a.relationship(node, In))
		return c.NodeExists(node)
	})
	switch {
	case outErr != nil || inErr != nil:
		return cmp.Or(outErr, inErr)
	case balance != 0:
		return disk.Damaged("the outgoing and incoming relationships disagree")
	case !slices.Equal(counts, c.typeCounts):
		return disk.Damaged("the counts of relationship types are wrong")
	}
	return nil
}

func (c *checker) checkRelNumbers() error {
	n, vacant := &c.numbers, 0
	leadsErr := c.checkColumn("the list of relationships' ids", &n.leads, func(rel value.RelID, lead value.Value) bool {
		return rel < c.relLimit && lead.Kind() == value.KindInt && lead.Int() >= 0 && c.RelSerial(rel) < n.created
	})
	const name = "the list of vacant relationship numbers"
	vacantErr := c.checkColumn(name, &n.vacancies, func(place uint32, entry value.Value) bool {
		for word := entry.Bits(); word != 0; word &= word - 1 {
			vacant++
			if rel := uint64(place)*wordBits + uint64(bits.TrailingZeros64(word)); rel >= uint64(c.relLimit) || c.liveRels[rel] {
				return false
			}
		}
		return true
	})
	return cmp.Or(leadsErr, vacantErr, checkCount(name, vacant, n.vacant))
}

func (c *checker) checkProperties() error {
	relExists := func(rel value.RelID) bool { return rel < c.relLimit && c.liveRels[rel] }
	return cmp.Or(c.checkPropertiesOf("node", &c.nodeProps, c.NodeExists), c.checkPropertiesOf("relationship", &c.relProps, relExists))
}

func (c *checker) checkPropertiesOf(owner string, ps *properties, exists func(uint32) bool) error {
	err := c.checkColumn("the list of rare "+owner+" properties", &ps.rareKeys, func(place uint32, _ value.Value) bool { return exists(place) })
	var used []*property
	for _, g := range ps.groups {
		used = append(used, g.inUse()...)
	}
	for _, p := range used {
		name := "the " + owner + " property " + c.KeyNames()[p.key]
		belongs := func(place uint32) bool {
			return exists(place) && (!p.rare || slices.Contains(ps.listed(c.Tx, place), p.key))
		}
		err = cmp.Or(err, c.checkColumn(name, &p.small, func(place uint32, _ value.Value) bool {
			return belongs(place) && !p.large.has(c.Tx, place)
		}))
		if p.large != nil {
			err = cmp.Or(err, c.checkLarge(name, p.large, belongs))
		}
	}
	return err
}

// checkLarge verifies that each value in a block is that of one place, and that the other blocks are free.
func (c *checker) checkLarge(name string, l *largeValues, belongs func(place uint32) bool) error {
	claimed := make([][blockSlots]bool, l.blocks.extent)
	claim := func(address uint64) value.Value {
		block, slot := splitAddress(address)
		if address/blockSlots >= uint64(len(claimed)) || claimed[block][slot] {
			return value.Null
		}
		claimed[block][slot] = true
		return l.read(c.Tx, address)
	}
	err := c.checkColumn(name, &l.addresses, func(place uint32, address value.Value) bool {
		return belongs(place) && claim(address.Bits()).Kind().HasContents()
	})
	next := value.Int(int64(l.free))
	for next.Kind() == value.KindInt && next.Int() != 0 {
		next = claim((next.Bits() - 1) * blockSlots)
	}
	whole := next.Kind() == value.KindInt
	for block := range l.blocks.extent {
		for slot, isClaimed := range claimed[block] {
			whole = whole && (isClaimed || l.read(c.Tx, uint64(block)*blockSlots+uint64(slot)).IsNull())
		}
	}
	if err == nil && !whole {
		return disk.Damaged("%s has lost track of its large values", name)
	}
	return err
}

func (c *checker) checkIndexes() error {
	for i := 0; i < len(c.indexes) && c.ctx.Err() == nil; i++ {
		ix := &c.indexes[i]
		expected, found, agree := ix.contents(c.Tx), 0, true
		expected.sort()
		ix.scan(c.Tx, leastValue, func(p posting) bool {
			agree = found < expected.size() && comparePostings(expected.at(found), p) == 0 && expected.at(found).element == p.element &&
				(!ix.Unique || found == 0 || !value.Equivalent(expected.at(found-1).key, p.key))
			found++
			return agree
		})
		if !agree || found != expected.size() || found != ix.count {
			return disk.Damaged("the index %s disagrees with the %s", ix.Name, ix.subject(c.Tx))
		}
	}
	return nil
}

func (c *checker) checkPrivate() (err error) {
	for name, t := range c.arrays {
		err = cmp.Or(err, c.checkColumn("the table "+name, t, func(uint32, value.Value) bool { return true }))
	}
	return err
}
