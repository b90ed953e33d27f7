package incremental

import "github.com/cgdb/cgdb/internal/varint"

// Community is what is known of a community without reading its members. A cover knows only the size.
type Community struct {
	Size int
	// Out and In are the weights that leave and reach its members; they add up to its strength.
	Out, In float64
	// Inner is the weight of the edges between its members, loops included, each counted once.
	Inner float64
	// Loops is the weight of its members' loops. See [Partition.IsFormat1].
	Loops float64
	// Negative is its members' negative strength.
	Negative float64
	// Churn is the weight that has changed at its members since it was last clustered as a whole.
	Churn float64
}

func (c *Community) addWeights(other Community) {
	c.Out += other.Out
	c.In += other.In
	c.Inner += other.Inner
	c.Loops += other.Loops
	c.Negative += other.Negative
}

// NoID is the id of a community that no version has had yet, or that has only linkers.
const NoID = -1

// record is a community during an update.
type record struct {
	Community
	id             int64
	oldSize        int
	joined         []uint32 // members that the label index may not list; it may hold repeats, and nodes that left again
	dirty          bool     // it must be saved
	membersChanged bool
	list           linkerList // as stored
	linkers        int        // how many of its nodes are linkers, once they have been counted again
	unlisted       []uint32   // the linkers that have joined
}

// encodeRecord is terse because a live commit stores the records that it changes along with their recent neighbours.
func encodeRecord(id int64, c Community) string {
	if c.Size == 0 {
		return ""
	}
	b := varint.Append(make([]byte, 0, 64), id, int64(c.Size))
	if c != (Community{Size: c.Size}) {
		b = varint.AppendFloats(b, c.Out, c.Inner, c.Churn)
	}
	if c.In != c.Out || c.Loops != 0 || c.Negative != 0 {
		b = varint.AppendFloats(b, c.In)
	}
	if c.Loops != 0 || c.Negative != 0 {
		b = varint.AppendFloats(b, c.Loops)
	}
	if c.Negative != 0 {
		b = varint.AppendFloats(b, c.Negative)
	}
	return string(b)
}

func decodeRecord(text string) *record {
	if text == "" {
		return &record{id: NoID}
	}
	b := varint.NewReader([]byte(text))
	r := &record{id: b.Int(), oldSize: int(b.Int())}
	r.Community = Community{Size: r.oldSize, Out: b.Float(), Inner: b.Float(), Churn: b.Float()}
	r.In = r.Out
	if b.More() {
		r.In = b.Float()
	}
	if b.More() {
		r.Loops = b.Float()
	}
	if b.More() {
		r.Negative = b.Float()
	}
	return r
}

// encodeList spells a tag and some numbers. The tag keeps an empty list apart from no list.
func encodeList(tag byte, numbers []uint32) string {
	return string(varint.Append(append(make([]byte, 0, 32), tag), numbers...))
}

func decodeList(dst []uint32, text string) (tag byte, numbers []uint32) {
	if text == "" {
		return 0, dst
	}
	for b := varint.NewReader([]byte(text[1:])); b.More(); {
		dst = append(dst, b.Uint32())
	}
	return text[0], dst
}
