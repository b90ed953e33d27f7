package stored

import (
	"cmp"
	"context"
	"sort"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// Labels yields each node of the latest version with its ids. Some of the nodes may have been deleted since.
func (c *Clustering) Labels(yield func(node uint32, ids []int64) bool) {
	latest, _ := c.open()
	latest.Labels(yield)
}

// labelsByNode returns the ids of each node in the latest version, or nil for a node that is not in it.
func (c *Clustering) labelsByNode() [][]int64 {
	labels := alloc.Make[[]int64](c.tx.NodeLimit())
	for node, ids := range c.Labels {
		labels[node] = ids
	}
	return labels
}

// LabelsAt returns the ids of each node in a kept version, or nil for a node that was not in it. It undoes the later
// versions, so a recent one is the quickest.
func (c *Clustering) LabelsAt(ctx context.Context, version int64) ([][]int64, error) {
	if err := c.RequireKept(version); err != nil {
		return nil, err
	}
	labels := c.labelsByNode()
	for later := c.Version; later > version && ctx.Err() == nil; later-- {
		for move := range c.Record(later).Moves {
			labels[move.Node] = move.Before
		}
	}
	return labels, ctx.Err()
}

// RequireKept refuses a version that is not yet made, or no longer kept.
func (c *Clustering) RequireKept(version int64) error {
	if err := c.requireMade(version); err != nil || version >= c.history.oldest {
		return err
	}
	return c.notKept("version %d of %s is no longer kept; the oldest kept is version %d", version, c.Property, c.history.oldest)
}

func (c *Clustering) requireMade(version int64) error {
	if version > c.Version {
		return diag.New(diag.Argument, "", "%s has no version %d; its latest is version %d", c.Property, version, c.Version)
	}
	return c.requireOwn(version)
}

func (c *Clustering) notKept(format string, args ...any) *diag.Error {
	return diag.New(diag.Argument, diag.VersionForgotten, format, args...).WithHint("the write option history sets how much is kept")
}

// VersionAt returns the version that was the latest at some time, or 0 if the clustering is younger than that.
func (c *Clustering) VersionAt(t time.Time) (int64, error) {
	h := &c.history
	madeByThen := sort.Search(int(c.Version-h.oldest+1), func(i int) bool { return c.Record(h.oldest + int64(i)).Time().After(t) })
	version := h.oldest + int64(madeByThen) - 1
	switch {
	case madeByThen == 0 && h.oldest > h.first:
		return 0, c.notKept("%s no longer keeps the version of %s; the oldest kept is version %d, of %s",
			c.Property, t.Format(time.RFC3339Nano), h.oldest, c.Record(h.oldest).Time().Format(time.RFC3339Nano))
	case madeByThen == 0:
		return 0, nil
	case version == h.inherited && t.Before(c.tx.Began()):
		return 0, diag.New(diag.Argument, "", "%s has no times for the versions up to %d, which release 0.1.0 stored", c.Property, version).
			WithHint("ask for version %d, which is the oldest kept", version)
	}
	return version, nil
}

// requireKeptSince fails unless the versions after since are among those from first on.
func (c *Clustering) requireKeptSince(what string, since, first int64) error {
	if since < first-1 {
		return c.notKept("the %s of %s up to version %d are no longer kept; the oldest kept is version %d", what, c.Property, first-1, first).
			WithHint("ask for those since version %d or later; the write option history sets how much is kept", first-1)
	}
	return nil
}

// Changes yields the labels that the versions after since changed, by version and then node. The first changed them all.
func (c *Clustering) Changes(ctx context.Context, since int64, yield func(Record, cluster.Move) error) error {
	if err := c.requireOwn(since); err != nil {
		return err
	}
	since = max(since, c.history.first-1)
	if err := c.requireKeptSince("changes", since, c.history.oldest); err != nil {
		return err
	}
	if since < c.history.first {
		if err := c.firstChanges(ctx, yield); err != nil {
			return err
		}
	}
	for version := min(since, c.Version) + 1; version <= c.Version && ctx.Err() == nil; version++ {
		record := c.Record(version)
		for move := range record.Moves {
			if err := yield(record, move); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *Clustering) firstChanges(ctx context.Context, yield func(Record, cluster.Move) error) error {
	labels, err := c.LabelsAt(ctx, c.history.first)
	if err != nil {
		return err
	}
	first := c.Record(c.history.first)
	for node, ids := range labels {
		if ids == nil {
			continue
		}
		if err := yield(first, cluster.Move{Node: uint32(node), After: ids}); err != nil {
			return err
		}
	}
	return nil
}

// Before returns the version before one of the clustering's, or 0 for its first.
func (c *Clustering) Before(version int64) int64 {
	if version == c.history.first {
		return 0
	}
	return version - 1
}

// Event is an event with its version. If format 1 stored it, its time and its tally are zero.
type Event struct {
	Version int64
	Time    time.Time
	cluster.Event
}

// OldestEvents returns the first version whose events are kept.
func (c *Clustering) OldestEvents() int64 {
	if c.keepsFormat1() {
		return c.Forgotten + 1
	}
	return c.history.oldest
}

func (c *Clustering) requireEventsSince(since int64) error {
	return cmp.Or(c.requireOwn(since), c.requireKeptSince("events", max(since, c.history.first), c.OldestEvents())) // the first version has none
}

// Events yields the events of the versions after since, oldest first.
func (c *Clustering) Events(ctx context.Context, since int64, yield func(Event) error) error {
	if err := c.requireEventsSince(since); err != nil {
		return err
	}
	for _, e := range c.eventsOfFormat1(since) {
		if err := yield(e); err != nil {
			return err
		}
	}
	done := min(max(since, c.history.first, c.history.inherited), c.Version)
	for version := done + 1; version <= c.Version && ctx.Err() == nil; version++ {
		record := c.Record(version)
		for _, e := range record.Events() {
			if err := yield(Event{version, record.Time(), e}); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
