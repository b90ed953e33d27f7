package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/sorted"
)

// Atlas answers a page's questions about one clustering of a subject. A server asks it as the reader clicks, and a
// file holds its answers. It is not safe for concurrent use.
//
// It numbers the communities of the labels as the clustering does, and then all of its branches.
type Atlas struct {
	subject    *Subject
	clustering *Clustering
	graph      *graph.Graph // with the clustering's own weights, as they were stated
	volume     float64
	directory  *directory

	homes homes
	nesting

	surveyors []surveyor // one for each thread
	surveys   []*survey  // of the labels' communities, as far as they have been made
	recent    *survey    // the last that was made of any other
	whole     *scene
}

// NewAtlas returns the atlas of a subject's first clustering, and draws up to maxNodes nodes or else the graph of the
// communities. It copies what the subject's functions give, so it needs nothing more from a database.
func NewAtlas(ctx context.Context, s Subject, maxNodes int) (a *Atlas, err error) {
	d := newDirectory(&s)
	s.Name, s.ID, s.Kind, s.Details = d.names.at, nil, nil, nil
	a = newAtlas(&s, &s.Clusterings[0], d)
	a.whole, err = a.scene(ctx, Focus{}, maxNodes)
	return a, err
}

// newAtlas needs no directory if it is only to make a scene for a still picture.
func newAtlas(s *Subject, c *Clustering, d *directory) *Atlas {
	a := &Atlas{subject: s, clustering: c, graph: cmp.Or(c.Weighed, s.Unscaled, s.Graph), directory: d}
	a.volume = metric.Volume(a.graph)
	a.homes = newHomes(c, s.Graph.N())
	a.nesting = newNesting(s, c)
	a.surveys = make([]*survey, len(c.Members))
	a.surveyors = slices.Repeat([]surveyor{{atlas: a}}, parallel.Workers(0))
	return a
}

// Nest gives the clustering its branches. The first picture needs none, so it can be drawn while they are read.
func (a *Atlas) Nest(branches []Branch) {
	a.clustering.Branches = branches
	a.nesting = newNesting(a.subject, a.clustering)
}

// Bytes returns about the most memory that the atlas will come to hold, besides its graph.
func (a *Atlas) Bytes() int64 {
	const (
		// A node has a home, a leaf, a place in a scene and in the lists of a few levels, and each thread marks it.
		perNode, perNodeAndThread = 28, 1
		perMember                 = 16  // in the cover and in a survey
		perCommunity              = 300 // its texts, its place in the hierarchy, and each thread's tie to it
	)
	c := a.clustering
	bytes := a.graph.N()*(perNode+len(a.surveyors)*perNodeAndThread) + (len(c.Members)+len(c.Branches))*perCommunity
	for _, members := range c.Members {
		bytes += perMember * len(members)
	}
	return int64(bytes + a.directory.bytes())
}

// branch returns the branch that a number stands for, or nil for a community of the labels.
func (a *Atlas) branch(community int) *Branch {
	if labelled := len(a.clustering.Members); community >= labelled {
		return &a.clustering.Branches[community-labelled]
	}
	return nil
}

// communities yields those of the labels, and then the others that still have a member.
func (a *Atlas) communities(yield func(community int) bool) {
	for community := range len(a.clustering.Members) + len(a.clustering.Branches) {
		if a.size(community) > 0 && !yield(community) {
			return
		}
	}
}

func (a *Atlas) size(community int) int {
	if a.branch(community) != nil {
		return a.sizes[community]
	}
	return a.clustering.size(community)
}

// larger orders communities, the largest first.
func (a *Atlas) larger(x, y int) int { return cmp.Or(a.size(y)-a.size(x), x-y) }

// id returns what a page knows a community by.
func (a *Atlas) id(community int) string {
	if a.branch(community) == nil && a.clustering.IDs != nil {
		return a.clustering.IDs[community]
	}
	label, _ := a.names(community)
	return label
}

// names returns a community's label, and its name or "".
func (a *Atlas) names(community int) (label, name string) {
	c := a.clustering
	if b := a.branch(community); b != nil {
		return b.Label, b.Name
	}
	if c.Names != nil {
		name = c.Names[community]
	}
	return c.Labels[community], name
}

func (a *Atlas) annotation(community int) Annotation {
	if b := a.branch(community); b != nil {
		return b.Annotation
	}
	return a.clustering.Annotations[community]
}

func (a *Atlas) find(id string) (community int, found bool) {
	for community := range a.communities {
		if a.id(community) == id {
			return community, true
		}
	}
	return 0, false
}

// members returns a community's nodes in increasing order. A linker is wherever the members of its own communities are.
func (a *Atlas) members(community int) []uint32 {
	b := a.branch(community)
	if b == nil {
		return a.clustering.Members[community]
	}
	nodes := slices.DeleteFunc(b.Members(), a.subject.isLinker)
	if a.subject.Linkers == nil {
		return nodes
	}
	var touched []uint32
	for _, v := range nodes {
		touched = append(touched, a.homes.of(v)...)
	}
	for _, labelled := range sorted.Set(touched) {
		for _, v := range a.clustering.Members[labelled] {
			if a.subject.isLinker(v) {
				nodes = append(nodes, v)
			}
		}
	}
	return sorted.Set(nodes)
}

// homes lists each node's communities among those of the labels.
type homes struct {
	only    []uint32   // unless they overlap: each node's one, or homeless
	several [][]uint32 // if they do
}

const homeless = ^uint32(0)

func newHomes(c *Clustering, nodes int) homes {
	only := slices.Repeat([]uint32{homeless}, nodes)
	for community, members := range c.Members {
		for _, v := range members {
			if only[v] != homeless {
				return homes{several: c.Members.Memberships(nodes)}
			}
			only[v] = uint32(community)
		}
	}
	return homes{only: only}
}

// of returns them in increasing order.
func (h *homes) of(v uint32) []uint32 {
	switch {
	case h.only == nil:
		return h.several[v]
	case h.only[v] == homeless:
		return nil
	}
	return h.only[v : v+1]
}
