package picture

import (
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
	"github.com/cgdb/cgdb/storage"
)

// This file reads what only a page shows: the properties of nodes and communities, and the hierarchy.

// everyProperty stands for all of them in the option Properties.
const everyProperty = "*"

// carries reports whether a page may have a property. A file is often handed on, so it has only those that were asked for.
func (d *drawing) carries(property string) bool {
	return slices.Contains(d.Properties, property) || slices.Contains(d.Properties, everyProperty)
}

// checkProperties refuses a name in the option Properties that no node and no community has.
func (d *drawing) checkProperties() error {
	for _, property := range d.Properties {
		if _, err := subgraph.NodeKey(d.Tx, property); err != nil && property != everyProperty && !d.onCommunities[property] {
			return err
		}
	}
	return nil
}

// details returns what a file tells of a node. A property that only repeats its name or its id gives nothing away.
func (d *drawing) details(s view.Subject, v uint32) view.Details {
	all := nodeDetails(d.Tx, d.loaded.Nodes[v])
	kept := view.Details{Labels: all.Labels}
	for _, p := range all.Properties {
		switch name, text := p[0], p[1]; {
		case d.carries(name):
			kept.Properties = append(kept.Properties, p)
		case slices.Contains(d.By, name): // the page shows its communities
		case text == s.Name(v) || s.ID != nil && text == s.ID(v):
			kept.Properties = append(kept.Properties, p)
		default:
			kept.Withheld++
		}
	}
	return kept
}

func nodeDetails(tx *storage.Tx, node storage.NodeID) (details view.Details) {
	for _, label := range tx.Labels(node) {
		details.Labels = append(details.Labels, tx.LabelNames()[label])
	}
	details.Properties = spell(tx.NodeProperties(node))
	return details
}

// spell copies the fields of a map as text.
func spell(properties value.Value) (spelt []view.Property) {
	for _, field := range properties.Fields() {
		spelt = append(spelt, view.Property{strings.Clone(field.Key), strings.Clone(field.Value.Plain())})
	}
	return spelt
}

func (d *drawing) annotation(of stored.Annotation) view.Annotation {
	kept := view.Annotation{Stale: of.Stale}
	for _, p := range spell(of.Properties) {
		d.onCommunities[p[0]] = true
		if p[0] == stored.NameProperty || d.carries(p[0]) {
			kept.Properties = append(kept.Properties, p)
		} else {
			kept.Withheld++
		}
	}
	return kept
}

// annotations returns those of the communities that have any, by their places among the labels.
func (d *drawing) annotations(directory *stored.Directory, labels []value.Value) map[int]view.Annotation {
	all := map[int]view.Annotation{}
	for i, label := range labels {
		if of := directory.Annotation(label.Int()); label.Kind() == value.KindInt && len(of.Properties.Fields()) > 0 {
			all[i] = d.annotation(of)
		}
	}
	return all
}

// readNesting returns nil for a property that is no stored clustering.
func readNesting(ctx context.Context, tx *storage.Tx, property string) ([]stored.Nested, error) {
	directory, absent := stored.Directories{}.Open(tx, property)
	if absent != nil {
		return nil, nil
	}
	return directory.Nesting(ctx)
}

// branches puts a clustering's hierarchy in the terms of the loaded graph and labels.
func (d *drawing) branches(c *view.Clustering, nesting []stored.Nested) []view.Branch {
	if nesting == nil {
		return nil
	}
	ids := c.Labels
	if c.IDs != nil {
		ids = c.IDs
	}
	places := make(map[string]int, len(ids))
	for i, id := range ids {
		places[id] = i
	}
	loaded := d.loaded // the branches must keep neither d nor its transaction
	branches := make([]view.Branch, len(nesting))
	for i, nested := range nesting {
		members := nested.Members
		branches[i] = view.Branch{
			Label: nested.Label, Name: strings.Clone(nested.Name), Annotation: d.annotation(nested.Annotation),
			Level: nested.Level, Parent: nested.Parent, Labelled: -1, Members: func() []uint32 { return placesOf(loaded, members()) },
		}
		if place, there := places[nested.Label]; there && nested.OfLabels {
			branches[i].Labelled = place
		}
	}
	return branches
}

// placesOf returns the numbers in the graph of those stored nodes that are in it.
func placesOf(loaded *subgraph.Loaded, nodes []storage.NodeID) []uint32 {
	places := make([]uint32, 0, len(nodes))
	for _, node := range nodes {
		if int(node) < len(loaded.Nodes) && loaded.Nodes[node] == node { // as it is while no node is left out
			places = append(places, node)
		} else if place, there := loaded.Place(node); there {
			places = append(places, place)
		}
	}
	return places
}

// addForPage gives a stored clustering what only a page shows.
func (d *drawing) addForPage(ctx context.Context, c *view.Clustering, known *stored.Clustering, labels []value.Value) error {
	c.Annotations = d.annotations(known.Directory(), labels)
	if d.served {
		return nil
	}
	nesting, err := readNesting(ctx, d.Tx, c.Property)
	if err != nil {
		return err
	}
	c.Branches = d.branches(c, nesting)
	return d.weigh(ctx, c, known.Selection)
}
