package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/view/layout"
)

const (
	maxEdges       = 120_000
	maxCommunities = 1200 // in a graph of communities
	tiesEach       = 3    // the strongest links of each community place it
	none           = -1
)

// scene is one clustering, laid out in a box of sceneWidth by sceneHeight. Its JSON is what the page's script reads.
type scene struct {
	Property string   `json:"property"`
	Summary  string   `json:"summary"`
	Notes    []string `json:"notes"`
	// Coarse means that each community is a disc, which opens to its main members.
	Coarse bool    `json:"coarse"`
	Groups []group `json:"groups"` // largest first
	Nodes  []node  `json:"nodes"`
	// Edges holds pairs of places in Nodes. A page leaves them out where they are those of its first scene.
	Edges  []int32    `json:"edges,omitempty"`
	Links  []link     `json:"links"`
	Alpha  coordinate `json:"alpha"`  // the opacity of the edges between groups, which falls as there are more
	Margin coordinate `json:"margin"` // of each Outline
}

type disc struct {
	X coordinate `json:"x"`
	Y coordinate `json:"y"`
	R coordinate `json:"r"`
}

func (d disc) centre() point { return point{X: float64(d.X), Y: float64(d.Y)} }

// coordinate is a number that JSON needs only roughly.
type coordinate float64

func (c coordinate) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(c)), nil }

// group is a community. Its figures are those of the whole graph.
type group struct {
	disc
	Label       string          `json:"label"`
	Size        int             `json:"size"`
	Hub         string          `json:"hub"` // the member with the most neighbours in it
	Conductance string          `json:"conductance"`
	Colour      colour          `json:"colour"`
	Fill        colour          `json:"fill"`  // of its disc: paler than Colour if it is one of many small ones
	Alpha       coordinate      `json:"alpha"` // the opacity of its edges
	Outline     [][2]coordinate `json:"outline,omitempty"`

	members []uint32      // with the most neighbours in it first
	inside  []int32       // how many each has
	ties    []layout.Link // in a coarse scene
}

type node struct {
	disc
	Name   string `json:"name"`
	Degree int    `json:"degree"`
	Groups []int  `json:"groups"` // the first is the one that it is drawn in
	Focus  bool   `json:"focus,omitempty"`

	id uint32
}

// home returns the group that the node is drawn in, or none.
func (n *node) home() int {
	if len(n.Groups) == 0 {
		return none
	}
	return n.Groups[0]
}

type link struct {
	A     int        `json:"a"`
	B     int        `json:"b"`
	Width coordinate `json:"width"`
}

// Network draws up to maxNodes nodes, or else the graph of the communities.
func Network(ctx context.Context, s Subject, focus Focus, maxNodes int) (*Picture, error) {
	p := &Picture{title: clean(s.Title), height: stillHeight}
	for i := range s.Clusterings {
		b := builder{Subject: s, clustering: &s.Clusterings[i], focus: focus, maxNodes: maxNodes}
		if err := b.build(ctx); err != nil {
			return nil, err
		}
		p.scenes = append(p.scenes, &b.scene)
	}
	p.Notes = p.scenes[0].Notes
	p.paint = func(c canvas) { p.scenes[0].paint(c, p.title) }
	return p, nil
}

type builder struct {
	Subject
	scene
	clustering *Clustering
	focus      Focus
	maxNodes   int
	place      []int32 // of each of the graph's nodes in Nodes, or none
}

func (b *builder) build(ctx context.Context) error {
	c := b.clustering
	b.Property, b.Summary = clean(c.Property), c.summary(b.Graph)
	b.Coarse = b.focus.Nodes == nil && b.Graph.N() > b.maxNodes && len(c.Members) > 1
	b.place = slices.Repeat([]int32{none}, b.Graph.N())
	if !b.Coarse {
		b.chooseNodes()
	}
	b.chooseGroups()
	if err := b.measureGroups(ctx); err != nil {
		return err
	}
	if b.Coarse {
		b.chooseLinks()
		b.chooseMembers()
	}
	b.joinGroups()
	b.chooseEdges()
	if err := b.arrange(ctx, b.ties(tiesEach)); err != nil {
		return err
	}
	b.colourGroups()
	return nil
}

func (b *builder) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

func (b *builder) addNode(v uint32) {
	b.place[v] = int32(len(b.Nodes))
	b.Nodes = append(b.Nodes, node{id: v, Name: clean(b.Name(v)), Degree: b.Graph.Degree(v), Groups: []int{}, Focus: len(b.Nodes) < b.focus.Centres})
}

func (b *builder) chooseNodes() {
	nodes := b.focus.Nodes
	if nodes != nil {
		b.note("Only %s: %s.", clean(b.focus.Note), diag.Count(len(nodes), "node"))
	} else {
		for v := range uint32(b.Graph.N()) {
			nodes = append(nodes, v)
		}
		ByDegree(b.Graph, nodes)
	}
	if len(nodes) > b.maxNodes {
		kept := "best-connected node"
		if b.focus.Centres > 0 {
			kept = "nearest node"
		}
		b.note("Drawn: the %s. Left out: %s.", diag.Count(b.maxNodes, kept), diag.Count(len(nodes)-b.maxNodes, "other"))
	}
	for _, v := range nodes[:min(len(nodes), b.maxNodes)] {
		b.addNode(v)
	}
}

