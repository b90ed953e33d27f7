package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	maxEdges       = 120_000
	maxCommunities = 1200 // in a graph of communities
	linksEach      = 3    // the strongest links of each community place it
	none           = -1
)

// Network draws up to maxNodes nodes, or else the graph of the communities.
func Network(ctx context.Context, s Subject, focus Focus, maxNodes int) (*Picture, error) {
	p := &Picture{title: clean(s.Title), height: stillHeight}
	for i := range s.Clusterings {
		b := sceneBuilder{Subject: s, clustering: &s.Clusterings[i], focus: focus, maxNodes: maxNodes}
		if err := b.build(ctx); err != nil {
			return nil, err
		}
		p.scenes = append(p.scenes, &b.scene)
	}
	p.Notes = slices.Concat(p.scenes[0].Notes, p.scenes[0].colourNotes())
	p.paint = func(c canvas) { p.scenes[0].paint(c, s, focus) }
	return p, nil
}

// sceneBuilder makes the scene of one clustering.
type sceneBuilder struct {
	Subject
	scene
	clustering *Clustering
	focus      Focus
	maxNodes   int
	place      []int32 // of each of the graph's nodes in Nodes, or none
}

func (b *sceneBuilder) build(ctx context.Context) error {
	c := b.clustering
	b.Property = clean(c.Property)
	b.Summary = c.summary(b.Graph)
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
	b.chooseShapes(b.Kind)
	b.addOtherLevels()
	b.chooseEdges()
	if err := b.arrange(ctx, b.mainLinks(linksEach)); err != nil {
		return err
	}
	b.colourGroups()
	return nil
}

func (b *sceneBuilder) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

func (b *sceneBuilder) addNode(v uint32) {
	b.place[v] = int32(len(b.Nodes))
	b.Nodes = append(b.Nodes, node{id: v, Name: clean(b.Name(v)), Degree: b.Graph.Degree(v), Groups: []int{}, Focus: len(b.Nodes) < b.focus.Centres})
}

func (b *sceneBuilder) chooseNodes() {
	nodes := b.focus.Nodes
	if nodes != nil {
		b.note("Only %s: %s.", clean(b.focus.Note), diag.Count(len(nodes), "node"))
	} else {
		nodes = b.BestConnected(cluster.Identity(b.Graph.N()))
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

func (b *sceneBuilder) chooseGroups() {
	c := b.clustering
	drawn := func(v uint32) bool { return b.place[v] != none }
	for _, i := range largestFirst(c) {
		if members := c.Members[i]; b.Coarse && len(b.Groups) < maxCommunities || !b.Coarse && slices.ContainsFunc(members, drawn) {
			b.Groups = append(b.Groups, group{Label: clean(c.Labels[i]), Caption: clean(c.Caption(i)), Size: c.size(i), members: members})
		}
	}
}

func largestFirst(c *Clustering) []int {
	order := make([]int, len(c.Members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return c.size(b) - c.size(a) })
	return order
}

// measureGroups finds each group's conductance and links, and sorts its members.
func (b *sceneBuilder) measureGroups(ctx context.Context) error {
	measurers := b.Measurer().Copies(parallel.Workers(0))
	var home []uint16
	if b.Coarse {
		home = b.homes()
	}
	return parallel.For(ctx, len(measurers), len(b.Groups), func(worker, i int) error {
		g := &b.Groups[i]
		measures, ranked := measurers[worker].Rank(g.members)
		if b.Coarse {
			g.links = b.strongestLinks(i, home) // now, while the members' arcs are in the cache
		}
		g.Conductance = decimals(measures.Conductance, 3)
		g.members = make([]uint32, len(ranked))
		g.inside = make([]float64, len(ranked))
		for k, member := range ranked {
			g.members[k], g.inside[k] = member.Node, member.Internal
		}
		return nil
	})
}

// joinGroups gives the nodes their groups. A node in several is drawn in the one where it has the most weight.
func (b *sceneBuilder) joinGroups() {
	most := make([]float64, len(b.Nodes))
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
				most[at] = g.inside[k]
				groups[0], groups[len(groups)-1] = i, groups[0]
			}
		}
	}
	if loose := countFunc(b.Nodes, func(n node) bool { return n.home() == none }); loose > 0 && b.Property != "" {
		b.note("Grey is for the %s in no community.", diag.Count(loose, "node"))
	}
}

// addOtherLevels lists the named communities that have some part in the scene.
func (b *sceneBuilder) addOtherLevels() {
	b.OtherLevels = []namedGroup{}
	groupOfHub := map[uint32]int{}
	for i := range b.Groups {
		groupOfHub[b.Groups[i].members[0]] = i
	}
	for _, named := range b.clustering.OtherLevels {
		g := namedGroup{Label: clean(named.Label), Caption: clean(named.Name), Size: len(named.Members), Nodes: []int32{}, Groups: []int{}}
		for _, v := range named.Members {
			if b.place[v] != none {
				g.Nodes = append(g.Nodes, b.place[v])
			}
			if i, isHub := groupOfHub[v]; isHub && b.Groups[i].Size < g.Size { // the levels nest
				g.Groups = append(g.Groups, i)
			}
		}
		if len(g.Nodes)+len(g.Groups) > 0 {
			b.OtherLevels = append(b.OtherLevels, g)
		}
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
func (b *sceneBuilder) chooseEdges() {
	each := func(do func(a, z int32)) {
		for a, n := range b.Nodes {
			for _, u := range b.Graph.Neighbors(n.id) {
				if z := b.place[u]; z > int32(a) && (!b.Coarse || b.Nodes[z].home() == n.home()) {
					do(int32(a), z)
				}
			}
		}
	}
	total, seen := 0, 0
	counts := make([]int, len(b.Groups)+1)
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
		edges, nodes := counts[i+1], min(len(b.Groups[i].members), len(b.Nodes))
		b.Groups[i].Alpha = alpha(edges, 7)
		if edges > 0 { // many edges need not fade if they are spread thinly
			b.Groups[i].Alpha = max(b.Groups[i].Alpha, min(0.4, 0.7*coordinate(nodes)/coordinate(edges)))
		}
	}
}
