package view

import (
	"slices"

	"github.com/cgdb/cgdb/internal/view/layout"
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
	Shapes []shape `json:"shapes"` // empty if all nodes are of one kind
	// Edges holds pairs of places in Nodes. A page leaves them out where they are those of its first scene.
	Edges  []int32     `json:"edges,omitempty"`
	Links  []drawnLink `json:"links"`
	Alpha  coordinate  `json:"alpha"`  // the opacity of the edges between groups, which falls as there are more
	Margin coordinate  `json:"margin"` // of each Outline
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
	ID          string          `json:"id"`
	Label       string          `json:"label"`
	Caption     string          `json:"caption"` // its name, or else Label
	Size        int             `json:"size"`
	Hub         string          `json:"hub"`
	Conductance string          `json:"conductance"`
	Colour      colour          `json:"colour"`
	Fill        colour          `json:"fill"`  // of its disc: paler than Colour if it is one of many small ones
	Alpha       coordinate      `json:"alpha"` // the opacity of its edges
	Outline     [][2]coordinate `json:"outline,omitempty"`

	*survey `json:"-"`
	links   []layout.Link // in a coarse scene
}

func (g group) isNamed() bool { return g.Caption != g.Label }

type node struct {
	disc
	Key    uint32 `json:"key"`
	Name   string `json:"name"`
	Degree int    `json:"degree"`
	Groups []int  `json:"groups"` // the first is the one that it is drawn in
	Focus  bool   `json:"focus,omitempty"`
	Shape  int    `json:"shape,omitempty"` // its place in Shapes

	id uint32
}

// home returns the group that the node is drawn in, or none.
func (n *node) home() int {
	if len(n.Groups) == 0 {
		return none
	}
	return n.Groups[0]
}

// drawnLink is the line that stands for all the edges between two groups of a coarse scene.
type drawnLink struct {
	A     int        `json:"a"`
	B     int        `json:"b"`
	Width coordinate `json:"width"`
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
