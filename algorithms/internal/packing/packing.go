// Package packing bounds linear programs of the form: maximise c·x, with each x between 0 and 1, subject to rows that
// say "the sum of these variables, less the sum of those, is at most 1".
//
// It is a proximal method. It maximises c·x − |x − centre|²/2τ by adjusting one row's multiplier at a time (Hildreth),
// then moves the centre to x. Any multipliers that are not negative give a true bound, so a bound never depends on
// convergence. Rows come and go, and variables are fixed and freed, without a fresh start.
package packing

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// The states of a variable.
const (
	Free State = iota
	Zero
	One
)

// State says whether a variable is fixed.
type State uint8

const (
	sweepsPerStep = 10
	// maxIdle is how many calls of Prune a row without effect outlasts.
	maxIdle = 2
)

type row struct {
	variables []uint32 // those that are added, then those that are taken away
	added     int
	key       uint64
	push      float64 // the multiplier, times τ
	idle      int     // calls of Prune since the multiplier was last above 0
}

// Program is a linear program and the progress made on it.
type Program struct {
	// X is the current point, which keeps to the rows ever more closely.
	X []float64
	// States may be changed between steps.
	States []State

	gains   []float64
	tau     float64
	rows    []row
	known   map[uint64]bool
	reduced []float64 // c − Aᵀy, for multipliers y
	aim     []float64 // X before it is clipped
}

// New returns the program with the gains c and no rows, at the point x, which it keeps.
func New(gains, x []float64) *Program {
	size := 1e-100 // the mean size of a gain, kept above 0
	for _, gain := range gains {
		size += math.Abs(gain) / float64(len(gains))
	}
	return &Program{
		X: x, States: alloc.Make[State](len(x)), gains: gains, tau: 1 / size, known: map[uint64]bool{},
		reduced: slices.Clone(gains), aim: alloc.Make[float64](len(x)),
	}
}

// Add adds a row unless it seems to be there, and reports whether it did.
func (p *Program) Add(added, taken []uint32) bool {
	var key uint64 // a clash of keys only leaves a row out, which weakens the bound
	for _, j := range added {
		h := uint64(j+1) * 0x9e3779b97f4a7c15
		key += (h ^ h>>29) * 0xbf58476d1ce4e5b9
	}
	for _, j := range taken {
		key += uint64(j)
	}
	if p.known[key] {
		return false
	}
	p.known[key] = true
	p.rows = append(p.rows, row{variables: slices.Concat(added, taken), added: len(added), key: key})
	return true
}

// Prune drops the rows that have long had no effect.
func (p *Program) Prune() {
	kept := p.rows[:0]
	for _, r := range p.rows {
		r.idle++
		if r.push > 0 {
			r.idle = 0
		}
		if r.idle <= maxIdle {
			kept = append(kept, r)
		} else {
			delete(p.known, r.key)
		}
	}
	p.rows = kept
}

// Rows returns the number of rows.
func (p *Program) Rows() int { return len(p.rows) }

// Step moves X and the multipliers nearer the optimum, and returns a bound on c·x.
func (p *Program) Step(ctx context.Context) float64 {
	x, aim := p.X, p.aim
	for j, state := range p.States {
		aim[j] = [...]float64{Free: x[j] + p.tau*p.reduced[j], Zero: math.Inf(-1), One: math.Inf(1)}[state]
		x[j] = clip(aim[j])
	}
	for sweep := 0; sweep < sweepsPerStep && ctx.Err() == nil; sweep++ {
		for i := range p.rows {
			r := &p.rows[i]
			added, taken, excess := r.variables[:r.added], r.variables[r.added:], -1.0
			for _, j := range added {
				excess += x[j]
			}
			for _, j := range taken {
				excess -= x[j]
			}
			change := max(excess/float64(len(r.variables)), -r.push)
			if change == 0 {
				continue
			}
			r.push += change
			for _, j := range added {
				aim[j] -= change
				x[j] = clip(aim[j])
			}
			for _, j := range taken {
				aim[j] += change
				x[j] = clip(aim[j])
			}
		}
	}
	return p.bound()
}

func clip(x float64) float64 { return min(max(x, 0), 1) }

// bound returns Σy + max (c − Aᵀy)·x. It starts from the multipliers y alone, so that no error builds up.
func (p *Program) bound() (bound float64) {
	copy(p.reduced, p.gains)
	for _, r := range p.rows {
		y := r.push / p.tau
		bound += y
		for _, j := range r.variables[:r.added] {
			p.reduced[j] -= y
		}
		for _, j := range r.variables[r.added:] {
			p.reduced[j] += y
		}
	}
	for j, gain := range p.reduced {
		if p.States[j] == One || p.States[j] == Free && gain > 0 {
			bound += gain
		}
	}
	return bound
}
