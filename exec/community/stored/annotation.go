package stored

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage"
)

// Annotation is what users have stored on a community.
type Annotation struct {
	// Properties is a map, which is empty if there are none.
	Properties value.Value
	// Stale means that the members differ from those that it had when they were last set.
	Stale bool
}

// note is an annotation as it is stored. That of a community with a lasting id is kept under the id. Any other is kept
// under the community's fingerprint, and lists the members, by which the community is recognised after it changes.
type note struct {
	key        int64
	seen       Fingerprint // of the members that existed when it was set
	members    string      // empty under an id
	properties value.Value
}

// annotation describes a community that has these members in the latest version. A nil note has no properties.
func (c *Clustering) annotation(n *note, members func() []uint32) Annotation {
	if n == nil {
		return Annotation{Properties: value.Map(nil)}
	}
	return Annotation{Properties: n.properties, Stale: n.seen != c.fingerprintOfExisting(members())}
}

// fingerprintOfExisting leaves out the nodes deleted since the latest version, as every list of members does.
func (c *Clustering) fingerprintOfExisting(nodes []uint32) (sum Fingerprint) {
	for _, node := range nodes {
		if c.tx.NodeExists(node) {
			sum += fingerprintOf(node)
		}
	}
	return sum
}

// encodeMembers spells increasing nodes as the gaps between them.
func encodeMembers(nodes []uint32) string {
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
type noteTable struct{ array storage.Array }

const (
	noteBuckets = 1 << 16
	// Summaries are long, and a commit may rewrite a whole chunk of the array. Spacing the buckets keeps chunks small.
	bucketSpacing = 16

	notesByIDArray      = "notes/ids"
	notesByMembersArray = "notes/members"
)

func (c *Clustering) notesByID() noteTable      { return noteTable{c.array(notesByIDArray)} }
func (c *Clustering) notesByMembers() noteTable { return noteTable{c.array(notesByMembersArray)} }

func (c *Clustering) tableOf(n *note) noteTable {
	if n.members == "" {
		return c.notesByID()
	}
	return c.notesByMembers()
}

// replaceNote stores one note in place of another. Either may be nil.
func (c *Clustering) replaceNote(old, next *note) error {
	if next != nil {
		if err := c.tableOf(next).put(next); err != nil {
			return err
		}
	}
	if old != nil && (next == nil || old.key != next.key || old.members != next.members) {
		c.tableOf(old).remove(old.key)
	}
	return c.tx.Err()
}

func (c *Clustering) hasNotes() bool {
	return c.notesByID().array.Len()+c.notesByMembers().array.Len() > 0
}

func bucketOf(key int64) uint32 { return uint32(key) % noteBuckets * bucketSpacing }

func (n *note) encode() value.Value {
	return value.List([]value.Value{value.Int(n.key), value.Int(int64(n.seen)), value.String(n.members), pack(n.properties)})
}

func decodeNote(v value.Value) *note {
	var f [4]value.Value
	copy(f[:], v.List())
	return &note{key: f[0].Int(), seen: Fingerprint(f[1].Int()), members: f[2].Text(), properties: unpack(f[3])}
}

func hasKey(key int64) func(encoded value.Value) bool {
	return func(encoded value.Value) bool { return len(encoded.List()) > 0 && encoded.List()[0].Int() == key }
}

// get returns the note that has a key, or nil.
func (t noteTable) get(key int64) *note {
	bucket := t.array.Get(bucketOf(key)).List()
	if i := slices.IndexFunc(bucket, hasKey(key)); i >= 0 {
		return decodeNote(bucket[i])
	}
	return nil
}

// put stores a note, unless it holds what cannot be stored.
func (t noteTable) put(n *note) error {
	others := slices.DeleteFunc(slices.Clone(t.array.Get(bucketOf(n.key)).List()), hasKey(n.key))
	bucket := value.List(append(others, n.encode()))
	if err := t.array.Accepts(bucket); err != nil {
		return err
	}
	t.array.Set(bucketOf(n.key), bucket)
	return nil
}

func (t noteTable) remove(key int64) {
	bucket := t.array.Get(bucketOf(key)).List()
	i := slices.IndexFunc(bucket, hasKey(key))
	switch {
	case i < 0:
	case len(bucket) == 1:
		t.array.Set(bucketOf(key), value.Null)
	default:
		t.array.Set(bucketOf(key), value.List(slices.Concat(bucket[:i], bucket[i+1:])))
	}
}

func (t noteTable) all() (notes []*note) {
	left := t.array.Len()
	for key := int64(0); key < noteBuckets && left > 0; key++ {
		bucket := t.array.Get(bucketOf(key)).List()
		left -= min(len(bucket), 1)
		for _, encoded := range bucket {
			notes = append(notes, decodeNote(encoded))
		}
	}
	return notes
}

// forgetAnnotations removes those of communities that have ended.
func (c *Clustering) forgetAnnotations(tallies map[int64]cluster.Tally) {
	notes := c.notesByID()
	for id, tally := range tallies {
		if tally.SizeBefore+tally.Joined == tally.Left {
			notes.remove(id)
		}
	}
}

// carryAnnotations keeps those whose communities have outlived a full run.
func (c *Clustering) carryAnnotations(ctx context.Context, found incremental.Found) error {
	if found.IDs != nil && c.Algorithm != c.labelledBy { // these ids were not matched with the old ones
		c.tx.DropTables(c.prefix() + notesByIDArray)
	}
	if !c.hasNotes() {
		return nil
	}
	o, err := c.readOutline(ctx)
	if err != nil {
		return err
	}
	return o.tidy()
}

func (c *Clustering) checkAnnotations() error {
	for _, n := range c.notesByID().all() {
		if n.key < 0 || n.key >= c.NextID || len(n.properties.Fields()) == 0 {
			return fmt.Errorf("it holds the properties %.80s for the id %d", n.properties, n.key)
		}
	}
	for _, n := range c.notesByMembers().all() {
		if Fingerprint(n.key) != fingerprintOf(decodeMembers(n.members)...) || len(n.properties.Fields()) == 0 {
			return fmt.Errorf("it holds the properties %.80s for members that do not have the fingerprint %s", n.properties, Fingerprint(n.key))
		}
	}
	return nil
}
