package view

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/view/layout"
)

const (
	sceneWidth, sceneHeight = 860.0, 664.0
	largestNode             = 15.0
)

// district is a disc of the picture that only its own nodes are in. That is what keeps communities apart.
type district struct {
	nodes   []int
	problem layout.Problem
	centre  point
	radius  float64
}

// arrange places the districts by the edges between them, and then the nodes inside each.
func (b *sceneBuilder) arrange(ctx context.Context, links []layout.Link) error {
	of, count := b.assignDistricts()
	districts := make([]district, count)
	local := make([]int, len(b.Nodes))
	// Few nodes get room for their names.
	room := min(max(18/math.Sqrt(float64(len(b.Nodes))), 0.12), 1.9)
	// A radius grows from this least one with the root of the share of the highest degree.
	least := 0.5 + min(16/float64(len(b.Nodes)), 0.5)
	highest := 1
	for _, n := range b.Nodes {
		highest = max(highest, n.Degree)
	}
	for i := range b.Nodes {
		n, d := &b.Nodes[i], &districts[of[i]]
		if b.Coarse {
			room = 0.9
			highest = max(b.Graph.Degree(b.Groups[of[i]].members[0]), 1)
		}
		n.R = coordinate(least + (1.6-least)*math.Sqrt(min(float64(n.Degree)/float64(highest), 1)))
		local[i] = len(d.nodes)
		d.nodes = append(d.nodes, i)
		d.problem.Radii = append(d.problem.Radii, float64(n.R)+room)
	}
	for edge := range slices.Chunk(b.Edges, 2) {
		if a, z := edge[0], edge[1]; of[a] == of[z] {
			districts[of[a]].problem.Links = append(districts[of[a]].problem.Links, layout.Link{A: local[a], B: local[z], Weight: 1})
		} else {
			links = append(links, layout.Link{A: of[a], B: of[z], Weight: 1})
		}
	}
	b.placeDistricts(districts, links, room)
	pulls := b.pulls(districts, of)
	err := parallel.For(ctx, parallel.Workers(0), len(districts), func(_, k int) error {
		d := &districts[k]
		for _, i := range d.nodes {
			d.problem.Pulls = append(d.problem.Pulls, pulls[i])
		}
		places := d.problem.Solve()
		scale := 1.0
		if b.Coarse && len(places) > 0 {
			scale = d.radius / (d.problem.Radius() + slices.Max(d.problem.Radii))
		}
		for j, i := range d.nodes {
			at := d.centre.Plus(places[j].Times(scale))
			b.Nodes[i].disc = disc{coordinate(at.X), coordinate(at.Y), b.Nodes[i].R * coordinate(scale)}
		}
		return nil
	})
	b.Margin = coordinate(1.8 + room/2)
	b.fit(districts)
	return err
}

// assignDistricts gives each group the district of its own number. A node in no group goes with the nearest one
// that is in some, and those that reach none share a last district.
func (b *sceneBuilder) assignDistricts() (of []int, count int) {
	of = make([]int, len(b.Nodes))
	var queue []int32
	for i := range b.Nodes {
		of[i] = b.Nodes[i].home()
		if of[i] != none {
			queue = append(queue, int32(i))
		}
	}
	for next := 0; next < len(queue) && len(queue) < len(of); next++ {
		for _, u := range b.Graph.Neighbors(b.Nodes[queue[next]].id) {
			if z := b.place[u]; z != none && of[z] == none {
				of[z] = of[queue[next]]
				queue = append(queue, z)
			}
		}
	}
	for i := range of {
		if of[i] == none {
			of[i] = len(b.Groups)
		}
	}
	return of, len(b.Groups) + 1
}

