package algorithms

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// The defaults of [SpinglassOptions].
const (
	DefaultSpins   = 25
	DefaultCooling = 0.99
	DefaultSweeps  = 10
)

// SpinglassOptions are the options of [Spinglass].
type SpinglassOptions struct {
	Common
	// Spins is the most communities in each connected part; [DefaultSpins] by default.
	Spins int
	// Resolution is 1 by default. A higher one gives smaller communities.
	Resolution float64
	// Cooling, between 0 and 1, is the ratio of each temperature to the last; [DefaultCooling] by default.
	Cooling float64
	// Sweeps is how often each node is visited at a temperature; [DefaultSweeps] by default.
	Sweeps int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// Spinglass maximises modularity by annealing a Potts model (Reichardt and Bornholdt, 2006). Each node in turn draws a
// spin, with odds of exp(score/T), while the temperature T falls from where spins are nearly random to where they freeze.
// Greedy moves of nodes, and of connected groups of one spin, finish the job. Each connected part has spins of its own.
// It takes some thousands of sweeps, each linear in edges + nodes × spins, on one thread.
//
// Weights count, a loop adds twice its weight to its node's strength, and directions are ignored.
// The details give the "resolution" and the number of "temperatures".
func Spinglass(ctx context.Context, g *graph.Graph, o SpinglassOptions) (Result, error) {
	o.Spins, o.Sweeps = cmp.Or(o.Spins, DefaultSpins), cmp.Or(o.Sweeps, DefaultSweeps)
	o.Resolution, o.Cooling = cmp.Or(o.Resolution, 1), cmp.Or(o.Cooling, DefaultCooling)
	if err := o.check(g); err != nil {
		return Result{}, err
	}
	parts, volume, err := subnetwork.ConnectedParts(ctx, g.Positive(), o.workers())
	if err != nil {
		return Result{}, err
	}
	labels := alloc.Make[uint32](g.N())
	temperatures := 0
	for _, part := range parts {
		penalty := o.Resolution / volume
		lightest := math.Inf(1)
		for arc := range uint32(len(part.Targets)) {
			lightest = min(lightest, part.Weight(arc))
		}
		if part.N() == 1 || o.Spins == 1 || penalty*part.Volume*part.Volume/4 < lightest { // no cut could pay for one edge
			part.Label(labels, nil)
			continue
		}
		model := newPotts(part, min(o.Spins, part.N()), penalty, o.Seed)
		err := model.anneal(ctx, o.Cooling, o.Sweeps, func() {
			o.report("cooling", temperatures, 0)
			temperatures++
		})
		if err != nil {
			return Result{}, err
		}
		part.Label(labels, model.spin)
	}
	details := map[string]any{"resolution": o.Resolution, "temperatures": temperatures}
	return Result{Partition: cluster.Renumber(labels), Details: details}, nil
}

func (o SpinglassOptions) check(g *graph.Graph) error {
	switch {
	case o.Spins < 0 || o.Sweeps < 0:
		return diag.BadOption("spins and sweeps must be at least 1, not %d and %d", o.Spins, o.Sweeps)
	case !(o.Cooling > 0 && o.Cooling < 1):
		return diag.BadOption("cooling must be above 0 and below 1, not %v", o.Cooling)
	}
	if err := (LouvainOptions{Objective: Modularity, Resolution: o.Resolution}).check(g); err != nil {
		return err
	}
	const usualFall = 30 // the first temperature over the last
	sweeps := float64(o.Sweeps) * (1 + math.Log(usualFall)/-math.Log(o.Cooling))
	perSweep := 2*float64(len(g.Targets)) + 6*float64(g.N())*float64(min(o.Spins, g.N()))
	return refuseIfTooSlow(o.Force, sweeps*perSweep, "spinglass", "leiden")
}

// potts is the state of the annealing of one connected part.
type potts struct {
	subnetwork.Part
	penalty float64
	random  *rand.Rand
	spin    []uint32
	mass    []float64 // the strength that has each spin
	scores  []float64 // room for a figure a spin
}

func newPotts(part subnetwork.Part, spins int, penalty float64, seed uint64) *potts {
	p := &potts{
		Part: part, penalty: penalty, random: rand.New(rand.NewPCG(seed, uint64(part.Nodes[0]))),
		spin: alloc.Make[uint32](part.N()), mass: alloc.Make[float64](spins), scores: alloc.Make[float64](spins),
	}
	for v := range p.spin {
		p.spin[v] = p.random.Uint32N(uint32(spins))
		p.mass[p.spin[v]] += p.Strengths[v]
	}
	return p
}

// anneal heats the model until it melts, cools it until it freezes, and ends with greedy moves.
func (p *potts) anneal(ctx context.Context, cooling float64, sweeps int, report func()) error {
	const (
		molten, frozen = 0.9, 0.005 // rates of change
		leastSample    = 100        // the visits that it takes to measure a rate
	)
	edge := 0.0 // the mean weight, which is the scale of temperatures
	for arc := range uint32(len(p.Targets)) {
		edge += p.Weight(arc) / float64(len(p.Targets))
	}
	sample := 1 + leastSample/p.N()
	temperature := edge / 2
	for ; temperature < p.Volume; temperature *= 1.2 {
		if p.sweep(ctx, temperature, 4*sample) >= molten {
			break
		}
	}
	for ; temperature > edge/100 && ctx.Err() == nil; temperature *= cooling {
		report()
		if p.sweep(ctx, temperature, sweeps*sample) < frozen {
			break
		}
	}
	// In a sparse graph, connected domains of one spin freeze long before they have met and merged. Only moving a whole
	// domain at once can mend that.
	for range maxGreedy {
		p.quench(ctx)
		domain, err := engine.Split(ctx, p.Graph, p.spin, 1)
		if err != nil {
			return err
		}
		coarse := *p
		if coarse.Graph, err = p.Contracted(domain, domain.Count()); err != nil {
			return err
		}
		coarse.spin, coarse.Strengths = alloc.Make[uint32](coarse.N()), domain.Sums(p.Strengths)
		for v, d := range domain {
			coarse.spin[d] = p.spin[v]
		}
		if !coarse.quench(ctx) {
			break
		}
		for v, d := range domain {
			p.spin[v] = coarse.spin[d]
		}
	}
	return ctx.Err()
}

// maxGreedy ends greedy moves that gain ever less.
const maxGreedy = 100

// quench gives each node its best spin until none changes, and reports whether any did.
func (p *potts) quench(ctx context.Context) bool {
	sweeps := 0
	for sweeps < maxGreedy && p.sweep(ctx, 0, 1) > 0 {
		sweeps++
	}
	return sweeps > 0
}

// sweep visits every node some times, or until ctx is done. It returns the rate at which spins changed, where random
// spins would give 1.
func (p *potts) sweep(ctx context.Context, temperature float64, times int) float64 {
	changes := 0
	for range times {
		for v := range uint32(p.N()) {
			if v%256 == 0 && ctx.Err() != nil {
				return 0
			}
			old := p.spin[v]
			p.mass[old] -= p.Strengths[v]
			spin := p.draw(v, temperature)
			p.mass[spin] += p.Strengths[v]
			if spin != old {
				p.spin[v] = spin
				changes++
			}
		}
	}
	return float64(changes) / float64(times) / float64(p.N()) / (1 - 1/float64(len(p.mass)))
}

// draw picks a spin for v, whose strength is in no spin's mass. At temperature 0 it is the best.
func (p *potts) draw(v uint32, temperature float64) uint32 {
	scores := p.scores
	price := p.penalty * p.Strengths[v]
	for s, mass := range p.mass {
		scores[s] = -price * mass
	}
	for arc := p.Offsets[v]; arc < p.Offsets[v+1]; arc++ {
		scores[p.spin[p.Targets[arc]]] += p.Weight(arc)
	}
	best := p.spin[v]
	top := scores[best] + 1e-12*p.Strengths[v] // so that rounding does not break a tie
	for s, score := range scores {
		if score > top {
			best, top = uint32(s), score
		}
	}
	if temperature == 0 {
		return best
	}
	total := 0.0
	coldness := 1 / temperature
	for s, score := range scores {
		total += odds((score - top) * coldness)
		scores[s] = total
	}
	drawn := p.random.Float64() * total
	for s, sum := range scores {
		if drawn < sum {
			return uint32(s)
		}
	}
	return best
}

// odds is near exp(x) for x ≤ 0: it is (1 + x/256)²⁵⁶, which costs far less and is alike on every machine.
func odds(x float64) float64 {
	if x < -16 {
		return 0
	}
	x = 1 + x/256
	x *= x
	x *= x
	x *= x
	x *= x
	x *= x
	x *= x
	x *= x
	return x * x
}
