package cluster

import (
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/bit"
)

func TestAHubPairsNoCommunitiesByItself(t *testing.T) {
	const hub, otherHub, triangles = 0, 1, 3 * HubCommunities
	cover := Cover{{hub, otherHub}}
	for v := range uint32(triangles) {
		cover = append(cover, []uint32{hub, otherHub, 2 + v})
	}
	of := cover.Memberships(2 + triangles)
	overlaps := cover.Overlaps(len(cover), func(v uint32) ([]uint32, int) { return of[v], 1 })
	if len(overlaps) != len(cover)+triangles { // each with itself, and the one of hubs alone with all
		t.Errorf("there are %d overlaps", len(overlaps))
	}
	for _, o := range overlaps {
		shared := slices.DeleteFunc(slices.Clone(cover[o.New]), func(v uint32) bool { return !slices.Contains(cover[o.Old], v) })
		if o.Shared != len(shared) {
			t.Fatalf("%v, but they share %v", o, shared)
		}
	}
	for community, id := range Match(overlaps) {
		if int64(community) != id {
			t.Fatalf("community %d has the id %d", community, id)
		}
	}
}

func TestAHubCountsInAMergeButMakesNone(t *testing.T) {
	const many = 2 * HubCommunities
	hub := Move{Node: 0}
	for id := range int64(many) {
		hub.Before, hub.After = append(hub.Before, id), append(hub.After, many+id)
	}
	// The communities 0 and 1 have four members each, and half of each go to one new community only if the hub counts.
	moves := []Move{hub, {1, []int64{0}, []int64{many}}, {2, []int64{1}, []int64{many}}}
	var merges []Event
	for _, e := range Events(moves, func(id int64) int { return 4 * bit.Of(id < many) }) {
		if e.Kind == Merged {
			merges = append(merges, e)
		}
	}
	if len(merges) != 1 || merges[0].Community != many || !slices.Equal(merges[0].Others, []int64{0, 1}) {
		t.Errorf("there are %d merges, starting with %v", len(merges), merges[:min(len(merges), 1)])
	}
}