func (b *sceneBuilder) placeDistricts(districts []district, links []layout.Link, room float64) {
	top := layout.Problem{Density: 0.85, Aspect: sceneWidth / sceneHeight}
	var used []*district
	number := make([]int, len(districts))
	for k := range districts {
		d := &districts[k]
		d.problem.Density = 0.5
		var gap float64
		switch {
		case b.Coarse && k < len(b.Groups):
			top.Density = 0.58
			d.radius = max(math.Sqrt(float64(b.Groups[k].Size)/float64(b.Groups[0].Size)), 0.03)
			gap = 0.04 + 0.16*d.radius
		case len(d.nodes) > 0:
			d.radius = d.problem.Radius()
			gap = 1.7 + room/2 + 0.09*d.radius
		default:
			continue
		}
		number[k] = len(used)
		used = append(used, d)
		top.Radii = append(top.Radii, d.radius+gap)
	}
	merged := map[[2]int]int{}
	for _, link := range links {
		pair := [2]int{min(number[link.A], number[link.B]), max(number[link.A], number[link.B])}
		if _, known := merged[pair]; !known {
			merged[pair] = len(top.Links)
			top.Links = append(top.Links, layout.Link{A: pair[0], B: pair[1]})
		}
		top.Links[merged[pair]].Weight += link.Weight
	}
	if len(used) == 1 && !b.Coarse {
		used[0].problem.Aspect, used[0].problem.Density = top.Aspect, 0.25
	}
	for i, centre := range top.Solve() {
		used[i].centre = centre
	}
}

// pulls leans each node toward the districts that its edges lead to.
func (b *sceneBuilder) pulls(districts []district, of []int) []point {
	pulls, degrees := make([]point, len(b.Nodes)), make([]float64, len(b.Nodes))
	for edge := range slices.Chunk(b.Edges, 2) {
		a, z := edge[0], edge[1]
		degrees[a]++
		degrees[z]++
		toward := districts[of[z]].centre.Minus(districts[of[a]].centre)
		if of[a] != of[z] {
			toward = toward.Times(1 / toward.Length())
			pulls[a], pulls[z] = pulls[a].Plus(toward), pulls[z].Minus(toward)
		}
	}
	for i, pull := range pulls {
		if length := pull.Length(); length > 0 {
			pulls[i] = pull.Times(math.Sqrt(length/degrees[i]) / length)
		}
	}
	return pulls
}

// fit scales everything into the scene's box, and gives each group its disc and outline.
func (b *sceneBuilder) fit(districts []district) {
	var discs []*disc
	for i := range b.Nodes {
		discs = append(discs, &b.Nodes[i].disc)
	}
	for i := range b.Groups {
		d := districts[i]
		if len(d.nodes) == 0 && !b.Coarse { // all of its members are drawn in other groups
			first := slices.IndexFunc(b.Groups[i].members, func(v uint32) bool { return b.place[v] != none })
			d.centre = b.Nodes[b.place[b.Groups[i].members[first]]].centre()
		}
		b.Groups[i].disc = disc{coordinate(d.centre.X), coordinate(d.centre.Y), coordinate(d.radius)}
		discs = append(discs, &b.Groups[i].disc)
	}
	if len(discs) == 0 {
		return
	}
	low, high := disc{X: discs[0].X, Y: discs[0].Y}, disc{X: discs[0].X, Y: discs[0].Y}
	for i, d := range discs {
		reach := d.R
		if !b.Coarse && i >= len(b.Nodes) {
			break
		} else if !b.Coarse {
			reach = b.Margin + 1
		}
		low.X, low.Y = min(low.X, d.X-reach), min(low.Y, d.Y-reach)
		high.X, high.Y = max(high.X, d.X+reach), max(high.Y, d.Y+reach)
	}
	scale := min(sceneWidth/(high.X-low.X), sceneHeight/(high.Y-low.Y))
	if !b.Coarse {
		scale = min(scale, largestNode)
	}
	for _, d := range discs {
		*d = disc{(d.X-(low.X+high.X)/2)*scale + sceneWidth/2, (d.Y-(low.Y+high.Y)/2)*scale + sceneHeight/2, d.R * scale}
	}
	b.Margin *= scale
	if !b.Coarse && len(b.Groups) > 1 {
		b.outline()
	}
}

// outline draws a hull around the nodes of each group. With few groups it takes in those that are drawn in another.
func (b *sceneBuilder) outline() {
	points := make([][]point, len(b.Groups))
	for _, n := range b.Nodes {
		for k, g := range n.Groups {
			if k == 0 || len(b.Groups) <= len(palette) {
				points[g] = append(points[g], n.centre())
			}
		}
	}
	for i := range b.Groups {
		for _, corner := range layout.Hull(points[i]) {
			b.Groups[i].Outline = append(b.Groups[i].Outline, [2]coordinate{coordinate(corner.X), coordinate(corner.Y)})
		}
	}
}
