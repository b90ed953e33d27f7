package stored

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/varint"
)

// lifetimeArray is a hash table of the communities whose members have changed, by id. It outlasts the history.
const lifetimeArray = "lifetimes"

// lifetimeBucket keeps ids that are near each other together. New ids are consecutive, so few share a bucket.
func lifetimeBucket(id int64) uint32 { return uint32(id) % (1 << 22) }

type lifetime struct {
	id    int64
	born  int64 // 0 if it was there when the history began
	moves int64 // the times that a node has joined or left since
}

// takeLifetime splits a bucket into one community's lifetime and the others'.
func takeLifetime(bucket string, id int64) (found lifetime, others []byte) {
	found.id = id
	for r := varint.NewReader([]byte(bucket)); r.More(); {
		life := lifetime{id: r.Int(), born: r.Int(), moves: r.Int()}
		if life.id == id {
			found = life
		} else {
			others = life.appendTo(others)
		}
	}
	return found, others
}

func (l lifetime) appendTo(b []byte) []byte { return varint.Append(b, l.id, l.born, l.moves) }

func (c *Clustering) updateLifetimes(tallies map[int64]cluster.Tally) {
	if len(tallies) == 0 {
		return
	}
	table := texts{c.array(lifetimeArray)}
	for _, id := range slices.Sorted(maps.Keys(tallies)) {
		tally := tallies[id]
		life, bucket := takeLifetime(table.Get(lifetimeBucket(id)), id)
		if tally.SizeBefore == 0 {
			life.born = c.Version
		} else {
			life.moves += int64(tally.Joined + tally.Left)
		}
		if tally.SizeBefore+tally.Joined > tally.Left {
			bucket = life.appendTo(bucket)
		}
		table.Set(lifetimeBucket(id), string(bucket))
	}
}

// Lifetime returns the version in which a community of the labels was born, and its turnover: the number of times that a
// node has joined or left it since, over its present size. born is 0 if format 1 stored the birth without its version.
func (c *Clustering) Lifetime(id int64, size int) (born int64, turnover float64) {
	life, _ := takeLifetime(c.array(lifetimeArray).Get(lifetimeBucket(id)).Text(), id)
	if life.born == 0 && c.history.inherited <= 1 {
		life.born = c.history.first
	}
	return life.born, float64(life.moves) / float64(max(size, 1))
}
