package picture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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
	if h.Versions, err = readVersions(ctx, c, numbers, h.Only); err != nil {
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
	if property := c.Selection.Window.Property; property != "" {
		parts = append(parts, "a window on “"+property+"”")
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
