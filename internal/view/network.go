package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/diag"
)

const (
	maxEdges       = 120_000
	maxCommunities = 1200 // in a graph of communities
	linksEach      = 3    // the strongest links of each community place it
	none           = -1
)

// Network draws up to maxNodes nodes, or else the graph of the communities.
func Network(ctx context.Context, s Subject, focus Focus, maxNodes int) (p *Picture, err error) {
	p = &Picture{title: clean(s.Title), height: stillHeight}
	var names *directory
	if !s.Still {
		names = newDirectory(&s)
	} else if focus.Nodes == nil {
		focus = s.withoutLoneNodes(maxNodes)
	}
	var atlases []*Atlas
	for i := range s.Clusterings {
		atlases = append(atlases, newAtlas(&s, &s.Clusterings[i], names))
		scene, err := atlases[i].scene(ctx, focus, maxNodes)
		if err != nil {
			return nil, err
		}
		p.scenes = append(p.scenes, scene)
	}
	p.Notes = slices.Concat(p.scenes[0].Notes, p.scenes[0].colourNotes())
	p.paint = func(c canvas) { p.scenes[0].paint(c, s, focus) }
	if !s.Still {
		p.bundle, err = newBundle(ctx, atlases, p.scenes, focus.Nodes == nil)
	}
	return p, err
}

func (a *Atlas) scene(ctx context.Context, focus Focus, maxNodes int) (*scene, error) {
	b := sceneBuilder{Subject: *a.subject, atlas: a, clustering: a.clustering, focus: focus, maxNodes: maxNodes}
	if err := b.build(ctx); err != nil {
		return nil, err
	}
	return new(b.scene), nil
}

// sceneBuilder makes the scene of one clustering.
type sceneBuilder struct {
	Subject
	scene
	atlas      *Atlas
	clustering *Clustering
	focus      Focus
	maxNodes   int
	groupOf    map[int]int // the place in Groups of each community that is drawn
	place      []int32     // of each of the graph's nodes in Nodes, or none; a coarse scene may draw one in several discs
}

func (b *sceneBuilder) build(ctx context.Context) error {
	c := b.clustering
	b.Property = clean(c.Property)
	b.Summary = b.summary(c)
	b.Notes = slices.Clone(c.Notes)
	b.Coarse = b.focus.Nodes == nil && b.Graph.N() > b.maxNodes && len(c.Members) > 1
	b.place = slices.Repeat([]int32{none}, b.Graph.N())
	if !b.Coarse {
		b.chooseNodes()
	}
	if err := b.chooseGroups(ctx); err != nil {
		return err
	}
	if b.Coarse {
		b.linkGroups()
		b.chooseLinks()
		b.chooseMembers()
	}
	b.joinGroups()
	b.giveShapes()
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
	b.Nodes = append(b.Nodes, node{id: v, Key: b.key(v), Name: clean(b.Name(v)), Degree: b.Graph.Degree(v), Groups: []int{}, Focus: len(b.Nodes) < b.focus.Centres})
}

func (b *sceneBuilder) chooseNodes() {
	nodes := b.focus.Nodes
	if nodes != nil {
		b.note("Only %s: %s.", clean(b.focus.Note), diag.Count(len(nodes)+b.focus.Unlisted, "node"))
	} else {
		nodes = b.BestConnected(cluster.Identity(b.Graph.N()))
	}
	if others := len(nodes) + b.focus.Unlisted - b.maxNodes; others > 0 {
		kept := "best-connected node"
		if b.focus.Centres > 0 {
			kept = "nearest node"
		}
		b.note("Drawn: the %s. Left out: %s.", diag.Count(b.maxNodes, kept), diag.Count(others, "other"))
	}
	if b.focus.Centres == 0 {
		nodes = b.sample(nodes, b.maxNodes)
	}
	for _, v := range firstOf(nodes, b.maxNodes) {
		b.addNode(v)
	}
}

