package betweenness

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
)

// tie is the factor within which two paths are equally long, so that rounding does not choose between them.
const tie = 1 + 1e-10

// byLengths is byHops for arcs that have lengths, by Dijkstra's method. Its steps name arcs, not edges.
func (s *search) byLengths(source uint32) (reached []uint32, steps []step) {
	distances, lengths := s.distances, s.lengths
	reached, steps = s.queue[:0], s.steps[:0]
	distances[source] = 0
	for s.waiting.Push(heap.Item{ID: source}); len(s.waiting) > 0; {
		nearest := s.waiting.Pop()
		v := nearest.ID
		if s.unseen[v] == 0 {
			continue
		}
		s.unseen[v], reached = 0, append(reached, v)
		for i := s.offsets[v]; i < s.offsets[v+1]; i++ {
			u, distance := s.arcs[i].target, nearest.Key+lengths[i]
			if distance > tie*distances[u] || s.unseen[u] == 0 {
				continue
			}
			steps = append(steps, step{v, arc{u, i}})
			if distance < distances[u] {
				distances[u] = distance
				s.waiting.Push(heap.Item{Key: distance, ID: u})
			}
		}
	}

	// Drop the steps that a shorter path overtook.
	s.paths[source] = 1
	shortest := steps[:0]
	for _, step := range steps {
		if distances[step.from]+lengths[step.edge] <= tie*distances[step.target] {
			shortest = append(shortest, step)
			s.paths[step.target] += s.paths[step.from]
		}
	}
	for _, v := range reached {
		distances[v] = math.Inf(1)
	}
	return reached, shortest
}
