package algorithms

// trial returns the options for one of several searches: its own seed, and no progress reports.
func (c Common) trial(i int) Common {
	const seedStep = 0x2545f4914f6cdd1d // so that the trials of neighbouring seeds differ
	c.Seed, c.Progress = c.Seed+uint64(i)*seedStep, nil
	return c
}

// bestOfTrials runs a search with different seeds and returns the first result of the highest score.
// The first trial has the caller's seed, so more trials never give a worse result.
func bestOfTrials[R any](c Common, trials int, search func(Common) (R, error), score func(R) float64) (R, error) {
	var best R
	if trials < 0 {
		return best, badOption("trials must be at least 1, not %d", trials)
	}
	if trials <= 1 {
		return search(c)
	}
	bestScore := 0.0
	for i := range trials {
		c.report("trials", i, trials)
		result, err := search(c.trial(i))
		if err != nil {
			return result, err
		}
		if s := score(result); i == 0 || s > bestScore {
			best, bestScore = result, s
		}
	}
	return best, nil
}
