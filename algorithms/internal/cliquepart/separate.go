package cliquepart

import "context"

// separate adds rows that the current point violates. For each centre, and each item that is partly with it, it grows
// a set T from that item by whichever other adds most to the row's left side.
func (s *search) separate(ctx context.Context) {
	const noise, leastViolation, largestSet = 1e-6, 0.02, 8
	var near, set []int
	var worth []float64 // what each near item would add
	var added, taken []uint32
	for centre := 0; centre < s.n && int64(s.Rows()) < s.Memory/2/bytesPerRow; centre++ {
		near = near[:0]
		for t := range s.n {
			if t != centre && s.X[Pair(centre, t)] > noise {
				near = append(near, t)
			}
		}
		for next := range near {
			if ctx.Err() != nil {
				return
			}
			set = set[:0]
			added = added[:0]
			taken = taken[:0]
			worth = worth[:0]
			for _, t := range near {
				worth = append(worth, s.X[Pair(centre, t)])
			}
			for left := 0.0; next >= 0 && len(set) < largestSet; {
				t := near[next]
				left += worth[next]
				worth[next] = 0
				added = append(added, Pair(centre, t))
				for _, u := range set {
					taken = append(taken, Pair(t, u))
				}
				set = append(set, t)
				if left > 1+leastViolation && s.Add(added, taken) {
					break
				}
				next = s.discount(near, worth, t, noise)
			}
		}
	}
}

// discount lowers the worth of the near items now that t is in the set.
// It returns the place of the one worth most, or -1 if none is worth more than least.
func (s *search) discount(near []int, worth []float64, t int, least float64) int {
	best := -1
	for i, u := range near {
		if worth[i] <= 0 {
			continue
		}
		worth[i] -= s.X[Pair(t, u)]
		if worth[i] > least {
			best, least = i, worth[i]
		}
	}
	return best
}
