package betweenness

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/bit"
)

// tie is the factor within which two paths are equally long, so that rounding does not choose between them.
const tie = 1 + 1e-13

// byLengths is byHops for arcs that have lengths, by Dijkstra's method. Its steps name arcs, not edges.
func (s *search) byLengths(source uint32) (reached []uint32, steps []step) {
	distances, lengths := s.distances, s.lengths
	reached, steps = s.queue[:0], s.steps[:0]
	distances[source] = 0
	for s.waiting.Lower(heap.Item{ID: source}); s.waiting.Len() > 0; {
		nearest := s.waiting.Pop()
		v := nearest.ID
		s.unseen[v], reached = 0, append(reached, v)
		from, to := s.offsets[v], s.offsets[v+1]
		for _, i := range nearEnough(s.candidates, s.arcs[from:to], lengths[from:to], distances, nearest.Key) {
			u, distance := s.arcs[from+i].target, nearest.Key+lengths[from+i]
			if s.unseen[u] == 0 { // by an arc so short that it ties
				continue
			}
			steps = append(steps, step{v, arc{u, from + i}})
			if distance < distances[u] {
				distances[u] = distance
				s.waiting.Lower(heap.Item{Key: distance, ID: u})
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

// nearEnough lists, in room, the places of the arcs that reach their targets as soon as any known path does.
//
//go:noinline
func nearEnough(room []uint32, arcs []arc, lengths, distances []float64, start float64) []uint32 {
	count := 0
	for i, length := range lengths[:len(arcs)] {
		room[count] = uint32(i)
		count += bit.Of(start+length <= tie*distances[arcs[i].target])
	}
	return room[:count]
}
