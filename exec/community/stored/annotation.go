package stored

import (
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// Annotation is what users have stored on a community.
type Annotation struct {
	// Properties is a map, which is empty if there are none.
	Properties value.Value
	// Stale means that the members differ from those that it had when they were last set.
	Stale bool
}

// annotation describes a community that has these members in the latest version. A nil note has no properties.
func (c *Clustering) annotation(n *note, members func() []uint32) Annotation {
	if n == nil {
		return Annotation{Properties: value.Map(nil)}
	}
	return Annotation{Properties: n.properties(), Stale: n.seen != c.fingerprintOfExisting(members())}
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

// noteFinder tells which note a community shows. An update cannot afford to read the hierarchy, so it leaves most notes
// where they are, and a community may show one that is stored for another.
type noteFinder struct {
	c      *Clustering
	bySeen map[Fingerprint]address // read when first needed
}

// find returns the note of a community, or nil. One that was set for just its members comes before one at its own address.
func (f *noteFinder) find(home address, print Fingerprint) *note {
	fits := func(n *note) bool { return n != nil && n.seen == print && !n.copied }
	own := f.c.noteAt(home)
	if fits(own) {
		return own
	}
	if f.bySeen == nil {
		f.bySeen = map[Fingerprint]address{}
		for _, n := range f.c.allNotes() {
			if !n.copied {
				f.bySeen[n.seen] = n.address
			}
		}
	}
	if at, found := f.bySeen[print]; found && fits(f.c.noteAt(at)) {
		return f.c.noteAt(at)
	}
	if own == nil && home.byID { // it may date from before the community had an id
		return f.c.noteAt(membersAddress(print))
	}
	return own
}

// mayFitAnother reports whether the members that a label's note was set for may be another community. Only the whole
// hierarchy can tell for sure.
func (d *Directory) mayFitAnother(n *note) bool {
	if n.copied {
		return false
	}
	if d.c.hasLevels() || n.members == "" {
		return true
	}
	members := slices.DeleteFunc(decodeMembers(n.members), func(node uint32) bool { return !d.c.tx.NodeExists(node) })
	latest, _ := d.c.open()
	return len(members) > 0 && slices.ContainsFunc(latest.Label(members[0]), func(id int64) bool {
		return id != n.key && fingerprintOf(d.members(id)...) == n.seen
	})
}

// retire takes a note from its id, and keeps it under its members in case they are still a community.
func (c *Clustering) retire(n *note) error {
	c.removeNote(n.address)
	retired := *n
	retired.address = membersAddress(n.seen)
	if n.members != "" {
		retired.address = membersAddress(fingerprintOf(decodeMembers(n.members)...))
	}
	if other := c.noteAt(retired.address); n.copied || other != nil && other.seen == n.seen && !other.copied {
		return nil
	}
	return c.putNote(&retired)
}

// followUpdate moves the notes of the labels' communities that an update has changed, once their labels are written.
func (c *Clustering) followUpdate(tallies map[int64]cluster.Tally) error {
	if !c.hasNotes() {
		return nil
	}
	const mostRead = 1 << 10 // members of a community; a larger one takes its note when the hierarchy is next tidied
	d := c.Directory()
	for _, id := range slices.Sorted(maps.Keys(tallies)) {
		var err error
		switch size := tallies[id].SizeBefore + tallies[id].Joined - tallies[id].Left; {
		case size == 0:
			err = d.endID(id)
		case size <= mostRead && c.notesByMembers().array.Len() > 0:
			err = d.adoptNote(id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Directory) endID(id int64) error {
	if n := d.c.noteAt(idAddress(id)); n != nil && d.mayFitAnother(n) {
		return d.c.retire(n)
	}
	d.c.removeNote(idAddress(id))
	return nil
}

// adoptNote gives an id the note that was set for just its members, so that the note follows the id from now on.
func (d *Directory) adoptNote(id int64) error {
	print := fingerprintOf(d.members(id)...)
	n := d.c.noteAt(membersAddress(print))
	if n == nil || n.seen != print || n.copied {
		return nil
	}
	if err := d.endID(id); err != nil {
		return err
	}
	d.c.removeNote(n.address)
	n.address = idAddress(id)
	return d.c.putNote(n)
}

// followFullRun keeps the notes whose communities have outlived a full run.
func (c *Clustering) followFullRun(ctx context.Context, found incremental.Found) error {
	if !c.hasNotes() {
		return nil
	}
	if found.IDs != nil && c.Algorithm != c.labelledBy { // these ids were not matched with the old ones
		for _, n := range c.notesByID().all() {
			if err := c.retire(n); err != nil {
				return err
			}
		}
	}
	o, err := c.readOutline(ctx)
	if err != nil {
		return err
	}
	return o.tidy()
}

// Set adds properties to those of a community, removes the ones that are null, and notes its present members.
func (d *Directory) Set(ctx context.Context, community int64, level int, properties value.Value) error {
	if level == AnyLevel && d.outline == nil {
		if members := d.members(community); members != nil && d.standsAlone(community, members) {
			_, err := d.c.revise(d.noteOfLabel(community), idAddress(community), members, properties)
			return err
		}
	}
	holder, err := d.find(ctx, community, level)
	if err != nil {
		return err
	}
	o := d.outline
	if err := o.tidy(); err != nil {
		return err
	}
	next, err := d.c.revise(o.notes[holder], o.home(holder), o.branches[holder].Members(), properties)
	if err == nil {
		o.notes[holder] = next
	}
	return err
}

// standsAlone reports whether a label's note can be rewritten with no effect on what any other community shows.
func (d *Directory) standsAlone(id int64, members []uint32) bool {
	n := d.noteOfLabel(id)
	return n == nil || n.address == idAddress(id) && (n.seen == fingerprintOf(members...) || !d.mayFitAnother(n))
}

// revise stores the properties of an old note, if any, and the given ones. It returns the new note, or nil if none is left.
func (c *Clustering) revise(old *note, at address, members []uint32, properties value.Value) (*note, error) {
	var fields []value.Field
	if old != nil {
		fields = old.properties().Fields()
	}
	merged := value.Map(slices.Concat(fields, properties.Fields())).Fields() // of two with one key, the later stays
	merged = slices.DeleteFunc(merged, func(f value.Field) bool { return f.Value.IsNull() })
	if len(merged) == 0 {
		c.removeNote(at)
		return nil, c.tx.Err()
	}
	next := &note{address: at, seen: c.fingerprintOfExisting(members), members: encodeMembers(members), packed: pack(value.Map(merged))}
	return next, c.putNote(next)
}
