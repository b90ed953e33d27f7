package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// trial returns the options for one of several searches: its own seed, and no progress reports.
func (c Common) trial(i int) Common {
	const seedStep = 0x2545f4914f6cdd1d // so that the trials of neighbouring seeds differ
	c.Seed += uint64(i) * seedStep
	c.Progress = nil
	return c
}

// bestOfTrials runs a search with different seeds, atOnce at a time, and returns the first result of the highest score.
// The first trial has the caller's seed, so more trials never give a worse result.
func bestOfTrials[R any](
	ctx context.Context, c Common, trials, atOnce int, search func(Common) (R, error), score func(R) float64,
) (R, error) {
	var best R
	if trials < 0 {
		return best, diag.BadOption("trials must be at least 1, not %d", trials)
	}
	if trials <= 1 {
		return search(c)
	}
	bestScore := 0.0
	results := make([]R, atOnce)
	scores := make([]float64, atOnce)
	for first := 0; first < trials; first += atOnce {
		c.report("trials", first, trials)
		wave := min(atOnce, trials-first)
		err := parallel.For(ctx, wave, wave, func(_, i int) (err error) {
			if results[i], err = search(c.trial(first + i)); err == nil {
				scores[i] = score(results[i])
			}
			return err
		})
		if err != nil {
			return best, err
		}
		for i, s := range scores[:wave] {
			if first+i == 0 || s > bestScore {
				best, bestScore = results[i], s
			}
		}
	}
	return best, nil
}
