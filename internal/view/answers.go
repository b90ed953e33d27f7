package view

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
)

// This file has what a page is told. It knows a node by its key, and a community by its id.

// The most items of each list that one answer has.
const (
	membersAtOnce    = 20_000
	neighboursAtOnce = 1000
	mostParts        = 200
	longestPath      = 12
	longestValue     = 4000 // characters, which a community's summary may need
	// mostOpened nodes are laid out in about the time that a click may take.
	mostOpened = 1000
)

// Overview is what a page needs before any scene.
type Overview struct {
	Title       string   `json:"title"`
	Width       float64  `json:"width"` // of the box of the scenes
	Height      float64  `json:"height"`
	Nodes       int      `json:"nodes"`
	Clusterings []string `json:"clusterings"`     // one empty name if there are none
	Flows       []string `json:"flows,omitempty"` // those whose history a server can draw
}

// Overview describes the subject, as one of some clusterings.
func (a *Atlas) Overview(clusterings []string) *Overview {
	return &Overview{Title: clean(a.subject.Title), Width: sceneWidth, Height: sceneHeight, Nodes: a.graph.N(), Clusterings: clusterings}
}

// Property is a name and a value, as text.
type Property [2]string

// Annotation is what users have stored on a community.
type Annotation struct {
	Properties []Property `json:"properties,omitempty"`
	Withheld   int        `json:"withheld,omitempty"` // how many more it has
	Stale      bool       `json:"stale,omitempty"`
}

// Details is what a node holds.
type Details struct {
	Labels     []string   `json:"labels,omitempty"`
	Properties []Property `json:"properties,omitempty"`
	Withheld   int        `json:"withheld,omitempty"` // how many more it has
	Note       string     `json:"note,omitempty"`     // why a server has none
}

type brief struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Caption string `json:"caption"` // its name, or else Label
	Size    int    `json:"size"`
}

func (a *Atlas) brief(community int) brief {
	label, name := a.names(community)
	return brief{ID: a.id(community), Label: clean(label), Caption: clean(cmp.Or(name, label)), Size: a.size(community)}
}

// Community is all that a page tells of one.
type Community struct {
	brief
	Annotation
	Conductance string    `json:"conductance"`
	Inside      int       `json:"inside"` // edges
	Outside     int       `json:"outside"`
	Members     []uint32  `json:"members"`           // best connected first
	Linkers     []uint32  `json:"linkers,omitempty"` // likewise
	LinkerCount int       `json:"linkerCount,omitempty"`
	Ties        []tieTold `json:"ties,omitempty"` // strongest first
	Tied        int       `json:"tied"`
	Path        []brief   `json:"path,omitempty"`  // the communities above it, coarsest first
	Parts       []brief   `json:"parts,omitempty"` // those just below it, largest first
	PartCount   int       `json:"partCount"`
}

type tieTold struct {
	brief
	Weight float64 `json:"weight"`
	Edges  int     `json:"edges"`
	Shared int     `json:"shared,omitempty"`
}

// Community describes a community of any level, with its members and linkers from some rank on.
// It is nil if there is no such one.
func (a *Atlas) Community(id string, from int) *Community {
	community, found := a.find(id)
	if !found {
		return nil
	}
	s := a.survey(community)
	return a.community(s, func(ranked []uint32) []uint32 { return firstOf(ranked[min(from, len(ranked)):], membersAtOnce) })
}

// community lists some of the members, and some of the linkers.
func (a *Atlas) community(s *survey, some func(ranked []uint32) []uint32) *Community {
	members, linkers := a.subject.partLinkers(s.members)
	c := &Community{
		brief: a.brief(s.community), Annotation: a.annotation(s.community), Conductance: decimals(s.conductance, 3),
		Inside: s.inside, Outside: s.outside, Tied: s.tied,
		Members: a.subject.keys(some(members)), Linkers: a.subject.keys(some(linkers)), LinkerCount: len(linkers),
	}
	c.Properties = shown(c.Properties, longestValue)
	for _, t := range s.ties {
		c.Ties = append(c.Ties, tieTold{a.brief(t.other), min(t.weight, math.MaxFloat64), t.edges, t.shared})
	}
	for above := a.parent(s.community); above != none && len(c.Path) < longestPath; above = a.parent(above) {
		c.Path = slices.Insert(c.Path, 0, a.brief(above))
	}
	if a.parts != nil {
		largest := best[int]{most: mostParts, order: a.larger}
		for _, part := range a.parts[s.community] {
			largest.offer(int(part))
		}
		for _, part := range largest.sorted() {
			c.Parts = append(c.Parts, a.brief(part))
		}
		c.PartCount = len(a.parts[s.community])
	}
	return c
}

// WriteMembers writes all the members of a community as CSV, best connected first, if there is such a one.
func (a *Atlas) WriteMembers(w io.Writer, id string) (found bool, err error) {
	community, found := a.find(id)
	if !found {
		return false, nil
	}
	members, _ := a.subject.partLinkers(a.survey(community).members)
	return true, a.directory.writeCSV(w, members)
}

