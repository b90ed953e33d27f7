package storage

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// state is the whole database at one moment. A published state never changes, but for which chunks are loaded.
type state struct {
	names                      *names
	nodeLimit, relLimit        uint32
	lastTable                  uint64
	labelSetCounts, typeCounts []int

	nodes               column // each live node's set of labels
	arcs                [2]adjacency
	numbers             relNumbers
	nodeProps, relProps properties
	indexes             []index
	arrays              map[string]*column

	// These are not stored.
	epoch         epoch
	schemaVersion uint64
}

// Table numbers start at 1, so the keys of the records that are not chunks start with four zeros.
var headKey = []byte("\x00\x00\x00\x00head")

// listKey returns the key of a numbered record that belongs to no table.
func listKey(list byte, number int) []byte {
	return binary.BigEndian.AppendUint32([]byte{0, 0, 0, 0, list}, uint32(number))
}

func emptyState() *state {
	none := newAdjacency(tableHeader{})
	numbers := relNumbers{leads: noColumn, vacancies: noColumn}
	return &state{
		names: new(names), nodes: noColumn, arcs: [2]adjacency{none, none}, numbers: numbers,
		nodeProps: properties{owner: ofNodes, rareKeys: noColumn}, relProps: properties{owner: ofRels, rareKeys: noColumn},
	}
}

// clone copies the state and the tables' headers, and shares their pages and the groups of properties.
func (s *state) clone() *state {
	c := *s
	c.labelSetCounts, c.typeCounts = slices.Clone(s.labelSetCounts), slices.Clone(s.typeCounts)
	c.indexes = slices.Clone(s.indexes)
	copies := make([]column, 0, len(s.arrays))
	c.arrays = make(map[string]*column, len(s.arrays))
	for name, t := range s.arrays {
		copies = append(copies, *t)
		c.arrays[name] = &copies[len(copies)-1]
	}
	return &c
}

func (s *state) tables() []anyTable { return s.tablesSince(0) }

// tablesSince leaves out some of the tables that have not changed since an epoch began.
func (s *state) tablesSince(first epoch) []anyTable {
	all := make([]anyTable, 0, 16+len(s.indexes)+len(s.arrays))
	all = append(all, &s.nodes, &s.arcs[Out], &s.arcs[In], &s.numbers.leads, &s.numbers.vacancies)
	for _, ps := range s.bothProperties() {
		for _, g := range ps.groupsSince(first) {
			all = g.appendTables(all)
		}
		all = append(all, &ps.rareKeys)
	}
	for i := range s.indexes {
		all = append(all, &s.indexes[i])
	}
	for _, t := range s.arrays {
		all = append(all, t)
	}
	return all
}

func (s *state) bothProperties() [2]*properties { return [2]*properties{&s.nodeProps, &s.relProps} }

// liveBytes is about what a fresh copy of a committed state would take on disk.
func (s *state) liveBytes() int64 {
	bytes := tableBytes(s.tablesSince(math.MaxUint64))
	for _, ps := range s.bothProperties() {
		for _, g := range ps.groups {
			bytes += g.bytes
		}
	}
	return bytes
}

func tableBytes(tables []anyTable) (bytes int64) {
	for _, t := range tables {
		bytes += t.header().bytes
	}
	return bytes
}

func countAt(counts []int, i int) int {
	if i >= len(counts) {
		return 0
	}
	return counts[i]
}

func addAt(counts []int, i, n int) []int {
	if i >= len(counts) {
		counts = append(counts, make([]int, i+1-len(counts))...)
	}
	counts[i] += n
	return counts
}

// encodeHead writes the record that every commit replaces: the counts, and the header of each table.
func (s *state) encodeHead() []byte {
	head := varint.AppendUint(varint.Append(make([]byte, 0, 256), s.nodeLimit, s.relLimit), s.lastTable)
	head = varint.AppendList(varint.AppendList(head, s.labelSetCounts, varint.AppendUint), s.typeCounts, varint.AppendUint)
	head = s.arcs[In].appendHeader(s.arcs[Out].appendHeader(s.nodes.appendHeader(head)))
	head = varint.Append(head, 0, 0) // where format 1 lists the properties
	head = varint.AppendList(head, s.indexes, appendIndex)
	head = varint.AppendList(head, slices.Sorted(maps.Keys(s.arrays)), func(dst []byte, name string) []byte {
		return s.arrays[name].appendHeader(varint.AppendText(dst, name))
	})
	head = s.relProps.appendHead(s.nodeProps.appendHead(head))
	n := &s.numbers
	return n.vacancies.appendHeader(n.leads.appendHeader(varint.Append(head, n.created, int64(n.vacant), int64(n.nextWord))))
}

