package stored

import (
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// droppedArray has an entry for each name under which a clustering has been dropped. The next of that name goes on from
// its last version, so a reader that comes back with a version number cannot take one clustering for the other.
const droppedArray = "droppedClusterings"

// dropped tells of the last clustering that was dropped under a name. If there is none, it has only a free entry.
type dropped struct {
	entry   uint32
	version int64
	time    time.Time
}

func (s *Set) lastDropped(property string) (d dropped) {
	for array := s.tx.Array(droppedArray); int(d.entry) < array.Len(); d.entry++ {
		if item := array.Get(d.entry).List(); len(item) == 3 && item[0].Text() == property {
			return dropped{d.entry, item[1].Int(), time.Unix(0, item[2].Int())}
		}
	}
	return d
}

func (s *Set) rememberDropped(c *Clustering) {
	item := []value.Value{value.String(c.Property), value.Int(c.Version), value.Int(time.Now().UnixNano())}
	s.tx.Array(droppedArray).Set(s.lastDropped(c.Property).entry, value.List(item))
}

// requireOwn refuses a version of a dropped clustering. It lets 0 pass, which stands before all versions.
func (c *Clustering) requireOwn(version int64) error {
	if version > 0 && version < c.history.first {
		return diag.New(diag.Argument, diag.VersionForgotten, "%s has been dropped and written again since version %d, so its ids are new", c.Property, version).
			WithHint("its history starts at version %d", c.history.first)
	}
	return nil
}
