// Package picture gathers from a transaction what package view needs to draw: the graph, its clusterings and its names.
package picture

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
	"github.com/cgdb/cgdb/internal/view/layout"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/storage"
)

// Source is the snapshot to draw, and what the database lends to the work.
type Source struct {
	Tx         *storage.Tx
	Procedures *proc.Registry
	// Memory and GraphMemory are as in [proc.Call].
	Memory, GraphMemory int64
	Progress            func(stage string, done, total int64)
}

// Draw writes a picture to path, or with "-" to o.Stdout, and returns notes on what it leaves out and on stale labels.
func Draw(ctx context.Context, from Source, path string, o Options) (notes []string, err error) {
	if err := o.Settle(path); err != nil {
		return nil, err
	}
	if path == "-" && o.Stdout == nil {
		return nil, diag.BadOption("the option Stdout is not set")
	}
	d := drawing{Options: o, Source: from, notices: stored.NewNotices(from.Tx)}
	picture, err := d.picture(ctx)
	if err != nil {
		return nil, err
	}
	notes = slices.Concat(picture.Notes, d.notices.Take())
	write := func(w io.Writer) error { return cmp.Or(picture.Write(w, o.Format, o.Width), from.Tx.Err(), ctx.Err()) }
	if path == "-" {
		return notes, write(o.Stdout)
	}
	return notes, wholefile.Write(path, write)
}

// drawing gathers what one picture shows.
type drawing struct {
	Options
	Source
	notices     *proc.Notices
	clusterings *stored.Set
	selection   subgraph.Selection
	loaded      *subgraph.Loaded
}

func (d *drawing) picture(ctx context.Context) (*view.Picture, error) {
	subject, err := d.subject(ctx)
	if err != nil {
		return nil, err
	}
	switch d.Kind {
	case "sizes":
		return view.Sizes(subject), nil
	case "dendrogram":
		tree, err := d.tree(ctx)
		if err != nil {
			return nil, err
		}
		return view.Dendrogram(subject, tree), nil
	case "profile":
		best, err := d.profile(ctx)
		if err != nil {
			return nil, err
		}
		return view.Profile(ctx, subject, best)
	}
	focus, err := d.focus(subject)
	if err != nil {
		return nil, err
	}
	d.Progress("drawing", 0, 0)
	return view.Network(ctx, subject, focus, d.MaxNodes)
}

func (d *drawing) subject(ctx context.Context) (s view.Subject, err error) {
	if d.clusterings, err = stored.Read(ctx, d.Tx); err != nil {
		return s, err
	}
	d.chooseProperties()
	if len(d.By) == 0 && (d.Kind == "sizes" || d.Kind == "dendrogram" || d.Community != "") {
		return s, diag.BadOption("there is no stored clustering to draw").WithHint("CALL louvain.write('community') makes one, and --by names any property")
	}
	if s.Name, err = d.namer(); err != nil {
		return s, err
	}
	if d.loaded, err = subgraph.Load(ctx, d.Tx, d.selection, 0, d.GraphMemory); err != nil {
		return s, err
	}
	s.Title, s.Graph, s.Still = d.Title, d.loaded.Graph.Rescaled(), d.Format != "html"
	for _, property := range d.By {
		clustering, err := d.clustering(property)
		if err != nil {
			return s, err
		}
		s.Clusterings = append(s.Clusterings, clustering)
	}
	if s.Clusterings == nil {
		s.Clusterings = []view.Clustering{{Modularity: math.NaN()}}
	}
	return s, nil
}

// chooseProperties takes the subgraph of the first clustering, and for a page adds others of the same subgraph.
func (d *drawing) chooseProperties() {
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
	if d.Unweighted {
		d.selection.Weight = ""
	}
	if d.Format != "html" || d.Kind != "network" {
		d.By = d.By[:min(1, len(d.By))]
	} else if len(d.By) == 1 {
		for _, c := range d.clusterings.All {
			if c.Selection.SamePart(d.selection) && c.Property != d.By[0] && len(d.By) <= mostAdded {
				d.By = append(slices.Clip(d.By), c.Property)
			}
		}
	}
}

func (d *drawing) clustering(property string) (view.Clustering, error) {
	d.notices.ReadProperty(property)
	labels, err := stored.ReadLabels(d.Tx, property, d.loaded.Nodes)
	if err != nil {
		return view.Clustering{}, err
	}
	c := view.Clustering{Property: property, Members: labels.Cover(), Modularity: math.NaN()}
	for _, label := range labels.Names {
		c.Labels = append(c.Labels, label.Plain())
	}
	known, err := d.clusterings.Find(property)
	if err == nil {
		c.Algorithm, c.Pending = known.Algorithm, int(known.Pending)
	}
	if err == nil && known.Pending == 0 && !d.Unweighted {
		c.Modularity = known.Modularity
	} else if !labels.Overlapping {
		c.Modularity = metric.Modularity(d.loaded.Graph, labels.Partition(), 1, 0)
	}
	return c, nil
}

