package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	mostNames  = 120 // a picture with more nodes names only its communities
	mostSlices = 8
)

var sceneCorner = at(pageMargin, headingHeight+14)

// paint draws the scene of a subject's first clustering as a still picture. The page's script draws it the same way.
func (s *scene) paint(c canvas, of Subject, focus Focus) {
	communities := len(of.Clusterings[0].Members)
	paintHeading(c, clean(of.Title), s.part(of.Graph.N(), communities, focus)+s.Summary)
	if s.Coarse {
		s.paintDiscs(c)
	} else {
		s.paintNodes(c)
		s.paintNames(c)
	}
	s.legend(communities).paint(c, stillHeight-pageMargin/2)
}

// part says what share of the graph is shown, if not all. It goes before the summary, which starts with the graph's nodes.
func (s *scene) part(nodes, communities int, focus Focus) (part string) {
	if focus.Note != "" {
		part = strings.ToUpper(focus.Note[:1]) + clean(focus.Note[1:]) + " · "
	}
	if s.Coarse && len(s.Groups) < communities {
		return "The " + diag.Count(len(s.Groups), "largest community") + " · "
	} else if !s.Coarse && len(s.Nodes) < nodes {
		part += commas(len(s.Nodes)) + " of "
	}
	return part
}

func (d disc) placed() point { return d.centre().Plus(sceneCorner) }

func (s *scene) paintDiscs(c canvas) {
	for _, l := range s.Links {
		c.line(s.Groups[l.A].placed(), s.Groups[l.B].placed(), float64(l.Width), slate, 0.35)
	}
	for _, g := range s.Groups {
		c.pie(g.placed(), float64(g.R), []colour{g.Fill})
	}
	for _, g := range s.Groups {
		for _, text := range []string{g.Caption, g.Label} { // the label may fit where the name does not
			size := min(16, 1.7*float64(g.R)/max(font{size: 1}.width(text), 1.6))
			if size >= 10 || size >= 7 && g.Fill == g.Colour {
				c.text(g.placed().Plus(at(0, 0.35*size)), text, font{size: size, colour: g.Fill.ink(), anchor: middle})
				break
			}
		}
	}
}

func (s *scene) paintNodes(c canvas) {
	for _, g := range s.Groups {
		var corners []point
		for _, corner := range g.Outline {
			corners = append(corners, disc{X: corner[0], Y: corner[1]}.placed())
		}
		if corners != nil {
			c.blob(corners, float64(s.Margin), g.Colour, 0.12)
		}
	}
	byGroup := make([][]int32, len(s.Groups)+1) // the edges between groups first, to lie under the others
	for edge := range slices.Chunk(s.Edges, 2) {
		g := s.within(edge[0], edge[1]) + 1
		byGroup[g] = append(byGroup[g], edge...)
	}
	width := min(max(float64(s.Margin)/14, 0.45), 1.3)
	for g, edges := range byGroup {
		tint, alpha := slate, s.Alpha
		if g > 0 {
			tint, alpha = s.Groups[g-1].Colour, s.Groups[g-1].Alpha
		}
		for edge := range slices.Chunk(edges, 2) {
			c.line(s.Nodes[edge[0]].placed(), s.Nodes[edge[1]].placed(), width, tint, float64(alpha))
		}
	}
	for _, n := range s.Nodes {
		colours := []colour{grey}
		for k, g := range firstOf(n.Groups, mostSlices) {
			colours = append(colours[:k], s.Groups[g].Colour)
		}
		if n.Focus {
			corners, margin := s.shapeOf(n).around(n.placed(), float64(n.R))
			c.blob(corners, margin+3.5, black, 1)
		}
		s.shapeOf(n).paint(c, n.placed(), float64(n.R), colours)
	}
}

// nameWriter writes names where nothing else is.
type nameWriter struct {
	canvas
	taken []box
}

type box struct{ centre, half point }

func (b box) overlaps(o box) bool {
	return math.Abs(b.centre.X-o.centre.X) < b.half.X+o.half.X && math.Abs(b.centre.Y-o.centre.Y) < b.half.Y+o.half.Y
}

// write tries each side of a disc.
func (n *nameWriter) write(text string, centre point, radius float64, f font, sides ...point) {
	room := 150.0
	if f.bold { // a community, or a centre
		room = 240
	}
	text = f.shorten(text, room)
	half := at(f.width(text)/2+1.5, 0.42*f.size)
	for _, side := range sides {
		b := box{centre.Plus(at(side.X*(radius+half.X+1), side.Y*(radius+half.Y+2))), half}
		if b.centre.X > half.X && b.centre.X+half.X < legendLeft-8 && !slices.ContainsFunc(n.taken, b.overlaps) {
			n.taken = append(n.taken, b)
			n.text(b.centre.Plus(at(0, 0.35*f.size)), text, f)
			return
		}
	}
}

// paintNames names the centres, the communities and then, if they are few, the nodes.
func (s *scene) paintNames(c canvas) {
	names := nameWriter{canvas: c}
	few := len(s.Nodes) <= mostNames
	var outside []node
	for i, n := range s.Nodes {
		r := float64(n.R)
		if few {
			names.taken = append(names.taken, box{n.placed(), at(0.8*r, 0.8*r)})
		}
		f := font{size: min(1.1*r, 12), anchor: middle}
		corner := at(f.width(n.Name)/2, 0.36*f.size) // of the name, which must be inside the node
		fits := corner.Length() < r*min(s.shapeOf(n).reach(corner.Times(1/corner.Length())), s.shapeOf(n).reach(corner.Times(-1/corner.Length())))
		if few && len(n.Groups) == 1 && f.size >= 7 && fits {
			f.colour = s.Groups[n.home()].Colour.ink()
			c.text(n.placed().Plus(at(0, 0.35*f.size)), n.Name, f)
		} else if few || n.Focus || len(s.Groups) <= 1 && i < 30 {
			outside = append(outside, n)
		}
	}
	if len(s.Groups) > len(palette) || !few && len(s.Groups) > 1 || slices.ContainsFunc(s.Groups, group.isNamed) {
		for _, g := range firstOf(s.Groups, legendRows) {
			if g.Outline != nil {
				top := slices.MinFunc(g.Outline, func(a, b [2]coordinate) int { return cmp.Compare(a[1], b[1]) })
				names.write(g.Caption, disc{X: (g.X + top[0]) / 2, Y: top[1]}.placed(), float64(s.Margin), font{13, black, middle, true, true}, at(0, -1))
			}
		}
	}
	for _, n := range outside {
		names.write(n.Name, n.placed(), float64(n.R), font{11, black, middle, n.Focus, true},
			at(0, 1), at(0, -1), at(1, 0), at(-1, 0), at(0.7, 0.9), at(-0.7, 0.9), at(0.7, -0.9), at(-0.7, -0.9))
	}
}
