package picture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view"
)

// count changes the counts of some communities, and forgets any that reaches 0.
func count(sizes map[int64]int, ids []int64, by int) {
	for _, id := range ids {
		sizes[id] += by
		if sizes[id] == 0 {
			delete(sizes, id)
		}
	}
}

// readVersions starts from the last of some versions, and undoes one after another. So it costs what they changed.
func readVersions(ctx context.Context, c *stored.Clustering, numbers []int64, only *int64) ([]view.Version, error) {
	labels, err := c.LabelsAt(ctx, numbers[len(numbers)-1])
	if err != nil {
		return nil, err
	}
	sizes := map[int64]int{}
	for _, ids := range labels {
		count(sizes, ids, 1)
	}
	versions := make([]view.Version, len(numbers))
	for i, number := range slices.Backward(numbers) {
		v := &versions[i]
		*v = view.Version{Number: number, Joined: map[int64]int{}, Left: map[int64]int{}, Moves: map[[2]int64]view.Move{}}
		later := map[uint32][]int64{} // the labels in this version of the nodes that have moved since the one before
		for ; i > 0 && number > numbers[i-1] && ctx.Err() == nil; number-- {
			for move := range c.Record(number).Moves {
				if _, met := later[move.Node]; !met {
					later[move.Node] = labels[move.Node]
				}
				labels[move.Node] = move.Before
			}
		}
		for _, node := range slices.Sorted(maps.Keys(later)) { // in order, so that sums of fractions repeat
			addMove(v, labels[node], later[node])
		}
	}
	addSizes(versions, sizes, only)
	for i := 1; i < len(versions); i++ {
		versions[i].Events = map[int64][]string{}
		for number := numbers[i-1] + 1; number <= numbers[i] && ctx.Err() == nil; number++ {
			tell(c.Record(number), &versions[i-1], &versions[i])
		}
	}
	return versions, ctx.Err()
}

// addSizes works back from the sizes in the last version, which it uses up. Of the communities that never change, which may be millions,
// it lists only those that could be drawn.
func addSizes(versions []view.Version, last map[int64]int, only *int64) {
	var listed []int64
	if only != nil {
		listed = append(listed, *only)
	}
	for _, v := range versions {
		listed = slices.AppendSeq(slices.AppendSeq(listed, maps.Keys(v.Joined)), maps.Keys(v.Left))
	}
	sizes := map[int64]int{}
	for _, id := range listed {
		if last[id] > 0 {
			sizes[id] = last[id]
			delete(last, id)
		}
	}
	for _, id := range view.Largest(last, view.MostBands) {
		sizes[id] = last[id]
		delete(last, id)
	}
	alwaysLone := countLone(last)
	for i, v := range slices.Backward(versions) {
		versions[i].Sizes, versions[i].Communities, versions[i].Lone = maps.Clone(sizes), len(sizes)+len(last), countLone(sizes)+alwaysLone
		for id, left := range v.Left {
			count(sizes, []int64{id}, left)
		}
		for id, joined := range v.Joined {
			count(sizes, []int64{id}, -joined)
		}
	}
}

func countLone(sizes map[int64]int) (lone int) {
	for _, size := range sizes {
		lone += bit.Of(size == 1)
	}
	return lone
}

// addMove counts one node's change of communities.
func addMove(v *view.Version, before, after []int64) {
	without := func(ids, others []int64) []int64 {
		return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return slices.Contains(others, id) })
	}
	left, joined := without(before, after), without(after, before)
	count(v.Left, left, 1)
	count(v.Joined, joined, 1)
	for _, from := range left {
		for _, to := range joined {
			m := v.Moves[[2]int64{from, to}]
			v.Moves[[2]int64{from, to}] = view.Move{Nodes: m.Nodes + 1, Out: m.Out + 1/float64(len(joined)), In: m.In + 1/float64(len(left))}
		}
	}
}

// tell puts into words the births, deaths, merges and splits of a version between two columns, for each community of
// either column that had a part in them.
func tell(record stored.Record, before, after *view.Version) {
	add := func(id int64, what string) {
		if before.Sizes[id]+after.Sizes[id] > 0 {
			after.Events[id] = append(after.Events[id], fmt.Sprintf("%s in version %d", what, record.Version))
		}
	}
	for _, e := range record.Events() {
		var own, others string
		switch e.Kind {
		case cluster.Born:
			own = "Began"
		case cluster.Died:
			own = "Ended"
		case cluster.Merged:
			own, others = "Took in "+listIDs(e.Others), fmt.Sprint("Merged into ", e.Community)
		case cluster.Split:
			own, others = "Split off "+listIDs(e.Others), fmt.Sprint("Split from ", e.Community)
		default:
			continue
		}
		add(e.Community, own)
		for _, other := range e.Others {
			add(other, others)
		}
	}
}

func listIDs(ids []int64) string {
	const most = 5
	if len(ids) > most {
		return diag.Count(len(ids), "community")
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ", ")
}
