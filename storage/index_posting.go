package storage

import (
	"cmp"
	"math"
	"sort"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

// element is a node or a relationship. A relationship cannot be looked up by its number, so its ends go with it.
type element struct {
	id   uint32
	ends [2]NodeID
}

func relElement(r Rel) element { return element{r.ID, [2]NodeID{r.Source, r.Target}} }

func (e element) rel(t TypeID) Rel {
	return Rel{ID: e.id, Source: e.ends[0], Target: e.ends[1], Type: t}
}

// posting is an entry of a tree. In the root, it also names the leaf that starts at that key and element.
type posting struct {
	key value.Value
	element
	leaf uint32
}

// postings is a packed run of them.
type postings struct {
	keys        codec.Vector   // or, if each is a list of several properties, their first items
	laterKeys   []codec.Vector // their other items
	ids, leaves codec.Ints
	ends        []codec.Ints // none for nodes
}

// newTreeLayout returns the layout of postings that are of so many properties, and whose elements have so many ends.
func newTreeLayout(properties, ends int) *layout[posting, postings] {
	return &layout[posting, postings]{
		compare: comparePostings,
		slot:    func(posting) uint32 { return 0 },
		appendBase: func(dst []byte, entries []edit[posting]) []byte {
			return appendPostings(dst, entries, properties, ends)
		},
		readBase: func(r *varint.Reader) (postings, int) {
			keys := codec.ReadVector(r, math.MaxUint32/leafPostings)
			p := postings{keys: keys, ids: codec.ReadInts(r, keys.Len()), leaves: codec.ReadInts(r, keys.Len())}
			for range ends {
				p.ends = append(p.ends, codec.ReadInts(r, keys.Len()))
			}
			for range properties - 1 {
				p.laterKeys = append(p.laterKeys, codec.ReadVector(r, keys.Len()))
			}
			return p, keys.Len()
		},
		unpack: func(dst []edit[posting], p *postings) []edit[posting] {
			for i := range p.keys.Len() {
				dst = append(dst, edit[posting]{entry: p.at(i)})
			}
			return dst
		},
		appendEntry: func(dst []byte, p posting) []byte {
			return varint.Append(varint.AppendUint(codec.AppendValue(dst, p.key), p.id), p.ends[:ends]...)
		},
		readEntry: func(r *varint.Reader) (p posting) {
			p.key, p.id = codec.ReadValue(r), r.Uint32()
			r.Require(properties == 1 || len(p.key.List()) == properties)
			for end := range ends {
				p.ends[end] = r.Uint32()
			}
			return p
		},
	}
}

func appendPostings(dst []byte, entries []edit[posting], properties, ends int) []byte {
	values, words := spareValues.Borrow(len(entries)), spareWords.Borrow(2*len(entries))
	defer values.Return()
	defer words.Return()
	keys, numbers, leaves := values.Items, words.Items[:len(entries)], words.Items[len(entries):]
	for i := range entries {
		p := &entries[i].entry
		keys[i], numbers[i], leaves[i] = p.key, uint64(p.id), uint64(p.leaf)
		if properties > 1 {
			keys[i] = p.key.List()[0]
		}
	}
	dst = codec.AppendInts(codec.AppendInts(codec.AppendVector(dst, keys), numbers), leaves)
	for end := range ends {
		for i := range entries {
			numbers[i] = uint64(entries[i].entry.ends[end])
		}
		dst = codec.AppendInts(dst, numbers)
	}
	for property := 1; property < properties; property++ {
		for i := range entries {
			keys[i] = entries[i].entry.key.List()[property]
		}
		dst = codec.AppendVector(dst, keys)
	}
	return dst
}

func comparePostings(a, b posting) int {
	if order := value.Order(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Compare(a.id, b.id)
}

func (p *postings) key(i int) value.Value {
	if p.laterKeys == nil {
		return p.keys.At(i)
	}
	items := append(make([]value.Value, 0, 1+len(p.laterKeys)), p.keys.At(i))
	for property := range p.laterKeys {
		items = append(items, p.laterKeys[property].At(i))
	}
	return value.List(items)
}

// orderKey compares a key with that of posting i, if it can without making a list.
func (p *postings) orderKey(key value.Value, i int) int {
	if p.laterKeys == nil {
		return value.Order(key, p.keys.At(i))
	}
	items := key.List()
	if len(items) != 1+len(p.laterKeys) {
		return value.Order(key, p.key(i))
	}
	order := value.Order(items[0], p.keys.At(i))
	for property := 0; property < len(p.laterKeys) && order == 0; property++ {
		order = value.Order(items[1+property], p.laterKeys[property].At(i))
	}
	return order
}

func (p *postings) at(i int) posting {
	found := posting{key: p.key(i), element: element{id: uint32(p.ids.At(i))}, leaf: uint32(p.leaves.At(i))}
	for end := range p.ends {
		found.ends[end] = uint32(p.ends[end].At(i))
	}
	return found
}

// search returns the position of the first posting that is not before wanted, and whether it is wanted.
func (p *postings) search(wanted posting) (int, bool) {
	return sort.Find(p.keys.Len(), func(i int) int {
		if order := p.orderKey(wanted.key, i); order != 0 {
			return order
		}
		return cmp.Compare(wanted.id, uint32(p.ids.At(i)))
	})
}
