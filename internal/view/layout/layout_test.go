package layout

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDiscsNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{0, 1, 2, 3, 10, 97, 98, 400} {
		for _, aspect := range []float64{0, 1.3} {
			p := Problem{Density: 0.9, Aspect: aspect}
			for i := range n {
				p.Radii = append(p.Radii, 0.1+random.ExpFloat64())
				if i > 0 {
					p.Links = append(p.Links, Link{random.IntN(i), i, float64(random.IntN(3))})
				}
			}
			places := p.Solve()
			if !slices.Equal(places, p.Solve()) {
				t.Errorf("%d discs: two runs differ", n)
			}
			for a := range places {
				for b := range a {
					if !(places[a].Minus(places[b]).Length() >= p.Radii[a]+p.Radii[b]-1e-9) {
						t.Fatalf("%d discs: %d at %v overlaps %d at %v", n, a, places[a], b, places[b])
					}
				}
			}
		}
	}
}

func TestLinkedDiscsAreNear(t *testing.T) {
	const side = 16
	p := Problem{Radii: slices.Repeat([]float64{1}, side*side), Density: 0.4}
	for i := range side * (side - 1) {
		p.Links = append(p.Links, Link{i, i + side, 1}, Link{i%side*side + i/side, i%side*side + i/side + 1, 1})
	}
	places, length := p.Solve(), 0.0
	for _, l := range p.Links {
		length += places[l.A].Minus(places[l.B]).Length() / float64(len(p.Links))
	}
	// Two random points of a circle are 0.9 of its radius apart.
	if length > 0.25*p.Radius() {
		t.Errorf("the links of a grid are %.1f long in a circle of radius %.1f", length, p.Radius())
	}
}

func TestHull(t *testing.T) {
	got := Hull([]Point{{1, 1}, {0, 2}, {2, 2}, {0, 0}, {1, 0}, {2, 0}, {0, 0}})
	if want := []Point{{0, 0}, {2, 0}, {2, 2}, {0, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