// Node is what a page tells of one, besides its [Row].
type Node struct {
	Key uint32 `json:"key"`
	Details
	Degree     int       `json:"degree"`
	Neighbours []uint32  `json:"neighbours"`        // by weight, and then by their own number of neighbours
	Weights    []float64 `json:"weights,omitempty"` // unless every edge weighs 1
}

// Has reports whether there is a node with a key.
func (a *Atlas) Has(key uint32) bool {
	_, found := a.subject.place(key)
	return found
}

// Node describes a node that the atlas has, with its neighbours from some rank on.
func (a *Atlas) Node(key uint32, details Details, from int) *Node {
	v, _ := a.subject.place(key)
	from = min(from, a.graph.Degree(v))
	return a.node(v, details, longestValue, a.strongestArcs(v, from+neighboursAtOnce, nil)[from:])
}

func (a *Atlas) node(v uint32, details Details, longest int, arcs []uint32) *Node {
	n := &Node{Key: a.subject.key(v), Details: details, Degree: a.graph.Degree(v), Neighbours: make([]uint32, len(arcs))}
	n.Labels, n.Properties = nil, shown(n.Properties, longest)
	for _, label := range details.Labels {
		n.Labels = append(n.Labels, clean(label))
	}
	for i, arc := range arcs {
		n.Neighbours[i] = a.subject.key(a.graph.Targets[arc])
		if a.graph.Weights != nil {
			n.Weights = append(n.Weights, a.graph.Weights[arc])
		}
	}
	return n
}

// strongestArcs returns so many of a node's arcs at most, among those that lead to some nodes or, with nil, to any.
func (a *Atlas) strongestArcs(v uint32, most int, among []bool) []uint32 {
	g := a.graph
	strongest := best[uint32]{most: most, order: func(x, y uint32) int {
		return cmp.Or(cmp.Compare(g.Weight(y), g.Weight(x)), g.Degree(g.Targets[y])-g.Degree(g.Targets[x]), cmp.Compare(x, y))
	}}
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		if among == nil || among[g.Targets[arc]] {
			strongest.offer(arc)
		}
	}
	return strongest.sorted()
}

// Row is a node as a list shows it.
type Row struct {
	Key         uint32  `json:"key"`
	Name        string  `json:"name"`
	ID          string  `json:"id,omitempty"` // unless it is Name
	Degree      int     `json:"degree"`
	Shape       int     `json:"shape,omitempty"`
	Communities []brief `json:"communities"` // those of the labels, largest first
}

// Rows returns the row of each key that stands for a node.
func (a *Atlas) Rows(keys []uint32) []Row {
	rows, d := []Row{}, a.directory
	for _, key := range keys {
		v, found := a.subject.place(key)
		if !found {
			continue
		}
		row := Row{Key: key, Name: clean(d.names.at(v)), ID: d.otherID(v), Degree: a.graph.Degree(v), Shape: d.shape(v), Communities: []brief{}}
		for _, community := range a.homes.of(v) {
			row.Communities = append(row.Communities, a.brief(int(community)))
		}
		slices.SortStableFunc(row.Communities, func(x, y brief) int { return y.Size - x.Size })
		rows = append(rows, row)
	}
	return rows
}

// Scene is a picture for a page to draw.
type Scene = scene

// Whole returns the picture of the whole graph.
func (a *Atlas) Whole() *Scene { return a.whole }

// Within draws the best-connected members of a community. It returns nil if there is no such one.
func (a *Atlas) Within(ctx context.Context, id string) (*Scene, error) {
	community, found := a.find(id)
	if !found {
		return nil, nil
	}
	note := "community " + a.brief(community).Caption + " of “" + a.clustering.Property + "”"
	return a.scene(ctx, Focus{Nodes: a.survey(community).members, Note: note}, mostOpened)
}

// Around draws a node and its strongest neighbours. It returns nil if there is no such one.
func (a *Atlas) Around(ctx context.Context, key uint32) (*Scene, error) {
	v, found := a.subject.place(key)
	if !found {
		return nil, nil
	}
	focus := Focus{Nodes: []uint32{v}, Centres: 1, Note: "what is within 1 hop of " + a.subject.Name(v)}
	for _, arc := range a.strongestArcs(v, mostOpened-1, nil) {
		focus.Nodes = append(focus.Nodes, a.graph.Targets[arc])
	}
	focus.Unlisted = 1 + a.graph.Degree(v) - len(focus.Nodes)
	return a.scene(ctx, focus, mostOpened)
}

// shown makes properties fit to show, with values of up to so many characters.
func shown(properties []Property, longest int) (fit []Property) {
	for _, p := range properties {
		fit = append(fit, Property{clean(p[0]), cleanUpTo(p[1], longest)})
	}
	return fit
}
