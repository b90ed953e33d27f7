package layout

import (
	"math"
	"math/rand/v2"
)

const (
	stiffness = 5.0 // of all a disc's links, against its gravity
	partners  = 48  // discs that each one repels in a round; with more discs than twice this, a sample stands for all
)

// balance lets forces settle. Discs repel by area over distance and fall to the origin by area times distance, which
// alone would fill the unit circle evenly; links are springs.
func (p Problem) balance() []Point {
	n := len(p.Radii)
	random := rand.New(rand.NewPCG(1, 1))
	places, forces := make([]Point, n), make([]Point, n)
	mass, whole := make([]float64, n), p.Radius()*p.Radius()*p.Density
	for i, r := range p.Radii {
		mass[i] = r * r / whole
		places[i] = Polar(math.Sqrt(random.Float64()), 2*math.Pi*random.Float64())
	}
	springs, held := p.springs(mass)
	rounds := min(40+3*n, 240)
	for round := range rounds {
		left := 1 - float64(round)/float64(rounds)
		tension := 1 + 6*left*left // strong springs at first untangle the links
		for i := range forces {
			forces[i] = places[i].Times(-mass[i])
			if p.Pulls != nil {
				forces[i] = forces[i].Plus(p.Pulls[i].Times(mass[i] * 1.5))
			}
		}
		repel(forces, places, mass, random)
		for _, s := range springs {
			pull := places[s.B].Minus(places[s.A]).Times(s.Weight * tension)
			forces[s.A], forces[s.B] = forces[s.A].Plus(pull), forces[s.B].Minus(pull)
		}
		for i, force := range forces {
			step := force.Times(0.7 / (2*mass[i] + held[i]*tension))
			places[i] = places[i].Plus(step.Times(min(1, (0.3*left*left+0.002)/step.Length())))
		}
	}
	return places
}

// springs weighs each link against all those of its ends, so that hubs do not pull everything into a knot.
// It also returns the stiffness that holds each disc.
func (p Problem) springs(mass []float64) (springs []Link, held []float64) {
	strength, held := make([]float64, len(mass)), make([]float64, len(mass))
	for _, l := range p.Links {
		strength[l.A] += l.Weight
		strength[l.B] += l.Weight
	}
	for _, l := range p.Links {
		if l.Weight > 0 {
			l.Weight = stiffness * (mass[l.A]*(l.Weight/strength[l.A]) + mass[l.B]*(l.Weight/strength[l.B])) / 2
			springs = append(springs, l)
			held[l.A] += l.Weight
			held[l.B] += l.Weight
		}
	}
	return springs, held
}

// repel pairs each disc with those at some offsets from it in the list.
func repel(forces, places []Point, mass []float64, random *rand.Rand) {
	n := len(places)
	offsets := min(n/2, partners)
	for k := 1; k <= offsets; k++ {
		offset, weight := k, 1.0
		if n/2 > partners {
			offset, weight = 1+random.IntN(n-1), float64(n-1)/float64(2*partners)
		} else if 2*k == n {
			weight = 0.5 // each pair comes up twice
		}
		for a := range n {
			b := a + offset
			if b >= n {
				b -= n
			}
			apart := places[a].Minus(places[b])
			push := apart.Times(weight * mass[a] * mass[b] / (apart.Dot(apart) + 0.05*weight*(mass[a]+mass[b])))
			forces[a], forces[b] = forces[a].Plus(push), forces[b].Minus(push)
		}
	}
}