func (b *builder) chooseGroups() {
	c := b.clustering
	drawn := func(v uint32) bool { return b.place[v] != none }
	for _, i := range largestFirst(c) {
		if members := c.Members[i]; b.Coarse && len(b.Groups) < maxCommunities || !b.Coarse && slices.ContainsFunc(members, drawn) {
			b.Groups = append(b.Groups, group{Label: clean(c.Labels[i]), Size: len(members), members: members})
		}
	}
}

func largestFirst(c *Clustering) []int {
	order := make([]int, len(c.Members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(c.Members[b]) - len(c.Members[a]) })
	return order
}

// measureGroups finds each group's conductance and ties, and sorts its members.
func (b *builder) measureGroups(ctx context.Context) error {
	gauges, volume := make([]*gauge, parallel.Workers(0)), volumeOf(b.Graph)
	var home []uint16
	if b.Coarse {
		home = b.homes()
	}
	return parallel.For(ctx, len(gauges), len(b.Groups), func(worker, i int) error {
		if gauges[worker] == nil {
			gauges[worker] = newGauge(b.Graph, volume)
		}
		g := &b.Groups[i]
		conductance, inside := gauges[worker].measure(g.members)
		if b.Coarse {
			g.ties = b.strongestTies(i, home) // now, while the members' arcs are in the cache
		}
		keys := make([]uint64, len(inside))
		for k, v := range g.members {
			keys[k] = uint64(math.MaxInt32-inside[k])<<32 | uint64(v)
		}
		slices.Sort(keys)
		g.members, g.inside, g.Conductance = make([]uint32, len(keys)), inside, decimals(conductance, 3)
		for k, key := range keys {
			g.members[k], g.inside[k] = uint32(key), math.MaxInt32-int32(key>>32)
		}
		return nil
	})
}

// joinGroups gives the nodes their groups. A node in several is drawn in the one where it has the most neighbours.
func (b *builder) joinGroups() {
	most := make([]int32, len(b.Nodes))
	for i := range b.Groups {
		g := &b.Groups[i]
		g.Hub = clean(b.Name(g.members[0]))
		for k, v := range g.members {
			at := b.place[v]
			if at == none || b.Coarse && b.Nodes[at].home() == i {
				continue
			}
			b.Nodes[at].Groups = append(b.Nodes[at].Groups, i)
			groups := b.Nodes[at].Groups
			if !b.Coarse && g.inside[k] > most[at] {
				most[at], groups[0], groups[len(groups)-1] = g.inside[k], i, groups[0]
			}
		}
	}
	if loose := countFunc(b.Nodes, func(n node) bool { return n.home() == none }); loose > 0 && b.Property != "" {
		b.note("Grey is for the %s in no community.", diag.Count(loose, "node"))
	}
}

func countFunc[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// chooseEdges takes the edges among the nodes; of too many, an even sample.
func (b *builder) chooseEdges() {
	each := func(do func(a, z int32)) {
		for a, n := range b.Nodes {
			for _, u := range b.Graph.Neighbors(n.id) {
				if z := b.place[u]; z > int32(a) && (!b.Coarse || b.Nodes[z].home() == n.home()) {
					do(int32(a), z)
				}
			}
		}
	}
	total, seen, counts := 0, 0, make([]int, len(b.Groups)+1)
	each(func(_, _ int32) { total++ })
	each(func(a, z int32) {
		seen++
		if total <= maxEdges || len(b.Edges)/2 < seen*maxEdges/total {
			b.Edges = append(b.Edges, a, z)
			counts[b.within(a, z)+1]++
		}
	})
	if total > maxEdges {
		b.note("An even sample of %s is drawn, of the %s among these nodes.", diag.Count(maxEdges, "edge"), diag.Count(total, "edge"))
	}
	alpha := func(edges int, few float64) coordinate {
		return coordinate(min(0.55, max(0.03, few/math.Sqrt(float64(edges)))))
	}
	b.Alpha = alpha(counts[0], 4.5)
	for i := range b.Groups {
		edges, nodes := counts[i+1], min(b.Groups[i].Size, len(b.Nodes))
		b.Groups[i].Alpha = alpha(edges, 7)
		if edges > 0 { // many edges need not fade if they are spread thinly
			b.Groups[i].Alpha = max(b.Groups[i].Alpha, min(0.4, 0.7*coordinate(nodes)/coordinate(edges)))
		}
	}
}

// within returns a group that holds both nodes, or none.
func (s *scene) within(a, z int32) int {
	for _, g := range s.Nodes[a].Groups {
		if slices.Contains(s.Nodes[z].Groups, g) {
			return g
		}
	}
	return none
}
