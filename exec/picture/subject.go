package picture

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
	"github.com/cgdb/cgdb/storage"
)

// subject loads the graph and the clusterings to show.
func (d *drawing) subject(ctx context.Context) (s view.Subject, err error) {
	if d.clusterings, err = stored.Read(ctx, d.Tx); err != nil {
		return s, err
	}
	if err := d.chooseProperties(); err != nil {
		return s, err
	}
	if len(d.By) == 0 && (d.Kind == "sizes" || d.Kind == "dendrogram" || d.Community != "") {
		return s, diag.BadOption("there is no stored clustering to draw").WithHint("CALL louvain.write('community') makes one, and --by names any property")
	}
	for _, property := range d.By { // before the graph, whose weights may be wrong for want of the clustering's own view
		if _, err := subgraph.NodeKey(d.Tx, property); err != nil {
			return s, err
		}
	}
	if s.Name, s.ID, err = d.captions(); err != nil {
		return s, err
	}
	if d.loaded, err = subgraph.Load(ctx, d.Tx, d.selection, 0); err != nil {
		return s, err
	}
	if d.loaded.Graph.Negative != nil {
		d.notices.Add("the pairs of nodes whose weight is negative are not shown; community.graph adds up both signs")
	}
	s.Title, s.Window = d.Title, d.selection.Window.String()
	if !allAlike(d.Tx) {
		s.Kind = d.kind
	}
	s.Graph = d.loaded.Graph.Rescaled()
	s.Unscaled = d.loaded.Graph
	s.Linkers = d.loaded.Linkers
	s.Still = d.Format != "html"
	s.Keys = d.loaded.Nodes
	s.Details = func(v uint32) view.Details { return d.details(s, v) }
	d.onCommunities = map[string]bool{}
	for _, property := range d.By {
		clustering, err := d.clustering(ctx, property)
		if err != nil {
			return s, err
		}
		s.Clusterings = append(s.Clusterings, clustering)
	}
	if s.Clusterings == nil {
		s.Clusterings = []view.Clustering{{Modularity: math.NaN()}}
	}
	return s, d.checkProperties()
}

// isPage reports whether the picture is one that a reader can ask questions of.
func (d *drawing) isPage() bool { return d.Format == "html" && d.Kind == "network" }

// chooseProperties takes the subgraph of the first clustering, and for a page adds others of the same subgraph.
func (d *drawing) chooseProperties() (err error) {
	const mostAdded = 5
	if len(d.By) == 0 && len(d.clusterings.All) > 0 {
		d.By = []string{d.clusterings.All[0].Property}
	}
	d.selection = subgraph.Selection{Weight: "weight"}
	if len(d.By) > 0 {
		if first, err := d.clusterings.Find(d.By[0]); err == nil {
			d.selection = first.Selection
		}
	}
	if d.selection, err = d.selection.Override(d.Tx, d.ViewOptions, d.notices); err != nil {
		return err
	}
	if d.Unweighted {
		d.selection = d.selection.Unweighted()
	}
	if !d.isPage() || d.served {
		d.By = d.By[:min(1, len(d.By))]
	} else if len(d.By) == 1 {
		for _, c := range d.clusterings.All {
			if c.Selection.SamePairs(d.selection) && c.Property != d.By[0] && len(d.By) <= mostAdded {
				d.By = append(slices.Clip(d.By), c.Property)
			}
		}
	}
	return nil
}

