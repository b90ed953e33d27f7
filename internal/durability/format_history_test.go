package durability

import (
	"os"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// releasedHistory was written by release 0.1.0. Its live components c began as the nodes 1 and 2, and 3 alone. In version 2
// those merged, and in version 3 the node 4 was born.
const releasedHistory = "testdata/format-1-history.backup"

func TestTheHistoryOfFormat1GoesOn(t *testing.T) {
	backup, err := os.ReadFile(releasedHistory)
	must(t, err)
	db := open(t, restored(t, backup))
	const (
		versions = "CALL clustering.versions('c') YIELD version, time, communityCount RETURN collect([version, time IS NULL, communityCount])"
		events   = "CALL community.events('c') YIELD version, event, size, joined RETURN collect([version, event, size, joined])"
		changes  = "CALL community.changes('c', {since: 2}) YIELD version, nodeId, before, after RETURN collect([version, nodeId, before, after])"
		third    = "CALL community.at('c', {version: 3}) YIELD community RETURN collect(community)"
	)
	expectValue(t, db, versions, "[[3, true, 2]]")
	expectValue(t, db, events, "[[2, 'merge', 3, null], [3, 'birth', 1, null]]")
	expectValue(t, db, changes, "[[3, 4, null, 2]]")
	expectValue(t, db, "CALL community.at('c', {time: datetime()}) YIELD community RETURN collect(community)", "[0, 0, 0, 2]")

	_, err = db.Exec(t.Context(), "MATCH (a {id: 1}), (b {id: 4}) CREATE (a)-[:E]->(b)", nil)
	must(t, err)
	expectValue(t, db, versions, "[[3, true, 2], [4, false, 1]]")
	expectValue(t, db, events, "[[2, 'merge', 3, null], [3, 'birth', 1, null], [4, 'merge', 4, 1]]")
	expectValue(t, db, changes, "[[3, 4, null, 2], [4, 4, 2, 0]]")
	expectValue(t, db, third, "[0, 0, 0, 2]")
	must(t, db.Check(t.Context()))

	watched, err := db.Watch(t.Context(), "c", cgdb.WatchOptions{Since: 1})
	must(t, err)
	var kinds []string
	for event, err := range watched {
		must(t, err)
		kinds = append(kinds, event.Kind)
		if event.Version == 4 {
			break
		}
	}
	if got := strings.Join(kinds, " "); got != "merge birth merge" {
		t.Errorf("a watcher saw %s", got)
	}

	_, err = db.Exec(t.Context(), "CALL components.write('c', {history: 2})", nil)
	must(t, err)
	expectValue(t, db, events, "[[4, 'merge', 4, 1]]")
	_, err = db.Exec(t.Context(), third, nil)
	if err == nil || !strings.Contains(err.Error(), "the oldest kept is version 4") {
		t.Errorf("reading a forgotten version gave the error %v", err)
	}
	must(t, db.Check(t.Context()))
}
