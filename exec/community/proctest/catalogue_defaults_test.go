package proctest

import (
	"math"
	"testing"

	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

const bridgeDensity = 2 * 7.0 / (6 * 6)

var cpm = config{"objective": "cpm"}

func field(m value.Value, key string) value.Value {
	v, _ := m.Get(key)
	return v
}

func TestCPMTakesItsResolutionFromTheDensity(t *testing.T) {
	for text, scale := range map[string]float64{"1": 1, "1000": 1000, "1e-200": 1e-200, "1e200": 1e200} {
		db := open(t, weighted(bridge+" 0-0", text)+" 50") // neither the loop nor the lone nodes count
		for _, algorithm := range []string{"louvain", "leiden"} {
			summary := db.call(algorithm+".stats", cpm)
			db.expect(summary, "communityCount", "47")
			db.near(value.Float(field(summary[0]["details"], "resolution").Float()/scale), bridgeDensity)
		}
		db.expect(db.call("consensus.stats", config{"options": cpm}), "communityCount", "47")
		middle := db.call("community.sweep", cpm)[4]
		db.near(value.Float(middle["resolution"].Float()/scale), bridgeDensity)
	}
	db := open(t, clique(0, 6))
	db.expect(db.call("leiden.stats", cpm), "communityCount", "1")
	db.expect(db.call("leiden.stats", config{"objective": "cpm", "resolution": 1.5}), "communityCount", "6")
}

func TestAStoredClusteringKeepsItsResolution(t *testing.T) {
	db := open(t, bridge)
	db.call("leiden.write", "a", cpm)
	db.call("consensus.write", "b", config{"options": cpm})
	db.add(weighted(clique(6, 120), "100")) // at whose density the triangles would fall apart
	db.expect(db.call("recluster", "a"), "communityCount", "3")
	db.expect(db.call("recluster", "b"), "communityCount", "3")
	list := db.call("clustering.list")
	db.near(field(list[0]["config"], "resolution"), bridgeDensity)
	db.near(field(field(list[1]["config"], "options"), "resolution"), bridgeDensity)
}

func TestAConsensusOfFormat1KeepsResolution1(t *testing.T) {
	db := open(t, weighted(triangles, "0.5"))
	db.expect(db.call("consensus.write", "c", config{"options": cpm}), "communityCount", "2")
	db.write(func(tx *storage.Tx) {
		db.check(stored.Edit(db.ctx, tx, func(set *stored.Set) error {
			definition := set.All[0].Definition
			definition.Config = option.Restore([]option.Option{runner.NestedOptions}, definition.Config).With("options", valueOf(cpm)).Settings()
			set.All[0].Define(definition)
			return nil
		}))
	})
	db.add("2-3:0.5")
	db.expect(db.call("recluster", "c"), "communityCount", "6")
}

func TestCPMWithoutEdgesHasNoResolutionToStore(t *testing.T) {
	db := open(t, "2")
	db.expect(db.call("leiden.stats", cpm), "communityCount", "3")
	db.refuses("density", "leiden.write", "c", cpm)
	db.expect(db.call("clustering.list"), "property", "")
}

func TestSignificanceUnderAnotherObjectiveTakesItsDefault(t *testing.T) {
	db := open(t, planted(1, 4, 25, 5, 1))
	db.call("leiden.write", "c")
	verdict := db.call("community.significance", "c", config{"options": cpm})[0]
	if math.Abs(verdict["testedScore"].Float()-verdict["score"].Float()) > 0.05 || verdict["pValue"].Float() > 0.05 {
		t.Errorf("got %v", verdict)
	}
}