// namer returns a function that gives a node's caption.
func (d *drawing) namer() (func(uint32) string, error) {
	if d.Caption != "" {
		d.notices.ReadProperty(d.Caption)
		if _, err := subgraph.NodeKey(d.Tx, d.Caption); err != nil {
			return nil, err
		}
	}
	var keys []storage.KeyID
	for _, property := range []string{d.Caption, "name", "label", "id"} {
		if key, known := d.Tx.Key(property); known && (property == d.Caption || !slices.Contains(d.By, property)) {
			keys = append(keys, key)
		}
	}
	return func(v uint32) string {
		for _, key := range keys {
			if name := d.Tx.NodeProperty(d.loaded.Nodes[v], key); !name.IsNull() {
				return name.Plain()
			}
		}
		return "#" + strconv.Itoa(int(d.loaded.Nodes[v]))
	}, nil
}

func (d *drawing) focus(s view.Subject) (view.Focus, error) {
	switch first := s.Clusterings[0]; {
	case d.Community != "":
		i := slices.Index(first.Labels, d.Community)
		if i < 0 {
			return view.Focus{}, diag.BadOption("%s has no community %s", first.Property, d.Community)
		}
		return view.Focus{Nodes: view.ByDegree(s.Graph, slices.Clone(first.Members[i])), Note: "community " + d.Community + " of “" + first.Property + "”"}, nil
	case d.Around != "":
		id, hasIDs := d.Tx.Key("id")
		centres := d.nodesWhere(func(v uint32) bool { return hasIDs && d.Tx.NodeProperty(d.loaded.Nodes[v], id).Plain() == d.Around })
		if centres == nil {
			centres = d.nodesWhere(func(v uint32) bool { return s.Name(v) == d.Around })
		}
		if centres == nil {
			return view.Focus{}, diag.BadOption("no node has the id or caption %s", d.Around)
		}
		note := "what is within " + diag.Count(d.Hops, "hop") + " of " + s.Name(centres[0])
		return view.Focus{Nodes: view.Around(s.Graph, centres, d.Hops), Centres: len(centres), Note: note}, nil
	}
	return view.Focus{}, nil
}

func (d *drawing) nodesWhere(wanted func(uint32) bool) (nodes []uint32) {
	for v := range uint32(len(d.loaded.Nodes)) {
		if wanted(v) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

func (d *drawing) tree(ctx context.Context) (*view.Tree, error) {
	c, err := d.clusterings.Find(d.By[0])
	if err != nil {
		return nil, err
	}
	if c.Overlapping {
		return nil, diag.BadOption("%s overlaps, so it has no dendrogram", c.Property).WithHint("walktrap and fastGreedy store one, and louvain its levels")
	}
	leaves := func(nodes []uint32) []int32 {
		places := slices.Repeat([]int32{-1}, len(nodes))
		for i, node := range nodes {
			if place, there := d.loaded.Place(node); there {
				places[i] = int32(place)
			}
		}
		return places
	}
	if merges, nodes := c.Dendrogram(); merges != nil {
		return view.MergeTree(merges, leaves(nodes)), nil
	}
	hierarchy, err := c.Hierarchy(ctx)
	if err != nil {
		return nil, err
	}
	levels := make([][]int64, len(hierarchy.Levels))
	for level := range levels {
		levels[level] = hierarchy.Cut(level)
	}
	return view.LevelTree(levels, leaves(hierarchy.Nodes)), nil
}

// profile returns the rows of community.profile on the picture's subgraph.
func (d *drawing) profile(ctx context.Context) (best []layout.Point, err error) {
	procedure, missing := d.Procedures.Find("community.profile")
	if missing != nil {
		return nil, missing
	}
	config := map[string]any{"weight": nil}
	if d.selection.Weight != "" && !subgraph.Open(d.Tx, d.selection).LacksWeights() {
		config["weight"] = d.selection.Weight
	}
	if d.selection.Labels != nil {
		config["nodeLabels"] = d.selection.Labels
	}
	if d.selection.Types != nil {
		config["relationshipTypes"] = d.selection.Types
	}
	argument, err := govalue.In(d.Tx, config)
	if err != nil {
		return nil, err
	}
	err = procedure.Run(ctx, &proc.Call{
		Tx: d.Tx, Args: []value.Value{argument}, Memory: d.Memory, GraphMemory: d.GraphMemory, Progress: d.Progress,
		Yield: func(row ...value.Value) error {
			best = append(best, layout.Point{X: float64(row[0].Int()), Y: row[1].Float()})
			return nil
		},
	})
	return best, err
}
