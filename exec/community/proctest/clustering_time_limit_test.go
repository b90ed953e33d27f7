package proctest

import "testing"

func TestAClusteringDoesNotKeepItsTimeLimit(t *testing.T) {
	db := open(t, planted(1, 4, 15, 2, 2))
	plain := db.call("leiden.stats")[0]["modularity"].Float()
	if timed := db.call("leiden.write", "c", config{"timeLimit": 0.05, "live": true})[0]["modularity"].Float(); timed < plain {
		t.Errorf("the search gave %v, and the plain run %v", timed, plain)
	}
	settings := db.call("clustering.list")[0]["config"]
	if _, kept := settings.Get("timeLimit"); kept || len(settings.Fields()) == 0 {
		t.Errorf("the clustering has the options %v", settings)
	}
	db.refuses("timeLimit", "louvain", config{"timeLimit": 1})
}
