package stored

import (
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// Cursor is a watcher's place in a clustering's history. It holds nothing of the database between reads.
type Cursor struct {
	Property string
	// Version is the last whose events have been read. If it is 0 at the first read, it becomes the version that was the
	// latest at Start or, if that is zero too, the latest of all.
	Version int64
	Start   time.Time

	Placed  bool
	Created int64 // of the clustering that it was placed in
}

// WatchedEvent is an event with the moves of the nodes that joined and left its community.
type WatchedEvent struct {
	Event
	Joiners, Leavers []cluster.Move
}

// Place returns the cursor's clustering, and fails unless that has all the events that the cursor has yet to read.
func (cur *Cursor) Place(ctx context.Context, tx *storage.Tx) (*Clustering, error) {
	if cur.Version < 0 {
		return nil, diag.New(diag.Argument, "", "a watch cannot start since version %d; versions count from 1", cur.Version)
	}
	set, err := Read(ctx, tx)
	if err != nil {
		return nil, err
	}
	c, absent := set.Find(cur.Property)
	startsByTime := !cur.Placed && cur.Version == 0 && !cur.Start.IsZero()
	switch {
	case cur.Placed && (absent != nil || c.history.created != cur.Created), startsByTime && set.lastDropped(cur.Property).time.After(cur.Start):
		return nil, diag.New(diag.EntityNotFound, "", "the clustering %s has been dropped", cur.Property)
	case absent != nil:
		return nil, absent
	case cur.Placed || cur.Version > 0:
	case cur.Start.IsZero() || c.Version == c.history.inherited:
		cur.Version = c.Version
	case c.keepsFormat1() && c.Record(c.history.inherited+1).Time().After(cur.Start):
		cur.Version = c.history.inherited
	default:
		if cur.Version, err = c.VersionAt(cur.Start); err != nil {
			return nil, err
		}
	}
	cur.Placed, cur.Created = true, c.history.created
	if err := c.requireMade(cur.Version); err != nil {
		return nil, err
	}
	return c, c.requireEventsSince(cur.Version)
}

// Next returns the events of some whole versions of the clustering that Place gave, and moves past them.
func (cur *Cursor) Next(c *Clustering) (events []WatchedEvent) {
	const enough = 1 << 16 // versions and moves; it bounds the memory, and the time for which the database is in use
	for _, e := range c.eventsOfFormat1(cur.Version) {
		events = append(events, WatchedEvent{Event: e})
	}
	cur.Version = max(cur.Version, c.history.first, c.history.inherited)
	for work := 0; cur.Version < c.Version && work < enough; work++ {
		cur.Version++
		for _, e := range c.Record(cur.Version).watchedEvents() {
			events = append(events, e)
			work += e.Joined + e.Left
		}
	}
	return events
}

func (r Record) watchedEvents() (events []WatchedEvent) {
	joiners, leavers := map[int64][]cluster.Move{}, map[int64][]cluster.Move{}
	for move := range r.Moves {
		for _, id := range move.After {
			if _, stayed := slices.BinarySearch(move.Before, id); !stayed {
				joiners[id] = append(joiners[id], move)
			}
		}
		for _, id := range move.Before {
			if _, stayed := slices.BinarySearch(move.After, id); !stayed {
				leavers[id] = append(leavers[id], move)
			}
		}
	}
	for _, e := range r.Events() {
		events = append(events, WatchedEvent{Event{r.Version, r.Time(), e}, joiners[e.Community], leavers[e.Community]})
	}
	return events
}
