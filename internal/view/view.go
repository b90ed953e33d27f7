// Package view draws communities. It knows nothing of the database: it is given a [Subject], and makes a [Picture].
//
// [Network] (network.go) chooses what to show of a graph, or of the part in focus (focus.go). A large graph gets a disc
// for each community (coarse.go). The communities are measured, placed (arrange.go, package layout) and
// coloured (colour.go), which gives a scene (scene.go). The charts are [Sizes] and [Profile] (charts.go), and the
// [Dendrogram] (dendrogram.go) of a [Tree] (tree.go). [Flow] (flow*.go) shows a clustering's [History].
//
// An [Atlas] (atlas.go) answers a page's questions (answers.go, search.go) from the names of the nodes (directory.go), the
// hierarchy (nesting.go) and each community's edges (survey.go). A file holds such answers beforehand (bundle.go).
//
// A page draws its scenes with its own script (page.go, and page/explorer.js first). Otherwise a scene (paint.go) or a chart
// is painted on a canvas (canvas.go), of which there is one for SVG (svg.go) and one for PNG (raster*.go), beside its
// legend (legend.go). A node's labels give it a shape (shape.go). Text is measured and cut (text.go) to suit the fonts (typeface.go).
package view

import (
	"cmp"
	"fmt"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/diag"
)

// Subject is a graph and the clusterings to show on it. Still pictures show the first.
type Subject struct {
	Title       string
	Window      string // that of the relationships, in words, or ""
	Graph       *graph.Graph
	Unscaled    *graph.Graph // if Graph has been rescaled for the layout, the graph as it was
	Linkers     []bool       // if set, the nodes that only link the members, and so are no hubs
	Name        func(node uint32) string
	Kind        func(node uint32) string // nil, or a node's labels, which give it its shape
	Clusterings []Clustering
	Still       bool // it is not for a page, so no disc will be opened to its members

	// The rest is for a page, and may be nil.
	Keys    []uint32                 // the lasting number of each node, in increasing order
	ID      func(node uint32) string // unless the names are the ids
	Details func(node uint32) Details
}

func (s *Subject) isLinker(v uint32) bool { return s.Linkers != nil && s.Linkers[v] }

func (s *Subject) key(v uint32) uint32 {
	if s.Keys == nil {
		return v
	}
	return s.Keys[v]
}

func (s *Subject) keys(nodes []uint32) []uint32 {
	keys := make([]uint32, len(nodes))
	for i, v := range nodes {
		keys[i] = s.key(v)
	}
	return keys
}

// place is the inverse of key.
func (s *Subject) place(key uint32) (v uint32, found bool) {
	if s.Keys == nil {
		return key, int(key) < s.Graph.N()
	}
	place, found := slices.BinarySearch(s.Keys, key)
	return uint32(place), found
}

// Clustering is a property read as communities.
type Clustering struct {
	Property, Algorithm string // either may be empty
	Labels              []string
	Names               []string // nil, or for each community the name that users gave it, if any
	Members             cluster.Cover
	Sizes               []int   // nil, or each community's size without its linkers
	Modularity          float64 // NaN if it has none
	Pending             int     // changes that the labels do not reflect
	OtherLevels         []Named // finest first

	// The rest is for a page, and may be nil.
	IDs         []string           // if two labels may be spelt alike, texts that tell them apart
	Annotations map[int]Annotation // by community
	Branches    []Branch
	Weighed     *graph.Graph // the subject's graph with the clustering's own weights, if those differ
	Notes       []string
}

// Named is a community above or below those of the labels, to which users have given a name.
type Named struct {
	Label, Name string
	Members     []uint32 // in increasing order, without linkers; never empty
}

func (c *Clustering) size(community int) int {
	if c.Sizes == nil {
		return len(c.Members[community])
	}
	return c.Sizes[community]
}

// Caption returns a community's name or, failing that, its label.
func (c *Clustering) Caption(community int) string {
	if c.Names == nil {
		return c.Labels[community]
	}
	return cmp.Or(c.Names[community], c.Labels[community])
}

// Measurer measures with the weights as they were stated, since rounding in rescaled ones could break a tie for the hub.
func (s Subject) Measurer() *metric.Measurer {
	return metric.NewMeasurer(cmp.Or(s.Unscaled, s.Graph), s.Linkers)
}

// summary sums up one of the clusterings in a line. It tells of a signed graph's negative edges, since a reader would
// otherwise take enemies for strangers.
func (s *Subject) summary(c *Clustering) string {
	g := cmp.Or(s.Unscaled, s.Graph)
	parts := []string{diag.Count(g.N(), "node"), diag.Count(len(g.Targets)/2, "edge")}
	if g.Negative != nil {
		parts[1] = diag.Count(len(g.Targets)/2, "positive edge") + " (" + commas(len(g.Negative.Targets)/2) + " negative left out)"
	}
	if c.Property != "" {
		parts = append(parts, diag.Count(len(c.Members), "community")+" in “"+clean(c.Property)+"”")
	}
	if c.Algorithm != "" {
		parts[2] += " by " + clean(c.Algorithm)
	}
	if !math.IsNaN(c.Modularity) {
		parts = append(parts, "modularity "+decimals(c.Modularity, 3))
	}
	if s.Window != "" {
		parts = append(parts, clean(s.Window))
	}
	if c.Pending > 0 {
		parts = append(parts, diag.Count(c.Pending, "pending change"))
	}
	return strings.Join(parts, " · ")
}

// Picture is ready to be written in any format.
type Picture struct {
	// Notes says what was left out. It is for the terminal, and [Picture.Write] may add to it.
	Notes []string

	title  string
	height float64
	paint  func(canvas)
	scenes []*scene // a chart has none
	bundle *bundle  // nor has it this, and nor has a still picture
}

// Formats lists the formats that a picture can be written in.
func Formats() []string { return []string{"html", "svg", "png"} }

// Write writes the picture in one of [Formats]. SVG and PNG get the given width in pixels.
func (p *Picture) Write(w io.Writer, format string, width int) error {
	switch format {
	case "html":
		return p.writePage(w)
	case "svg":
		_, err := w.Write(p.svg(width))
		return err
	}
	r := newRaster(width, p.height, installedFonts)
	p.paint(r)
	if r.unwritten != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("No installed font has all the characters of %s, such as “%s”. Install one, such as Noto, or draw an SVG.",
			diag.Count(len(r.unwritten), "text"), r.unwritten[0]))
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, r.image)
}
