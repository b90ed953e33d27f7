package affiliation

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// LogLikelihood returns the logarithm of the graph's probability under the model.
func (m *Model) LogLikelihood(ctx context.Context) (float64, error) {
	affiliated, background := m.allPairs()
	total := logSum{sum: -affiliated - background}
	err := m.eachEdge(ctx, m.graph, func(affiliated, background float64) {
		total.add(affiliated+background, 1/inverseChance(affiliated+background))
	})
	return total.value(), err
}

// logSum adds up terms and logarithms. It multiplies the factors instead for as long as that is safe.
type logSum struct{ sum, product float64 } // a product of 0 is empty

// add adds term + ln(factor).
func (s *logSum) add(term, factor float64) {
	s.sum += term
	if s.product != 0 {
		factor *= s.product
	}
	s.product = factor
	if factor > 1e100 || factor < 1e-100 {
		s.sum += math.Log(factor)
		s.product = 0
	}
}

func (s *logSum) value() float64 {
	if s.product == 0 {
		return s.sum
	}
	return s.sum + math.Log(s.product)
}

// allPairs returns the rates at which nodes link through communities and through the background, summed over all pairs.
func (m *Model) allPairs() (affiliated, background float64) {
	for c, sum := range m.sums {
		affiliated += sum*sum - m.squares[c]
	}
	for _, r := range m.rows {
		background += float64(r.degree) * (float64(len(m.graph.Targets)) - float64(r.degree))
	}
	return affiliated / 2, m.background * background / 2
}

// eachEdge visits the two rates of each edge of a graph on the model's nodes.
func (m *Model) eachEdge(ctx context.Context, g *graph.Graph, visit func(affiliated, background float64)) error {
	err := m.rateArcs(ctx, g)
	for v := 0; v < g.N() && err == nil; v++ {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && int(g.Targets[arc]) < v; arc++ {
			visit(m.rates[arc], m.backgroundRate(&m.rows[v], &m.rows[g.Targets[arc]]))
		}
	}
	return err
}

// rateArcs sets m.rates to F_u·F_v for each arc of g that leads to a lower node.
func (m *Model) rateArcs(ctx context.Context, g *graph.Graph) error {
	m.rates = slices.Grow(m.rates[:0], len(g.Targets))[:len(g.Targets)]
	spread := make([][]float64, m.Workers)
	return parallel.Ranges(ctx, m.Workers, g.N(), 256, func(worker, from, to int) error {
		if spread[worker] == nil {
			spread[worker] = alloc.Make[float64](len(m.sums))
		}
		own := spread[worker]
		for v := from; v < to; v++ {
			for _, e := range m.rows[v].entries {
				own[e.column] = float64(e.strength)
			}
			for arc := g.Offsets[v]; arc < g.Offsets[v+1] && int(g.Targets[arc]) < v; arc++ {
				other := &m.rows[g.Targets[arc]]
				if other.long() && !m.rows[v].long() {
					m.rates[arc] = other.dot(&m.rows[v])
					continue
				}
				var rate float64
				for _, e := range other.entries {
					rate += own[e.column] * float64(e.strength)
				}
				m.rates[arc] = rate
			}
			for _, e := range m.rows[v].entries {
				own[e.column] = 0
			}
		}
		return nil
	})
}

func (c *columns) backgroundRate(u, v *row) float64 {
	return c.background * float64(u.degree) * float64(v.degree)
}

// rate returns the whole rate at which two nodes link.
func (c *columns) rate(u, v *row) float64 {
	return c.backgroundRate(u, v) + u.dot(v)
}
