package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage"
)

// countRepeats counts the new relationships that have the ends and type of an earlier one, new or not.
// The stored lists are sorted, which saves sorting the rows again.
func (l *loader) countRepeats(isSource nodeSet, before *storage.Tx, undirected bool) error {
	counters := make([]repeatCounter, parallel.Workers(0))
	readers := l.tx.Streamers(len(counters))
	err := parallel.Ranges(l.ctx, len(counters), int(l.tx.NodeLimit()), storage.ChunkNodes, func(worker, from, to int) error {
		if slices.Max(isSource[from/64:(to+63)/64]) == 0 {
			return nil
		}
		c := counters[worker] // a copy, so that the workers share no cache line
		c.before, c.eitherWay, c.latest = before, undirected && before.RelCount() > 0, map[storage.TypeID]parallels{}
		for node := storage.NodeID(from); node < storage.NodeID(to); node++ {
			if isSource.has(node) {
				c.count(readers[worker], node)
			}
		}
		counters[worker] = c
		return nil
	})
	for _, c := range counters {
		l.Repeats += c.repeats
		l.StoredRepeats += c.storedRepeats
	}
	if l.StoredRepeats > 0 {
		l.notef("%s the ends and type of a stored relationship; --merge or --merge-on would update it rather than add another",
			rowsThat(l.StoredRepeats, "repeat"))
	}
	return err
}

// repeatCounter counts for one goroutine.
type repeatCounter struct {
	repeats, storedRepeats int

	before    *storage.Tx
	eitherWay bool // a row also repeats a stored relationship that points the other way
	latest    map[storage.TypeID]parallels
	neighbors []storage.NodeID
	rels      []storage.Rel
	reversed  []storage.Rel
}

// parallels is a node's relationships of one type to one target.
type parallels struct {
	target storage.NodeID
	stored bool // there was one before the load
}

func (c *repeatCounter) count(tx *storage.Tx, source storage.NodeID) {
	c.neighbors = tx.AppendNeighbors(c.neighbors[:0], source, storage.Out, nil)
	if !c.eitherWay && !hasRepeat(c.neighbors) {
		return
	}
	clear(c.latest)
	c.rels = tx.AppendRels(c.rels[:0], source, storage.Out, nil)
	for i, rel := range c.rels {
		isNew := tx.RelSerial(rel.ID) >= c.before.RelsCreated()
		isAlone := (i == 0 || c.neighbors[i-1] != rel.Target) && (i+1 == len(c.rels) || c.neighbors[i+1] != rel.Target)
		if isAlone && (!isNew || !c.eitherWay) {
			continue
		}
		group, found := c.latest[rel.Type]
		isFirst := !found || group.target != rel.Target
		if isFirst {
			group = parallels{target: rel.Target, stored: !isNew || c.eitherWay && c.wasStoredReversed(rel)}
			c.latest[rel.Type] = group
		}
		if isNew && group.stored {
			c.storedRepeats++
		}
		if isNew && (group.stored || !isFirst) {
			c.repeats++
		}
	}
}

func (c *repeatCounter) wasStoredReversed(rel storage.Rel) bool {
	c.reversed = c.before.AppendRelsBetween(c.reversed[:0], rel.Target, rel.Source, []storage.TypeID{rel.Type})
	return len(c.reversed) > 0
}

func hasRepeat(sorted []storage.NodeID) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return true
		}
	}
	return false
}

// rowsThat starts a note, as in "1 row repeats" or "2 rows repeat".
func rowsThat(count int, verb string) string {
	if count == 1 {
		verb += "s"
	}
	return diag.Count(count, "row") + " " + verb
}
