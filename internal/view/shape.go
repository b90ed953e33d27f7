package view

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/view/layout"
)

// shape is how the nodes of one kind, such as devices, are drawn.
type shape struct {
	Label string `json:"label"`
	Count int    `json:"count"` // of the nodes that are drawn or, for a page, of all
	// Corners is a convex polygon for a node of radius 1. A circle has none.
	Corners [][2]coordinate `json:"corners,omitempty"`
}

// polygons are a circle, a square, a triangle, a diamond, a triangle on its tip and a hexagon, which look as large as each other.
var polygons = [][][2]coordinate{nil, polygon(4, 1.22, 0.125), polygon(3, 1.35, 0), polygon(4, 1.22, 0), polygon(3, 1.35, 0.5), polygon(6, 1.1, 0)}

// polygon returns a regular polygon, whose first corner is some share of a turn from the top.
func polygon(sides int, radius, turn float64) (corners [][2]coordinate) {
	for i := range sides {
		p := clockHand(turn + float64(i)/float64(sides)).Times(radius)
		corners = append(corners, [2]coordinate{coordinate(p.X), coordinate(p.Y)})
	}
	return corners
}

// clockHand returns the point of the unit circle that is some share of a turn from the top, clockwise.
func clockHand(turn float64) point { return layout.Polar(1, 2*math.Pi*(turn-0.25)) }

// chooseShapes gives the nodes their shapes, by the kinds that are drawn.
func (s *scene) chooseShapes(kindOf func(node uint32) string) {
	s.Shapes = []shape{}
	if kindOf == nil {
		return
	}
	kinds, counts := make([]string, len(s.Nodes)), map[string]int{}
	for i, n := range s.Nodes {
		kinds[i] = kindOf(n.id)
		counts[kinds[i]]++
	}
	var places map[string]int
	s.Shapes, places = shapesFor(counts)
	for i := range s.Nodes {
		s.Nodes[i].Shape = places[kinds[i]]
	}
}

// shapesFor gives each kind of node a shape, the commonest first, unless all are of one kind. The rarest share the last.
func shapesFor(counts map[string]int) (shapes []shape, places map[string]int) {
	if len(counts) < 2 {
		return []shape{}, nil
	}
	order := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	places = map[string]int{}
	for i, kind := range order {
		if i < len(polygons) {
			shapes = append(shapes, shape{Label: cmp.Or(clean(kind), "No label"), Corners: polygons[i]})
		} else {
			shapes[len(polygons)-1].Label = "Other labels"
		}
		places[kind] = len(shapes) - 1
		shapes[places[kind]].Count += counts[kind]
	}
	return shapes, places
}

func (s *scene) shapeOf(n node) shape {
	if len(s.Shapes) == 0 {
		return shape{}
	}
	return s.Shapes[n.Shape]
}

// around returns the shape's corners, and the margin that makes them the shape.
func (s shape) around(centre point, radius float64) (corners []point, margin float64) {
	if s.Corners == nil {
		return []point{centre}, radius
	}
	for _, corner := range s.Corners {
		corners = append(corners, centre.Plus(at(float64(corner[0]), float64(corner[1])).Times(radius)))
	}
	return layout.Hull(corners), 0
}

// reach returns how far the side of the shape is from its centre in a direction, for a radius of 1.
func (s shape) reach(direction point) float64 {
	corners, reach := s.around(point{}, 1)
	if s.Corners == nil {
		return reach
	}
	reach = math.Inf(1)
	for i, from := range corners {
		side := corners[(i+1)%len(corners)].Minus(from)
		if distance := from.Cross(side) / direction.Cross(side); distance > 0 {
			reach = min(reach, distance)
		}
	}
	return reach
}

// paint fills the shape with slices, as [canvas.pie] does a disc.
func (s shape) paint(c canvas, centre point, radius float64, colours []colour) {
	if s.Corners == nil {
		c.pie(centre, radius, colours)
		return
	}
	corners, _ := s.around(centre, radius)
	c.blob(corners, rim(radius), white, 1)
	c.blob(corners, 0, colours[0], 1)
	for i := 1; i < len(colours); i++ {
		from, to := clockHand(float64(i)/float64(len(colours))), clockHand(float64(i+1)/float64(len(colours)))
		slice := []point{centre, centre.Plus(from.Times(radius * s.reach(from))), centre.Plus(to.Times(radius * s.reach(to)))}
		for _, corner := range corners {
			if offset := corner.Minus(centre); from.Cross(offset) > 0 && offset.Cross(to) > 0 {
				slice = append(slice, corner)
			}
		}
		c.blob(layout.Hull(slice), 0, colours[i], 1)
	}
}