// chooseGroups takes the communities of the nodes or, for a coarse scene, the largest.
func (b *sceneBuilder) chooseGroups(ctx context.Context) error {
	c := b.clustering
	largest := best[int]{most: len(c.Members), order: b.atlas.larger}
	wanted := slices.Repeat([]bool{b.Coarse}, len(c.Members))
	if b.Coarse {
		largest.most = maxCommunities
	}
	for _, n := range b.Nodes {
		for _, community := range b.atlas.homes.of(n.id) {
			wanted[community] = true
		}
	}
	for community, is := range wanted {
		if is {
			largest.offer(community)
		}
	}
	surveys, err := b.atlas.surveyAll(ctx, largest.sorted())
	if err != nil {
		return err
	}
	b.groupOf = make(map[int]int, len(surveys))
	for i, s := range surveys {
		about := b.atlas.brief(s.community)
		b.Groups = append(b.Groups, group{
			ID: about.ID, Label: about.Label, Caption: about.Caption, Size: about.Size,
			Hub: clean(b.Name(s.members[0])), Conductance: decimals(s.conductance, 3), survey: s,
		})
		b.groupOf[s.community] = i
	}
	return nil
}

func largestFirst(c *Clustering) []int {
	order := make([]int, len(c.Members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return c.size(b) - c.size(a) })
	return order
}

// joinGroups gives the nodes their groups. Unless it is in a disc, a node in several is drawn in the one where it has
// the most weight.
func (b *sceneBuilder) joinGroups() {
	for i := range b.Nodes {
		n := &b.Nodes[i]
		placed := len(n.Groups)
		for _, community := range b.atlas.homes.of(n.id) {
			if g, drawn := b.groupOf[int(community)]; drawn && (placed == 0 || g != n.home()) {
				n.Groups = append(n.Groups, g)
			}
		}
		slices.Sort(n.Groups[placed:])
	}
	if !b.Coarse && b.atlas.homes.several != nil {
		b.chooseHomes()
	}
	if loose := countFunc(b.Nodes, func(n node) bool { return n.home() == none }); loose > 0 && b.Property != "" {
		b.note("Grey is for the %s in no community.", diag.Count(loose, "node"))
	}
}

func (b *sceneBuilder) chooseHomes() {
	most := make([]float64, len(b.Nodes))
	for i, g := range b.Groups {
		for k, v := range g.members {
			if at := b.place[v]; at != none && g.weights[k] > most[at] {
				groups := b.Nodes[at].Groups
				own := slices.Index(groups, i)
				most[at], groups[0], groups[own] = g.weights[k], i, groups[0]
			}
		}
	}
}

// giveShapes gives a kind of node the same shape in all the scenes and lists of a page.
func (b *sceneBuilder) giveShapes() {
	d := b.atlas.directory
	if d == nil {
		b.chooseShapes(b.Kind)
		return
	}
	b.Shapes = d.shapes
	for i := range b.Nodes {
		b.Nodes[i].Shape = d.shape(b.Nodes[i].id)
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

// eachEdge visits the edges among the nodes or, in a coarse scene, among those of each disc.
func (b *sceneBuilder) eachEdge(do func(a, z int32)) {
	for from, to := 0, 0; from < len(b.Nodes); from = to {
		for ; to < len(b.Nodes) && (!b.Coarse || b.Nodes[to].home() == b.Nodes[from].home()); to++ {
			b.place[b.Nodes[to].id] = int32(to)
		}
		for a := from; a < to; a++ {
			for _, u := range b.Graph.Neighbors(b.Nodes[a].id) {
				if z := b.place[u]; int(z) > a && int(z) < to {
					do(int32(a), z)
				}
			}
		}
	}
}

// chooseEdges takes the edges among the nodes; of too many, an even sample.
func (b *sceneBuilder) chooseEdges() {
	total, seen := 0, 0
	counts := make([]int, len(b.Groups)+1)
	b.eachEdge(func(_, _ int32) { total++ })
	b.eachEdge(func(a, z int32) {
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
