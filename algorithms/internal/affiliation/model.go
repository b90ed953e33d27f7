package affiliation

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	subRounds = 16
	// stripe is how many consecutive nodes go through their sub-rounds together, while their rows are in cache.
	stripe = 1 << 15
	// significantGain is the gain in a row that makes its neighbours worth fitting again.
	significantGain = 0.1
	// leastNoise is the smallest share of edges that the background is ever taken to explain.
	leastNoise = 0.01
)

// columns is the part of the model that belongs to no one node.
type columns struct {
	sums, squares []float64 // of the strengths in each column
	// background times the degrees of two nodes is the rate at which they link for no reason.
	background float64
	// penalty is the log-likelihood that each of a node's communities but the first must earn, and chanceGain is what it
	// must earn to count as a membership.
	penalty, chanceGain float64
}

// Model is the affiliations of a graph's nodes.
type Model struct {
	columns
	Settings
	graph   *graph.Graph
	numbers []uint32 // for each node of the caller's graph, its row
	rows    []row
	rounds  [][]uint32
	stale   []atomic.Bool
	workers []*worker
	fitted  []fitted
	random  *rand.Rand
	rates   []float64 // by arc; see rateArcs
	sweeps  int
}

// worker is a solver with room for its input and output.
type worker struct {
	solver
	neighbors []row
	entries   []entry
	_         cpu.CacheLinePad
}

func newModel(g *graph.Graph, settings Settings) *Model {
	m := &Model{Settings: settings, graph: g, rows: alloc.Make[row](g.N()), stale: alloc.Make[atomic.Bool](g.N())}
	m.random = rand.New(rand.NewPCG(settings.Seed, 0))
	m.rounds = alloc.Make[[]uint32]((g.N()/stripe + 1) * subRounds)
	const usualEntries = 2
	room := alloc.Make[entry](usualEntries * g.N())
	for v := range m.rows {
		degree := float32(g.Degree(uint32(v)))
		m.rows[v] = row{entries: room[usualEntries*v:][:0:usualEntries], degree: degree, noise: degree}
	}
	for range settings.Workers {
		m.workers = append(m.workers, &worker{solver: solver{columns: &m.columns}})
	}
	return m
}

func (m *Model) gather(w *worker, v uint32) []row {
	w.neighbors = w.neighbors[:0]
	for _, u := range m.graph.Neighbors(v) {
		w.neighbors = append(w.neighbors, m.rows[u])
	}
	return w.neighbors
}

// calibrate sets the sums, the background and the penalty from the rows.
func (m *Model) calibrate() {
	m.sums, m.squares = alloc.Make[float64](len(m.sums)), alloc.Make[float64](len(m.sums))
	var noise float64
	for _, r := range m.rows {
		noise += float64(r.noise)
		m.count(r.entries, 1)
	}
	arcs := float64(max(len(m.graph.Targets), 1))
	m.background = max(noise/arcs, leastNoise) / arcs
	// While most edges are unexplained the columns are still vague, and a high penalty would keep nodes from finding them.
	m.chanceGain = chanceGain(len(m.sums))
	m.penalty = 1.25 * max(1-noise/arcs, 0.05) * m.chanceGain
}

// converge sweeps over the stale rows until a sweep gains less than tolerance for each node.
func (m *Model) converge(ctx context.Context, tolerance float64) error {
	const mostSweeps = 60
	for range mostSweeps {
		m.calibrate()
		m.sweeps++
		m.Progress("fitting affiliations", m.sweeps, 0)
		var gain float64
		for _, nodes := range m.scheduleStale() {
			gained, err := m.refit(ctx, nodes)
			if err != nil {
				return err
			}
			gain += gained
		}
		if gain <= tolerance*float64(len(m.rows)) {
			break
		}
	}
	m.calibrate()
	return nil
}

// scheduleStale takes the stale rows and deals them at random to the sub-rounds of their stripes.
func (m *Model) scheduleStale() [][]uint32 {
	for i := range m.rounds {
		m.rounds[i] = m.rounds[i][:0]
	}
	for v := range uint32(len(m.rows)) {
		if m.stale[v].Load() {
			m.stale[v].Store(false)
			round := &m.rounds[v/stripe*subRounds+m.random.Uint32()%subRounds]
			*round = append(*round, v)
		}
	}
	return m.rounds
}

// fitted is a row that waits for the end of its sub-round.
type fitted struct {
	entries []entry
	noise   float32
	gain    float32
}

// refit fits some rows against the same frozen model and only then stores them, so threads cannot change the outcome.
func (m *Model) refit(ctx context.Context, nodes []uint32) (gain float64, err error) {
	m.fitted = slices.Grow(m.fitted[:0], len(nodes))[:len(nodes)]
	for _, w := range m.workers {
		w.entries = w.entries[:0]
	}
	err = parallel.Ranges(ctx, m.Workers, len(nodes), 16+min(len(nodes)/32, 240), func(worker, from, to int) error {
		w := m.workers[worker]
		for i := from; i < to; i++ {
			v := nodes[i]
			entries, gain := w.fit(w.entries, m.rows[v], m.gather(w, v))
			m.fitted[i] = fitted{entries[len(w.entries):], w.noise(), float32(gain)}
			w.entries = entries
			if gain > significantGain {
				m.markStale(v)
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	for i, v := range nodes {
		m.replace(&m.rows[v], m.fitted[i].entries)
		m.rows[v].noise = m.fitted[i].noise
		gain += float64(m.fitted[i].gain)
	}
	return gain, nil
}

// replace copies new entries into a row.
func (c *columns) replace(r *row, entries []entry) {
	c.count(r.entries, -1)
	c.count(entries, 1)
	r.entries = append(r.entries[:0], entries...)
	r.sortEntries()
}

// count adds entries to the sums, or with a sign of -1 takes them out.
func (c *columns) count(entries []entry, sign float64) {
	for _, e := range entries {
		strength := float64(e.strength)
		c.sums[e.column] += sign * strength
		c.squares[e.column] += sign * strength * strength
	}
}

// markStale marks a node and its neighbours for the next sweep.
func (m *Model) markStale(v uint32) {
	m.stale[v].Store(true)
	for _, u := range m.graph.Neighbors(v) {
		if !m.stale[u].Load() {
			m.stale[u].Store(true)
		}
	}
}
