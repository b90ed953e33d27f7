package stored

import (
	"sort"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/varint"
)

// Format 1 kept the events of many versions, but the moves of only one, and no times. Its last version is the first of
// the history, and its arrays are read as they are until that version is forgotten.
const (
	format1Events = "events" // one an entry, oldest first
	format1Moves  = "moves"  // those of version MovedAt
)

func historyOfFormat1(s Status) history {
	return history{
		Retention: Retention{Bytes: DefaultHistoryBytes}, first: 1, oldest: s.Version,
		inherited: s.Version, inheritedHeader: string(appendHeader(nil, 0, s.Totals, 0)),
	}
}

func (c *Clustering) keepsFormat1() bool { return c.history.inherited >= c.history.oldest }

func (c *Clustering) forgetFormat1() {
	c.history.inheritedHeader = ""
	c.tx.DropTables(c.prefix() + format1Events)
	c.tx.DropTables(c.prefix() + format1Moves)
}

// eventsOfFormat1 returns those of the versions after since.
func (c *Clustering) eventsOfFormat1(since int64) (events []Event) {
	if !c.keepsFormat1() || since >= c.history.inherited {
		return nil
	}
	array := texts{c.array(format1Events)}
	at := func(i int) Event {
		r := varint.NewReader([]byte(array.Get(c.FirstEvent + uint32(i))))
		return Event{Version: r.Int(), Event: readEvent(r)}
	}
	count := int(c.NextEvent - c.FirstEvent)
	for i := sort.Search(count, func(i int) bool { return at(i).Version > since }); i < count; i++ {
		events = append(events, at(i))
	}
	return events
}

func (c *Clustering) movesOfFormat1(yield func(cluster.Move) bool) {
	if c.MovedAt != c.history.inherited {
		return
	}
	for r := readBytes(c.array(format1Moves)); r.More(); {
		if !yield(cluster.Move{Node: r.Uint32(), Before: r.IDs(), After: r.IDs()}) {
			return
		}
	}
}
