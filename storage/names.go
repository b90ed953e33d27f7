package storage

import (
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// dictionary numbers strings from 0.
type dictionary struct {
	list    []string
	numbers map[string]uint32
	epoch   epoch
}

func (d *dictionary) add(name string) uint32 {
	if d.numbers == nil {
		d.numbers = map[string]uint32{}
	}
	name = strings.Clone(name)
	d.numbers[name], d.list = uint32(len(d.list)), append(d.list, name)
	return d.numbers[name]
}

// names holds every name that the graph uses, and every set of labels that a node has had.
type names struct {
	labels, types, keys dictionary
	encodedSets         dictionary
	labelSets           [][]LabelID
	epoch               epoch

	// Names are stored in pages, in the order in which they came, so a new one rewrites only the last page.
	pages []namesPage
	room  int // bytes left in that
}

func (n *names) dictionaries() []*dictionary {
	return []*dictionary{&n.labels, &n.types, &n.keys, &n.encodedSets}
}

// labelsOf returns the labels that an entry of the nodes column stands for.
func (n *names) labelsOf(set value.Value) []LabelID {
	if set.IsNull() || set.Bits() >= uint64(len(n.labelSets)) {
		return nil
	}
	return n.labelSets[set.Bits()]
}

// namesPage says how long each dictionary was when a page began.
type namesPage [4]int

// pageBytes is the size from which a page takes no more names.
const pageBytes = 1 << 10

func namesKey(page int) []byte {
	if page == 0 {
		return []byte("\x00\x00\x00\x00names")
	}
	return listKey('W', page)
}

func (n *names) lengths() (lengths namesPage) {
	for i, d := range n.dictionaries() {
		lengths[i] = len(d.list)
	}
	return lengths
}

// recordsFrom returns the pages from the first on.
func (n *names) recordsFrom(first int) (records []disk.Record) {
	for page := first; page < len(n.pages); page++ {
		record, ends := disk.Record{Key: namesKey(page)}, n.lengths()
		if page+1 < len(n.pages) {
			ends = n.pages[page+1]
		}
		for i, d := range n.dictionaries() {
			record.Value = varint.AppendList(record.Value, d.list[n.pages[page][i]:ends[i]], varint.AppendText)
		}
		records = append(records, record)
	}
	return records
}

func (n *names) readPage(record []byte) error {
	r := varint.NewReader(record)
	n.pages, n.room = append(n.pages, n.lengths()), pageBytes-len(record)
	for _, d := range n.dictionaries() {
		for _, name := range varint.ReadList(r, r.Text) {
			d.add(name)
		}
	}
	for _, encoded := range n.encodedSets.list[len(n.labelSets):] {
		set := varint.NewReader([]byte(encoded))
		n.labelSets = append(n.labelSets, varint.ReadList(set, func() LabelID { return LabelID(set.Below(uint64(len(n.labels.list)))) }))
		r.Require(set.Err() == nil)
	}
	return r.Err()
}

func loadNames(view *disk.View) (*names, error) {
	for n := new(names); ; {
		record, err := view.Get(namesKey(len(n.pages)))
		if err != nil || record == nil {
			return n, err
		}
		if err := n.readPage(record); err != nil {
			return nil, disk.Damaged("its list of names: %w", err)
		}
	}
}

// addName numbers a new name in one of the dictionaries.
func (tx *Tx) addName(name string, in func(*names) *dictionary) uint32 {
	if tx.names.epoch != tx.epoch {
		own := *tx.names
		own.epoch, own.labelSets, own.pages = tx.epoch, slices.Clip(own.labelSets), slices.Clip(own.pages)
		tx.names, tx.changed = &own, true
	}
	n, d := tx.names, in(tx.names)
	if d.epoch != tx.epoch {
		d.list, d.numbers, d.epoch = slices.Clip(d.list), maps.Clone(d.numbers), tx.epoch
	}
	if n.room <= 0 {
		n.pages, n.room = append(n.pages, n.lengths()), pageBytes
	}
	n.room -= 1 + len(name)
	return d.add(name)
}

// Label returns the number of a label, if it has ever been used. Numbers of names are stable once committed.
func (tx *Tx) Label(name string) (LabelID, bool) {
	number, found := tx.names.labels.numbers[name]
	return LabelID(number), found
}

// Type returns the number of a relationship type, if it has ever been used.
func (tx *Tx) Type(name string) (TypeID, bool) {
	number, found := tx.names.types.numbers[name]
	return TypeID(number), found
}

// Key returns the number of a property key, if it has ever been used.
func (tx *Tx) Key(name string) (KeyID, bool) {
	number, found := tx.names.keys.numbers[name]
	return KeyID(number), found
}

// MakeLabel returns the number of a label, giving it one if it has none.
func (tx *Tx) MakeLabel(name string) LabelID {
	return LabelID(tx.makeName(name, func(n *names) *dictionary { return &n.labels }))
}

// MakeType returns the number of a relationship type, giving it one if it has none.
func (tx *Tx) MakeType(name string) TypeID {
	return TypeID(tx.makeName(name, func(n *names) *dictionary { return &n.types }))
}

// MakeKey returns the number of a property key, giving it one if it has none.
func (tx *Tx) MakeKey(name string) KeyID {
	return KeyID(tx.makeName(name, func(n *names) *dictionary { return &n.keys }))
}

// MaxNames is the most labels, relationship types or property keys that a database can have, each.
const MaxNames = 1 << 20

func (tx *Tx) makeName(name string, in func(*names) *dictionary) uint32 {
	number, found := in(tx.names).numbers[name]
	if found {
		return number
	}
	var full error
	if len(in(tx.names).list) == MaxNames {
		full = diag.New(diag.Limit, "", "a database can have at most %d each of labels, relationship types and property keys", MaxNames)
	}
	if !tx.allows(full) {
		return 0
	}
	return tx.addName(name, in)
}

func (tx *Tx) makeLabelSet(labels []LabelID) int {
	labels = slices.Clone(labels)
	slices.Sort(labels)
	labels = slices.Compact(labels)
	encoded := varint.AppendList(nil, labels, varint.AppendUint)
	number, found := tx.names.encodedSets.numbers[string(encoded)]
	if !found {
		number = tx.addName(string(encoded), func(n *names) *dictionary { return &n.encodedSets })
		tx.names.labelSets = append(tx.names.labelSets, labels)
	}
	return int(number)
}

// LabelNames returns the labels by number. The caller must not change them.
func (tx *Tx) LabelNames() []string { return tx.names.labels.list }

// TypeNames returns the relationship types by number. The caller must not change them.
func (tx *Tx) TypeNames() []string { return tx.names.types.list }

// KeyNames returns the property keys by number. The caller must not change them.
func (tx *Tx) KeyNames() []string { return tx.names.keys.list }
