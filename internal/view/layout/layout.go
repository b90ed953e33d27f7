// Package layout places discs in the plane: linked ones near each other, and none on top of another.
// The same input always gives the same places.
package layout

import (
	"cmp"
	"math"
	"slices"
)

// Point is a place, or a step from one place to another.
type Point struct{ X, Y float64 }

// Plus returns p + q.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Minus returns p - q.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times returns p scaled by k.
func (p Point) Times(k float64) Point { return Point{p.X * k, p.Y * k} }

// Dot returns the dot product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive if q turns from p in the direction of growing angles.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Polar returns the point at a distance and an angle from the origin.
func Polar(distance, angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{distance * cos, distance * sin}
}

// Link draws two discs together.
type Link struct {
	A, B   int
	Weight float64
}

// Problem is a set of discs to place about the origin.
type Problem struct {
	Radii []float64
	Links []Link
	// Pulls, if set, gives each disc a side to lean to: a step of length up to 1.
	Pulls []Point
	// Density is the share of the area that the discs should cover. Past about 0.6, the last ones spill out.
	Density float64
	// Aspect is the area's width over its height. With 0 it is a circle that no disc leaves.
	Aspect float64
}

// Radius returns that of a circle with the problem's area.
func (p Problem) Radius() float64 {
	sum := 0.0
	for _, r := range p.Radii {
		sum += r * r
	}
	return math.Sqrt(sum / p.Density)
}

// Solve returns the centre of each disc. Where two want the same place, the larger gets it.
func (p Problem) Solve() []Point {
	if len(p.Radii) < 2 {
		return make([]Point, len(p.Radii))
	}
	return p.pack(p.even(p.balance()))
}

// even spreads places over the area, keeping their angles and their order from the middle. Forces alone leave a
// dense core in an empty halo.
func (p Problem) even(places []Point) []Point {
	var middle Point
	area, reach := 0.0, 0.0
	for i, r := range p.Radii {
		middle, area = middle.Plus(places[i].Times(r*r)), area+r*r
	}
	for i, r := range p.Radii {
		places[i] = places[i].Minus(middle.Times(1 / area))
		reach += places[i].Dot(places[i]) * r * r
	}
	const evenness = 0.7
	turn := 0.0
	if p.Aspect != 0 {
		turn = longAxis(places, p.Radii)
	}
	radius, inside := p.Radius(), 0.0
	scale := radius / math.Sqrt(2*reach/area) // in a uniform disc the mean square distance is half the radius squared
	stretch := math.Sqrt(cmp.Or(p.Aspect, 1))
	for _, i := range orderBy(len(places), func(i int) float64 { return places[i].Length() }) {
		own, distance := p.Radii[i]*p.Radii[i], places[i].Length()
		wanted := evenness*radius*math.Sqrt((inside+own/2)/area) + (1-evenness)*min(distance*scale, radius)
		at := Polar(wanted, math.Atan2(places[i].Y, places[i].X)-turn)
		places[i], inside = Point{at.X * stretch, at.Y / stretch}, inside+own
	}
	return places
}

// longAxis returns the angle along which the discs spread most.
func longAxis(places []Point, radii []float64) float64 {
	var along, across float64
	for i, p := range places {
		along, across = along+radii[i]*(p.X*p.X-p.Y*p.Y), across+radii[i]*2*p.X*p.Y
	}
	return math.Atan2(across, along) / 2
}

// orderBy returns 0 to n-1, sorted by a key.
func orderBy(n int, key func(i int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(a), key(b)) })
	return order
}

// Hull returns the corners of the convex hull, in the direction of growing angles (Andrew's monotone chain).
func Hull(points []Point) []Point {
	points = slices.Compact(slices.SortedFunc(slices.Values(points), func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	}))
	if len(points) < 3 {
		return points
	}
	var hull []Point
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for n := len(hull); n >= start+2 && hull[n-1].Minus(hull[n-2]).Cross(p.Minus(hull[n-2])) <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}
