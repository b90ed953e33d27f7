package view

import (
	"context"
	"slices"
)

// The bounds of a file, which keep it to a few megabytes.
const (
	// Up to these, a file of the whole graph lists every node.
	mostListedNodes, mostListedCommunities = 500_000, 50_000
	// The drawn nodes share about so many neighbours, and so many characters of each property.
	neighboursInAll, charactersInAll = 400_000, 2_000_000
	// A clustering has so many communities of other levels that have no name, with at most so many members in all.
	mostBranches, branchMembersInAll = 2000, 2_000_000
	// Their lists of members are whole up to so many in all. A further one has its first few, and those that are drawn.
	wholeListsInAll, firstMembers = 200_000, 20
)

// bundle is the answers that a file holds, for the page's script to give without a server.
type bundle struct {
	Overview    *Overview           `json:"overview"`
	Clusterings []bundledClustering `json:"clusterings"`
	Nodes       []*Node             `json:"nodes"` // those that are drawn
	Directory   bundledDirectory    `json:"directory"`
}

type bundledClustering struct {
	Scene       scene        `json:"scene"`
	Communities []*Community `json:"communities"`
	Labelled    int          `json:"labelled"` // how many of them, from the first, are those of the labels
}

// bundledDirectory has a column for each part of a [Row], and an entry for each node that the file names.
type bundledDirectory struct {
	Keys      []uint32 `json:"keys"`
	Names     []string `json:"names"`
	IDs       []string `json:"ids,omitempty"`
	Degrees   []int    `json:"degrees"`
	Shapes    []int    `json:"shapes,omitempty"`
	CSVHeader string   `json:"csvHeader"`
	CSV       []string `json:"csv"` // its line, or "" if that is its name
}

// newBundle gathers the answers about the scenes of some atlases. If the scenes are of a part of the graph, it names no
// node outside that part.
func newBundle(ctx context.Context, atlases []*Atlas, scenes []*scene, whole bool) (*bundle, error) {
	first := atlases[0]
	drawn := make([]bool, first.graph.N())
	var properties []string
	communities := 0
	for i, s := range scenes {
		for _, n := range s.Nodes {
			drawn[n.id] = true
		}
		properties = append(properties, atlases[i].clustering.Property)
		communities += len(atlases[i].clustering.Members)
	}
	listed := drawn
	if whole && len(drawn) <= mostListedNodes && communities <= mostListedCommunities {
		listed = slices.Repeat([]bool{true}, len(drawn))
	}
	b := &bundle{Overview: first.Overview(properties), Nodes: first.bundleNodes(drawn, listed), Directory: first.bundleDirectory(listed)}
	for i, a := range atlases {
		c, err := a.bundleCommunities(ctx, drawn, listed)
		if err != nil {
			return nil, err
		}
		c.Scene = *scenes[i]
		if i > 0 && !c.Scene.Coarse && !scenes[0].Coarse && slices.Equal(c.Scene.Edges, scenes[0].Edges) {
			c.Scene.Edges = nil
		}
		b.Clusterings = append(b.Clusterings, c)
	}
	return b, nil
}

func (a *Atlas) bundleNodes(drawn, listed []bool) []*Node {
	nodes := []*Node{}
	count := countFunc(drawn, func(is bool) bool { return is })
	for v := range uint32(len(drawn)) {
		if !drawn[v] {
			continue
		}
		var details Details
		if a.subject.Details != nil {
			details = a.subject.Details(v)
		}
		longest := min(max(charactersInAll/count, longestName), longestValue)
		arcs := a.strongestArcs(v, max(neighboursInAll/count, 1), listed)
		nodes = append(nodes, a.node(v, details, longest, arcs))
	}
	return nodes
}

func (a *Atlas) bundleDirectory(listed []bool) bundledDirectory {
	d := a.directory
	b := bundledDirectory{Keys: []uint32{}, Names: []string{}, Degrees: []int{}, CSVHeader: d.csvHeader(), CSV: []string{}}
	var line []byte
	for v := range uint32(len(listed)) {
		if !listed[v] {
			continue
		}
		name := clean(d.names.at(v))
		if line = d.appendLine(line[:0], v); string(line) == name {
			line = line[:0]
		}
		b.Keys, b.Names = append(b.Keys, a.subject.key(v)), append(b.Names, name)
		b.Degrees, b.CSV = append(b.Degrees, a.graph.Degree(v)), append(b.CSV, string(line))
		if d.ids != nil {
			b.IDs = append(b.IDs, d.otherID(v))
		}
		if d.kinds != nil {
			b.Shapes = append(b.Shapes, d.shape(v))
		}
	}
	return b
}

// bundleCommunities describes the communities that have a listed node, each with those of its members.
func (a *Atlas) bundleCommunities(ctx context.Context, drawn, listed []bool) (bundledClustering, error) {
	isListed := func(v uint32) bool { return listed[v] }
	var chosen []int
	for _, community := range largestFirst(a.clustering) {
		if slices.ContainsFunc(a.clustering.Members[community], isListed) {
			chosen = append(chosen, community)
		}
	}
	b := bundledClustering{Communities: []*Community{}, Labelled: len(chosen)}
	surveys, err := a.surveyAll(ctx, append(chosen, a.chooseBranches(isListed)...))
	if err != nil {
		return b, err
	}
	room := wholeListsInAll
	for i, s := range surveys {
		if i >= b.Labelled {
			room -= len(s.members)
		}
		b.Communities = append(b.Communities, a.community(s, func(ranked []uint32) (some []uint32) {
			for rank, v := range ranked {
				if listed[v] && (room >= 0 || drawn[v] || rank < firstMembers) {
					some = append(some, v)
				}
			}
			return some
		}))
	}
	return b, nil
}

// chooseBranches takes the communities of other levels that have a name, and as many others as fit, largest first.
func (a *Atlas) chooseBranches(isListed func(v uint32) bool) (chosen []int) {
	listed := a.count(isListed)
	var candidates []int
	for community := range a.communities {
		if a.branch(community) != nil && listed[community] > 0 {
			candidates = append(candidates, community)
		}
	}
	slices.SortFunc(candidates, a.larger)
	branches, members := mostBranches, branchMembersInAll
	for _, community := range candidates {
		if a.branch(community).Name != "" {
			chosen = append(chosen, community)
		} else if branches > 0 && a.size(community) <= members {
			chosen = append(chosen, community)
			branches, members = branches-1, members-a.size(community)
		}
	}
	return chosen
}
