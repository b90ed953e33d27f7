package cgdb

import (
	"cmp"
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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

// DrawOptions says what [DB.Draw] draws. The zero value draws the stored clusterings on the whole graph.
// Each field is also a flag of the draw command.
type DrawOptions struct {
	// By names the property that holds the communities. A page can switch to the other stored clusterings or,
	// if By names several properties, among those.
	By         []string
	Kind       string // network (the default), dendrogram, sizes or profile
	Community  string // only the members of the community with this label
	Around     string // only the surroundings of the node with this id or caption
	Hops       int    // how far the surroundings reach; by default 2
	MaxNodes   int    // a larger graph is drawn as its graph of communities; by default 5,000, and at most 50,000
	Caption    string // the property that names nodes; by default name, label or id
	Title      string
	Unweighted bool   // ignore the weights
	Format     string // html, svg or png; by default the extension decides
	Width      int    // of an SVG or PNG, in pixels; by default 1,200 and 1,800

	// Stdout is what the path "-" writes to.
	Stdout io.Writer
}

// DrawSummary tells what a picture leaves out, and how to read it.
type DrawSummary struct{ Notes []string }

// Draw writes a picture of the latest commit, which appears whole or not at all. A page needs no network.
func (db *DB) Draw(ctx context.Context, path string, o DrawOptions) (*DrawSummary, error) {
	if err := o.settle(path); err != nil {
		return nil, err
	}
	var picture *view.Picture
	err := db.read(ctx, func(ctx context.Context, tx *storage.Tx) (err error) {
		d := drawing{DrawOptions: o, db: db, tx: tx}
		if picture, err = d.picture(ctx); err != nil {
			return err
		}
		write := func(w io.Writer) error { return cmp.Or(picture.Write(w, o.Format, o.Width), tx.Err(), ctx.Err()) }
		if path == "-" {
			return write(o.Stdout)
		}
		return wholefile.Write(path, write)
	})
	if err != nil {
		return nil, err
	}
	return &DrawSummary{Notes: picture.Notes}, nil
}

func badDrawing(format string, args ...any) *Error {
	return diag.New(diag.Argument, "", format, args...)
}

// pictureKinds gives each kind its default title.
var pictureKinds = map[string]string{
	"network": "Communities", "dendrogram": "Dendrogram", "sizes": "Community sizes", "profile": "Community profile",
}

// settle fills in the defaults, and checks all that needs no data.
func (o *DrawOptions) settle(path string) error {
	o.Format = strings.ToLower(cmp.Or(o.Format, strings.TrimPrefix(filepath.Ext(path), ".")))
	o.Kind, o.Hops, o.MaxNodes = cmp.Or(o.Kind, "network"), cmp.Or(o.Hops, 2), cmp.Or(o.MaxNodes, 5000)
	o.Width = cmp.Or(o.Width, map[string]int{"png": 1800}[o.Format], 1200)
	o.Title = cmp.Or(o.Title, pictureKinds[o.Kind])
	switch {
	case !slices.Contains(view.Formats(), o.Format):
		return badDrawing("cannot tell what kind of file %s should be", path).WithHint("end its name in .html, .svg or .png, or give --format")
	case path == "-" && o.Stdout == nil:
		return badDrawing("the option Stdout is not set")
	case pictureKinds[o.Kind] == "":
		return badDrawing("there is no picture of the kind %s", o.Kind).WithHint("the kinds are network, dendrogram, sizes and profile")
	case o.Community != "" && o.Around != "":
		return badDrawing("give --community or --around, not both")
	case o.Community+o.Around != "" && o.Kind != "network":
		return badDrawing("--community and --around go only with a picture of the network")
	case o.Hops < 0:
		return badDrawing("--hops must be positive")
	case o.MaxNodes < 0 || o.MaxNodes > 50_000:
		return badDrawing("--max-nodes must be from 1 to 50,000")
	case o.Width < 300 || o.Width > 8000:
		return badDrawing("--width must be from 300 to 8,000")
	}
	return nil
}

// drawing gathers what one picture shows.
type drawing struct {
	DrawOptions
	db          *DB
	tx          *storage.Tx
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
		tree, err := d.tree()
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
	d.db.progress("drawing", 0, 0)
	return view.Network(ctx, subject, focus, d.MaxNodes)
}

func (d *drawing) subject(ctx context.Context) (s view.Subject, err error) {
	if d.clusterings, err = stored.Read(ctx, d.tx); err != nil {
		return s, err
	}
	d.chooseProperties()
	if len(d.By) == 0 && (d.Kind == "sizes" || d.Kind == "dendrogram" || d.Community != "") {
		return s, badDrawing("there is no stored clustering to draw").WithHint("CALL louvain.write('community') makes one, and --by names any property")
	}
	if s.Name, err = d.namer(); err != nil {
		return s, err
	}
	if d.loaded, err = subgraph.Load(ctx, d.tx, d.selection, 0, 0); err != nil {
		return s, err
	}
	s.Title, s.Graph = d.Title, d.loaded.Graph.Rescaled()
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
	if len(d.By) == 0 {
		return
	}
	if first, err := d.clusterings.Find(d.By[0]); err == nil {
		d.selection = first.Selection
	}
	if d.Unweighted {
		d.selection.Weight = ""
	}
	if d.Format != "html" || d.Kind != "network" {
		d.By = d.By[:1]
	} else if len(d.By) == 1 {
		for _, c := range d.clusterings.All {
			same := slices.Equal(c.Selection.Labels, d.selection.Labels) && slices.Equal(c.Selection.Types, d.selection.Types)
			if same && c.Property != d.By[0] && len(d.By) <= mostAdded {
				d.By = append(slices.Clip(d.By), c.Property)
			}
		}
	}
}

func (d *drawing) clustering(property string) (view.Clustering, error) {
	labels, err := subgraph.ReadLabels(d.tx, property, d.loaded.Nodes)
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
		if _, err := subgraph.NodeKey(d.tx, d.Caption); err != nil {
			return nil, err
		}
	}
	var keys []storage.KeyID
	for _, property := range []string{d.Caption, "name", "label", "id"} {
		if key, known := d.tx.Key(property); known && (property == d.Caption || !slices.Contains(d.By, property)) {
			keys = append(keys, key)
		}
	}
	return func(v uint32) string {
		for _, key := range keys {
			if name := d.tx.NodeProperty(d.loaded.Nodes[v], key); !name.IsNull() {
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
			return view.Focus{}, badDrawing("%s has no community %s", first.Property, d.Community)
		}
		return view.Focus{Nodes: view.ByDegree(s.Graph, slices.Clone(first.Members[i])), Note: "community " + d.Community + " of “" + first.Property + "”"}, nil
	case d.Around != "":
		id, hasIDs := d.tx.Key("id")
		centres := d.nodesWhere(func(v uint32) bool { return hasIDs && d.tx.NodeProperty(d.loaded.Nodes[v], id).Plain() == d.Around })
		if centres == nil {
			centres = d.nodesWhere(func(v uint32) bool { return s.Name(v) == d.Around })
		}
		if centres == nil {
			return view.Focus{}, badDrawing("no node has the id or caption %s", d.Around)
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

func (d *drawing) tree() (*view.Tree, error) {
	c, err := d.clusterings.Find(d.By[0])
	if err != nil {
		return nil, err
	}
	if c.Overlapping {
		return nil, badDrawing("%s overlaps, so it has no dendrogram", c.Property).WithHint("walktrap and fastGreedy store one, and louvain its levels")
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
	hierarchy := c.Hierarchy()
	return view.LevelTree(hierarchy.Levels, leaves(hierarchy.Nodes)), nil
}

// profile returns the rows of community.profile on the picture's subgraph.
func (d *drawing) profile(ctx context.Context) (best []layout.Point, err error) {
	procedure, missing := d.db.procedures.Find("community.profile")
	if missing != nil {
		return nil, missing
	}
	config := map[string]any{"nodeLabels": d.selection.Labels, "relationshipTypes": d.selection.Types, "weight": nil}
	if d.selection.Weight != "" {
		config["weight"] = d.selection.Weight
	}
	for key, names := range config {
		if names, isList := names.([]string); isList && names == nil {
			delete(config, key)
		}
	}
	argument, err := govalue.In(d.tx, config)
	if err != nil {
		return nil, err
	}
	err = procedure.Run(ctx, &proc.Call{
		Tx: d.tx, Args: []value.Value{argument}, Memory: d.db.memory, Progress: d.db.progress,
		Yield: func(row ...value.Value) error {
			best = append(best, layout.Point{X: float64(row[0].Int()), Y: row[1].Float()})
			return nil
		},
	})
	return best, err
}
