package layout

import (
	"math"
	"slices"
)

// pack puts each disc, largest first, in the free place nearest to the one that it wants.
func (p Problem) pack(wanted []Point) []Point {
	radius := p.Radius()
	g := grid{places: make([]Point, len(wanted)), radii: p.Radii, cells: map[[2]int32][]int{}}
	g.side = max(4*slices.Min(p.Radii), radius/64)
	for _, i := range orderBy(len(wanted), func(i int) float64 { return -p.Radii[i] }) {
		r := p.Radii[i]
		at, found := Point{}, false
		if p.Aspect == 0 {
			at, found = g.search(wanted[i], r, radius)
		}
		if !found {
			at, _ = g.search(wanted[i], r, math.Inf(1))
		}
		g.places[i] = at
		for cell := range g.under(at, r) {
			g.cells[cell] = append(g.cells[cell], i)
		}
	}
	return g.places
}

// grid lists the placed discs that touch each cell.
type grid struct {
	side   float64
	cells  map[[2]int32][]int
	places []Point
	radii  []float64
}

// search walks a spiral until a disc of radius r fits, with its centre within a distance of the origin.
func (g *grid) search(from Point, r, within float64) (Point, bool) {
	const goldenAngle = 2.399963229728653
	blocker := -1 // the disc that was last in the way, as it probably is again
	for k := 0.0; ; k++ {
		distance := 0.25 * r * math.Sqrt(k) * (1 + k/2000)
		if distance > from.Length()+within {
			return Point{}, false
		}
		at := from.Plus(Polar(distance, k*goldenAngle))
		if at.Length() > within || blocker >= 0 && g.overlaps(blocker, at, r) {
			continue
		}
		blocker = g.find(at, r)
		if blocker < 0 {
			return at, true
		}
	}
}

func (g *grid) overlaps(disc int, at Point, r float64) bool {
	apart, touching := g.places[disc].Minus(at), g.radii[disc]+r
	return apart.Dot(apart) < touching*touching
}

// find returns a disc that overlaps the given one, or -1.
func (g *grid) find(at Point, r float64) int {
	for cell := range g.under(at, r) {
		for _, disc := range g.cells[cell] {
			if g.overlaps(disc, at, r) {
				return disc
			}
		}
	}
	return -1
}

func (g *grid) under(at Point, r float64) func(yield func([2]int32) bool) {
	index := func(v float64) int32 { return int32(math.Floor(v / g.side)) }
	return func(yield func([2]int32) bool) {
		for x := index(at.X - r); x <= index(at.X+r); x++ {
			for y := index(at.Y - r); y <= index(at.Y+r); y++ {
				if !yield([2]int32{x, y}) {
					return
				}
			}
		}
	}
}
