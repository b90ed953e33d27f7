package proctest

import (
	"math"
	"testing"

	"github.com/cgdb/cgdb/exec/community/generator"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func TestAGeneratedGraphIsStoredWithItsTruth(t *testing.T) {
	db := open(t, "")
	made := db.call("generate.lfr", config{"nodes": 1500, "mixing": 0.1})
	found := db.call("louvain.write", "c")
	db.expect(found, "nodeCount relationshipCount communityCount", spell(made, "nodeCount relationshipCount communityCount"))
	if db.labels("c").String() != db.labels("truth").String() {
		t.Error("louvain did not find the planted communities")
	}
}

func TestAGeneratedGraphGoesBesideOtherData(t *testing.T) {
	db := open(t, bridge)
	db.refuses("already nodes with the label Node", "generate.affiliation")
	made := db.call("generate.affiliation", config{"label": "Member", "type": "KNOWS"})
	db.expect(db.call("louvain.stats", config{"nodeLabels": "Member", "relationshipTypes": "KNOWS"}),
		"nodeCount relationshipCount", spell(made, "nodeCount relationshipCount"))
	db.write(func(tx *storage.Tx) {
		found := tx.Seek(nil, "Member_id", value.Int(7))
		if len(found) != 1 || found[0] != 13 || tx.NodeProperty(13, tx.MakeKey("truth")).Kind() != value.KindList {
			t.Errorf("the id 7 finds %v", found)
		}
	})
}

func TestGeneratorsSurviveAnyOption(t *testing.T) {
	for _, p := range generator.Procedures() {
		for _, o := range p.Options {
			for _, v := range []any{-1, 0, 1, 2, 1e-300, math.NaN(), 1e300, ""} {
				options := config{}
				if p.Name == "generate.lfr" {
					options = config{"nodes": 100, "averageDegree": 4, "maxDegree": 8, "maxCommunity": 30}
				}
				options[o.Name] = v
				if rows, err := open(t, "").tryCall(p.Name, options); (err == nil) != (len(rows) == 1) {
					t.Errorf("%s with %v gave %v and %v", p.Name, options, rows, err)
				}
			}
		}
	}
	open(t, "").refuses("at most", "generate.girvanNewman", config{"communities": math.MaxInt32, "size": math.MaxInt32})
}
