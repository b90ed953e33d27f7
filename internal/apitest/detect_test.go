package apitest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestLiveDetectFollowsAWindowFromNoiseToCommunitiesAndBack(t *testing.T) {
	db := open(t)
	// Days 0 to 19 are noise, and days 20 to 39 have five groups.
	run(t, db, "CALL generate.girvanNewman({communities: 5, size: 40, mixing: 0.8})")
	run(t, db, "MATCH (a)-[r]->(b) SET r.day = (a.id * 7 + b.id) % 20")
	run(t, db, "MATCH (a), (b) WHERE a.id < b.id AND a.truth = b.truth CREATE (a)-[:EDGE {day: 20 + (a.id * 7 + b.id) % 20}]->(b)")
	notices := noticesOf(t, db, "CALL detect.write('group', {live: true, weight: null, window: {property: 'day', from: 0, to: 20}})")
	if len(notices) != 1 || !strings.Contains(notices[0], "no evidence") {
		t.Errorf("noise gives the notices %q", notices)
	}
	const groups = "MATCH (n) WITH n.group AS g, count(DISTINCT n.truth) AS truths, count(*) AS size RETURN truths, size, count(*)"
	for _, step := range []struct {
		days []int
		want []any
	}{{[]int{1, 2, 3, 4, 6, 8, 10}, []any{int64(1), int64(40), int64(5)}}, {[]int{5, 0}, []any{int64(5), int64(200), int64(1)}}} {
		for _, day := range step.days {
			run(t, db, fmt.Sprintf("CALL clustering.window('group', %d, %d)", day, day+20))
		}
		if got := table(t, db, groups, nil); !reflect.DeepEqual(got, [][]any{step.want}) {
			t.Errorf("after the days %v, the labels give %v", step.days, got)
		}
	}
}
