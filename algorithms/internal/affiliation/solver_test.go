package affiliation

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func randomModel(t *testing.T, seed uint64) *Model {
	const n, count = 30, 5
	m := newModel(graphtest.Random(t, seed, n, 120, false), Settings{Workers: 1, Progress: func(string, int, int) {}})
	m.sums = make([]float64, count)
	for v := range m.rows {
		for c := range uint32(count) {
			if m.random.IntN(2) == 0 {
				m.rows[v].entries = append(m.rows[v].entries, entry{c, 0.05 + 1.5*m.random.Float32()})
			}
		}
	}
	m.calibrate()
	return m
}

func dense(m *Model) [][]float64 {
	strengths := make([][]float64, len(m.rows))
	for v, r := range m.rows {
		strengths[v] = make([]float64, len(m.sums))
		for _, e := range r.entries {
			strengths[v][e.column] = float64(e.strength)
		}
	}
	return strengths
}

// byDefinition sums the log-likelihood over every pair of nodes.
func byDefinition(m *Model, strengths [][]float64) (total float64) {
	for u := range uint32(len(strengths)) {
		for v := range u {
			rate := m.background * float64(m.graph.Degree(u)*m.graph.Degree(v))
			for c := range strengths[u] {
				rate += strengths[u][c] * strengths[v][c]
			}
			if slices.Contains(m.graph.Neighbors(u), v) {
				total += math.Log(1 - math.Exp(-rate))
			} else {
				total -= rate
			}
		}
	}
	return total
}

func expectNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-4*(1+math.Abs(want))) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const h = 1e-6
	for seed := range uint64(3) {
		m := randomModel(t, seed)
		strengths, w := dense(m), m.workers[0]
		likelihood, err := m.LogLikelihood(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		expectNear(t, "log-likelihood", likelihood, byDefinition(m, strengths))
		for v := range uint32(len(m.rows)) {
			w.load(m.rows[v], m.gather(w, v))
			for _, c := range w.coordinates {
				at := func(strength float64) float64 {
					strengths[v][c.column] = strength
					defer func() { strengths[v][c.column] = c.strength }()
					return byDefinition(m, strengths)
				}
				expectNear(t, "gradient", c.pull-c.others, (at(c.strength+h)-at(c.strength-h))/(2*h))
			}
		}
	}
}

func TestLongRowsGiveTheSameRates(t *testing.T) {
	m := randomModel(t, 1)
	m.sums = make([]float64, 200)
	for _, hub := range []int{0, 13, 29} {
		for c := uint32(5); c < 200; c++ {
			m.rows[hub].entries = append(m.rows[hub].entries, entry{c, 0.01 + 0.1*m.random.Float32()})
		}
	}
	m.calibrate()
	got, err := m.LogLikelihood(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expectNear(t, "likelihood", got, byDefinition(m, dense(m)))
	w := m.workers[0]
	for v := range uint32(len(m.rows)) {
		w.load(m.rows[v], m.gather(w, v))
		for i, u := range m.graph.Neighbors(v) {
			expectNear(t, "rate", w.pairs[i].rate, m.backgroundRate(&m.rows[u], &m.rows[v])+floats.Dot(dense(m)[u], dense(m)[v]))
		}
	}
}

func TestFitClimbsToAStationaryPoint(t *testing.T) {
	m := randomModel(t, 4)
	m.penalty = 0
	w, likelihood := m.workers[0], byDefinition(m, dense(m))
	for range 200 {
		for v := range uint32(len(m.rows)) {
			entries, _ := w.fit(nil, m.rows[v], m.gather(w, v))
			m.replace(&m.rows[v], entries)
		}
		before := likelihood
		likelihood = byDefinition(m, dense(m))
		if likelihood < before-1e-3 {
			t.Fatalf("a sweep went from %v to %v", before, likelihood)
		}
	}
	for v := range uint32(len(m.rows)) {
		w.load(m.rows[v], m.gather(w, v))
		for _, c := range w.coordinates {
			if slope := c.pull/c.others - 1; slope > 0.1 || c.strength > 0 && slope < -0.1 {
				t.Errorf("node %d: %+v is not stationary", v, c)
			}
		}
	}
}

func TestPredictedLossEqualsTheRealOne(t *testing.T) {
	for seed := range uint64(20) {
		m := randomModel(t, seed)
		m.penalty = 0
		removals, err := m.removals(t.Context(), []uint32{0, 1, 2, 3, 4})
		if err != nil {
			t.Fatal(err)
		}
		r, into := removals[rand.New(rand.NewPCG(seed, 0)).IntN(len(removals))], []uint32{0, 1, 2, 3, 4}
		into[r.column] = r.into
		if r.into == r.column {
			into[r.column] = none
		}
		before := byDefinition(m, dense(m))
		m.combine(into)
		expectNear(t, "loss", r.loss, before-byDefinition(m, dense(m)))
	}
}
