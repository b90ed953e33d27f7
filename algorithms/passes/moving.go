package passes

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// shareBits sets how many shares the nodes of a block fall into. A share chooses at once, and sees the moves of all before it.
const shareBits = 2

// mover moves the nodes of one level.
type mover struct {
	State
	*reader
	random *rand.Rand
	active []atomic.Uint32 // a bit for each node that may want to move
	// wakes is false while all nodes are to stay active.
	wakes   bool
	threads []moverThread
	moves   [][]Move // of each task
}

type moverThread struct {
	Kernel
	rows []uint32
	_    [64]byte // keeps the threads off each other's cache lines
}

// newMover starts with every node active. It takes over labels.
func newMover(r *reader, random *rand.Rand, nodes Figures, labels cluster.Partition) *mover {
	const newShare = 16 // nodes for each new community that there is room for
	m := &mover{reader: r, random: random, active: make([]atomic.Uint32, len(labels)/32+1), threads: make([]moverThread, r.workers)}
	m.State = State{Labels: labels, Nodes: nodes, Communities: nodes.sums(labels, len(labels)/newShare+1)}
	for i := range m.active {
		m.active[i].Store(^uint32(0))
	}
	return m
}

// alone returns a partition with each of n nodes in a community of its own. Labels are read at random, so huge pages pay.
func alone(n int) cluster.Partition {
	labels := hugepage.Make[uint32](n)
	for v := range labels {
		labels[v] = uint32(v)
	}
	return labels
}

// sums adds up the figures by community, and leaves room for some more.
func (f Figures) sums(p cluster.Partition, spare int) Figures {
	count := p.Count()
	sums := Figures{Mass: hugepage.Make[float64](count + spare)[:count]}
	if f.Skew != nil {
		sums.Skew = hugepage.Make[float64](count + spare)[:count]
	}
	for v, community := range p {
		mass, skew := f.of(uint32(v))
		sums.add(community, mass, skew)
	}
	return sums
}

func (m *mover) isActive(v uint32) bool { return m.active[v/32].Load()>>(v%32)&1 != 0 }

func (m *mover) wake(v uint32) {
	if !m.isActive(v) {
		m.active[v/32].Or(1 << (v % 32))
	}
}

// settle sweeps a block that stays in memory until that gains little more, and returns the gain.
func (m *mover) settle(b Block) (total float64, err error) {
	const mostSweeps, leastShare = 8, 0.02
	for range mostSweeps {
		gain, err := m.sweep(b)
		if err != nil {
			return 0, err
		}
		total += gain
		if gain <= leastShare*total {
			break
		}
	}
	return total, nil
}

// sweep lets each node of a block choose once, and returns the gain.
func (m *mover) sweep(b Block) (gain float64, err error) {
	for i := 0; m.wakes && i < len(b.Nodes); i++ {
		m.active[b.Nodes[i]/32].And(^(1 << (b.Nodes[i] % 32)))
	}
	size, multiplier := b.rowsPerTask()<<shareBits, m.random.Uint64()|1
	tasks := (len(b.Nodes) + size - 1) / size
	m.moves = slices.Grow(m.moves[:0], tasks)[:tasks]
	for share := range uint64(1 << shareBits) {
		err := parallel.Ranges(m.ctx, m.workers, len(b.Nodes), size, func(worker, from, to int) error {
			t := &m.threads[worker]
			t.rows = t.rows[:0]
			for row := from; row < to; row++ {
				if uint64(b.Nodes[row])*multiplier>>(64-shareBits) == share {
					t.rows = append(t.rows, uint32(row))
				}
			}
			moves := t.Choose(m.moves[from/size][:0], &m.State, b, t.rows)
			m.moves[from/size] = moves
			if m.wakes {
				m.wakeNeighbors(b, from, moves)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		for _, moves := range m.moves {
			for _, move := range moves {
				gain += m.apply(move)
			}
		}
	}
	return gain, nil
}

// wakeNeighbors wakes the nodes that some moves, of rows from the given one on, may draw after them.
func (m *mover) wakeNeighbors(b Block, row int, moves []Move) {
	for _, move := range moves {
		for b.Nodes[row] != move.Node {
			row++
		}
		for _, u := range b.Rows.Neighbors(uint32(row)) {
			if m.Labels[u] != move.To {
				m.wake(u)
			}
		}
	}
}

// apply makes a move if it still gains, and returns the gain.
func (m *mover) apply(move Move) float64 {
	gain, totals := m.Gain(move), &m.Communities
	if gain == 0 || move.To == Alone && len(totals.Mass) == cap(totals.Mass) {
		m.wake(move.Node)
		return 0
	}
	if move.To == Alone {
		move.To, totals.Mass = uint32(len(totals.Mass)), append(totals.Mass, 0)
		if totals.Skew != nil {
			totals.Skew = append(totals.Skew, 0)
		}
	}
	mass, skew := m.Nodes.of(move.Node)
	totals.add(m.Labels[move.Node], -mass, -skew)
	totals.add(move.To, mass, skew)
	m.Labels[move.Node] = move.To
	return gain
}

// partition numbers the communities that have members, and ends the moving.
func (m *mover) partition() cluster.Partition {
	numbers, count := m.Communities.Mass, 0.0 // one above the new number, in room that is no longer needed
	clear(numbers)
	for v, label := range m.Labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = count
		}
		m.Labels[v] = uint32(numbers[label]) - 1
	}
	return m.Labels
}
