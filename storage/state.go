package storage

import (
	"maps"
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

// The records that are not chunks. Table numbers start at 1, so no chunk has these keys.
var (
	headKey  = []byte("\x00\x00\x00\x00head")
	namesKey = []byte("\x00\x00\x00\x00names")
)

func emptyState() *state {
	none := newAdjacency(tableHeader{})
	bare := properties{rareKeys: noColumn}
	numbers := relNumbers{leads: noColumn, vacancies: noColumn}
	return &state{names: new(names), nodes: noColumn, arcs: [2]adjacency{none, none}, numbers: numbers, nodeProps: bare, relProps: bare}
}

// clone copies the state and the tables' headers, and shares their pages.
func (s *state) clone() *state {
	c := *s
	c.labelSetCounts, c.typeCounts = slices.Clone(s.labelSetCounts), slices.Clone(s.typeCounts)
	c.nodeProps, c.relProps, c.indexes = s.nodeProps.clone(), s.relProps.clone(), slices.Clone(s.indexes)
	copies := make([]column, 0, len(s.arrays))
	c.arrays = make(map[string]*column, len(s.arrays))
	for name, t := range s.arrays {
		copies = append(copies, *t)
		c.arrays[name] = &copies[len(copies)-1]
	}
	return &c
}

func (s *state) tables() []anyTable {
	all := make([]anyTable, 0, 7+len(s.nodeProps.inUse)+len(s.relProps.inUse)+len(s.indexes)+len(s.arrays))
	all = append(all, &s.nodes, &s.arcs[Out], &s.arcs[In], &s.numbers.leads, &s.numbers.vacancies)
	all = s.relProps.appendTables(s.nodeProps.appendTables(all))
	for i := range s.indexes {
		all = append(all, &s.indexes[i])
	}
	for _, t := range s.arrays {
		all = append(all, t)
	}
	return all
}

// liveBytes is about what a fresh copy would take on disk.
func (s *state) liveBytes() (bytes int64) {
	for _, t := range s.tables() {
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
	head = appendProperties(appendProperties(head, &s.nodeProps), &s.relProps)
	n := &s.numbers
	return n.vacancies.appendHeader(n.leads.appendHeader(varint.Append(head, n.created, int64(n.vacant), int64(n.nextWord))))
}

func decodeHead(head []byte, n *names) (*state, error) {
	r := varint.NewReader(head)
	count := func() int { return int(r.Uint32()) }
	readColumn := func() column { return newColumn(readHeader(r)) }
	readAdjacency := func() adjacency { return newAdjacency(readHeader(r)) }
	s := &state{names: n, nodeLimit: r.Uint32(), relLimit: r.Uint32(), lastTable: r.Uint()}
	s.labelSetCounts, s.typeCounts = varint.ReadList(r, count), varint.ReadList(r, count)
	s.nodes, s.arcs[Out], s.arcs[In] = readColumn(), readAdjacency(), readAdjacency()
	s.nodeProps, s.relProps = readFormat1Properties(r, n), readFormat1Properties(r, n)
	s.indexes = varint.ReadList(r, func() index { return readIndex(r, n) })
	s.arrays = map[string]*column{}
	varint.ReadList(r, func() string {
		name := r.Text()
		s.arrays[name] = new(readColumn())
		return name
	})
	if r.More() {
		s.nodeProps, s.relProps = readProperties(r, n), readProperties(r, n)
	}
	s.numbers = relNumbers{created: int64(s.relLimit), leads: noColumn, vacancies: noColumn}
	if r.More() {
		s.numbers = relNumbers{created: r.Int(), vacant: count(), nextWord: r.Uint32(), leads: readColumn(), vacancies: readColumn()}
	}
	r.Require(s.numbers.created >= int64(s.relLimit))
	r.Require(len(s.labelSetCounts) <= len(n.labelSets) && len(s.typeCounts) <= len(n.types.list))
	return s, r.Err()
}

func appendProperties(dst []byte, ps *properties) []byte {
	return varint.AppendList(ps.rareKeys.appendHeader(dst), ps.inUse, func(dst []byte, p property) []byte {
		dst = p.small.appendHeader(varint.AppendBool(varint.AppendUint(dst, p.key), p.rare))
		dst = varint.AppendBool(dst, p.large != nil)
		if l := p.large; l != nil {
			dst = varint.Append(l.blocks.appendHeader(l.addresses.appendHeader(dst)), int64(l.free), l.next, l.room)
		}
		return dst
	})
}

func readProperties(r *varint.Reader, n *names) properties {
	ps := properties{rareKeys: newColumn(readHeader(r))}
	varint.ReadList(r, func() KeyID {
		p := property{key: KeyID(r.Below(uint64(len(n.keys.list)))), rare: r.Bool(), small: newColumn(readHeader(r))}
		if r.Bool() {
			p.large = &largeValues{addresses: newColumn(readHeader(r)), blocks: newColumn(readHeader(r)), free: r.Uint32(), next: r.Int(), room: r.Int()}
		}
		r.Require(ps.of(p.key) == &noProperty)
		ps.add(p)
		return p.key
	})
	return ps
}

// readFormat1Properties reads a column for each key, up to the highest that was ever written.
func readFormat1Properties(r *varint.Reader, n *names) properties {
	ps := properties{rareKeys: noColumn}
	headers := varint.ReadList(r, func() tableHeader { return readHeader(r) })
	r.Require(len(headers) <= len(n.keys.list))
	for key, header := range headers {
		if header.count > 0 {
			ps.add(property{small: newColumn(header), key: KeyID(key)})
		}
	}
	return ps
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
	record, err := view.Get(namesKey)
	if err != nil {
		return nil, err
	}
	n, err := decodeNames(record)
	if err != nil {
		return nil, disk.Damaged("its list of names: %w", err)
	}
	s, err := decodeHead(head, n)
	if err != nil {
		return nil, disk.Damaged("its list of tables: %w", err)
	}
	return s, nil
}
