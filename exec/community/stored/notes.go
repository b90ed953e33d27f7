package stored

import (
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage"
)

// address is where a note is stored: under its community's lasting id or, failing that, under its fingerprint.
type address struct {
	byID bool
	key  int64
}

func idAddress(id int64) address               { return address{byID: true, key: id} }
func membersAddress(print Fingerprint) address { return address{key: int64(print)} }

// note is an annotation as it is stored.
type note struct {
	address
	seen Fingerprint // of the members that existed when it was set
	// copied means that the members that it was set for have a note of their own by now.
	copied bool
	// members is how a community with no id is recognised after it changes. It is empty if they are too many.
	members string
	packed  value.Value // the properties
}

func (n *note) properties() value.Value { return unpack(n.packed) }

// encodeMembers spells increasing nodes as the gaps between them.
func encodeMembers(nodes []uint32) string {
	const most = 1 << 16 // a commit may rewrite the notes beside the one that it sets
	if len(nodes) > most {
		return ""
	}
	var b []byte
	var last uint32
	for _, node := range nodes {
		b = varint.Append(b, node-last)
		last = node
	}
	return string(b)
}

func decodeMembers(text string) (nodes []uint32) {
	var last uint32
	for r := varint.NewReader([]byte(text)); r.More(); {
		last += r.Uint32()
		nodes = append(nodes, last)
	}
	return nodes
}

// noteTable is a hash table of notes. Each entry is a list of those whose keys fall in one bucket.
type noteTable struct {
	array storage.Array
	byID  bool
}

const (
	noteBuckets = 1 << 16
	// Summaries are long, and a commit may rewrite a whole chunk of the array. Spacing the buckets keeps chunks small.
	bucketSpacing = 16
)

func (c *Clustering) notesByID() noteTable      { return noteTable{c.array("notes/ids"), true} }
func (c *Clustering) notesByMembers() noteTable { return noteTable{c.array("notes/members"), false} }

func (c *Clustering) tableOf(at address) noteTable {
	if at.byID {
		return c.notesByID()
	}
	return c.notesByMembers()
}

func (c *Clustering) hasNotes() bool {
	return c.notesByID().array.Len()+c.notesByMembers().array.Len() > 0
}

func (c *Clustering) allNotes() []*note {
	return append(c.notesByID().all(), c.notesByMembers().all()...)
}

func bucketOf(key int64) uint32 { return uint32(key) % noteBuckets * bucketSpacing }

func (n *note) encode() value.Value {
	return value.List([]value.Value{value.Int(n.key), value.Int(int64(n.seen)), value.String(n.members), n.packed, value.Bool(n.copied)})
}

func (t noteTable) decode(v value.Value) *note {
	var f [5]value.Value
	copy(f[:], v.List())
	return &note{address: address{t.byID, f[0].Int()}, seen: Fingerprint(f[1].Int()), members: f[2].Text(), packed: f[3], copied: f[4].Bool()}
}

func hasKey(key int64) func(encoded value.Value) bool {
	return func(encoded value.Value) bool { return len(encoded.List()) > 0 && encoded.List()[0].Int() == key }
}

// noteAt returns the note that has an address, or nil.
func (c *Clustering) noteAt(at address) *note {
	t := c.tableOf(at)
	bucket := t.array.Get(bucketOf(at.key)).List()
	if i := slices.IndexFunc(bucket, hasKey(at.key)); i >= 0 {
		return t.decode(bucket[i])
	}
	return nil
}

// putNote stores a note, unless it holds what cannot be stored.
func (c *Clustering) putNote(n *note) error {
	array := c.tableOf(n.address).array
	others := slices.DeleteFunc(slices.Clone(array.Get(bucketOf(n.key)).List()), hasKey(n.key))
	bucket := value.List(append(others, n.encode()))
	if err := array.Accepts(bucket); err != nil {
		return err
	}
	array.Set(bucketOf(n.key), bucket)
	return c.tx.Err()
}

func (c *Clustering) removeNote(at address) {
	array := c.tableOf(at).array
	bucket := array.Get(bucketOf(at.key)).List()
	i := slices.IndexFunc(bucket, hasKey(at.key))
	switch {
	case i < 0:
	case len(bucket) == 1:
		array.Set(bucketOf(at.key), value.Null)
	default:
		array.Set(bucketOf(at.key), value.List(slices.Concat(bucket[:i], bucket[i+1:])))
	}
}

func (t noteTable) all() (notes []*note) {
	left := t.array.Len()
	for key := int64(0); key < noteBuckets && left > 0; key++ {
		bucket := t.array.Get(bucketOf(key)).List()
		left -= min(len(bucket), 1)
		for _, encoded := range bucket {
			notes = append(notes, t.decode(encoded))
		}
	}
	return notes
}

func (c *Clustering) checkAnnotations() error {
	for _, n := range c.allNotes() {
		switch {
		case len(n.properties().Fields()) == 0:
			return fmt.Errorf("it holds an empty map for the members with the fingerprint %s", n.seen)
		case n.byID && (n.key < 0 || n.key >= c.NextID):
			return fmt.Errorf("it holds the properties %.80s for the id %d", n.properties(), n.key)
		case !n.byID && n.members != "" && Fingerprint(n.key) != fingerprintOf(decodeMembers(n.members)...):
			return fmt.Errorf("it holds the properties %.80s for members that do not have the fingerprint %s", n.properties(), Fingerprint(n.key))
		}
	}
	return nil
}
