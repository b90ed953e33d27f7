package passes

import "github.com/cgdb/cgdb/algorithms/cluster"

// Gains are shares of the total weight.
const (
	// leastGain is what a sweep must gain for another to follow while groups form, and leastLastGain is the same for the
	// last moves of a round, of which there are at most mostLastSweeps.
	leastGain, leastLastGain = 0.02, 0.0003
	mostLastSweeps           = 20
)

// These tell when to go on, here and in a search that is spread over shards.
const (
	// PromisingGain is what the last moves must gain, as a share of the total weight, to show that the groups held many
	// nodes that belong apart.
	PromisingGain = 0.001
	// LeastShrinkage is the share of a graph past which a contraction has done little.
	LeastShrinkage = 0.8
)

// A schedule gives the least resolution of each sweep of the nodes while groups form, and of each level at which groups
// merge. At a resolution of 1 the first groups of a dense graph swallow nodes that belong apart, and no later move of one
// node gets those out. So it starts higher, and falls.
type schedule struct{ sweeps, levels []float64 }

var (
	fromScratch = schedule{sweeps: []float64{4, 2, 0, 0, 0, 0, 0, 0}}
	// fromLabels stays high for longer, or the groups would just be the communities again.
	fromLabels = schedule{sweeps: []float64{8, 4, 2}, levels: []float64{4, 2}}
)

// round betters some labels, which it takes over, or finds the first. Nodes move into groups, each inside one community.
// The groups move and merge, and then the nodes move again. It reports whether another round should follow.
func (s *search) round(labels cluster.Partition, isLast bool) (better cluster.Partition, g groups, again bool, err error) {
	plan := fromScratch
	if labels != nil {
		plan = fromLabels
	}
	s.release()
	group, err := s.formGroups(labels, plan.sweeps)
	if err != nil {
		return nil, g, false, err
	}
	if labels != nil {
		labels = labels.Of(group.FirstNodes())
	}
	if labels, g, err = s.mergeGroups(group, labels, plan.levels); err != nil {
		return nil, g, false, err
	}
	s.release()
	m, total := newMover(s.reader, s.random, s.nodes, labels), 0.0
	m.Penalty, m.wakes = s.penalty, true
	for range mostLastSweeps {
		gain, err := s.moveNodes(m)
		if err != nil {
			return nil, g, false, err
		}
		total += gain
		// The next round will make the small gains that are left.
		again = !isLast && total > PromisingGain*s.total
		if gain <= leastLastGain*s.total || again && gain <= 2*PromisingGain*s.total {
			break
		}
	}
	return m.partition(), g, again, nil
}

// formGroups starts with each node alone. Given labels, it keeps each group inside one community.
func (s *search) formGroups(labels cluster.Partition, resolutions []float64) (cluster.Partition, error) {
	m := newMover(s.reader, s.random, s.nodes, alone(s.N()))
	m.Part = labels // as each group has the number of its first node
	for sweep, resolution := range resolutions {
		m.Penalty = s.penaltyAt(resolution)
		m.wakes = sweep > 0 // the first sweep would wake nearly all
		gain, err := s.moveNodes(m)
		if err != nil {
			return nil, err
		}
		if gain <= leastGain*s.total {
			break
		}
	}
	return m.partition(), nil
}

// penaltyAt returns the objective's penalty, or that of a resolution if it is higher.
func (s *search) penaltyAt(resolution float64) float64 {
	return max(s.penalty, resolution*s.unitPenalty)
}

// moveNodes sweeps the source's nodes in one pass, and returns the gain.
func (s *search) moveNodes(m *mover) (total float64, err error) {
	err = s.pass("moving nodes", Request{Wanted: m.isActive}, func(b Block) error {
		gain, err := m.sweep(b)
		total += gain
		return err
	})
	return total, err
}
