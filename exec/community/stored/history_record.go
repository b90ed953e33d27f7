package stored

import (
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage"
)

// The arrays of a segment. A version's record is a header, and a body of its events and moves.
const (
	recordArray = "records" // an entry for each version: its header and, if that is small, its body
	bodyArray   = "bodies"  // a chunk for each large body, so that later commits never write it again

	largestSmallBody = 1 << 10
)

// recordEntry returns where a segment has its i-th record. Every commit adds to the last chunk, and now and then
// rewrites it, so the chunks are kept short.
func recordEntry(i int64) uint32 {
	const perChunk = 256
	return uint32(i/perChunk*storage.ArrayChunk + i%perChunk)
}

// Record is what the history keeps of one version.
type Record struct {
	Version     int64
	Communities int64
	Modularity  float64
	// From and To are the bounds of its window, or null.
	From, To value.Value
	// Overlapping says whether its labels were lists.
	Overlapping bool

	of       *Clustering
	nanos    int64 // since 1970; 0 if format 1 stored it
	size     int64 // in bytes, with the body
	bodySize int64
	rest     *varint.Reader // the body if it is small, or else its place among the large ones
}

// Time returns when the version was made, or the zero time if format 1 stored it.
func (r Record) Time() time.Time {
	if r.nanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, r.nanos).UTC()
}

func appendHeader(b []byte, nanos int64, totals incremental.Totals, bodySize int) []byte {
	b = varint.Append(b, nanos, totals.Communities)
	b = varint.AppendFloats(b, totals.Modularity)
	b = varint.AppendBool(b, totals.Overlapping)
	return varint.AppendUint(b, bodySize)
}

func encodeBody(outcome incremental.Outcome) []byte {
	if outcome.Moved == 0 {
		return nil
	}
	const usualEvent, usualMove = 12, 8
	b := alloc.Make[byte](usualEvent*len(outcome.Events) + usualMove*outcome.Moved)[:0]
	b = varint.AppendList(b, outcome.Events, func(b []byte, e cluster.Event) []byte {
		b = varint.Append(b, int64(e.Kind), e.Community, int64(e.Size))
		b = varint.AppendIDs(b, e.Others)
		return varint.Append(b, e.SizeBefore, e.Joined, e.Left)
	})
	previous := uint32(0)
	for move := range outcome.Moves {
		b = varint.AppendUint(b, move.Node-previous)
		b = varint.AppendIDs(varint.AppendIDs(b, move.Before), move.After)
		previous = move.Node
	}
	return b
}

// readEvent reads the fields that both formats have.
func readEvent(r *varint.Reader) cluster.Event {
	kind := cluster.EventKind(r.Below(uint64(cluster.Changed) + 1))
	return cluster.Event{Kind: kind, Community: r.Int(), Size: int(r.Int()), Others: r.IDs()}
}

func readEvents(body *varint.Reader) []cluster.Event {
	if !body.More() {
		return nil
	}
	return varint.ReadList(body, func() cluster.Event {
		e := readEvent(body)
		e.Tally = cluster.Tally{SizeBefore: int(body.Int()), Joined: int(body.Int()), Left: int(body.Int())}
		return e
	})
}

// writeRecord stores the latest version in the last segment, and returns its size.
func (c *Clustering) writeRecord(outcome incremental.Outcome) (size int64) {
	h := &c.history
	first := h.segmentOf(c.Version)
	body := encodeBody(outcome)
	const usualBytes = 64
	b := appendHeader(alloc.Make[byte](usualBytes)[:0], h.newest, c.Totals, len(body))
	if len(body) <= largestSmallBody {
		b = append(b, body...)
	} else {
		b = varint.AppendUint(b, h.lastBodies)
		bodies := texts{c.array(segmentName(first) + bodyArray)}
		entry := uint32(h.lastBodies) * storage.ArrayChunk
		for part := range slices.Chunk(body, piece) {
			bodies.Set(entry, string(part))
			entry++
		}
		h.lastBodies++
	}
	entry := value.String(string(b))
	if window := c.Selection.Window; window.Property != "" {
		entry = value.List([]value.Value{entry, encodeBound(window.From), encodeBound(window.To)})
	}
	c.array(segmentName(first)+recordArray).Set(recordEntry(c.Version-first), entry)
	return recordSize(entry, int64(len(body)))
}

func recordSize(entry value.Value, bodySize int64) int64 {
	const boundBytes = 12 // about what a time takes
	size := int64(len(entry.Text()))
	for _, item := range entry.List() {
		size += int64(max(len(item.Text()), boundBytes))
	}
	if bodySize > largestSmallBody {
		size += bodySize
	}
	return size
}

// Record returns a version, which must be kept. It reads no large body.
func (c *Clustering) Record(version int64) Record {
	entry := value.String(c.history.inheritedHeader)
	if version != c.history.inherited {
		first := c.history.segmentOf(version)
		entry = c.array(segmentName(first) + recordArray).Get(recordEntry(version - first))
	}
	parts := [3]value.Value{entry}
	copy(parts[:], entry.List())
	r := varint.NewReader([]byte(parts[0].Text()))
	record := Record{
		Version: version, From: decodeBound(parts[1]), To: decodeBound(parts[2]), of: c, rest: r,
		nanos: r.Int(), Communities: r.Int(), Modularity: r.Float(), Overlapping: r.Bool(), bodySize: r.Int(),
	}
	record.size = recordSize(entry, record.bodySize)
	return record
}

func (r Record) body() *varint.Reader {
	rest := *r.rest // a copy, so that the body can be read again
	if r.bodySize <= largestSmallBody {
		return &rest
	}
	bodies := texts{r.of.array(segmentName(r.of.history.segmentOf(r.Version)) + bodyArray)}
	var body []byte
	for entry := rest.Uint32() * storage.ArrayChunk; int64(len(body)) < r.bodySize && bodies.Get(entry) != ""; entry++ {
		body = append(body, bodies.Get(entry)...)
	}
	return varint.NewReader(body)
}

// Events returns the version's events, unless format 1 stored it.
func (r Record) Events() []cluster.Event { return readEvents(r.body()) }

// Moves yields the labels that the version changed, in node order. The first version has none stored.
func (r Record) Moves(yield func(cluster.Move) bool) {
	if r.Version == r.of.history.inherited {
		r.of.movesOfFormat1(yield)
		return
	}
	body := r.body()
	readEvents(body)
	for node := uint32(0); body.More(); {
		node += body.Uint32()
		if !yield(cluster.Move{Node: node, Before: body.IDs(), After: body.IDs()}) {
			return
		}
	}
}