func (d *drawing) clustering(ctx context.Context, property string) (view.Clustering, error) {
	d.notices.ReadProperty(property)
	labels, err := stored.ReadLabels(d.Tx, property, d.loaded.Nodes)
	if err != nil {
		return view.Clustering{}, err
	}
	c := view.Clustering{Property: property, Members: labels.Cover(), Modularity: math.NaN()}
	mixed := slices.ContainsFunc(labels.Names, func(label value.Value) bool { return label.Kind() != labels.Names[0].Kind() })
	for _, label := range labels.Names {
		c.Labels = append(c.Labels, strings.Clone(label.Plain()))
		if mixed { // 1 and '1' are two communities
			c.IDs = append(c.IDs, label.String())
		}
	}
	for _, nodes := range c.Members {
		c.Sizes = append(c.Sizes, max(d.loaded.CountMembers(nodes), 1)) // pending changes may leave one with only linkers
	}
	c.Names = stored.Names(d.Tx, property, labels.Names)
	known, err := d.clusterings.Find(property)
	if err == nil {
		c.Algorithm, c.Pending = known.Algorithm, int(known.Pending)
		if c.OtherLevels, err = d.otherLevels(ctx, known); err != nil {
			return c, err
		}
	}
	if err == nil && d.isPage() {
		if err := d.addForPage(ctx, &c, known, labels.Names); err != nil {
			return c, err
		}
	}
	if err == nil && known.Pending == 0 && !d.Unweighted && !subgraph.AnyGiven(d.ViewOptions) && known.Selection.SamePairs(d.selection) {
		c.Modularity = known.Modularity
	} else if !labels.Overlapping {
		c.Modularity = metric.Modularity(cmp.Or(c.Weighed, d.loaded.Graph), labels.Partition(), 1, 0)
	}
	return c, nil
}

// weigh gives a clustering after a page's first its own weights, so that its counts are those of the database.
func (d *drawing) weigh(ctx context.Context, c *view.Clustering, own subgraph.Selection) error {
	own, err := own.Override(d.Tx, d.ViewOptions, stored.NewNotices(d.Tx)) // the first has raised any notice
	if err != nil {
		return err
	}
	if d.Unweighted {
		own = own.Unweighted()
	}
	switch first := d.selection; {
	case c.Property == d.By[0]:
	case !own.SamePairs(first):
		c.Notes = []string{"It was made on another subgraph. What is drawn and counted here is that of “" + diag.Printable(d.By[0]) + "”."}
	case own.Weight != first.Weight || own.Aggregation != first.Aggregation:
		loaded, err := subgraph.Load(ctx, d.Tx, own, 0)
		if err != nil {
			return err
		}
		c.Weighed = loaded.Graph
	}
	return nil
}

// otherLevels returns the named communities above and below the labels, if the picture has a place for them.
func (d *drawing) otherLevels(ctx context.Context, c *stored.Clustering) (named []view.Named, err error) {
	if d.Kind != "dendrogram" {
		return nil, nil
	}
	groups, err := c.Directory().NamedGroups(ctx)
	for _, group := range groups {
		var members []uint32
		for _, node := range group.Members {
			if place, there := d.loaded.Place(node); there {
				members = append(members, place)
			}
		}
		if members != nil {
			named = append(named, view.Named{Label: group.Label, Name: group.Name, Members: members})
		}
	}
	return named, err
}

// captions returns functions that give a node's caption and, unless that is the same, its id.
func (d *drawing) captions() (caption, id func(uint32) string, err error) {
	if d.Caption != "" {
		d.notices.ReadProperty(d.Caption)
		if _, err := subgraph.NodeKey(d.Tx, d.Caption); err != nil {
			return nil, nil, err
		}
	}
	var keys []storage.KeyID
	for _, property := range []string{d.Caption, "name", "label"} {
		if key, known := d.Tx.Key(property); known && (property == d.Caption || !slices.Contains(d.By, property)) {
			keys = append(keys, key)
		}
	}
	identifier := d.Tx.Identifier()
	id = func(v uint32) string {
		if id := identifier.ID(d.loaded.Nodes[v]); !id.IsNull() {
			return id.Plain()
		}
		return "#" + strconv.Itoa(int(d.loaded.Nodes[v]))
	}
	if keys == nil {
		return id, nil, nil
	}
	return func(v uint32) string {
		for _, key := range keys {
			if name := d.Tx.NodeProperty(d.loaded.Nodes[v], key); !name.IsNull() {
				return name.Plain()
			}
		}
		return id(v)
	}, id, nil
}