func decodeHead(head []byte, n *names) (*state, error) {
	r := varint.NewReader(head)
	count := func() int { return int(r.Uint32()) }
	readColumn := func() column { return newColumn(readHeader(r)) }
	readAdjacency := func() adjacency { return newAdjacency(readHeader(r)) }
	s := emptyState()
	s.names, s.nodeLimit, s.relLimit, s.lastTable = n, r.Uint32(), r.Uint32(), r.Uint()
	s.labelSetCounts, s.typeCounts = varint.ReadList(r, count), varint.ReadList(r, count)
	s.nodes, s.arcs[Out], s.arcs[In] = readColumn(), readAdjacency(), readAdjacency()
	s.nodeProps.readFormat1(r, n)
	s.relProps.readFormat1(r, n)
	s.indexes = varint.ReadList(r, func() index { return readIndex(r, n) })
	s.arrays = map[string]*column{}
	varint.ReadList(r, func() string {
		name := r.Text()
		s.arrays[name] = new(readColumn())
		return name
	})
	if r.More() {
		for _, ps := range s.bothProperties() {
			ps.rareKeys = readColumn()
			ps.readList(r, n)
		}
	}
	s.numbers.created = int64(s.relLimit)
	if r.More() {
		s.numbers = relNumbers{created: r.Int(), vacant: count(), nextWord: r.Uint32(), leads: readColumn(), vacancies: readColumn()}
	}
	r.Require(s.numbers.created >= int64(s.relLimit))
	r.Require(len(s.labelSetCounts) <= len(n.labelSets) && len(s.typeCounts) <= len(n.types.list))
	return s, r.Err()
}

// An index's form is these flags, and above them the number of its keys after the first.
const (
	formElements = 1 << iota
	formOfRels
	formMoreKeys
)

func appendIndex(dst []byte, ix index) []byte {
	subject, form := uint32(ix.Label), (len(ix.Keys)-1)*formMoreKeys
	if ix.Elements {
		form |= formElements
	}
	if ix.OfRels {
		subject = uint32(ix.Type)
		form |= formOfRels
	}
	dst = varint.Append(varint.AppendText(dst, ix.Name), subject, uint32(ix.Keys[0]))
	dst = varint.AppendUint(varint.AppendBool(dst, ix.Unique), form)
	return ix.appendHeader(varint.Append(dst, ix.Keys[1:]...))
}

func readIndex(r *varint.Reader, n *names) index {
	readKey := func() KeyID { return KeyID(r.Below(uint64(len(n.keys.list)))) }
	name, subject := r.Text(), r.Uint32()
	described := Index{Name: name, Keys: []KeyID{readKey()}, Unique: r.Bool()}
	form := r.Below(uint64(len(n.keys.list)) * formMoreKeys)
	described.Elements, described.OfRels = form&formElements != 0, form&formOfRels != 0
	for range form / formMoreKeys {
		described.Keys = append(described.Keys, readKey())
	}
	if described.OfRels {
		described.Type = TypeID(subject)
		r.Require(int(subject) < len(n.types.list))
	} else {
		described.Label = LabelID(subject)
		r.Require(described.Label == AnyLabel || int(subject) < len(n.labels.list))
	}
	return newIndex(described, readHeader(r))
}

func (h *tableHeader) appendHeader(dst []byte) []byte {
	return varint.Append(varint.Append(dst, h.id, uint64(h.extent)), int64(h.count), h.bytes)
}

func readHeader(r *varint.Reader) tableHeader {
	const mostChunks = 1<<32/ChunkNodes + 1 // but for blocks of large values, each of which has a record
	h := tableHeader{r.Uint(), r.Uint32(), int(r.Below(1 << 48)), int64(r.Below(1 << 60))}
	r.Require(int64(h.extent) <= max(mostChunks, h.bytes/disk.RecordOverhead))
	if r.Failed() {
		return tableHeader{}
	}
	return h
}

// loadState reads the state that view holds, with no chunk loaded.
func loadState(view *disk.View) (*state, error) {
	head, err := view.Get(headKey)
	if err != nil || head == nil {
		return emptyState(), err
	}
	n, err := loadNames(view)
	if err != nil {
		return nil, err
	}
	s, err := decodeHead(head, n)
	if err != nil {
		return nil, disk.Damaged("its list of tables: %w", err)
	}
	return s, cmp.Or(s.nodeProps.loadGroups(view, n), s.relProps.loadGroups(view, n))
}
