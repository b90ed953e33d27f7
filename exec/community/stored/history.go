package stored

import (
	"sort"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
)

const (
	eventArray = "events" // one an entry, oldest first
	moveArray  = "moves"  // those of version MovedAt
)

// EventsKept is the least number of its latest events that a clustering keeps. Older versions are forgotten whole.
const EventsKept = 100_000

// record starts a new version with what it changed.
func (c *Clustering) record(outcome incremental.Outcome) {
	c.Version++
	if len(outcome.Moves) == 0 {
		return
	}
	var b []byte
	for _, move := range outcome.Moves {
		b = varint.AppendIDs(varint.AppendIDs(varint.Append(b, move.Node), move.Before), move.After)
	}
	putBytes(c.array(moveArray), b)
	c.MovedAt = c.Version
	events := texts{c.array(eventArray)}
	for _, e := range outcome.Events {
		b = varint.AppendIDs(varint.Append(b[:0], c.Version, int64(e.Kind), e.Community, int64(e.Size)), e.Others)
		events.Set(c.NextEvent, string(b))
		c.NextEvent++
	}
	// Forgetting a tenth at a time spares most commits a write.
	if c.NextEvent-c.FirstEvent > EventsKept+EventsKept/10 {
		oldestKept, _ := c.event(c.NextEvent - EventsKept)
		for end := c.firstEventAfter(oldestKept - 1); c.FirstEvent != end; c.FirstEvent++ {
			c.Forgotten, _ = c.event(c.FirstEvent)
			events.Set(c.FirstEvent, "")
		}
	}
}

func (c *Clustering) event(i uint32) (version int64, e cluster.Event) {
	r := varint.NewReader([]byte(c.array(eventArray).Get(i).Text()))
	return r.Int(), cluster.Event{Kind: cluster.EventKind(r.Int()), Community: r.Int(), Size: int(r.Int()), Others: r.IDs()}
}

func (c *Clustering) firstEventAfter(since int64) uint32 {
	return c.FirstEvent + uint32(sort.Search(int(c.NextEvent-c.FirstEvent), func(i int) bool {
		version, _ := c.event(c.FirstEvent + uint32(i))
		return version > since
	}))
}

// Events yields the kept events of the versions after since, oldest first.
func (c *Clustering) Events(since int64, yield func(version int64, e cluster.Event) error) error {
	for i := c.firstEventAfter(since); i != c.NextEvent; i++ {
		if err := yield(c.event(i)); err != nil {
			return err
		}
	}
	return nil
}

// Moves yields the labels that the latest version changed, in node order. The first version changed them all.
func (c *Clustering) Moves(yield func(cluster.Move) bool) {
	if c.Version == 1 {
		for node, ids := range c.Labels {
			if !yield(cluster.Move{Node: node, After: ids}) {
				return
			}
		}
	}
	if c.MovedAt != c.Version {
		return
	}
	for r := readBytes(c.array(moveArray)); r.More(); {
		if !yield(cluster.Move{Node: r.Uint32(), Before: r.IDs(), After: r.IDs()}) {
			return
		}
	}
}

// Labels yields each node of the latest version with its ids. Some of the nodes may have been deleted since.
func (c *Clustering) Labels(yield func(node uint32, ids []int64) bool) {
	latest, _ := c.open()
	latest.Labels(yield)
}
