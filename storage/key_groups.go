package storage

import (
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

const groupKeys = 64

// keyGroup has the properties of groupKeys consecutive keys. A transaction copies and stores only the groups that it
// changes, so its cost does not grow with the keys in use. The first group is stored in the head.
type keyGroup struct {
	properties [groupKeys]*property // nil for a key that nothing has
	epoch      epoch
	bytes      int64 // of its tables, as of the last commit
	unstored   bool  // it was read from the head, where format 1 has every key
}

// owner says whose properties a group has. It is part of the group's key.
type owner byte

const (
	ofNodes owner = 'N'
	ofRels  owner = 'R'
)

func (g *keyGroup) inUse() (used []*property) {
	for _, p := range g.properties {
		if p != nil {
			used = append(used, p)
		}
	}
	return used
}

func (g *keyGroup) appendTables(all []anyTable) []anyTable {
	for _, p := range &g.properties {
		if p != nil {
			all = append(all, &p.small)
		}
		if p != nil && p.large != nil {
			all = append(all, &p.large.addresses, &p.large.blocks)
		}
	}
	return all
}

// noKeys stands for each group that has never had any.
var noKeys = new(keyGroup)

// of returns a key's property for reading.
func (ps *properties) of(key KeyID) *property {
	if number := int(key / groupKeys); number < len(ps.groups) {
		if p := ps.groups[number].properties[key%groupKeys]; p != nil {
			return p
		}
	}
	return &noProperty
}

// ownGroup returns a group that the epoch may change, but for the properties that it points to.
func (ps *properties) ownGroup(e epoch, number int) *keyGroup {
	if ps.epoch != e {
		ps.groups, ps.epoch = slices.Clone(ps.groups), e
	}
	for len(ps.groups) <= number {
		ps.groups = append(ps.groups, noKeys)
	}
	if g := ps.groups[number]; g.epoch != e || g == noKeys {
		ps.groups[number] = &keyGroup{properties: g.properties, epoch: e, bytes: g.bytes}
	}
	return ps.groups[number]
}

// groupsSince yields the groups that have changed since an epoch began, with their numbers.
func (ps *properties) groupsSince(first epoch) iter.Seq2[int, *keyGroup] {
	return func(yield func(int, *keyGroup) bool) {
		for number, g := range ps.groups {
			if g.epoch >= first && !yield(number, g) {
				return
			}
		}
	}
}

// flushGroups follows the flush of the tables, and appends the records of the groups that tx has changed.
func (ps *properties) flushGroups(tx *Tx, records []disk.Record) []disk.Record {
	for number, g := range ps.groups {
		if g.epoch < tx.firstEpoch && !g.unstored {
			continue
		}
		if g.unstored {
			g = ps.ownGroup(tx.epoch, number)
		}
		g.bytes = tableBytes(g.appendTables(nil))
		if number > 0 {
			records = append(records, ps.groupRecord(number))
		}
	}
	return records
}

func (ps *properties) groupRecord(number int) disk.Record {
	record := disk.Record{Key: listKey(byte(ps.owner), number)}
	if used := ps.groups[number].inUse(); len(used) > 0 {
		record.Value = varint.AppendList(nil, used, appendProperty)
	}
	return record
}

// appendHead writes what the head has of the properties.
func (ps *properties) appendHead(dst []byte) []byte {
	first := noKeys
	if len(ps.groups) > 0 {
		first = ps.groups[0]
	}
	return varint.AppendList(ps.rareKeys.appendHeader(dst), first.inUse(), appendProperty)
}

func appendProperty(dst []byte, p *property) []byte {
	dst = p.small.appendHeader(varint.AppendBool(varint.AppendUint(dst, p.key), p.rare))
	dst = varint.AppendBool(dst, p.large != nil)
	if l := p.large; l != nil {
		dst = varint.Append(l.blocks.appendHeader(l.addresses.appendHeader(dst)), int64(l.free), l.next, l.room)
	}
	return dst
}

// readList takes in a list of what appendProperty wrote.
func (ps *properties) readList(r *varint.Reader, n *names) {
	varint.ReadList(r, func() KeyID {
		p := &property{key: KeyID(r.Below(uint64(len(n.keys.list)))), rare: r.Bool(), small: newColumn(readHeader(r))}
		if r.Bool() {
			p.large = &largeValues{addresses: newColumn(readHeader(r)), blocks: newColumn(readHeader(r)), free: r.Uint32(), next: r.Int(), room: r.Int()}
		}
		r.Require(ps.of(p.key) == &noProperty)
		ps.add(0, p)
		return p.key
	})
}

// readFormat1 takes in a column for each key, up to the highest that was ever written.
func (ps *properties) readFormat1(r *varint.Reader, n *names) {
	headers := varint.ReadList(r, func() tableHeader { return readHeader(r) })
	r.Require(len(headers) <= len(n.keys.list))
	for key, header := range headers {
		if header.count > 0 {
			ps.add(0, &property{small: newColumn(header), key: KeyID(key)})
		}
	}
}

// loadGroups reads the groups that the head did not have.
func (ps *properties) loadGroups(view *disk.View, n *names) error {
	for number, g := range ps.groups {
		if number > 0 && g != noKeys {
			g.unstored = true
		}
	}
	for number := 1; number*groupKeys < len(n.keys.list); number++ {
		record, err := view.Get(listKey(byte(ps.owner), number))
		if err != nil {
			return err
		}
		r := varint.NewReader(record)
		if r.More() {
			ps.readList(r, n)
		}
		if r.Failed() {
			return disk.Damaged("its list of properties: %w", r.Err())
		}
	}
	for _, g := range ps.groups {
		if g != noKeys {
			g.bytes = tableBytes(g.appendTables(nil))
		}
	}
	return nil
}
