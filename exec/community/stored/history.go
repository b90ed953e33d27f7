package stored

import (
	"slices"
	"strconv"
	"time"

	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
)

// DefaultHistoryBytes bounds a history for which no other size was asked.
const DefaultHistoryBytes = 128_000_000

// Retention bounds a history. A version is forgotten once it is past any of the limits, unless it is the latest.
type Retention struct {
	Versions int64         // 0 is no limit
	Age      time.Duration // since the next version replaced it; 0 is no limit
	Bytes    int64
}

// history says which versions are kept, and where. Their records lie in segments, each with arrays of its own. A segment
// is dropped whole once all of its versions are forgotten, so forgetting rewrites nothing, and no array grows for ever.
type history struct {
	Retention
	// created tells the clustering from an earlier one of the same name. It and newest are nanoseconds since 1970.
	created, newest int64
	first           int64   // the first version, which follows those of any dropped clustering of the same name
	oldest          int64   // the first version that is kept
	bytes           int64   // in the records of the kept versions
	segments        []int64 // the first version of each
	lastBytes       int64   // in the last segment
	lastBodies      int64   // the large bodies in the last segment
	// inherited is the version that format 1 stored last, or 0. inheritedHeader is its header, for as long as it is kept.
	inherited       int64
	inheritedHeader string
}

func newHistory(first int64) history {
	return history{Retention: Retention{Bytes: DefaultHistoryBytes}, created: time.Now().UnixNano(), first: first, oldest: first}
}

func (h *history) appendTo(b []byte) []byte {
	b = varint.Append(b, h.Versions, int64(h.Age), h.Bytes, h.created, h.newest, h.first, h.oldest, h.bytes, h.lastBytes, h.lastBodies, h.inherited)
	return varint.AppendText(varint.AppendIDs(b, h.segments), h.inheritedHeader)
}

func decodeHistory(b []byte) history {
	r := varint.NewReader(b)
	return history{
		Retention: Retention{Versions: r.Int(), Age: time.Duration(r.Int()), Bytes: r.Int()},
		created:   r.Int(), newest: r.Int(), first: r.Int(), oldest: r.Int(), bytes: r.Int(), lastBytes: r.Int(), lastBodies: r.Int(), inherited: r.Int(),
		segments: r.IDs(), inheritedHeader: r.Text(),
	}
}

// segmentName starts the names of a segment's arrays.
func segmentName(first int64) string { return "history/" + strconv.FormatInt(first, 10) + "/" }

// segmentOf returns the first version of the segment that holds a version.
func (h *history) segmentOf(version int64) int64 {
	after, _ := slices.BinarySearch(h.segments, version+1)
	if after == 0 {
		return version // only in a damaged history, whose record then reads as empty
	}
	return h.segments[after-1]
}

// needsSegment reports whether the next version should start a segment.
func (h *history) needsSegment() bool {
	const (
		least = 16 << 10 // dropping less is not worth a new array
		most  = 512 << 20
		share = 4 // of the limit, which is then the most that forgotten versions take up
	)
	if len(h.segments) == 0 {
		return true
	}
	holdsForgotten := h.oldest > h.segments[len(h.segments)-1]
	return h.lastBytes >= least && (holdsForgotten || h.lastBytes >= min(h.Bytes/share, most))
}

// Keep sets how much history is kept, from the next version on.
func (c *Clustering) Keep(limits Retention) { c.history.Retention = limits }

// Kept returns how much history is kept.
func (c *Clustering) Kept() Retention { return c.history.Retention }

// Oldest returns the first version that is kept.
func (c *Clustering) Oldest() int64 { return c.history.oldest }

// record starts a new version with what it changed.
func (c *Clustering) record(outcome incremental.Outcome) {
	h := &c.history
	c.Version = max(c.Version+1, h.first)
	h.newest = max(time.Now().UnixNano(), h.newest) // the clock may be set back
	if h.needsSegment() {
		h.segments = append(h.segments, c.Version)
		h.lastBytes, h.lastBodies = 0, 0
	}
	size := c.writeRecord(outcome)
	h.bytes += size
	h.lastBytes += size
	c.rememberUnlabelled(outcome.Moves)
	c.updateLifetimes(outcome.Tallies)
	for h.oldest < c.Version && c.isOldestPastLimits() {
		c.forgetOldest()
	}
}

func (c *Clustering) isOldestPastLimits() bool {
	h := &c.history
	if h.bytes > h.Bytes || h.Versions > 0 && c.Version-h.oldest >= h.Versions {
		return true
	}
	return h.Age > 0 && h.newest-c.Record(h.oldest+1).nanos > int64(h.Age)
}

func (c *Clustering) forgetOldest() {
	h := &c.history
	forgotten := c.Record(h.oldest)
	h.oldest++
	if forgotten.Version == h.inherited {
		c.forgetFormat1()
		return
	}
	h.bytes -= forgotten.size
	c.forgetDeleted(forgotten)
	if len(h.segments) > 1 && h.segments[1] == h.oldest {
		c.tx.DropTables(c.prefix() + segmentName(h.segments[0]))
		h.segments = h.segments[1:]
	}
}
