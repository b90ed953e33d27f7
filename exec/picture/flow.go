package picture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
)

// flow draws a clustering's history. It reads no relationship.
func (d *drawing) flow(ctx context.Context) (*view.Picture, error) {
	set, err := stored.Read(ctx, d.Tx)
	if err != nil {
		return nil, err
	}
	if len(d.By) == 0 && len(set.All) == 0 {
		return nil, diag.BadOption("there is no stored clustering to draw").WithHint("CALL louvain.write('community') makes one")
	} else if len(d.By) == 0 {
		d.By = []string{set.All[0].Property}
	}
	c, err := set.Find(d.By[0])
	if err != nil {
		return nil, err
	}
	d.notices.ReadProperty(c.Property)
	h := view.History{Title: d.Title, Name: d.namesOf(c)}
	wanted, err := d.wantedVersions(c)
	if err == nil && d.Community != "" {
		h.Only, wanted, err = d.follow(ctx, c, wanted)
	}
	if err != nil {
		return nil, err
	}
	numbers := wanted.spread(view.MostVersions)
	if h.Versions, err = readVersions(ctx, c, numbers); err != nil {
		return nil, err
	}
	h.Axis, h.Summary = timeAxis(c, h.Versions), flowSummary(c, h)
	picture := view.Flow(h)
	if wanted.count() > int64(len(numbers)) {
		picture.Notes = append(picture.Notes, fmt.Sprintf("Drawn: %d of %s, evenly spread, and the net moves between them; --versions chooses others.",
			len(numbers), diag.Count(wanted.count(), "version")))
	} else if c.Oldest() == c.Version {
		picture.Notes = append(picture.Notes, c.Property+" has only one version so far. Each update or write adds one.")
	}
	return picture, nil
}

// namesOf returns a function that gives the name that a community has now.
func (d *drawing) namesOf(c *stored.Clustering) func(id int64) string {
	names := map[int64]string{}
	return func(id int64) string {
		if _, read := names[id]; !read {
			names[id] = strings.Join(stored.Names(d.Tx, c.Property, []value.Value{value.Int(id)}), "")
		}
		return names[id]
	}
}

func flowSummary(c *stored.Clustering, h view.History) string {
	first, last := h.Versions[0].Number, h.Versions[len(h.Versions)-1].Number
	parts := []string{"“" + c.Property + "” by " + c.Algorithm, fmt.Sprintf("versions %d to %d", first, last)}
	if first == last {
		parts[1] = fmt.Sprint("version ", first)
	} else if last-first >= int64(len(h.Versions)) {
		parts[1] = fmt.Sprintf("%d of the %s", len(h.Versions), parts[1])
	}
	if h.Only != nil {
		parts[0] = fmt.Sprintf("Community %d of %s", *h.Only, parts[0])
	}
	if c.Record(last).Overlapping {
		parts = append(parts, "overlapping communities")
	}
	if c.Pending > 0 {
		parts = append(parts, diag.Count(c.Pending, "pending change"))
	}
	return strings.Join(parts, " · ")
}

// follow finds the chosen community, which may have ended. It narrows the versions to its life, and one on each side.
func (d *drawing) follow(ctx context.Context, c *stored.Clustering, wanted versionSet) (*int64, versionSet, error) {
	sizes := map[int64]int{}
	for _, ids := range c.Labels {
		count(sizes, ids, 1)
	}
	id, err := strconv.ParseInt(d.Community, 10, 64)
	if sizes[id] == 0 || err != nil {
		ids := slices.Sorted(maps.Keys(sizes))
		labels, values := make([]string, len(ids)), make([]value.Value, len(ids))
		for i, id := range ids {
			labels[i], values[i] = strconv.FormatInt(id, 10), value.Int(id)
		}
		i, ambiguous := stored.Choose(c.Property, d.Community, labels, stored.Names(d.Tx, c.Property, values))
		switch {
		case ambiguous != nil:
			return nil, nil, ambiguous
		case i >= 0:
			id = ids[i]
		case err != nil:
			return nil, nil, diag.BadOption("%s has no community %s", c.Property, d.Community).WithHint("a flow follows a community of the labels, by its id or its name")
		}
	}
	life := lifeOf(ctx, c, id, sizes[id])
	if wanted.within(life).count() == 0 && ctx.Err() == nil {
		return nil, nil, diag.BadOption("%s has no community %s in the versions from %d to %d", c.Property, d.Community, wanted[0].first, wanted[len(wanted)-1].last)
	}
	return &id, wanted.within(span{life.first - 1, life.last + 1}), ctx.Err()
}

// lifeOf returns the first and last kept versions that have a community, given its size in the latest.
func lifeOf(ctx context.Context, c *stored.Clustering, id int64, size int) (life span) {
	for version := c.Version; ctx.Err() == nil; version-- {
		if size > 0 {
			life = span{version, max(life.last, version)}
		}
		if version == c.Oldest() {
			break
		}
		for move := range c.Record(version).Moves {
			size += bit.Of(slices.Contains(move.Before, id)) - bit.Of(slices.Contains(move.After, id))
		}
	}
	return life
}

func count(sizes map[int64]int, ids []int64, by int) {
	for _, id := range ids {
		sizes[id] += by
		if sizes[id] == 0 {
			delete(sizes, id)
		}
	}
}

// readVersions starts from the last of some versions, and undoes one after another. So it costs what they changed.
func readVersions(ctx context.Context, c *stored.Clustering, numbers []int64) ([]view.Version, error) {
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
		*v = view.Version{
			Number: number, Sizes: maps.Clone(sizes),
			Joined: map[int64]int{}, Left: map[int64]int{}, Moves: map[[2]int64]view.Move{}, Events: map[int64][]string{},
		}
		later := map[uint32][]int64{} // the labels in this version of the nodes that have moved since the one before
		for ; i > 0 && number > numbers[i-1] && ctx.Err() == nil; number-- {
			record := c.Record(number)
			for move := range record.Moves {
				if _, met := later[move.Node]; !met {
					later[move.Node] = labels[move.Node]
				}
				labels[move.Node] = move.Before
			}
			tell(v.Events, record)
		}
		for _, events := range v.Events {
			slices.Reverse(events)
		}
		for _, node := range slices.Sorted(maps.Keys(later)) { // in order, so that sums of fractions repeat
			addMove(v, labels[node], later[node])
			count(sizes, labels[node], 1)
			count(sizes, later[node], -1)
		}
	}
	return versions, ctx.Err()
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

// tell puts a version's births, deaths, merges and splits into words, for each community that had a part in them.
func tell(events map[int64][]string, record stored.Record) {
	add := func(id int64, what string) {
		events[id] = append(events[id], fmt.Sprintf("%s in version %d", what, record.Version))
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
