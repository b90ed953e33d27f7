package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// approach returns the shortest way to the far node of a hop over rel from the far side of the pattern, or nil.
// No estimate can tell that the hop will start at a hub, so the choice is left until it runs.
func (s *search) approach(rel *sema.Rel, hop Hop) *Approach {
	if hop.From == hop.To || hop.Into && rel.Length == nil || s.NoRewrites || len(s.left) > mostStartsTried {
		return nil
	}
	seen := []sema.Slot{hop.From, hop.To}
	for queue := []Approach{{From: hop.To}}; len(queue) > 0; queue = queue[1:] {
		way := queue[0]
		if s.isBound(way.From) {
			if len(way.Hops) == 1 && rel.Length == nil {
				return nil // the hop meets that one
			}
			return &way
		}
		if way.Seek = s.exactSeek(way.From); way.Seek != nil {
			return &way
		}
		for _, other := range s.left {
			if other == rel || other.Length != nil || other.Shortest.Selects() || other.From != way.From && other.To != way.From {
				continue
			}
			if step := oriented(other, other.From == way.From); !slices.Contains(seen, step.From) {
				seen = append(seen, step.From)
				queue = append(queue, Approach{From: step.From, Hops: append([]Hop{step}, way.Hops...)})
			}
		}
	}
	return nil
}

// exactSeek returns the narrowest seek by equality that an index offers for a node, or nil.
func (s *search) exactSeek(node sema.Slot) (best *Seek) {
	labels := s.labels(node)
	tests := slices.DeleteFunc(s.readyComparisons(), func(test comparison) bool { return test.kind > AnyOf || !safeToHoist(test.other) })
	var fewest float64
	for _, index := range s.indexes {
		if index.Elements || !s.covers(index, labels) {
			continue
		}
		for _, test := range tests {
			if q := seekFor(index, s.nodes(index.Label), node, test, tests); q != nil && (best == nil || q.count < fewest) {
				best, fewest = q.Seek, q.count
			}
		}
	}
	return best
}
