package affiliation

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

const (
	heldOutShare = 0.1
	// countRatio is the ratio between the counts that are tried.
	countRatio = 1.15
	// doublingSteps is the number of steps that double a count.
	doublingSteps = 5
	// clearFall is a fall in the score, in standard errors, after which smaller counts are not tried.
	clearFall = 4
)

// chooseCount returns the number of communities that best predicts a tenth of the edges from the rest. For a large
// graph it tries a sample, and scales the answer.
//
// Merging the blocks of a fine partition gives a guess. It stands unless it is clearly beaten, as a small graph holds
// out too few edges to tell counts apart.
func (s Settings) chooseCount(ctx context.Context, l layout) (int, error) {
	sample := l.sample()
	guess, err := s.guess(ctx, sample.Graph)
	if err != nil {
		return 0, err
	}
	count, err := s.searchCounts(ctx, holdOut(sample.Graph, sample.share, s.Seed), max(guess.count(), 1))
	if err != nil || sample.members == nil {
		return count, err
	}
	if guess, err = s.guess(ctx, l.Graph); err != nil {
		return 0, err
	}
	// Scaling is rough, so the guess for the whole graph stands if it is about right for the sample.
	const nearly = 1.25
	if ratio := guess.countAmong(sample.members) / float64(count); ratio < nearly && ratio > 1/nearly {
		return guess.count(), nil
	}
	return int(float64(count) / sample.share), nil
}

// searchCounts returns the count that predicts best if it clearly beats the guess, or else the guess. One model of
// twice the guess is reduced step by step, and scored at each; if the largest is best, a larger one follows.
func (s Settings) searchCounts(ctx context.Context, h *holdout, guess int) (int, error) {
	report := s.Progress
	s.Progress = func(string, int, int) { report("choosing the number of communities", h.tried, 0) }
	count := func(step int) int { return max(int(math.Round(float64(guess)*math.Pow(countRatio, float64(step)))), 1) }
	var nearGuess []float64
	for top, bottom := doublingSteps, math.MinInt; top == doublingSteps || h.count >= count(bottom-1); top, bottom = top+doublingSteps, top {
		m, err := s.start(ctx, h.training, count(top+1))
		if err != nil {
			return 0, err
		}
		var scores []float64
		for step, worse := top, 0; step > bottom && (step >= 0 || worse < 2); step-- {
			if before := scores; before == nil || len(m.sums) > count(step) {
				if scores, err = h.score(ctx, m, count(step)); err != nil {
					return 0, err
				}
				if top == doublingSteps && step >= 0 {
					nearGuess = scores
				}
				if before != nil && above(before, scores, clearFall) && above(h.scores, scores, clearFall) {
					break
				}
			}
			worse++
			if h.offer(len(m.sums), scores) {
				worse = 0
			} else if step >= 0 && !above(h.scores, scores, math.Sqrt(h.share)) {
				h.count = min(h.count, len(m.sums)) // spare columns hardly hurt a prediction, so a near tie goes to fewer
			}
		}
	}
	if above(h.scores, nearGuess, 2) {
		return h.count, nil
	}
	return guess, nil
}

// holdout is a graph split in two, and the best prediction of one part from the other so far.
type holdout struct {
	training, held *graph.Graph
	share          float64 // of the whole graph, if this is a sample
	tried, count   int
	scores         []float64
	total          float64
}

func holdOut(g *graph.Graph, share float64, seed uint64) *holdout {
	h := &holdout{share: share, total: math.Inf(-1)}
	var source rand.PCG
	isHeld := func(u, v uint32) bool {
		source.Seed(seed, uint64(min(u, v))<<32|uint64(max(u, v)))
		return float64(source.Uint64()) < heldOutShare*(1<<64)
	}
	h.held = g.Filtered(func(v, arc uint32) bool { return isHeld(v, g.Targets[arc]) })
	h.training = g.Filtered(func(v, arc uint32) bool { return !isHeld(v, g.Targets[arc]) })
	return h
}

// offer keeps a prediction if it is the best so far, and reports whether it was.
func (h *holdout) offer(count int, scores []float64) bool {
	var total float64
	for _, score := range scores {
		total += score
	}
	h.tried++
	if total <= h.total {
		return false
	}
	h.count, h.scores, h.total = count, scores, total
	return true
}

// score reduces a model to about count columns. It returns, for each held edge, the log of the chance that the model picks it from all pairs that it saw
// unlinked. The rates of those pairs have a closed sum, so none need be sampled. The model's own share of noise is too
// hopeful for edges that it has not seen, so that one figure is fitted to the held edges.
func (h *holdout) score(ctx context.Context, m *Model, count int) ([]float64, error) {
	if err := m.reduce(ctx, count, count/20); err != nil {
		return nil, err
	}
	allAffiliated, allBackground := m.allPairs()
	err := m.eachEdge(ctx, h.training, func(affiliated, background float64) {
		allAffiliated, allBackground = allAffiliated-affiliated, allBackground-background
	})
	if err != nil {
		return nil, err
	}
	var chances [][2]float64
	err = m.eachEdge(ctx, h.held, func(affiliated, background float64) {
		if background > 0 { // otherwise an end has no other edge, and no model can do better than another
			chances = append(chances, [2]float64{affiliated / max(allAffiliated, 1), background / max(allBackground, m.background)})
		}
	})
	noise := 0.5
	for range 12 {
		noisy := 1.0
		for _, chance := range chances {
			noisy += noise * chance[1] / ((1-noise)*chance[0] + noise*chance[1])
		}
		noise = noisy / float64(len(chances)+2)
	}
	scores := alloc.Make[float64](len(chances))
	for i, chance := range chances {
		scores[i] = math.Log((1-noise)*chance[0] + noise*chance[1])
	}
	return scores, err
}

// above reports whether a exceeds b in all, pair by pair, by more than some standard errors.
func above(a, b []float64, errors float64) bool {
	var sum, squares float64
	for i := range a {
		sum, squares = sum+a[i]-b[i], squares+(a[i]-b[i])*(a[i]-b[i])
	}
	return sum > errors*math.Sqrt(squares)
}
